"""A word's row in a comparison: its split, figures, neighbours, flag and reasons."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...runtime.arrays import Key, Longs
from ..design.factors import held
from ..design.groups import Grouped, Groups, Name
from ..passages.reasons import drivers, fixed_phrase, quotation
from ..regression.effect import Effects
from ..regression.fit import Fit
from ..regression.rows import Observations
from ..regression.splits import Splitter, mixed, on_first, with_two_sides
from ..sample import Batch, Sample
from ..study.word_sets import WordSet
from .cautions import narrow_base

TURNS = "turn", "turn_low", "turn_high"


@dataclass(frozen=True)
class Change:
    """A word's row. One that is too rare to judge has None for its figures."""

    word: Key
    change: float | None  # the distance, as far as it is reliable and the word differs at all
    distance: float | None  # the effect with the noise of this sample left in
    chance: float | None  # the part of the distance that is put down to chance
    p: float | None
    q: float | None  # p, corrected for the number of words
    significant: bool
    count_a: int
    count_b: int
    neighbours_a: list[Key]
    neighbours_b: list[Key]
    a: str = ""  # the sides' names, which vary from word to word if there are over two groups
    b: str = ""
    effect: float | None = None  # 0 for the same use on both sides, 1 for unrelated, 2 at most
    low: float | None = None  # where the effect of another such sample would lie, 95 times in 100
    high: float | None = None
    least_p: float | None = None  # the lowest p that so few documents could give
    flag: str = ""  # a phrase or a few sources that explain it, or why there is no figure
    turn: Name | None = None  # the first value of a numeric column after the greatest change
    drivers_a: list[Key] = field(default_factory=list)  # these four come with `reasons`
    drivers_b: list[Key] = field(default_factory=list)
    passage_a: str = ""
    passage_b: str = ""
    turn_low: Name | None = None  # the range of the turns that fit about as well
    turn_high: Name | None = None
    firm_a: list[Key] = field(default_factory=list)  # the neighbours that another sample would have
    firm_b: list[Key] = field(default_factory=list)
    repeats: int = 0  # further uses in text that repeats earlier text, which the counts leave out


@dataclass(frozen=True, slots=True)
class Finding:
    """A word's row as far as it can be known from that word alone."""

    row: Change
    word: WordSet
    split: int
    signal: float
    noise: float


def side_names(groups: Groups, split: int) -> tuple[str, str]:
    last = len(groups.names) - 1
    if groups.ordered or last == 1:
        return groups.span(0, split), groups.span(split + 1, last)
    return groups.span(split, split), "the others"


class Comparer:
    def __init__(self, sample: Sample, grouped: Grouped) -> None:
        self._sample, self._groups, study = sample, grouped.groups, sample.study
        self._controls = [(control,) for control in grouped.controls]
        self._least, each = study.options.min_count, np.arange(len(self._groups.names))
        self._first = on_first(each, each[:, None], self._groups.ordered)  # by split

    def _rows(self, batch: Batch) -> Observations:
        return with_two_sides(self._sample.rows(batch), self._groups.of, self._least)

    def _splitter(self, rows: Observations) -> tuple[Splitter, NDArray[np.bool_]]:
        """The regression of some words on the controls, and which splits of each can be judged."""
        groups, of, telling = (
            self._groups,
            self._groups.of[rows.documents],
            np.ones(len(rows), bool),
        )
        strata, columns = held(self._controls, rows.documents, rows.words, rows.units)
        if strata is not None:
            telling = mixed(rows.words * (strata.max() + 1) + strata, of)
        fit = Fit.of(rows, strata).holding(columns)
        splitter = Splitter(fit, of, len(groups.names), groups.ordered)
        return splitter, splitter.eligible(telling, self._least)

    def _neighbours(
        self, sizes: Effects, at: Longs, words: list[WordSet], splits: Longs
    ) -> list[dict[str, Any]]:
        """The cells of neighbours for some words of a regression."""
        means, scores = (np.concatenate(own[at]) for own in (sizes.vectors, sizes.scores))
        sides = np.concatenate(np.stack([self._first[splits], ~self._first[splits]], axis=1))
        forms, sample = [word.rows for word in words for _ in "ab"], self._sample
        near = sample.study.neighbours.of(means, scores, forms, sides, sample.presence)
        return [
            {"neighbours_a": a.words, "firm_a": a.firm, "neighbours_b": b.words, "firm_b": b.firm}
            for a, b in zip(near[::2], near[1::2], strict=True)
        ]

    def row(
        self, word: WordSet, places: Longs, counts: Longs, split: int = 0, **figures: Any
    ) -> Change:
        """A row with the sides of a split, from the word's counts in each group."""
        (a, b), first = side_names(self._groups, split), int(counts @ self._first[split])
        cells: dict[str, Any] = dict.fromkeys(("change", "distance", "chance", "p", "q"))
        cells |= {"a": a, "count_a": first, "neighbours_a": [], "significant": False}
        cells |= {"b": b, "count_b": int(counts.sum()) - first, "neighbours_b": []}
        cells["repeats"] = int(self._sample.repeats(places).sum())
        return Change(word.name, **cells | figures)

    def measure(self, batch: Batch, neighbours: bool = False) -> list[Finding | None]:
        """Each word's finding, or None if it is too rare to judge."""
        results: list[Finding | None] = [None] * len(batch)
        if not (rows := self._rows(batch)):
            return results
        splitter, eligible = self._splitter(rows)
        splits, counts = splitter.best(eligible), self._sample.counts(batch)
        sizes, found = splits.effects, np.flatnonzero(splits.found)
        words, near = [batch[at][0] for at in rows.sources[found]], [dict[str, Any]()] * len(found)
        if neighbours and words:
            near = self._neighbours(sizes, found, words, splits.groups[found])
        figures = {"effect": sizes.size, "low": sizes.low, "high": sizes.high}
        figures |= {"distance": sizes.distance, "p": splits.p, "least_p": splits.least_p}
        for at, word, listed in zip(found.tolist(), words, near, strict=True):
            source, split = rows.sources[at], int(splits.groups[at])
            cells: dict[str, Any] = {name: float(own[at]) for name, own in figures.items()}
            if self._groups.ordered:
                turns = (self._groups.names[turn] for turn in (split + 1, *splits.turns[at]))
                cells |= zip(TURNS, turns, strict=True)
            _, places = batch[source]
            row = self.row(word, places, counts[source], split, **cells, **listed)
            results[source] = Finding(row, word, split, sizes.signal[at], sizes.noise[at])
        return results

    def look_closer(
        self, batch: Batch, findings: list[Finding], reasons: list[bool], neighbours: bool
    ) -> list[dict[str, Any]]:
        """Each word's flag, and where wanted its drivers, passages and neighbours."""
        sample, of, rows = self._sample, self._groups.of, self._rows(batch)
        sides, splits = [], np.array([finding.split for finding in findings])
        for split, (_, places) in zip(splits, batch, strict=True):
            first = self._first[split, of[sample.owners(places := sample.evidence(places))]]
            sides.append((places[first], places[~first]))
        sizes = self._splitter(rows)[0].effects(splits) if neighbours or any(reasons) else None
        results: list[dict[str, Any]] = [{} for _ in batch]
        if sizes and neighbours:
            results = self._neighbours(sizes, np.arange(len(batch)), [w for w, _ in batch], splits)
        for at, phrase in enumerate(self._phrases(findings, sides)):
            (word, _), row, own, cells = batch[at], findings[at].row, rows.of_word(at), results[at]
            first = self._first[splits[at], of[own.documents]]
            cells["flag"] = phrase or narrow_base(sample, own, first, (row.a, row.b))
            if sizes and reasons[at]:
                a, b = sizes.vectors[at]
                cells["drivers_a"], cells["drivers_b"] = drivers(sample, word, sides[at], a - b)
                cells["passage_a"] = quotation(sample, word, sides[at][0], 2 * a - b)
                cells["passage_b"] = quotation(sample, word, sides[at][1], 2 * b - a)
        return results

    def _phrases(self, findings: list[Finding], sides: list[tuple[Longs, Longs]]) -> list[str]:
        """Flags for fixed phrases that have most of a side's uses, or half of the effect."""
        corpus, left = self._sample.study.corpus, np.zeros(len(findings))
        phrases = [
            fixed_phrase(corpus, f.word, own) for f, own in zip(findings, sides, strict=True)
        ]
        rest = [
            (finding.word, phrase.others if phrase else np.zeros(0, np.int64))
            for finding, phrase in zip(findings, phrases, strict=True)
        ]
        if rows := self._rows(rest):
            splits = np.array([findings[at].split for at in rows.sources])
            splitter, eligible = self._splitter(rows)
            judged = eligible[np.arange(rows.size), splits]
            left[rows.sources] = np.where(judged, splitter.effects(splits).size, 0)
        return [
            f"phrase: {own.text}"
            if own and (own.share > 0.5 or 2 * size < (f.row.effect or 0))
            else ""
            for f, own, size in zip(findings, phrases, left, strict=True)
        ]
