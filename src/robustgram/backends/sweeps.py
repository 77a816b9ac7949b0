"""Apply the penalties that pass over the whole vocabulary, on any back end."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..runtime.arrays import Doubles
from .task import Backend, Matrix, Parameters, aligned_zeros


@dataclass(frozen=True)
class Pull:
    """The penalty  Σ_v strengths_v · ‖x_v − (mix · sources)_v‖²."""

    strengths: Doubles
    mix: csr_array
    sources: Matrix | None  # None stands for x itself
    # Sources that learn then become  diag(retained) · sources + update · (x − mix · sources).
    retained: Doubles | None = None
    update: csr_array | None = None


class _Placed:
    """A pull's arrays, where the back end works on them."""

    def __init__(self, pull: Pull, backend: Backend, inputs: Any) -> None:
        def sparse(matrix: csr_array, negated: bool = False) -> list[Any]:
            arrays = matrix.indptr, matrix.indices, -matrix.data if negated else matrix.data
            parts = zip(arrays, "qif", strict=True)
            return [backend.place(part.astype(kind, copy=False)) for part, kind in parts]

        self.strengths, self.mix = (
            backend.place(pull.strengths.astype("f")),
            sparse(pull.mix, negated=True),
        )
        self.learning = 0 if pull.retained is None else len(pull.retained)
        changes = self.learning > 0
        self.sources = backend.place(pull.sources.flat, changes) if pull.sources else inputs
        if pull.retained is not None:
            self.step = backend.place(pull.retained.astype("f")), *sparse(pull.update)


class Sweeps:
    def __init__(
        self, backend: Backend, parameters: Parameters, pulls: list[Pull], sparse: list[Doubles]
    ) -> None:
        """`sparse` has each row's L1 strength: for no matrix, for the inputs, or for both."""
        inputs, self._backend = parameters.inputs, backend
        self._words, self._stride = len(inputs.rows), np.int32(inputs.stride)
        self._pulls = [_Placed(pull, backend, backend.matrices[0]) for pull in pulls]
        self._sparse = [backend.place(strengths.astype("f")) for strengths in sparse]
        self._gaps = backend.place(aligned_zeros(inputs.flat.size if pulls else 0))
        self._ones = backend.place(np.ones(self._words, np.float32))

    def apply(self, time: float) -> None:
        """`time` is the rate times the share of an epoch since the last sweep."""

        def launch(kernel: str, rows: int, *arguments: Any) -> None:
            self._backend.launch(kernel, rows, self._stride, *arguments)

        x, gaps, words = self._backend.matrices[0], self._gaps, self._words
        for pull in self._pulls:
            launch("blend", words, gaps, x, self._ones, *pull.mix, pull.sources)
            launch("relax", words, x, gaps, pull.strengths, np.float32(time))
            if pull.learning:
                launch("blend", pull.learning, pull.sources, pull.sources, *pull.step, gaps)
        for matrix, strengths in zip(self._backend.matrices, self._sparse, strict=False):
            launch("threshold", words, matrix, strengths, np.float32(time))
