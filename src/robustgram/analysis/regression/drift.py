"""The drift: the regression of the uses of any word on a design.

It is an estimate from the same documents as a word's own mean. So its noise adds to that of a word
that does not follow its documents' subjects, and cancels some of the noise of one that does. Each
block's score is therefore the word's less the drift's, as in a difference of differences.
"""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import splu

from ...kernels.regression import gather
from ...runtime import memory
from ...runtime.arrays import Doubles, Floats, Longs
from ...runtime.parallel import Team
from .sums import crossed, squares, sums_by

BLOCKS = 64  # More units are merged, which leaves tests valid and loses one pair of them in 64.


def _unshrunk(products: Doubles, normal: Doubles, inverse: Doubles) -> Doubles:
    """A block's X'r, with (I − H)^−½ r in place of its residuals r (Bell & McCaffrey 2002).

    `normal` is the block's X'X, and `inverse` is the inverse of that of all the blocks.
    """
    root = np.linalg.cholesky(inverse)
    leverages, axes = np.linalg.eigh(root.T @ normal @ root)
    scales = np.where(leverages < 0.99, 1 - leverages, np.inf) ** -0.5  # or it is fitted exactly
    found: Doubles = np.linalg.solve(root.T, axes * scales) @ ((root @ axes).T @ products)
    return found


@dataclass(frozen=True)
class Drift:
    columns: Longs  # the design: each document's columns, and its values in them
    values: Floats
    coefficients: Floats
    scores: Floats  # for each coefficient, each block's share of its error, with leverage undone

    @classmethod
    def fit(
        cls,
        columns: Longs,
        values: Doubles,
        uses: Iterable[tuple[Floats, Longs, Longs]],
        width: int,
        team: Team,
    ) -> Self:
        """`uses` come in parts, each with their vectors, their documents and their blocks."""
        size, each = int(columns.max()) + 1, columns.shape[1]
        cure = "Use columns with fewer values, or give --drift keep."
        memory.require(
            8 * size * (BLOCKS * width + 2 * size), f"The drift of {size:,} levels", cure
        )
        products, seen = np.zeros((BLOCKS, size, width), "f"), [np.zeros(0, np.int64)]
        for vectors, documents, blocks in uses:
            seen.append((documents * BLOCKS + blocks)[squares(vectors) > 0])
            for codes, own in zip(columns[documents].T, values[documents].T, strict=True):
                crossed(
                    codes + size * blocks, own[:, None].copy(), vectors, BLOCKS * size, products
                )
        cells, counts = np.unique(np.concatenate(seen), return_counts=True)
        documents, blocks = np.divmod(cells, BLOCKS)
        own, codes = values[documents] * np.sqrt(counts)[:, None], columns[documents]
        entries = own.ravel(), codes.ravel(), np.arange(len(own) + 1) * each
        design = csr_array(entries, (len(own), size))
        total = design.T @ design
        # The ridge picks one of the fits that terms with a common constant leave open.
        inverse = splu((total + diags_array(1e-5 * (total.diagonal() + 1))).tocsc()).solve(
            np.eye(size)
        )
        coefficients = inverse @ products.sum(axis=0, dtype=float)
        scores = np.zeros((size, BLOCKS, width), np.float32)

        def score(block: int) -> None:
            rows = np.flatnonzero(blocks == block)
            used, at = np.unique(codes[rows], return_inverse=True)
            part = np.zeros((len(rows), len(used)))
            np.add.at(part, (np.arange(len(rows))[:, None], at.reshape(-1, each)), own[rows])
            left = products[block, used] - (normal := part.T @ part) @ coefficients[used]
            scores[:, block] = inverse[:, used] @ _unshrunk(left, normal, inverse[used][:, used])

        deque(team.map(score, np.unique(blocks).tolist()), 0)
        return cls(
            columns, values.astype("f", copy=False), np.ascontiguousarray(coefficients, "f"), scores
        )

    def subtract(self, documents: Longs, vectors: Floats) -> None:
        columns = self.columns[documents].astype(np.int64)
        gather(self.coefficients, columns, -self.values[documents], vectors)

    def scores_of(self, documents: Longs, owners: Longs, parts: Doubles) -> Floats:
        """Each block's score for estimates Σ part · row: by owner, column of parts and block."""
        used, codes = np.unique(self.columns[documents], return_inverse=True)
        size, codes = (owners.max() + 1) * len(used), codes.reshape(len(owners), -1)
        each = zip(codes.T, self.values[documents].T, strict=True)
        loads = sum(sums_by(owners * len(used) + at, own, parts, size) for at, own in each)
        loads = np.reshape(loads, (-1, len(used), parts.shape[1])).transpose(0, 2, 1).astype("f")
        scores = self.scores if len(used) == len(self.scores) else self.scores[used]
        found: Floats = loads.reshape(-1, len(used)) @ scores.reshape(len(used), -1)
        return found.reshape(*loads.shape[:2], BLOCKS, -1)
