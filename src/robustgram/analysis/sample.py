"""The text that counts for one question, and a word's uses in it as the rows of a regression."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Literal, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from ..backends import cluster
from ..runtime import spool
from ..runtime.arrays import Doubles, Floats, Longs
from ..runtime.errors import UsageError
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from ..runtime.spool import spanned
from .design.factors import Design, combined
from .embedders.neighbours import Presence
from .regression.drift import BLOCKS, Drift
from .regression.rows import Described, Observations
from .regression.splits import FEWEST_DOCUMENTS
from .regression.sums import firsts
from .study.copies import Copies, outside
from .study.data import StudyData
from .study.dependence import independent_units, texts_of
from .study.word_sets import WordSet

Treatment: TypeAlias = Literal["remove", "keep"]  # of the drift
Batch: TypeAlias = list[tuple[WordSet, Longs]]  # words, each with its places
_Result = TypeVar("_Result")

MOST_USES, _MOST_EACH = 4000, 100  # of a word that are looked at, or so many for each group
_DRIFT_USES = 50  # times as many random places, so that sampling them adds little noise
_PASSAGE = 1000  # tokens, where a group has too few documents
_BATCH = 6000  # uses that are worked on at a time
_SWEPT = 10**8  # tokens. A batch sweeps the corpus, so it grows by _BATCH for each so many.
_MANY = 1 << 17  # clusters, which make even blocks in any order
_EACH_GROUP = 40  # the uses that take as much memory as a word's scores for a group
_RECENT = 4  # designs whose samples a study keeps
_GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples spread evenly, in step with no period


def check_drift(drift: object) -> None:
    if drift not in ("remove", "keep"):
        raise UsageError(f"--drift must be remove or keep, not {drift!r}.")


def _rates(sizes: Longs | Doubles, most: float) -> Doubles:
    """The share to take of each group, so that they have `most` in all, as evenly as can be."""
    rising = np.sort(sizes)
    cap = ((most - np.cumsum(rising) + rising) / np.arange(len(sizes), 0, -1)).max()
    rates: Doubles = np.minimum(cap / np.maximum(sizes, 1), 1)
    return rates


def thinned(groups: Longs, most: int) -> Longs:
    """About `most` of some items, spread evenly within their groups."""
    rates = _rates(np.bincount(groups), most)
    return np.flatnonzero(np.arange(len(groups)) * _GOLDEN % 1 < rates[groups])


class Sample:
    """Its units are documents, or passages that are joined from short ones or cut from long ones.

    With conText's embedder all uses count, and count alike, as they do there.
    """

    def __init__(
        self, study: StudyData, design: Design, drift: Treatment, cut: bool = False
    ) -> None:
        """With `cut`, the documents of a group that has too few are cut into passages."""
        self.study, self.design, self._removes = study, design, drift == "remove"
        corpus, self._alike = study.corpus, study.transform is not None
        copies = self._copies().with_documents(corpus, ~design.kept)
        self._gaps = copies.spans(corpus)
        self.groups = np.where(copies.documents, -1, design.groups)  # of the documents
        self._lengths = np.where(copies.documents, 0, np.diff(corpus.documents))
        self.tokens = np.bincount(self.groups + 1, self._lengths, design.groups.max() + 2)[1:]
        in_repeated_passages = np.bincount(
            self.groups[self.owners(copies.passages[:, 0])],
            np.diff(copies.passages).ravel(),
            len(self.tokens),
        )
        self.counted_tokens = self.tokens - in_repeated_passages  # of each group, for rates
        self._most = max(MOST_USES, _MOST_EACH * len(self.tokens) * cut)
        kinds = cache(design.kinds)  # a question with clusters and no speeches needs none
        if design.clusters is None:
            pooled = design.timeline and not cut
            units = independent_units(
                corpus, kinds(), self.groups, study.progress, self._gaps, pooled
            )
        else:
            units = np.where(self._lengths > 0, np.cumsum(self._lengths > 0) - 1, -1)
        has_speeches = corpus.origins and not corpus.origins.openings.all()
        self._texts = texts_of(corpus, kinds(), self.groups) if has_speeches else None
        # The text is in pieces, each of which lies in one unit.
        self._starts, self._unit_of, self.cut = self._pieces(units, cut and not design.clusters)
        self._first_pieces = np.unique(self._unit_of, return_index=True)[1]
        self.documents = self.owners(self._starts[self._first_pieces])  # each unit's first
        self._is_scattered = bool((np.diff(self._unit_of) < 0).any())
        each = np.arange(len(self.documents))
        self.clusters = design.clusters.codes[self.documents] if design.clusters else each
        self._blocks, self.kept = self._dealt(), dict[Any, Any]()  # for what questions share
        self.presence = Presence(corpus, study.occurrences, self.groups, len(self.tokens))

    @classmethod
    def of(cls, study: StudyData, design: Design, drift: Treatment, cut: bool = False) -> Self:
        """A sample that shares its work with any of the last few questions of the same design."""
        recent, asked = study.of_model.setdefault("samples", []), (drift, cut)
        same = (own for own in recent if own[0] == asked and own[1].design.equals(design))
        found = next(same, None) or (asked, cls(study, design, drift, cut))
        recent[:] = [*(own for own in recent if own is not found), found][-_RECENT:]
        vars(sample := cls.__new__(cls)).update(vars(found[1]), study=study, design=design)
        return sample

    def _copies(self) -> Copies:
        """A text that two groups share makes them more alike. One reprinted for years does not."""
        study, copies = self.study, self.study.copies
        if self._alike:
            return Copies(np.zeros_like(copies.documents), copies.passages[:0])
        if len(copies.spans(study.corpus)):
            groups = self.design.groups
            kinds = np.minimum(groups, 0) if self.design.timeline else groups
            copies = study.repeats.copies(study.corpus, kinds) if kinds.any() else copies
        copies.tell(study.corpus, study.progress)
        return copies

    def _pieces(self, units: Longs, cut: bool) -> tuple[Longs, Longs, set[int]]:
        """Each piece's start and unit, and the groups whose few units were cut into passages."""
        filled = np.flatnonzero(units >= 0)
        starts_piece = np.diff(units[filled], prepend=-1) != 0
        documents = filled[starts_piece]
        starts = self.study.corpus.documents[documents]
        units, groups = units[documents], self.groups[documents]
        first_pieces = np.unique(units, return_index=True)[1]
        is_few = cut & (np.bincount(groups[first_pieces]) < FEWEST_DOCUMENTS)[groups]
        if not is_few.any():
            return starts, units, set()
        sizes = np.add.reduceat(self._lengths[filled], np.flatnonzero(starts_piece))
        parts = np.where(is_few, np.maximum(sizes // _PASSAGE, 1), 1)
        wholes = np.repeat(np.arange(len(parts)), parts)
        within = np.arange(len(wholes)) - (np.cumsum(parts) - parts)[wholes]
        # A piece may skip documents that are left out, so its passages are counted in kept tokens.
        kept_before = np.cumsum(self._lengths[filled]) - self._lengths[filled]
        offsets = kept_before[starts_piece][wholes] + within * sizes[wholes] // parts[wholes]
        inside = kept_before.searchsorted(offsets, "right") - 1
        starts = self.study.corpus.documents[filled[inside]] + offsets - kept_before[inside]
        passages = combined([units[wholes], within], len(wholes))
        return starts, passages, set(groups[parts > 1].tolist())

    def _dealt(self) -> Longs:
        """Each unit's block. Clusters are dealt in turn, by group and size, to keep blocks even.

        Their first words break ties, so that the order of the files does not matter.
        """
        corpus = self.study.corpus
        if not self.design.clusters and len(self.clusters) > _MANY:
            return self.clusters % BLOCKS
        at, clusters = np.unique(self.clusters, return_index=True, return_inverse=True)[1:]
        sizes = np.bincount(clusters, self._lengths[self.documents])
        opening = self.study.counts[
            spool.scattered(corpus.ids, self._starts[self._first_pieces[at], None] + np.arange(4))
        ]
        order = np.lexsort((*opening.T, sizes, self.groups[self.documents[at]]))
        blocks: Longs = order.argsort()[clusters] % BLOCKS
        return blocks

    def _units(self, places: Longs) -> Longs:
        return self._unit_of[self._starts.searchsorted(places, "right") - 1]

    def owners(self, places: Longs) -> Longs:
        """The document that each place lies in."""
        return self.study.corpus.documents.searchsorted(places, "right") - 1

    def counts(self, batch: Batch) -> Longs:
        """Each word's uses in each group (n_words, n_groups), without those in repeated text."""
        return np.array([self._by_group(places[self.counting(places)]) for _, places in batch])

    def repeats(self, places: Longs) -> Longs:
        """A word's uses in each group that `counts` leaves out, since their text is repeated."""
        return self._by_group(places[~self.counting(places)])

    def _by_group(self, places: Longs) -> Longs:
        groups = self.design.groups[self.owners(places)]
        return np.bincount(groups + 1, minlength=len(self.tokens) + 1)[1:]

    def counting(self, places: Longs) -> NDArray[np.bool_]:
        """Which places are in the question's text, and in no copy of an earlier passage."""
        return outside(self._gaps, places)

    def clusters_at(self, places: Longs) -> Longs:
        return self.clusters[self._units(places)]

    def documents_with(self, places: Longs) -> Longs:
        """How many documents of each group have one of these places, outside repeated text."""
        documents = self.owners(places[self.counting(places)])
        texts = documents if self._texts is None else self._texts[documents]
        documents = documents[np.unique(texts, return_index=True)[1]]
        return np.bincount(self.groups[documents], minlength=len(self.tokens))

    def evidence(self, places: Longs) -> Longs:
        """The places of a word that are looked at."""
        places = places[outside(self._gaps, places)] if len(self._gaps) else places
        if len(places) <= self._most or (self._alike and not self._removes):
            return places
        return places[thinned(self.groups[self.documents[self._units(places)]], self._most)]

    def rows(self, batch: Batch) -> Observations:
        """For each word, a row for each unit in which it has a use with a context."""
        embed, each = self.study.embedder.embed, [self.evidence(places) for _, places in batch]
        if self._is_scattered:  # the uses of each unit must be together
            each = [places[self._units(places).argsort(kind="stable")] for places in each]
        places, words = np.concatenate(each), np.repeat(np.arange(len(each)), list(map(len, each)))
        if all(len(word.rows) == 1 for word, _ in batch):
            vectors = embed(places, places[:0])
        else:
            vectors = np.vstack(
                [embed(at, own[0].rows) for at, own in zip(each, batch, strict=True)]
            )
        rows = Observations.of_uses(vectors, self._units(places), words, self.described)
        rows = rows.deflated() if self.design.clusters else rows
        if self._drift:
            self._drift.subtract(rows.documents, rows.vectors)
        return replace(rows, weights=rows.uses if self._alike else rows.weights, drift=self._drift)

    def described(self, units: Longs) -> Described:
        return self.documents[units], self.clusters[units], self._blocks[units]

    def _random_places(self) -> Iterator[tuple[Longs, Longs]]:
        """Places that are spread evenly over each group's text, and their documents."""
        wanted = self._most * (1 if self.study.embedder.costly else _DRIFT_USES)
        expected = self._lengths * _rates(self.tokens, wanted)[self.groups]
        sizes: Any = np.diff(np.cumsum(expected).astype(np.int64), prepend=0)
        drawn = np.flatnonzero(sizes)
        for numbers, at in spanned(np.zeros_like(drawn), sizes[drawn]):
            owners = drawn[at]
            along = (numbers + owners * _GOLDEN % 1) * self._lengths[owners] / sizes[owners]
            places = self.study.corpus.documents[owners] + along.astype(np.int64)
            kept = np.flatnonzero(outside(self._gaps, places))
            for part in (kept[first : first + _BATCH] for first in range(0, len(kept), _BATCH)):
                yield places[part], owners[part]

    @property
    def _drift(self) -> Drift | None:
        if self._removes and "drift" not in self.kept:
            self.kept["drift"] = self._fit_drift()
        return self.kept.get("drift")

    def _fit_drift(self) -> Drift:
        embedder = self.study.embedder

        def uses(part: tuple[Longs, Longs]) -> tuple[Floats, Longs, Longs]:
            places, documents = part
            return embedder.embed(places, places[:0]), documents, self._blocks[self._units(places)]

        with Team(self.study.options.threads) as team, threadpool_limits(1):
            parts = team.map(uses, self._random_places())
            return Drift.fit(*self.design.sparse(), parts, len(embedder.to_model), team)

    def __getstate__(self) -> dict[str, Any]:
        study = self.study.for_workers()
        presence = Presence(study.corpus, study.occurrences, self.groups, len(self.tokens))
        return vars(self) | {"study": study, "presence": presence}

    def _batches(self, words: Sequence[WordSet]) -> tuple[list[Longs], Longs]:
        """The words of each batch, which are of like size since they are padded, and its cost."""
        sizes = np.array([word.size(self.study.corpus.counts) for word in words], int)
        order = np.argsort(sizes, kind="stable")
        least = max(len(self.tokens), _EACH_GROUP * np.clip(len(self.tokens), 2, 12))
        costs = np.maximum(np.minimum(sizes, self._most), least)[order]
        starts = firsts(
            np.cumsum(costs) // (_BATCH * min(1 + len(self.study.corpus.ids) // _SWEPT, 8))
        )
        return np.split(order, starts[1:]), np.add.reduceat(costs, starts)

    def each(
        self,
        words: Sequence[WordSet],
        work: Callable[[Batch], list[_Result]],
        progress: Progress | None = None,
        most: int | None = None,
        spread: bool = False,
    ) -> list[_Result]:
        """The result of some work on each word, or on `most` of its places, in batches.

        They are done on the threads, or with `spread` on any workers of Ray.
        """
        if not words:
            return []
        study, results = self.study, list[_Result]()
        study.neighbours  # noqa: B018 (any model is trained on all threads)
        self._drift  # noqa: B018
        batches, costs = self._batches(words)
        jobs = ([words[at] for at in own] for own in batches)

        def done(threads: int, jobs: Iterable[list[WordSet]]) -> Iterator[list[_Result]]:
            places = self.study.places
            with Team(threads) as team, threadpool_limits(1):  # so that sums come in one order
                yield from team.map(lambda own: work([(w, places(w, most)) for w in own]), jobs)

        options = study.options
        on_ray = spread and options.on_ray
        found = cluster.mapped(options, done, jobs) if on_ray else done(options.threads, jobs)
        with (progress or Progress()).bar("Testing", costs.sum(), "uses", keep=False) as advance:
            for own, cost in zip(found, costs.tolist(), strict=True):
                results += own
                advance(cost, "")
        return [results[at] for at in np.concatenate(batches).argsort()]
