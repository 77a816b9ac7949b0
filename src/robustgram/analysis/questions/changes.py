"""A word's row in a comparison: its split, figures, neighbours, flag and reasons."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...runtime.arrays import Key, Longs
from ..design.factors import held
from ..design.groups import Grouped, Groups, Name
from ..passages.reasons import Quotation, drivers, fixed_phrase, quotation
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


@dataclass(frozen=True, slots=True)
class Finding:
    """A word's row as far as it can be known from that word alone."""

    row: Change
    word: WordSet
    split: int
    signal: float
    noise: float
    means: NDArray[np.float16]  # of the two sides, held small since there may be a million words


def side_names(groups: Groups, split: int) -> tuple[str, str]:
    last = len(groups.names) - 1
    if groups.ordered or last == 1:
        return groups.span(0, split), groups.span(split + 1, last)
    return groups.span(split, split), "the others"


class Comparer:
    def __init__(self, sample: Sample, grouped: Grouped) -> None:
        self._sample, self._groups, study = sample, grouped.groups, sample.study
        self._controls = [(control,) for control in grouped.controls]
        self._least, self._neighbours = study.options.min_count, study.neighbours
        each = np.arange(len(self._groups.names))
        self._first = first = on_first(each, each[:, None], self._groups.ordered)  # by split
        lacks = self._neighbours.lacking(study.corpus, sample.groups, len(each))
        self._lacks = cache(lambda at: [lacks[first[at]].all(0), lacks[~first[at]].all(0)])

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

    def with_neighbours(self, findings: list[Finding]) -> list[Change]:
        means = np.vstack([finding.means for finding in findings]).astype("f")
        lacks = [own for finding in findings for own in self._lacks(finding.split)]
        forms = [finding.word.rows for finding in findings for _ in "ab"]
        near = iter(self._neighbours.of(means, forms, lacks))
        return [replace(f.row, neighbours_a=next(near), neighbours_b=next(near)) for f in findings]

    def row(self, word: WordSet, counts: Longs, split: int = 0, **figures: Any) -> Change:
        """A row with the sides of a split, from the word's counts in each group."""
        (a, b), first = side_names(self._groups, split), int(counts @ self._first[split])
        cells: dict[str, Any] = dict.fromkeys(("change", "distance", "chance", "p", "q"))
        cells |= {"a": a, "count_a": first, "neighbours_a": [], "significant": False}
        cells |= {"b": b, "count_b": int(counts.sum()) - first, "neighbours_b": []}
        return Change(word.name, **cells | figures)

    def measure(self, batch: Batch) -> list[Finding | None]:
        """Each word's finding, or None if it is too rare to judge."""
        results: list[Finding | None] = [None] * len(batch)
        if not (rows := self._rows(batch)):
            return results
        splitter, eligible = self._splitter(rows)
        splits, counts = splitter.best(eligible), self._sample.counts(batch)
        sizes, means = splits.effects, splits.effects.vectors.astype(np.float16)
        figures = {"effect": sizes.size, "low": sizes.low, "high": sizes.high}
        figures |= {"distance": sizes.distance, "p": splits.p, "least_p": splits.least_p}
        for at in np.flatnonzero(splits.found).tolist():
            source, split = rows.sources[at], int(splits.groups[at])
            cells: dict[str, Any] = {name: float(own[at]) for name, own in figures.items()}
            if self._groups.ordered:
                turns = (self._groups.names[turn] for turn in (split + 1, *splits.turns[at]))
                cells |= zip(TURNS, turns, strict=True)
            row = self.row(word := batch[source][0], counts[source], split, **cells)
            results[source] = Finding(
                row, word, split, sizes.signal[at], sizes.noise[at], means[at]
            )
        return results

    def look_closer(
        self, batch: Batch, findings: list[Finding], reasons: list[bool]
    ) -> list[tuple[dict[str, Any], list[Quotation]]]:
        """Each word's flag, and where wanted its drivers and passages."""
        sample, of, rows = self._sample, self._groups.of, self._rows(batch)
        sides, results = [], []
        for finding, (_, places) in zip(findings, batch, strict=True):
            first = self._first[finding.split, of[sample.owners(places := sample.evidence(places))]]
            sides.append((places[first], places[~first]))
        for at, phrase in enumerate(self._phrases(findings, sides)):
            finding, own, quoted = findings[at], rows.of_word(at), []
            first, names = (
                self._first[finding.split, of[own.documents]],
                (finding.row.a, finding.row.b),
            )
            cells: dict[str, Any] = {"flag": phrase or narrow_base(sample, own, first, names)}
            if reasons[at]:
                word, (a, b) = finding.word, finding.means.astype("f")
                cells["drivers_a"], cells["drivers_b"] = drivers(sample, word, sides[at], a - b)
                towards = zip(sides[at], (2 * a - b, 2 * b - a), strict=True)
                quoted = [quotation(sample, word, *side) for side in towards]
            results.append((cells, quoted))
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
