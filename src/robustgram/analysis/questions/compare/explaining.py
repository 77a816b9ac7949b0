"""Look closer at the words that lead a ranking: flag what explains them, and give reasons.

Each word is compared between two sides, which its split gives. A flag is a remark in the word's row
that the difference may be due to a fixed phrase or to a few sources. The reasons are the context
words that drive the difference, and a typical passage from each side.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....runtime.arrays import Bools, Floats, Longs
from ...design.factors import Levels
from ...results.comparison import Change
from ...statistics.observations import Observations
from ...study.data import StudyData
from ..steps.batches import Batch, QueryUses, map_in_batches
from ..steps.dominance import dominant_document, main_sources
from .comparer import Comparer, Judged, with_neighbours_of_sides
from .fixed_phrases import FixedPhrase, find_fixed_phrase
from .reasons import SideOffsets, driving_words, telling_directions, typical_quotation


def sides_of(comparer: Comparer, uses: QueryUses, split: int) -> SideOffsets:
    """The uses that count on each side of a split."""
    observer = comparer.observer
    offsets = observer.sample(uses.offsets)
    is_first = comparer.first_sides[split, observer.frame.groups_at(offsets)]
    return SideOffsets(offsets[is_first], offsets[~is_first])


@dataclass(frozen=True)
class Explainer:
    study: StudyData
    comparer: Comparer
    clusters: Levels | None  # the column of --cluster
    with_reasons: bool  # give the leading words their driving words and a passage from each side
    with_neighbours: bool  # list the neighbours here, because the findings were made without them

    def explain(self, ranked: Sequence[Judged], n_leading: int) -> list[Change]:
        """A row for each finding. The first `n_leading` and all significant ones get flags.

        Only the first `n_leading` get reasons.
        """
        ranks = [
            rank
            for rank, finding in enumerate(ranked)
            if rank < n_leading or finding.row.significant
        ]

        def explain_batch(batch: Batch) -> list[Change]:
            batch_ranks = [ranks[uses.number] for uses in batch]
            findings = [ranked[rank] for rank in batch_ranks]
            needs_reasons = [self.with_reasons and rank < n_leading for rank in batch_ranks]
            return self._explain_batch(batch, findings, needs_reasons)

        queries = [ranked[rank].query for rank in ranks]
        observer = self.comparer.observer
        explained = map_in_batches(
            self.study, observer, queries, explain_batch, self.study.progress
        )
        rows = [finding.row for finding in ranked]
        for rank, row in zip(ranks, explained, strict=True):
            rows[rank] = row
        return rows

    def _explain_batch(
        self, batch: Batch, findings: list[Judged], needs_reasons: list[bool]
    ) -> list[Change]:
        """The batch's rows with their flags, and with neighbours and reasons where wanted."""
        comparer = self.comparer
        observations = comparer.observe(batch)  # these words have been judged, so none is dropped
        splits = np.array([finding.split for finding in findings])
        sides = [sides_of(comparer, uses, split) for uses, split in zip(batch, splits, strict=True)]

        rows = []
        phrase_flags = self._phrase_flags(batch, findings, sides)
        for word, finding in enumerate(findings):
            flag = phrase_flags[word] or self._source_flag(observations.of_word(word), finding)
            rows.append(replace(finding.row, flag=flag))
        if not (self.with_neighbours or any(needs_reasons)):
            return rows

        # Neighbours and reasons need the sides' mean vectors, which a finding does not keep.
        splitter, _ = comparer.splitter(observations)
        effects = splitter.effects(splits)
        if self.with_neighbours:
            queries = [uses.query for uses in batch]
            neighbours = comparer.neighbours(effects, np.arange(len(batch)), queries, splits)
            rows = list(map(with_neighbours_of_sides, rows, neighbours))
        for word in np.flatnonzero(needs_reasons).tolist():
            side_vectors = effects.level_vectors[word]
            rows[word] = self._with_reasons(rows[word], batch[word], sides[word], side_vectors)
        return rows

    def _with_reasons(
        self, row: Change, uses: QueryUses, sides: SideOffsets, side_vectors: Floats
    ) -> Change:
        embedder = self.comparer.observer.embedder
        query = uses.query
        a, b = side_vectors
        drivers_a, drivers_b = driving_words(self.study.corpus, embedder, query, sides, a - b)
        towards_a, towards_b = telling_directions(side_vectors)
        return replace(
            row,
            drivers_a=drivers_a,
            drivers_b=drivers_b,
            passage_a=typical_quotation(self.study, embedder, query, sides.first, towards_a),
            passage_b=typical_quotation(self.study, embedder, query, sides.second, towards_b),
        )

    def _source_flag(self, observations: Observations, finding: Judged) -> str:
        """A flag if one document, or a few documents or clusters, have most uses of a side."""
        groups = self.comparer.groups.codes[observations.documents]
        is_first = self.comparer.first_sides[finding.split, groups]
        sides: list[tuple[str, Bools]] = [(finding.row.a, is_first), (finding.row.b, ~is_first)]
        for _, is_on_side in sides:
            document = dominant_document(observations, is_on_side)
            if document is not None:
                return f"document: {self.study.document_name(document)}"
        for side_name, is_on_side in sides:
            sources = main_sources(observations, is_on_side)
            if sources is not None:
                described = self._describe_sources(sources)
                return f"few sources: {len(sources)} ({described}) for most uses in {side_name}"
        return ""

    def _describe_sources(self, sources: Longs) -> str:
        """What the clusters with these codes (n_sources,) are, as in "by author: Ford, Nixon"."""
        if self.clusters is None:
            return "documents"
        names = sorted(self.clusters.labels[source] for source in sources.tolist())
        if all(name.isdecimal() for name in names):  # numbers would be taken for counts
            return f"by {self.clusters.name}"
        return f"by {self.clusters.name}: {', '.join(names)}"

    def _phrase_flags(
        self, batch: Batch, findings: list[Judged], sides: list[SideOffsets]
    ) -> list[str]:
        """Each word's flag for a fixed phrase, or "" if it needs none.

        A phrase is flagged if it has over half of a side's uses. It is also flagged if, without its
        uses, the word's effect falls below half or cannot be measured.
        """
        phrases = [
            find_fixed_phrase(self.study.corpus, uses.query, its_sides)
            for uses, its_sides in zip(batch, sides, strict=True)
        ]
        remaining_effects = self._effects_without(batch, findings, phrases)
        flags = []
        for finding, phrase, remaining in zip(findings, phrases, remaining_effects, strict=True):
            halves_effect = 2 * remaining < (finding.row.effect or 0)
            if phrase and (phrase.share > 0.5 or halves_effect):
                flags.append(f"phrase: {phrase.text}")
            else:
                flags.append("")
        return flags

    def _effects_without(
        self, batch: Batch, findings: list[Judged], phrases: list[FixedPhrase | None]
    ) -> list[float]:
        """Each word's effect outside its phrase, or 0 if it has no phrase or too few other uses."""
        no_offsets: Longs = np.zeros(0, np.int64)
        other_uses = [
            uses._replace(offsets=phrase.other_offsets if phrase else no_offsets)
            for uses, phrase in zip(batch, phrases, strict=True)
        ]
        effects = np.zeros(len(batch))
        observations = self.comparer.observe(other_uses)
        if observations:
            splits = np.array([findings[index].split for index in observations.batch_indices])
            splitter, is_eligible = self.comparer.splitter(observations)
            is_judged = is_eligible[np.arange(observations.n_words), splits]
            effects[observations.batch_indices] = np.where(
                is_judged, splitter.effects(splits).size, 0
            )
        return [float(effect) for effect in effects]
