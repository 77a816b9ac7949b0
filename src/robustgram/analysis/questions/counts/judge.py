"""Test a table of counts, which has a row for each cell of the text, in batches of words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....runtime.arrays import Doubles, Longs
from ....runtime.blas import one_blas_thread
from ....runtime.errors import counted, warn
from ....runtime.parallel import Team
from ...design.groups import Groups
from ...numeric.codes import batch_slices
from ...statistics.cells.contrasts import Contrasts, choose_contrasts
from ...statistics.cells.design import CellDesign
from ...statistics.counts.differences import Differences, find_differences
from ..steps.cells import design_of_cells
from .counted_text import CountedText

_BATCH_ENTRIES = 1 << 15  # cells times words, so that a batch's arrays stay in the cache
_FEWEST_IN_BATCH = 8


@dataclass(frozen=True, eq=False)
class Judge:
    groups: Groups
    design: CellDesign
    contrasts: Contrasts
    filled_cells: Longs  # those of the text's cells that have tokens, and so are in the design

    def differences(
        self,
        counts: NDArray[Any],
        n_threads: int,
        by_chance: Callable[[slice], Doubles] | None = None,
    ) -> Differences:
        """Judge the `counts` (n_cells, n_words), which must have a word, and a use of each.

        `by_chance` gives the counts that chance alone would give to a batch of the words.
        """

        def judge(batch: slice) -> Differences:
            batch_counts = counts[self.filled_cells, batch].astype(float)
            expected = by_chance(batch)[self.filled_cells] if by_chance else None
            return find_differences(batch_counts, self.design, self.contrasts, expected)

        batch_size = max(_BATCH_ENTRIES // len(self.filled_cells), _FEWEST_IN_BATCH)
        with Team(n_threads) as team, one_blas_thread():
            return join(list(team.map(judge, batch_slices(counts.shape[1], batch_size))))

    def shown_span(self, first: int, last: int) -> str:
        """The label of a run of groups for a sentence, without the years that have no text."""
        span = self.groups.span(first, last)
        return self.groups.true_spans.get(span, span)

    def warn_of_few_sources(self, noun: str, n_words: int, fdr: float) -> None:
        """Say so if a word that alone differed could not be significant, however clear it was."""
        n_sources = int(self.design.sources.max()) + 1
        chance_of_agreement = 0.5 ** (n_sources - 1)
        if n_words * chance_of_agreement > fdr:
            warn(
                f"There are only {n_sources} {noun}, which is few for a test of "
                f"{counted(n_words, 'word')}. You can trust a word that is significant, but a real "
                f"difference may have been missed. It would help to add {noun}, especially to the "
                f"group that has fewest. More text from the same {noun} would help little."
            )


def judge_of(text: CountedText, groups: Groups, cell_tokens: Doubles) -> Judge | None:
    """The judge for counts among `cell_tokens` (n_cells,), or None if the sources are too few."""
    filled_cells = np.flatnonzero(cell_tokens)
    if len(groups) < 2 or not len(filled_cells):
        return None
    design = design_of_cells(text.cells, cell_tokens, len(groups))
    contrasts = choose_contrasts(design, groups.are_ordered)
    return Judge(groups, design, contrasts, filled_cells) if contrasts else None


def join(parts: list[Differences]) -> Differences:
    """The differences of several batches of words, one batch after another."""
    return Differences(*map(np.concatenate, zip(*parts, strict=True)))
