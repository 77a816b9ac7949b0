"""Apply the penalties that pass over the whole vocabulary, on any back end.

One such pass is a sweep. x (n_words, dim) is the words' input vectors, and x_v is that of word v.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..runtime.arrays import Doubles, Floats
from .task import Backend, Matrix, Parameters, aligned_zeros


@dataclass(frozen=True)
class Pull:
    """The penalty  Σ_v strengths_v · ‖x_v − (mix · sources)_v‖².

    It draws each word's vector towards a weighted sum of other vectors, the sources. The sources
    may be fixed, or may be the words' vectors themselves. They may also learn, as the vectors of
    n-grams do. Then `retained` and `update` are given, and after the words have moved, a sweep sets

        sources = diag(retained) · sources + update · (x − mix · sources)

    So each source shrinks a little, and moves to narrow the gaps that are left.
    """

    strengths: Doubles  # (n_words,)
    mix: csr_array  # (n_words, n_sources)
    sources: Matrix | None  # (n_sources, dim). None stands for x itself.
    retained: Doubles | None = None  # (n_sources,)
    update: csr_array | None = None  # (n_sources, n_words)


class _DeviceCsr(NamedTuple):
    """A sparse matrix on the back end's device, in the types that `kernels.sweeps.blend` takes."""

    offsets: Any
    columns: Any
    values: Any


def _csr_to_device(backend: Backend, pattern: csr_array, values: Floats | Doubles) -> _DeviceCsr:
    """The sparse matrix that has these `values` (n_entries,) where `pattern` has its entries."""
    return _DeviceCsr(
        offsets=backend.to_device(pattern.indptr.astype(np.int64, copy=False)),
        columns=backend.to_device(pattern.indices.astype(np.int32, copy=False)),
        values=backend.to_device(values.astype(np.float32, copy=False)),
    )


class _DevicePull:
    """A pull's arrays, where the back end works on them."""

    def __init__(self, pull: Pull, backend: Backend) -> None:
        self.strengths = backend.to_device(pull.strengths.astype(np.float32))
        self.minus_mix = _csr_to_device(backend, pull.mix, -pull.mix.data)
        # The number of sources that learn, which is all of them or none.
        self.n_learning = 0 if pull.retained is None else len(pull.retained)
        if pull.sources is None:
            self.sources = backend.matrices[0]  # x
        else:
            self.sources = backend.to_device(pull.sources.flat, fetch_back=self.n_learning > 0)
        if pull.retained is not None:
            assert pull.update is not None
            self.retained = backend.to_device(pull.retained.astype(np.float32))
            self.update = _csr_to_device(backend, pull.update, pull.update.data)


class Sweeps:
    """The pulls and the L1 penalties of a run, ready to be applied between stretches of jobs."""

    def __init__(
        self,
        backend: Backend,
        parameters: Parameters,
        pulls: list[Pull],
        l1_strengths: list[Doubles],
    ) -> None:
        """`l1_strengths` has up to two arrays (n_words,): for the inputs, and for the outputs."""
        inputs = parameters.inputs
        self._backend = backend
        self._n_words = len(inputs.rows)
        self._stride = np.int32(inputs.stride)
        self._pulls = [_DevicePull(pull, backend) for pull in pulls]
        self._l1_strengths = [
            backend.to_device(values.astype(np.float32)) for values in l1_strengths
        ]
        self._gaps = backend.to_device(aligned_zeros(inputs.flat.size if pulls else 0))
        self._ones = backend.to_device(np.ones(self._n_words, np.float32))

    def _launch(self, kernel: str, n_rows: int, *arguments: Any) -> None:
        self._backend.launch(kernel, n_rows, self._stride, *arguments)

    def _apply_pull(self, pull: _DevicePull, time: float) -> None:
        """Find the gaps x − mix · sources, narrow them, and then move any sources that learn."""
        x = self._backend.matrices[0]
        gaps = self._gaps
        sources = pull.sources
        # gaps = x − mix · sources
        self._launch("blend", self._n_words, gaps, x, self._ones, *pull.minus_mix, sources)
        # Each row of x moves so that its gap shrinks by the factor exp(−2 · strength · time).
        self._launch("relax", self._n_words, x, gaps, pull.strengths, np.float32(time))
        if pull.n_learning:
            # sources = diag(retained) · sources + update · gaps
            self._launch(
                "blend", pull.n_learning, sources, sources, pull.retained, *pull.update, gaps
            )

    def apply(self, time: float) -> None:
        """Apply every penalty.

        `time` is the learning rate times the share of an epoch since the last sweep. If it is 0,
        the words stay where they are, but sources that learn still take their step.
        """
        for pull in self._pulls:
            self._apply_pull(pull, time)
        for matrix, strengths in zip(self._backend.matrices, self._l1_strengths, strict=False):
            self._launch("threshold", self._n_words, matrix, strengths, np.float32(time))
