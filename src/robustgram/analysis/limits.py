"""Say what a comparison cannot show: too many groups, too little text, or too few documents."""

import math
from dataclasses import replace

import numpy as np

from ..runtime.arrays import Longs
from ..runtime.errors import RobustgramError, counted, some, warn
from .contrast import FEWEST_DOCUMENTS, FEWEST_UNITS
from .design import Design, by_clusters
from .groups import Groups
from .shuffling import binned, least_p
from .study import Study
from .word_sets import WordSet

MOST_GROUPS = 1000
FEWEST_TOKENS = 1000  # on each side, to train on
_ENOUGH = 20, 20_000  # documents and tokens on a side, below which little can be found
_SMALL_P = 0.001
_FAR = 1 / 6  # of a numeric column's values. A document that is moved further blurs `turn`.


def with_whole_clusters(groups: Groups) -> Groups:
    """The groups of `by_clusters`, with a warning if that moves a document far."""
    moved = by_clusters(groups)
    shifts = abs(moved.of - groups.of)
    if shifts[furthest := int(shifts.argmax())] > max(_FAR * len(groups.names), 1):
        own, middle = (groups.names[each.of[furthest]] for each in (groups, moved))
        warn(
            f"Each cluster counts at its middle value, so {groups.place(furthest)} counts at "
            f"{middle}, not {own}. That blurs `turn`. If two authors share a name in --cluster, "
            "tell them apart."
        )
    return moved


def coarsened(groups: Groups) -> Groups:
    """The groups, with the values of a numeric column rounded down to at most MOST_GROUPS."""
    if (size := len(groups.names)) <= MOST_GROUPS:
        return groups
    if not groups.ordered:
        raise RobustgramError(
            f"--by gives {size:,} groups, such as {some(groups.names)}, and at most "
            f"{MOST_GROUPS:,} can be compared. Choose another column, or pick some with --where."
        )
    each = math.ceil(size / MOST_GROUPS)
    return replace(groups, names=groups.names[::each], of=groups.of // each)


def _units(design: Design) -> tuple[Longs, Longs]:
    """The group and the first document of each unit that a word in every document would have."""
    firsts = np.unique(design.cells, return_index=True)[1]
    return design.groups.of[firsts], firsts


def check_design(design: Design, tokens: Longs, trained: bool) -> float:
    """Refuse sides that are too small, warn of small ones, and return the lowest possible p."""
    groups, (of, firsts) = design.groups, _units(design)
    documents = np.bincount(groups.of, minlength=len(tokens))
    units, least = np.bincount(of, minlength=len(tokens)), FEWEST_TOKENS * trained
    for name, *sizes in (
        zip(groups.names, documents, tokens, units, strict=True) if len(tokens) == 2 else ()
    ):
        has = f"it has {counted(sizes[1], 'token')} in {counted(sizes[0], 'document')}"
        if sizes[0] < FEWEST_DOCUMENTS or sizes[1] < least:
            needs = f"{least:,} in {FEWEST_DOCUMENTS}" if least else f"{FEWEST_DOCUMENTS} documents"
            raise RobustgramError(
                f"The side {name} is too small to judge: {has}, and needs at least {needs}. "
                "Add text, or part long files into chapters."
            )
        if sizes[2] < FEWEST_UNITS:
            raise RobustgramError(
                f"The side {name} is one cluster, so what is its own cannot be told from what is "
                "the side's. Add text, or leave out --cluster and speak of these texts only."
            )
        if sizes[0] < _ENOUGH[0] or sizes[1] < _ENOUGH[1]:
            warn(f"The side {name} is small: {has}. A word that is not marked may still differ.")
    strata = design.strata(firsts, groups.levels[firsts])
    return least_p(binned(of, groups.ordered), strata, groups.ordered)


def check_floor(design: Design, floor: float, words: int, fdr: float) -> None:
    """Warn if the documents are too few for a small p, or for a lone word to be a discovery."""
    needed = fdr / words / (math.log(words) + 1)
    if floor > min(_SMALL_P, needed):
        sizes, noun = (
            np.bincount(_units(design)[0]),
            "clusters" if design.clustered else "documents",
        )
        held = " and ".join(map(str, sizes)) if len(sizes) == 2 else f"{sizes.sum():,}"
        outcome = f" Among {counted(words, 'word')}, one that alone differs needs {needed:.1g}."
        fewer = ", or name a few words with --words" * (needed < floor <= fdr)
        warn(
            f"With {held} {noun}, no p-value can be below {floor:.2g}, however much a word differs."
            f"{outcome * (floor > needed)} Add {noun}{fewer}."
        )


def explain_rare(study: Study, words: list[WordSet], stop: bool) -> list[str]:
    """Why each of these words cannot be judged. It is a warning, or with `stop` an error."""
    need = f"{counted(study.options.min_count, 'use')} in {FEWEST_DOCUMENTS} documents on each side"
    need += ", and in documents that agree in --control" * bool(
        study.groups.strata.any() or study.groups.levels.size
    )
    found = [np.flatnonzero(study.counts[:, word.rows].sum(axis=1)) for word in words]
    why = [f"only in {study.groups.names[at[0]]}" if len(at) == 1 else "too rare" for at in found]
    lone = [f"{w.name!r} occurs {r}" for w, r in zip(words, why, strict=True) if r != "too rare"]
    named = some([word.name for word in words], 20) or "every word"
    message = (
        f"Too rare to judge: {named}. {'; '.join(lone[:20])}{'. ' * bool(lone)}A word needs {need}."
    )
    if stop:
        raise RobustgramError(f"{message} Add text.")
    if words:
        warn(message)
    return why
