"""Make factors from the columns of a table, and find the documents that have all of them.

A factor is a variable of the regression: `Levels` for categories, and `Numbers` for numbers.
"""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import regex

from ...runtime.arrays import Bools, Doubles, Longs
from ...runtime.errors import RobustgramError, counted, list_some, warn
from ...text.columns import Column
from .factors import Factor, Levels, Numbers, values_of

# A slope is described between these quantiles of its distinct values, which outliers do not move.
_LOW_END = 0.1
_HIGH_END = 0.9

# Spaces, control characters, accents, punctuation, and a dash between letters, as in "Jean-Paul".
_MERE_FORM = regex.compile(r"[\p{Z}\p{C}\p{Mn}.,;:'’\"_]|(?<=\pL)\p{Pd}(?=\pL)")
_LATIN_LETTER = regex.compile(r"\p{Latin}")


def factor_of(column: Column, is_left_out: Bools | None = None) -> Factor:
    """The factor for a column as it stands. Numbers that `is_left_out` marks count as missing."""
    if column.kind == "text":
        return levels_of(column)
    if column.has_codes:
        warn(
            f"The column {column.name!r} has numbers that differ only as codes do, such as 1.1 and "
            "1.10, so each of its values counts as a group. To treat the values as quantities, "
            f"write I({column.name}) in --formula."
        )
        return levels_of(column)
    values = column.values
    if is_left_out is not None:
        values = np.where(is_left_out, np.nan, values)
    numbers = numbers_of(
        column.name, values[:, None], positions=values, show=column.show, variables=[column.name]
    )
    return replace(numbers, is_plain_column=True)


def levels_of(column: Column) -> Levels:
    """The categorical factor of a column, with its labels in order of appearance."""
    labels = list(dict.fromkeys(name for name in column.names if name))
    if column.kind == "text":
        _warn_of_near_twins(column.name, labels)
    code_of_label = {label: code for code, label in enumerate(labels)}
    # `column.names` has a name for each distinct cell, and `column.codes` has each document's cell.
    code_of_cell = np.array([code_of_label.get(name, -1) for name in column.names], np.int64)
    return Levels(column.name, labels, code_of_cell[column.codes])


def _warn_of_near_twins(column_name: str, labels: Sequence[str]) -> None:
    """Point out names that differ only in accents, width, spaces or punctuation."""
    labels_by_skeleton: dict[str, list[str]] = {}
    for label in labels:
        labels_by_skeleton.setdefault(_skeleton(label), []).append(label)
    twins = [alike for alike in labels_by_skeleton.values() if len(alike) > 1]
    if twins:
        warn(
            f"The column {column_name!r} has names that are nearly the same, and count as "
            f"different: {'; '.join(map(list_some, twins[:5]))}. If they mean the same thing, "
            "spell them alike, so that their documents are counted together."
        )


def _skeleton(label: str) -> str:
    """A label's bare letters, so that "José M." gives "josem". Only Latin ones lose accents."""
    folded = unicodedata.normalize("NFKC", label).casefold()
    unaccented = _LATIN_LETTER.sub(lambda match: unicodedata.normalize("NFD", match[0])[0], folded)
    return _MERE_FORM.sub("", unaccented)


def numbers_of(
    name: str,
    values: Doubles,
    positions: Doubles,
    show: Callable[[float], object],
    variables: Iterable[str],
) -> Numbers:
    """The numeric factor of `values` (n_documents, n_columns).

    A result shows a numeric factor's effect at a few points: the two ends of a line, or more for a
    curve of several columns. The points are evenly spread among the distinct `positions`
    (n_documents,), such as the years behind a spline of the year. `show` writes a position for
    people. `variables` names the table's columns that the factor is made from.
    """
    complete = np.flatnonzero(np.isfinite(values).all(axis=1))
    standardised = _standardise(values, complete)

    distinct_positions, first_rows = np.unique(positions[complete], return_index=True)
    quantiles = np.linspace(_LOW_END, _HIGH_END, values.shape[1] + 1)
    ranks = np.unique(np.rint(quantiles * (len(distinct_positions) - 1)).astype(int))
    documents_at_points = complete[first_rows[ranks]]
    return Numbers(
        name,
        standardised,
        labels=[str(show(position)) for position in distinct_positions[ranks].tolist()],
        points=standardised[documents_at_points],
        width=float(np.ptp(values[documents_at_points, 0])),
        variables=frozenset(variables),
    )


def _standardise(values: Doubles, complete: Longs) -> Doubles:
    """Give each column the mean 0 and the standard deviation 1 among the `complete` rows."""
    largest = np.abs(values[complete]).max(axis=0)
    scaled = values / np.where(largest > 0, largest, 1)  # so that no square overflows or vanishes
    deviations = scaled[complete].std(axis=0)
    centred = scaled - scaled[complete].mean(axis=0)
    standardised: Doubles = centred / np.where(deviations > 0, deviations, 1)
    standardised[~np.isfinite(standardised)] = np.nan
    return standardised


def require_values(columns: Mapping[str, Column], flag_of_column: Mapping[str, str]) -> None:
    """Refuse a column that is empty throughout. `flag_of_column` is as in {"year": "--by"}."""
    for name, flag in flag_of_column.items():
        if not any(columns[name].names):
            raise RobustgramError(
                f"The column {name!r} is empty in every document. Fill it in, or give {flag} "
                "another column."
            )


def complete_cases(factors: Iterable[Factor | None], n_documents: int) -> Bools:
    """Which documents have a value in every one of the factors. The others get a warning."""
    is_complete = np.ones(n_documents, bool)
    distinct_factors = {factor.name: factor for factor in factors if factor}
    for factor in distinct_factors.values():
        is_missing = factor.is_missing()
        is_complete &= ~is_missing
        if factor.already_reported is not None:
            is_missing = is_missing & ~factor.already_reported
        if is_missing.any():
            has_names = isinstance(factor, Levels) and factor.labels
            reason = "empty" if has_names else "empty or too vague"
            documents = counted(is_missing.sum(), "document")
            warn(
                f"Left out {documents} where {factor.name!r} is {reason}. The result rests on the "
                "other documents. To include them all, fill in that column."
            )
    return is_complete


def determines_groups(control: Factor, groups: Longs) -> bool:
    """Whether a control leaves no documents of different `groups` that could be compared."""
    values = values_of(control).reshape(len(groups), -1)[:, 0]
    pairs = np.unique(np.stack([values, groups], axis=1)[groups >= 0], axis=0)
    sorted_values, their_groups = pairs.T
    if len(np.unique(sorted_values)) < len(pairs):  # some value is found in two groups
        return False
    if isinstance(control, Levels):
        return True
    # Groups that take turns along a numeric control, as in A B A B, can still be compared at nearby
    # values. If each group is one stretch, as in A A B B, there are fewer switches than groups.
    n_switches = int(np.count_nonzero(np.diff(their_groups)))
    return n_switches < len(np.unique(their_groups))
