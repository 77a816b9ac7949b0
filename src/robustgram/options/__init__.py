"""Every training option, once: its default, range, help and the methods that use it."""

from .catalogue import (
    COUNT_OPTIONS,
    FIXED_OPTIONS,
    FOLDING_OPTIONS,
    OF_ONE_RUN,
    OPTIONS,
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
    "COUNT_OPTIONS",
    "FIXED_OPTIONS",
    "FOLDING_OPTIONS",
    "METHODS",
    "OF_ONE_RUN",
    "OPTIONS",
    "SOFTMAX_LIMIT",
    "TABLE_OPTIONS",
    "TEXT_OPTIONS",
    "UPDATE_OPTIONS",
    "WINDOW_METHODS",
    "Options",
    "flag",
    "resolve",
]
