"""A word's rows in a trace, beside the range in which words of like frequency move."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from ...runtime import spool
from ...runtime.arrays import Doubles, Floats, Key, Longs, unit
from ...runtime.errors import RobustgramError, counted, some, warn
from ...runtime.progress import Progress
from ..design import far_values
from ..design.groups import Grouped, Name, in_order
from ..embedders.neighbours import Near
from ..regression.cosines import GroupMeans, LikeWords, Trajectory, as_one_word
from ..regression.drift import BLOCKS
from ..regression.rows import Observations
from ..regression.splits import FEWEST_CLUSTERS, FEWEST_DOCUMENTS
from ..regression.sums import firsts, sums_by, tally
from ..sample import Batch, Sample, Treatment
from ..study.data import StudyData
from ..study.word_sets import WordSet
from . import limits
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
    repeats: int = 0  # further uses in text that repeats earlier text, which `count` leaves out


@dataclass(frozen=True)
class Line:
    """A word to follow, or several whose average is, and the unit vectors to measure it against."""

    name: Key
    words: Sequence[WordSet]
    directions: Mapping[Key, Floats]


@dataclass(frozen=True)
class _Uses:
    """The uses of a line's words as one numbered set, with their sizes in each group."""

    union: WordSet
    places: Longs
    rows: Observations
    uses: Doubles
    clusters: Longs  # those that share one block count as one


class Tracer:
    def __init__(self, study: StudyData, grouped: Grouped, drift: Treatment) -> None:
        self.groups = groups = in_order(grouped.groups)
        design = Grouped(groups, (), grouped.clusters).design(smooth=False)
        self._study, self._sample = study, Sample.of(study, design, drift, cut=True)
        self._least = max(FEWEST_USES, study.options.min_count)
        limits.check_groups(self._sample, groups)
        self._along = self._values_for_trends()

    def _values_for_trends(self) -> Doubles | None:
        """Each group's value, or NaN if it lies so far off that it alone would decide a trend."""
        groups = self.groups
        if groups.middles is None or far_values.is_chosen(groups.column, self._study.options):
            return groups.middles
        of = groups.of[groups.of >= 0]
        values = groups.middles[of] if groups.values is None else groups.values[groups.of >= 0]
        is_far = far_values.far_values(values)
        far_groups = np.setdiff1d(of[is_far], of[~is_far])
        along = groups.middles.astype(float)
        along[far_groups] = np.nan
        return along

    def _warn_of_far_groups(self) -> None:
        far_groups = [] if self._along is None else np.flatnonzero(np.isnan(self._along)).tolist()
        if far_groups:
            spans = some([self.groups.span(group, group) for group in far_groups])
            warn(
                f"Trends leave out {spans}, which lies so far from all the other groups that it "
                f"alone would decide them. {far_values.advice(self.groups.column)}"
            )

    def directions(self, words: Sequence[WordSet]) -> dict[Key, Floats]:
        """The words' unit vectors. A kind, or one that the model lacks, is placed by its uses."""

        def place(batch: Batch) -> list[Floats]:
            found, counts = [], self._study.corpus.counts
            for word, places in batch:
                vector = counts[word.rows].astype("f") @ embedder.word_vectors(word.rows)
                vector = vector if word.places is None else np.zeros_like(vector)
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
        work: Callable[[list[_Uses]], list[_Result]],
        most: int | None = None,
        progress: Progress | None = None,
    ) -> list[_Result]:
        """Do some work on the uses of each list of words, in batches."""
        sample, ids = self._sample, self._study.corpus.ids

        def several(union: WordSet, places: Longs) -> Observations:
            forms, words = spool.scattered(ids, places), lists[int(union.name)]
            own = (places[np.isin(forms, w.rows)] if w.places is None else w.places for w in words)
            rows = sample.rows(list(zip(words, own, strict=True)))
            return as_one_word(rows, self.groups.of[rows.documents])

        def done(batch: Batch) -> list[_Result]:
            if any(lists[int(union.name)][1:] for union, _ in batch):
                return work([self._sized(*entry, several(*entry)) for entry in batch])
            rows = sample.rows(batch)
            ends = pairwise(rows.sources[rows.words].searchsorted(np.arange(len(batch) + 1)))
            each = (rows.taking(slice(*own)) for own in ends)
            return work([self._sized(*entry, own) for entry, own in zip(batch, each, strict=True)])

        def union(number: int, words: Sequence[WordSet]) -> WordSet:
            forms = np.unique(np.concatenate([word.rows for word in words]))
            if all(word.places is None for word in words):
                return WordSet(number, forms)
            return WordSet(
                number, forms, np.unique(np.concatenate([*map(self._study.places, words)]))
            )

        return sample.each([union(*entry) for entry in enumerate(lists)], done, progress, most)

    def _sized(self, union: WordSet, places: Longs, rows: Observations) -> _Uses:
        of, size = self.groups.of[rows.documents], len(self.groups.names)
        cells = (np.sort(own * size + of) for own in (rows.units, rows.blocks))
        units, blocks = (np.bincount(own[firsts(own)] % size, minlength=size) for own in cells)
        clusters = np.where(blocks < FEWEST_CLUSTERS, blocks, units)
        return _Uses(union, places, rows, tally(of, rows.uses, size), clusters)

    def _means(self, own: _Uses) -> GroupMeans | None:
        """The means of the groups that have enough."""
        of = self.groups.of[own.rows.documents]
        if not (kept := ((own.uses >= self._least) & (own.clusters >= FEWEST_DOCUMENTS))[of]).any():
            return None
        return GroupMeans(own.rows.taking(kept), of[kept], self._study.embedder.to_model)

    def _paths(self, batch: list[_Uses]) -> list[Trajectory | None]:
        return [means.path if means else None for means in map(self._means, batch)]

    def _neighbours(
        self, batch: list[_Uses], every: list[GroupMeans | None]
    ) -> dict[tuple[int, int], Near]:
        """By word and group. In one with too few clusters to resample, none is firm."""
        cells, means, scores, size = list[tuple[int, int]](), [], [], len(self.groups.names)
        for at, (own, fitted) in enumerate(zip(batch, every, strict=True)):
            if fitted:
                cells += ((at, group) for group in fitted.path.groups.tolist())
                means.append(fitted.means)
                scores.append(fitted.scores)
            thin = np.flatnonzero((own.uses >= self._least) & (own.clusters < FEWEST_DOCUMENTS))
            if len(thin):
                cells += ((at, group) for group in thin.tolist())
                of = self.groups.of[own.rows.documents]
                means.append(sums_by(of, own.rows.weights, own.rows.vectors, size)[thin])
                scores.append(np.zeros((len(thin), BLOCKS, means[-1].shape[1]), np.float32))
        if not cells:
            return {}
        within = (
            [batch[at].union.rows for at, _ in cells],
            np.array(cells)[:, 1:] == np.arange(size),
        )
        near = self._study.neighbours.of(
            np.vstack(means), np.vstack(scores), *within, self._sample.presence
        )
        return {
            (at, group): own
            if batch[at].clusters[group] >= FEWEST_DOCUMENTS
            else Near(own.words, [])
            for (at, group), own in zip(cells, near, strict=True)
        }

    def _alike(self, octaves: tuple[int, ...]) -> list[tuple[int, ...]]:
        """Lists of words whose counts are within an octave around each of these, or the nearest."""
        counts, columns = self._study.corpus.counts, []
        for number, octave in enumerate(octaves):
            first, last = (int(np.sum(counts > 2 ** (octave + half))) for half in (0.5, -0.5))
            first = max(min(first, (first + last - _LIKE_WORDS) // 2), 0)
            pool = np.arange(first, min(max(last, first + _LIKE_WORDS), len(counts)))
            columns.append(np.resize(np.random.default_rng(number).permutation(pool), _LIKE_WORDS))
        return sorted({tuple(sorted(set(own))) for own in np.column_stack(columns).tolist()})

    def _like_words(self, lines: Sequence[Line]) -> list[LikeWords]:
        counts, cheap = self._study.corpus.counts, not self._study.embedder.costly
        octaves = [
            tuple(
                round(math.log2(word.size(counts)))
                for word in line.words
                if line.directions and cheap
            )
            for line in lines
        ]
        alike = {own: self._alike(own) if own else [] for own in set(octaves)}
        paths = self._sample.kept.setdefault(("paths", self._least), {})
        distinct = sorted({own for lists in alike.values() for own in lists} - paths.keys())
        lists = [[WordSet(row, np.array([row])) for row in own] for own in distinct]
        paths |= zip(distinct, self._each(lists, self._paths, _LIKE_PLACES), strict=True)
        found = {
            key: LikeWords([paths[words] for words in own if paths[words]], len(self.groups.names))
            for key, own in alike.items()
        }
        return [found[own] for own in octaves]

    def points(self, lines: Sequence[Line], progress: Progress | None = None) -> list[Point]:
        """A row for each line, group and direction."""
        if any(line.directions for line in lines):
            self._warn_of_far_groups()
        alike, nobody = self._like_words(lines), Near([], [])

        def work(batch: list[_Uses]) -> list[list[Point]]:
            near, found = self._neighbours(batch, every := [*map(self._means, batch)]), []
            for place, (own, means) in enumerate(zip(batch, every, strict=True)):
                line, usual = lines[int(own.union.name)], alike[int(own.union.name)]
                figures = self._figures(line, means, usual) if means and line.directions else {}
                found.append(
                    [
                        Point(
                            line.name,
                            against=label,
                            neighbours=list(listed.words),
                            firm=list(listed.firm),
                            **cells | figures.get((group, at), {}),
                        )
                        for group, cells in enumerate(self._bare(own))
                        for listed in [near.get((place, group), nobody)]
                        for at, label in enumerate(line.directions or [None])
                    ]
                )
            return found

        found = self._each([line.words for line in lines], work, None, progress)
        return [point for own in found for point in own]

    def _bare(self, own: _Uses) -> Iterator[dict[str, Any]]:
        """The cells of each group that need no vectors: its counts and its note."""
        sample, groups, rows = self._sample, self.groups, own.rows
        of, uses, clusters = groups.of[rows.documents], own.uses, own.clusters
        spread = sample.documents_with(own.places)
        repeats = sample.repeats(own.places)
        for group, count in enumerate(sample.counts([(own.union, own.places)])[0].tolist()):
            if not count:
                note = "only in repeated text" if repeats[group] else "no uses"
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
            yield {
                "group": groups.names[group],
                "span": groups.span(group, group),
                "count": count,
                "rate": float(1e6 * count / max(sample.counted_tokens[group], 1)),
                "documents": int(spread[group]),
                "repeats": int(repeats[group]),
                "note": note,
                **dict.fromkeys(("similarity", "low", "high")),
            }

    def _figures(
        self, line: Line, means: GroupMeans, alike: LikeWords
    ) -> dict[tuple[int, int], dict[str, Any]]:
        """The figures of each group and direction."""
        directions, path = np.array(list(line.directions.values())), means.path
        cosines, half = path.cosines(directions), means.half_widths(directions)
        columns = {"similarity": cosines, "low": cosines - half, "high": cosines + half}
        columns["usual_low"], columns["usual_high"] = alike.usual_range(path, directions)
        columns = {name: own.clip(-1, 1) for name, own in columns.items()}
        along = np.zeros(0) if self._along is None else self._along[path.groups]
        if np.count_nonzero(~np.isnan(along)) > 1:
            trends = means.trends(directions, along)  # (4, n_directions)
            by_group = np.where(np.isnan(along)[:, None], np.nan, trends[:, None])
            columns |= zip(_TRENDS, by_group, strict=True)
        table = np.stack(list(columns.values()), axis=2).tolist()
        return {
            (group, at): {n: x for n, x in zip(columns, cells, strict=True) if math.isfinite(x)}
            for group, row in zip(path.groups.tolist(), table, strict=True)
            for at, cells in enumerate(row)
        }
