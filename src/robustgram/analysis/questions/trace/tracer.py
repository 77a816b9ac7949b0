"""Work out the rows of a trace: one for each line, group and direction.

A line is one word that is followed through the groups, or the average of several. A direction is a
unit vector that the line is measured against: that of another word, or of an axis. The figures are
the line's similarity to a direction, with its interval and its trend. Reference words have a
frequency like that of the line's words, and show how far such words usually move.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....runtime.arrays import Floats, Key, unit
from ....runtime.errors import counted
from ....runtime.progress import Progress
from ...design.group_design import GroupDesign
from ...frame.building import N_RECENT_DESIGNS, frame_of
from ...numeric.sizes import FEWEST_DOCUMENTS, N_BLOCKS
from ...numeric.sums import sum_vectors_by_code
from ...queries.query import Query
from ...results.trace import Point
from ...study.cache import Recent
from ...study.data import StudyData
from ..steps.arguments import Drift
from ..steps.dominance import dominant_document
from ..steps.limits import check_groups, too_few_clusters_note
from ..steps.neighbours import Neighbours
from ..steps.observer import observer_of
from .carriers import Carriers, carriers_of
from .directions import Directions
from .figures import Figures, figures_by_group, values_for_trends, warn_of_far_groups
from .landmarks import landmarks_of
from .line_uses import LineMeans, LineObserver, LineUses
from .similar_words import KnownMovements, References, references_for

_NO_FIGURES = Figures()
_NO_NEIGHBOURS = Neighbours([], [])


@dataclass(frozen=True)
class Line:
    """A word to follow, or several whose average is followed, and what to measure it against."""

    name: Key
    queries: Sequence[Query]
    directions: Directions
    n_landmarks: int = 0  # with no directions, so many words are chosen to stand in for them
    with_trends: bool = True


class Tracer:
    def __init__(self, study: StudyData, group_design: GroupDesign, drift: Drift) -> None:
        group_design = group_design.in_display_order()
        design = group_design.for_describing()
        self.groups = group_design.groups
        check_groups(frame_of(study, design, cut_documents=True), self.groups)

        self.observer = observer_of(study, design, drift, cut_documents=True)
        self._study = study
        self._line_observer = LineObserver(study, self.observer, group_design)
        self._trend_values = values_for_trends(self.groups, study.options)
        self._labels = [self.groups.label(group) for group in range(len(self.groups))]

        # The reference words are most of the work for a single word, so a study keeps them.
        trend_key = None if self._trend_values is None else self._trend_values.tobytes()
        key = (design.fingerprint, drift, self._line_observer.min_uses, trend_key)
        recent_movements = study.embedder_cache.get(_recent_movements, study)
        self._known_movements = recent_movements.get(key, make=dict)

    def points(self, lines: Sequence[Line], progress: Progress | None = None) -> list[list[Point]]:
        """The rows of each line, by group and then by direction."""
        if any(line.directions or line.n_landmarks for line in lines):
            warn_of_far_groups(self.groups, self._trend_values)
        references = self._references_for(lines)
        # Steps on small arrays are slower on two threads than on one, since each step hands over
        # the interpreter's lock. So threads take turns at them, while the others run long kernels.
        turn = threading.Lock()

        def trace_batch(batch: list[LineUses]) -> list[list[Point]]:
            with turn:
                means = [self._line_observer.group_means(uses) for uses in batch]
            batch_lines = self._with_landmarks([lines[uses.number] for uses in batch], batch, means)
            neighbours = self._neighbours(batch, means)
            their_references = [references[uses.number] for uses in batch]
            with turn:
                return list(
                    map(
                        self._points_of_line,
                        batch_lines,
                        batch,
                        means,
                        their_references,
                        neighbours,
                    )
                )

        query_lists = [line.queries for line in lines]
        return self._line_observer.map_lines(query_lists, trace_batch, progress)

    def _references_for(self, lines: Sequence[Line]) -> list[References]:
        """The reference words of each line.

        A line with no directions needs none. If embedding is costly, no line gets any.
        """
        query_lists = []
        for line in lines:
            has_directions = line.directions or line.n_landmarks
            needs_references = has_directions and not self.observer.embedder.is_costly
            query_lists.append(line.queries if needs_references else [])
        return references_for(
            query_lists,
            self._study.corpus.counts,
            self._line_observer,
            len(self.groups),
            self._trend_values,
            self._known_movements,
        )

    def _with_landmarks(
        self, lines: list[Line], batch: list[LineUses], means: list[LineMeans | None]
    ) -> list[Line]:
        """The `lines`, with their landmarks as their directions where they ask for that.

        A line that has no means has nothing to measure against a landmark, and gets none.
        """
        wanted_counts = [
            line.n_landmarks if line_means else 0
            for line, line_means in zip(lines, means, strict=True)
        ]
        landmarks = landmarks_of(batch, wanted_counts, self.observer.neighbours)
        id_of_word = self._study.corpus.vocabulary.word_ids if any(landmarks) else {}
        new_lines = []
        for line, words in zip(lines, landmarks, strict=True):
            if words:
                word_ids = np.array([id_of_word[word] for word in words])
                vectors = unit(self.observer.embedder.word_vectors(word_ids))
                line = replace(line, directions=dict(zip(words, vectors, strict=True)))
            new_lines.append(line)
        return new_lines

    def _neighbours(
        self, batch: list[LineUses], means: list[LineMeans | None]
    ) -> list[dict[int, Neighbours]]:
        """For each line of a batch, the neighbours in each group that has enough uses.

        A group with too few clusters to resample still gets neighbours, but none of them is stable.
        """
        cells: list[tuple[int, int]] = []  # the line and the group of each mean
        vectors: list[Floats] = []
        scores: list[Floats] = []
        for index, (uses, line_means) in enumerate(zip(batch, means, strict=True)):
            lacks_mean = uses.n_uses >= self._line_observer.min_uses
            if line_means:
                group_means = line_means.means
                lacks_mean[group_means.trajectory.groups] = False
                cells += [(index, group) for group in group_means.trajectory.groups.tolist()]
                vectors.append(group_means.means)
                scores.append(group_means.scores)

            # A thin group has enough uses, but could not be given a mean. Its sum points where its
            # plain mean would, and its scores, which measure noise, are left at 0.
            thin_groups = np.flatnonzero(lacks_mean)
            if len(thin_groups):
                cells += [(index, group) for group in thin_groups.tolist()]
                sums = self._sums_by_group(uses)[thin_groups]
                vectors.append(sums)
                scores.append(np.zeros((len(sums), N_BLOCKS, sums.shape[1]), np.float32))

        by_line: list[dict[int, Neighbours]] = [{} for _ in batch]
        if not cells:
            return by_line
        own_words = [batch[index].word_ids for index, _ in cells]
        group_of_mean = np.array([group for _, group in cells])
        is_its_group = group_of_mean[:, None] == np.arange(len(self.groups))  # (n_means, n_groups)
        listed = self.observer.neighbours.list_for(
            np.vstack(vectors), np.vstack(scores), own_words, is_its_group
        )
        has_scores = np.concatenate([block.any(axis=(1, 2)) for block in scores])
        for number, ((index, group), neighbours) in enumerate(zip(cells, listed, strict=True)):
            is_thin = batch[index].n_clusters[group] < FEWEST_DOCUMENTS or not has_scores[number]
            by_line[index][group] = Neighbours(neighbours.words, []) if is_thin else neighbours
        return by_line

    def _sums_by_group(self, uses: LineUses) -> Floats:
        """The weighted sum (n_groups, dim) of a line's observations in each group."""
        observations = uses.observations
        n_groups = len(self.groups)
        return sum_vectors_by_code(
            uses.groups, observations.weights, observations.vectors, n_groups
        )

    def _points_of_line(
        self,
        line: Line,
        uses: LineUses,
        line_means: LineMeans | None,
        references: References,
        neighbours: dict[int, Neighbours],
    ) -> list[Point]:
        figures, carriers = self._figures(line, uses, line_means, references)
        groups_with_mean = set(line_means.means.trajectory.groups.tolist() if line_means else ())
        frame = self.observer.frame
        counts, repeat_counts = frame.count_uses_and_repeats(uses.offsets)
        repeats = repeat_counts.tolist()
        n_documents = frame.count_documents(uses.offsets).tolist()
        rates = (1e6 * counts / np.maximum(frame.counted_tokens, 1)).tolist()
        # A line with no directions still gets one row for each group.
        against_names: list[Key | None] = list(line.directions) or [None]

        points = []
        for group, count in enumerate(counts.tolist()):
            note = self._note(uses, group, count, repeats[group], group in groups_with_mean)
            its_neighbours = neighbours.get(group, _NO_NEIGHBOURS)
            for direction, against in enumerate(against_names):
                its_figures = figures[group][direction] if group in figures else _NO_FIGURES
                point = Point(
                    word=line.name,
                    group=self.groups.names[group],
                    span=self._labels[group],
                    count=count,
                    rate=rates[group],
                    documents=n_documents[group],
                    repeats=repeats[group],
                    against=against,
                    neighbours=list(its_neighbours.words),
                    firm=list(its_neighbours.stable),
                    note=note,
                    **its_figures._asdict(),
                )
                if carriers:
                    trend_parts = carriers.trend_parts[direction] if line.directions else {}
                    point = replace(point, weights=carriers.weights, trend_parts=trend_parts)
                points.append(point)
        return points

    def _figures(
        self, line: Line, uses: LineUses, line_means: LineMeans | None, references: References
    ) -> tuple[dict[int, list[Figures]], Carriers | None]:
        """The figures of each direction in each group with a mean, and an average's carriers."""
        if line_means is None:
            return {}, None
        directions = np.array(list(line.directions.values()))
        figures = {}
        if line.directions:
            wanted_values = self._trend_values if line.with_trends else None
            figures = figures_by_group(
                line_means.means, uses.word_ids, directions, references, wanted_values
            )
        if uses.members is None:
            return figures, None
        has_trend = any(by_direction[0].trend is not None for by_direction in figures.values())
        trend_values = self._trend_values if has_trend else None
        return figures, carriers_of(line.queries, uses, line_means, directions, trend_values)

    def _note(self, uses: LineUses, group: int, count: int, n_repeats: int, has_mean: bool) -> str:
        """Why a group has no figure, or what to beware of in its figure."""
        frame = self.observer.frame
        min_uses = self._line_observer.min_uses
        if not count:
            return "all uses here are in repeated text" if n_repeats else "no uses"
        if group in uses.unlinked_groups:
            return "the listed words that occur here do not occur in the other measured groups"
        if count < min_uses:
            return f"too few uses: {min_uses} are needed"
        if uses.n_uses[group] < min_uses:
            return f"too few uses have known words around them: {min_uses} are needed"
        if not self._line_observer.has_enough(uses)[group]:
            return too_few_clusters_note(frame, uses.n_clusters[group])
        if not has_mean:
            return "too few uses in documents that match the other groups in the columns held fixed"
        if uses.n_clusters[group] < FEWEST_DOCUMENTS:
            sources = counted(int(uses.n_clusters[group]), "source")
            return (
                f"the uses are from only {sources}, so the width of any interval is partly "
                "borrowed from the other groups"
            )
        if group in frame.units.cut_groups:
            return "the interval rests on passages of only one or two documents"
        document = dominant_document(uses.observations, uses.groups == group)
        if document is not None:
            return f"most uses are in {self._study.document_name(document)}"
        return ""


def _recent_movements(_: StudyData) -> Recent[KnownMovements]:
    """An empty store. The study's cache calls this function once, and keeps what it returns."""
    return Recent(N_RECENT_DESIGNS)
