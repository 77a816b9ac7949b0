"""The drift: the regression of the uses of any word on a design.

It is an estimate from the same documents as a word's own mean. So its noise adds to that of a word
that does not follow its documents' subjects, and cancels some of the noise of one that does. Each
block's score is therefore the word's less the drift's, as in a difference of differences.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import splu

from ...kernels.regression import gather
from ...runtime import memory
from ...runtime.arrays import Doubles, Floats, Longs
from .sums import crossed, squares, sums_by

BLOCKS = 64  # More units are merged, which leaves tests valid and loses one pair of them in 64.


def _unshrunk(products: Doubles, normal: csr_array, solve: Callable[[Doubles], Doubles]) -> Doubles:
    """A block's X'r, with (I − H)^−½ r in place of its residuals r (Bell & McCaffrey 2002).

    `normal` is the block's X'X, and `solve` multiplies by the inverse of that of all the blocks.
    """
    if len(own := np.flatnonzero(normal.diagonal())):
        picked = np.zeros((len(products), len(own)))
        picked[own, np.arange(len(own))] = 1
        root = np.linalg.cholesky(solve(picked)[own])
        leverages, axes = np.linalg.eigh(root.T @ normal[own][:, own].toarray() @ root)
        scales = (
            np.where(leverages < 0.99, 1 - leverages, np.inf) ** -0.5
        )  # or it is fitted exactly
        products[own] = np.linalg.solve(root.T, axes * scales @ axes.T @ root.T @ products[own])
    return products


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
    ) -> Self:
        """`uses` come in parts, each with their vectors, their documents and their blocks."""
        size, each = int(columns.max()) + 1, columns.shape[1]
        cure = "Use columns with fewer values, or give --drift keep."
        memory.require(8 * BLOCKS * size * width, f"The drift of {size:,} levels", cure)
        normal, products = csr_array((BLOCKS * size, size)), np.zeros((BLOCKS * size, width), "f")
        for vectors, documents, blocks in uses:
            own, codes = values[documents] * (squares(vectors) > 0)[:, None], columns[documents]
            starts, cells = np.arange(len(own) + 1) * each, codes + size * blocks[:, None]
            design = csr_array((own.ravel(), codes.ravel(), starts), (len(own), size))
            by_block = csr_array((own.ravel(), cells.ravel(), starts), (len(own), BLOCKS * size))
            normal += by_block.T @ design
            for column in range(each):
                crossed(cells[:, column].copy(), own[:, [column]], vectors, BLOCKS * size, products)
        parts = [slice(at, at + size) for at in range(0, BLOCKS * size, size)]
        total = sum((normal[part] for part in parts[1:]), normal[parts[0]])
        # The ridge picks one of the fits that terms with a common constant leave open.
        solve = splu((total + diags_array(1e-5 * (total.diagonal() + 1))).tocsc()).solve
        coefficients = solve(products.reshape(BLOCKS, size, width).sum(axis=0, dtype=float))
        scores = np.empty((size, BLOCKS, width), np.float32)
        for block, part in enumerate(parts):
            left = products[part] - normal[part] @ coefficients
            scores[:, block] = solve(_unshrunk(left, normal[part], solve))
        return cls(columns, values.astype("f"), np.ascontiguousarray(coefficients, "f"), scores)

    def subtract(self, documents: Longs, vectors: Floats) -> None:
        gather(self.coefficients, self.columns[documents], -self.values[documents], vectors)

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
