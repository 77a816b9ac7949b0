"""Every training option, once: its default, range, help and the methods that use it."""

from .catalogue import (
    CHECKPOINT_EVERY,
    CONCORDANCE_OPTIONS,
    COUNT_OPTIONS,
    FIXED_OPTIONS,
    FOLDING_OPTIONS,
    MACHINE_OPTIONS,
    OF_ONE_RUN,
    OPTIONS,
    READING_OPTIONS,
    SOFTMAX_LIMIT,
    TABLE_OPTIONS,
    TEXT_OPTIONS,
    UPDATE_OPTIONS,
    Options,
)
from .declaration import AUTOMATIC, METHODS, WINDOW_METHODS, flag
from .resolution import resolve

__all__ = [
    "AUTOMATIC",
    "CHECKPOINT_EVERY",
    "CONCORDANCE_OPTIONS",
    "COUNT_OPTIONS",
    "FIXED_OPTIONS",
    "FOLDING_OPTIONS",
    "MACHINE_OPTIONS",
    "METHODS",
    "OF_ONE_RUN",
    "OPTIONS",
    "READING_OPTIONS",
    "SOFTMAX_LIMIT",
    "TABLE_OPTIONS",
    "TEXT_OPTIONS",
    "UPDATE_OPTIONS",
    "WINDOW_METHODS",
    "Options",
    "flag",
    "resolve",
]
