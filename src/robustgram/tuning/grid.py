"""The grid that `tune` searches. It has an axis of values for each option that is searched.

The user may list the values of any option. Robust Gram's three penalties (shrink, spelling and tie)
are searched even if the user lists none.
"""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from ..methods.automatic import round_significant
from ..options import MACHINE_OPTIONS, OPTIONS, TEXT_OPTIONS, Options, flag, resolve
from ..runtime.errors import UsageError
from .search import Point

Axes: TypeAlias = dict[str, list[Any]]  # for each option that is searched, its values in order

_VOCABULARY_OPTIONS = {"min_count", "drop_top"}
# The corpus is read once, so of the options for text only the vocabulary's can be searched.
_UNSEARCHABLE = {*TEXT_OPTIONS, "method", "loss", *MACHINE_OPTIONS} - _VOCABULARY_OPTIONS
# Held-out likelihood cannot compare values of these options. Most of them change what has to be
# predicted, and "vectors" and "center" have no effect on the predictions.
_BEYOND_LIKELIHOOD = {"window", "sample", "ns_exponent", "vectors", "center", *_VOCABULARY_OPTIONS}

# A penalty is tried at these multiples of its default.
_PENALTY_FACTORS = {
    "shrink": (0, 1 / 3, 1, 3, 9),
    "spelling": (0, 1 / 3, 1, 3),
    "tie": (0, 1, 10),
}
# If the default of shrink is 0, all its multiples are 0 too, so the paper's value takes its place.
_FALLBACK_SHRINK = 0.3


def user_axes(grid: Mapping[str, Any], fixed: dict[str, Any], by_likelihood: bool) -> Axes:
    """The axes for the values that the user lists in `grid`, checked, sorted and without repeats.

    Each value must be valid together with the options that the user has `fixed`.
    `by_likelihood` says that the runs will be judged by held-out likelihood.
    """
    axes = {}
    for name, values in grid.items():
        is_collection = isinstance(values, Iterable) and not isinstance(values, str)
        candidates = list(values) if is_collection else []
        if not candidates:
            raise UsageError(f"The grid needs a list of values for {name}, not {values!r}.")
        if fixed.get(name) is not None:
            raise UsageError(
                f"{flag(name)} is both fixed and searched. Give it either one value, or several "
                "with --try, but not both."
            )
        if name in _UNSEARCHABLE or (name in OPTIONS and OPTIONS[name].file):
            raise UsageError(
                f"{flag(name)} cannot be searched, since it must be the same in all the runs of a "
                "search. Run tune once for each value."
            )
        checked_options = [resolve({**fixed, name: value}) for value in candidates]
        axes[name] = sorted({getattr(options, name) for options in checked_options})
        if by_likelihood and name in _BEYOND_LIKELIHOOD:
            raise UsageError(
                f"Held-out likelihood cannot compare values of {flag(name)}, since that option "
                "changes what is predicted, or has no effect on predictions. Judge the values on a "
                "file of your own, with --test or --next-item."
            )
    return axes


def penalty_axes(start: Options, fixed: Mapping[str, Any]) -> Axes:
    """Values around the default in `start`, for each penalty that the user has not `fixed`.

    Spelling and the tie are not searched where their default is 0.
    """
    if start.method != "rg":
        return {}
    defaults = {
        "shrink": start.shrink if start.shrink > 0 else _FALLBACK_SHRINK,
        "spelling": start.spelling,
        "tie": start.tie,
    }
    axes = {}
    for name, default in defaults.items():
        if default and fixed.get(name) is None:
            values = {round_significant(default * factor) for factor in _PENALTY_FACTORS[name]}
            axes[name] = sorted(values)
    return axes


def settings_at(axes: Axes, point: Point) -> dict[str, Any]:
    """The value of each searched option at a point of the grid."""
    return {name: axes[name][index] for name, index in zip(axes, point, strict=True)}


def nearest_point(axes: Axes, options: Options) -> Point:
    """The point of the grid that is nearest to these options."""
    return tuple(_nearest_index(values, getattr(options, name)) for name, values in axes.items())


def _nearest_index(values: list[Any], target: Any) -> int:
    """The index of the value nearest to `target`.

    A string has no distance from other values, and nor has None, which means "automatic". If such
    a target is not listed, the index is 0.
    """
    if target is None or isinstance(target, str):
        return values.index(target) if target in values else 0
    return int(np.argmin([abs(value - target) for value in values]))
