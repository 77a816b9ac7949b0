"""Every training option, once: its default, range, help and the methods that use it."""

from .catalogue import (
    CHECKPOINT_EVERY,
    CONCORDANCE_OPTIONS,
    COUNT_OPTIONS,
    FIXED_OPTIONS,
    MACHINE_OPTIONS,
    NEXT_ITEM_OPTIONS,
    OF_ONE_RUN,
    OPTIONS,
    READING_OPTIONS,
    RULES_VERSION,
    SOFTMAX_LIMIT,
    TABLE_OPTIONS,
    TEXT_OPTIONS,
    UPDATE_OPTIONS,
    WORD_OPTIONS,
    Options,
    named_files,
    with_later_options,
)
from .declaration import AUTOMATIC, METHODS, WINDOW_METHODS, flag
from .reference import listing_options
from .resolution import resolve, whole_number

__all__ = [
    "AUTOMATIC",
    "CHECKPOINT_EVERY",
    "CONCORDANCE_OPTIONS",
    "COUNT_OPTIONS",
    "FIXED_OPTIONS",
    "MACHINE_OPTIONS",
    "METHODS",
    "NEXT_ITEM_OPTIONS",
    "OF_ONE_RUN",
    "OPTIONS",
    "READING_OPTIONS",
    "RULES_VERSION",
    "SOFTMAX_LIMIT",
    "TABLE_OPTIONS",
    "TEXT_OPTIONS",
    "UPDATE_OPTIONS",
    "WINDOW_METHODS",
    "WORD_OPTIONS",
    "Options",
    "flag",
    "listing_options",
    "named_files",
    "resolve",
    "whole_number",
    "with_later_options",
]
