"""Apply the penalties that pass over the whole vocabulary, on any back end."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..runtime.arrays import Doubles, Floats
from .task import Backend, Matrix, Parameters, aligned_zeros


@dataclass(frozen=True)
class Pull:
    """The penalty  Σ_v strengths_v · ‖x_v − (mix · sources)_v‖²."""

    strengths: Doubles  # (n_words,)
    mix: csr_array  # (n_words, n_sources)
    sources: Matrix | None  # (n_sources, dim). None stands for x itself.
    # Sources that learn then become  diag(retained) · sources + update · (x − mix · sources).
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
        self.n_learning = 0 if pull.retained is None else len(pull.retained)  # of the sources
        if pull.sources is None:
            self.sources = backend.matrices[0]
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
        """`l1_strengths` has an array (n_words,) for no matrix, the inputs, or both."""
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
        self._launch("blend", self._n_words, gaps, x, self._ones, *pull.minus_mix, sources)
        self._launch("relax", self._n_words, x, gaps, pull.strengths, np.float32(time))
        if pull.n_learning:
            self._launch(
                "blend", pull.n_learning, sources, sources, pull.retained, *pull.update, gaps
            )

    def apply(self, time: float) -> None:
        """Apply every penalty.

        `time` is the learning rate times the share of an epoch since the last sweep.
        """
        for pull in self._pulls:
            self._apply_pull(pull, time)
        for matrix, strengths in zip(self._backend.matrices, self._l1_strengths, strict=False):
            self._launch("threshold", self._n_words, matrix, strengths, np.float32(time))
