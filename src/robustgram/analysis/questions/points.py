"""A word's rows in a trace, beside the range in which words of like frequency move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from ...runtime import spool
from ...runtime.arrays import Doubles, Floats, Key, Longs, unit
from ...runtime.errors import RobustgramError, counted, some, warn
from ..design.groups import Grouped, Name, in_order
from ..regression.cosines import GroupMeans, Trajectory, as_one_word, usual_range
from ..regression.rows import Observations
from ..regression.splits import FEWEST_CLUSTERS, FEWEST_DOCUMENTS
from ..regression.sums import tally
from ..sample import Batch, Sample, Treatment
from ..study.data import StudyData
from ..study.word_sets import WordSet
from .cautions import dominant

FEWEST_USES = 10  # of a word in a group
_LIKE_WORDS, _LIKE_PLACES = 100, 25_000  # and the places of each that its uses are drawn from
_TRENDS = "trend", "trend_low", "trend_high", "trend_p"
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Point:
    """A word in a group, beside one other word or one axis."""

    word: Key
    group: Name  # with --step, its lowest value
    count: int
    rate: float  # uses in a million tokens
    documents: int  # that have the word
    against: Key | None
    similarity: float | None  # the cosine of the word's uses there with the other's vector
    low: float | None  # where that of another such sample would lie, 95 times in 100
    high: float | None
    neighbours: list[Key]
    note: str  # why there is no similarity, or what to beware of
    span: str = ""  # the group by both its ends
    usual_low: float | None = None  # where it would be if it moved as 9 in 10 like words do
    usual_high: float | None = None
    trend: float | None = None  # the change from the first group to the last, along a fitted line
    trend_low: float | None = None
    trend_high: float | None = None
    trend_p: float | None = None
    firm: list[Key] = field(default_factory=list)  # the neighbours that another sample would have


@dataclass(frozen=True)
class Line:
    """A word to follow, or several whose average is, and the unit vectors to measure it against."""

    name: Key
    words: Sequence[WordSet]
    directions: Mapping[Key, Floats]


class Tracer:
    def __init__(self, study: StudyData, grouped: Grouped, drift: Treatment) -> None:
        self.groups = groups = in_order(grouped.groups)
        design = Grouped(groups, (), grouped.clusters).design(smooth=False)
        self._study, self._sample = study, Sample.of(study, design, drift, cut=True)
        self._least = max(FEWEST_USES, study.options.min_count)
        if cut := [groups.span(at, at) for at in sorted(self._sample.cut)]:
            warn(
                f"{some(cut)}: under {FEWEST_DOCUMENTS} documents, so the intervals are from "
                "passages, and say nothing of how other texts would differ."
            )

    def directions(self, words: Sequence[WordSet]) -> dict[Key, Floats]:
        """The words' unit vectors. One that the model lacks is placed by its uses, or left out."""

        def place(batch: Batch) -> list[Floats]:
            found, counts = [], self._study.corpus.counts
            for word, places in batch:
                vector = counts[word.rows].astype("f") @ embedder.word_vectors(word.rows)
                if not vector.any() and len(places := self._sample.evidence(places)) >= FEWEST_USES:
                    vector = embedder.embed(places, word.rows).sum(axis=0) @ to_model
                found.append(unit(vector))
            return found

        embedder, to_model = self._study.embedder, self._study.embedder.to_model
        placed = dict(zip((w.name for w in words), self._sample.each(words, place), strict=True))
        if lost := [name for name, vector in placed.items() if not vector.any()]:
            why = f"no vector, and under {FEWEST_USES} uses to place it by"
            if len(lost) == len(placed):
                raise RobustgramError(f"{some(lost)}: {why}. Measure against a commoner word.")
            warn(f"Left out {counted(len(lost), 'word')} with {why}: {some(lost, 20)}.")
        return {name: vector for name, vector in placed.items() if vector.any()}

    def _each(
        self,
        lists: Sequence[Sequence[WordSet]],
        work: Callable[[WordSet, Longs, Observations], _Result],
        most: int | None = None,
    ) -> list[_Result]:
        """Do some work on each list of words as one numbered set, with its places and rows."""
        sample, ids = self._sample, self._study.corpus.ids

        def several(union: WordSet, places: Longs) -> Observations:
            forms, words = spool.scattered(ids, places), lists[int(union.name)]
            rows = sample.rows([(word, places[np.isin(forms, word.rows)]) for word in words])
            return as_one_word(rows, self.groups.of[rows.documents])

        def done(batch: Batch) -> list[_Result]:
            if any(lists[int(union.name)][1:] for union, _ in batch):
                return [work(*entry, several(*entry)) for entry in batch]
            rows = sample.rows(batch)
            ends = pairwise(rows.sources[rows.words].searchsorted(np.arange(len(batch) + 1)))
            each = (rows.taking(slice(*own)) for own in ends)
            return [work(*entry, own) for entry, own in zip(batch, each, strict=True)]

        forms = (np.unique(np.concatenate([word.rows for word in own])) for own in lists)
        return sample.each(
            [WordSet(number, own) for number, own in enumerate(forms)], done, most=most
        )

    def _sizes(self, rows: Observations) -> tuple[Doubles, Longs]:
        """The uses and the clusters in each group. Those that share one block count as one."""
        of, size = self.groups.of[rows.documents], len(self.groups.names)
        units, blocks = (
            np.bincount(np.unique(own * size + of) % size, minlength=size)
            for own in (rows.units, rows.blocks)
        )
        return tally(of, rows.uses, size), np.where(blocks < FEWEST_CLUSTERS, blocks, units)

    def _means(self, rows: Observations) -> GroupMeans | None:
        """The means of the groups that have enough."""
        (uses, clusters), of = self._sizes(rows), self.groups.of[rows.documents]
        if not (kept := ((uses >= self._least) & (clusters >= FEWEST_DOCUMENTS))[of]).any():
            return None
        return GroupMeans(rows.taking(kept), of[kept], self._study.embedder.to_model)

    def _path(self, _: WordSet, __: Longs, rows: Observations) -> Trajectory | None:
        return means.path if (means := self._means(rows)) else None

    def _alike(self, line: Line) -> list[tuple[int, ...]]:
        """Words that are within an octave around each of the line's, or else the nearest."""
        counts, columns = self._study.corpus.counts, []
        for number, word in enumerate(line.words):
            octave = np.rint(np.log2(counts[word.rows].sum()))
            first, last = (int(np.sum(counts > 2 ** (octave + half))) for half in (0.5, -0.5))
            first = max(min(first, (first + last - _LIKE_WORDS) // 2), 0)
            pool = np.arange(first, min(max(last, first + _LIKE_WORDS), len(counts)))
            columns.append(np.resize(np.random.default_rng(number).permutation(pool), _LIKE_WORDS))
        return sorted({tuple(sorted(set(own))) for own in np.column_stack(columns).tolist()})

    def points(self, lines: Sequence[Line]) -> list[Point]:
        """A row for each line, group and direction."""
        study, each = self._study, np.arange(len(self.groups.names))
        cheap = not study.embedder.costly
        alike = [self._alike(line) if line.directions and cheap else [] for line in lines]
        paths = self._sample.kept.setdefault(("paths", self._least), {})
        distinct = sorted({own for lists in alike for own in lists} - paths.keys())
        lists = [[WordSet(row, np.array([row])) for row in own] for own in distinct]
        paths |= zip(distinct, self._each(lists, self._path, _LIKE_PLACES), strict=True)

        def work(union: WordSet, places: Longs, rows: Observations) -> list[Point]:
            line, means = lines[number := int(union.name)], self._means(rows)
            points = self._bare(line, union, places, rows)
            if means:
                groups = means.path.groups
                within = [union.rows] * len(groups), groups[:, None] == each, self._sample.presence
                near = study.neighbours.of(means.means, means.scores, *within)
                for group, own in zip(groups, near, strict=True):
                    points[group] = replace(points[group], neighbours=own.words, firm=own.firm)
            usual = [path for own in alike[number] if (path := paths[own])]
            figures = self._figures(line, means, usual) if means and line.directions else {}
            return [
                replace(point, against=label, **figures.get((group, at), {}))
                for group, point in enumerate(points)
                for at, label in enumerate(line.directions or [None])
            ]

        return [point for own in self._each([line.words for line in lines], work) for point in own]

    def _bare(self, line: Line, union: WordSet, places: Longs, rows: Observations) -> list[Point]:
        """A point for each group, with its counts and its note."""
        sample, groups, points = self._sample, self.groups, []
        of, (uses, clusters) = groups.of[rows.documents], self._sizes(rows)
        spread = np.bincount(sample.groups[sample.documents_with(places)], minlength=len(uses))
        for group, count in enumerate(sample.counts([(union, places)])[0].tolist()):
            if not count:
                note = "no uses"
            elif uses[group] < self._least:
                note = f"too few uses: {self._least} with a context are needed"
            elif clusters[group] < FEWEST_DOCUMENTS:
                noun = "clusters" if sample.design.clusters else "documents"
                note = f"too few {noun}: {clusters[group]}, and {FEWEST_DOCUMENTS} are needed"
            elif group in sample.cut:
                note = "from the passages of one or two documents"
            else:
                place = dominant(sample, rows, of == group)
                note = f"most uses are in {place}" if place else ""
            rate, name = float(1e6 * count / max(sample.tokens[group], 1)), groups.names[group]
            point = Point(line.name, name, count, rate, 0, None, None, None, None, [], note)
            points.append(
                replace(point, documents=int(spread[group]), span=groups.span(group, group))
            )
        return points

    def _figures(
        self, line: Line, means: GroupMeans, alike: list[Trajectory]
    ) -> dict[tuple[int, int], dict[str, Any]]:
        """The figures of each group and direction."""
        directions, path = np.array(list(line.directions.values())), means.path
        cosines, half = path.cosines(directions), means.half_widths(directions)
        columns = {"similarity": cosines, "low": cosines - half, "high": cosines + half}
        columns["usual_low"], columns["usual_high"] = usual_range(path, alike, directions)
        columns = {name: own.clip(-1, 1) for name, own in columns.items()}
        if self.groups.middles is not None and len(path.groups) > 1:
            trends = means.trends(directions, self.groups.middles[path.groups])
            columns |= zip(_TRENDS, trends[:, None].repeat(len(cosines), axis=1), strict=True)
        return {
            (int(path.groups[row]), at): {
                name: float(own[row, at])
                for name, own in columns.items()
                if np.isfinite(own[row, at])
            }
            for row, at in np.ndindex(cosines.shape)
        }
