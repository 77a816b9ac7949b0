"""Make factors from a table's columns."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import regex
from numpy.typing import NDArray

from ...runtime.arrays import Doubles, Longs
from ...runtime.errors import RobustgramError, counted, some, warn
from ...text.columns import Column
from .factors import Factor, Levels, Numbers, cells_of

_ENDS = 0.1, 0.9  # quantiles of a column's distinct values, which outliers do not move


def _warn_of_twins(name: str, labels: Sequence[str]) -> None:
    """Point out names that differ only in accents, width, spaces or punctuation."""
    alike: dict[str, list[str]] = {}
    for label in labels:
        bare = regex.sub(r"[\p{Z}\p{C}\p{Mn}.,;:'’\"_]|(?<=\pL)\p{Pd}(?=\pL)", "", _folded(label))
        alike.setdefault(bare, []).append(label)
    if twins := [own for own in alike.values() if own[1:]]:
        warn(
            f"{name!r} has names that are nearly the same, and count as different: "
            f"{'; '.join(map(some, twins[:5]))}. If they are one, spell them alike."
        )


def _folded(label: str) -> str:
    """The label in plain forms and small letters. Only Latin letters lose their accents."""
    composed = unicodedata.normalize("NFKC", label).casefold()
    return regex.sub(r"\p{Latin}", lambda c: unicodedata.normalize("NFD", c[0])[0], composed)


def levels_of(column: Column) -> Levels:
    """The column's distinct labels, in order of appearance."""
    places = {label: at for at, label in enumerate(dict.fromkeys(filter(None, column.names)))}
    if column.kind == "text":
        _warn_of_twins(column.name, list(places))
    codes = np.array([places.get(label, -1) for label in column.names], np.int64)[column.codes]
    return Levels(column.name, list(places), codes)


def numbers_of(
    name: str,
    values: Doubles,
    along: Doubles,
    show: Callable[[float], object],
    variables: Iterable[str],
) -> Numbers:
    """A factor of these values, with points that are evenly spread `along` a column."""
    known = np.flatnonzero(np.isfinite(values).all(axis=1))
    distinct, firsts = np.unique(along[known], return_index=True)
    picked = np.rint(np.linspace(*_ENDS, values.shape[1] + 1) * (len(distinct) - 1)).astype(int)
    picked = np.unique(picked)
    largest = np.abs(values[known]).max(axis=0)
    scaled = values / np.where(largest > 0, largest, 1)  # so that no square overflows or vanishes
    spread = scaled[known].std(axis=0)
    scaled = (scaled - scaled[known].mean(axis=0)) / np.where(spread > 0, spread, 1)
    scaled[~np.isfinite(scaled)] = np.nan
    points, ends = known[firsts[picked]], distinct[picked].tolist()
    labels, width = [str(show(end)) for end in ends], float(np.ptp(values[points, 0]))
    return Numbers(name, labels, scaled, scaled[points], width, frozenset(variables), False)


def factor_of(column: Column, left_out: NDArray[np.bool_] | None = None) -> Factor:
    if column.kind == "text":
        return levels_of(column)
    if column.has_codes:
        warn(
            f"{column.name!r} has numbers that differ only as codes do, such as 1.1 and 1.10, so "
            f"its values count as groups. For a slope, write I({column.name}) in --formula."
        )
        return levels_of(column)
    values = column.values if left_out is None else np.where(left_out, np.nan, column.values)
    line = numbers_of(column.name, values[:, None], values, column.show, [column.name])
    return replace(line, curved=True)


def require_values(columns: Mapping[str, Column], flags: Mapping[str, str]) -> None:
    """Refuse a column that is empty throughout. `flags` has the flag that names each."""
    for name, flag in flags.items():
        if not any(columns[name].names):
            raise RobustgramError(
                f"The column {name!r} is empty in every document. Fill it in, or give {flag} "
                "another column."
            )


def complete(factors: Iterable[Factor], size: int) -> NDArray[np.bool_]:
    """Which documents have a value in every factor. The others get a warning."""
    kept = np.ones(size, bool)
    for factor in {factor.name: factor for factor in factors}.values():
        cells = cells_of(factor)
        lacking = cells < 0 if isinstance(factor, Levels) else np.isnan(cells).any(axis=1)
        unexplained = lacking if factor.explained is None else lacking & ~factor.explained
        if unexplained.any():
            gap = "empty" if factor.labels and isinstance(factor, Levels) else "empty or too vague"
            warn(
                f"Left out {counted(unexplained.sum(), 'document')} where {factor.name!r} is {gap}."
            )
        kept &= ~lacking
    return kept


def decides(control: Factor, groups: Longs) -> bool:
    """Whether a control leaves no documents of different groups that could be set side by side."""
    values = cells_of(control).reshape(len(groups), -1)[:, 0]
    cells = np.unique(np.stack([values, groups], axis=1)[groups >= 0], axis=0)
    if len(cells) > len(np.unique(cells[:, 0])):
        return False
    switches = int(np.count_nonzero(np.diff(cells[:, 1])))
    return isinstance(control, Levels) or switches < len(np.unique(cells[:, 1]))
