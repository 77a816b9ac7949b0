"""Changes to the parameters, as the workers of `rounds` find, split and merge them.

Summing the workers' changes diverges on frequent words, and averaging them starves rare ones. So
two changes a and b to the same row are merged with Adasum (Maleki et al. 2021),

    (1 − a·b / 2|a|²) a  +  (1 − a·b / 2|b|²) b

which adds orthogonal changes and averages parallel ones.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..kernels.exchange import adasum, add_changes, find_changes, restore_rows
from ..runtime.arrays import Floats, Longs
from .task import Parameters


class Changes(NamedTuple):
    """The changes to some rows of one matrix."""

    row_ids: Longs  # (n_changed,), rising
    values: Floats  # (n_changed, dim)

    @classmethod
    def empty(cls, capacity: int, dim: int) -> "Changes":
        """Room for a kernel to fill in."""
        return cls(np.empty(capacity, np.int64), np.empty((capacity, dim), np.float32))

    def select(self, index: slice | NDArray[np.bool_]) -> "Changes":
        """The changes that a slice or a mask picks."""
        return Changes(self.row_ids[index], self.values[index])


Update: TypeAlias = list[Changes]  # the changes to the inputs, the outputs and the biases


def size_in_bytes(update: Update) -> int:
    return sum(changes.row_ids.nbytes + changes.values.nbytes for changes in update)


def split_by_owner(update: Update, n_workers: int) -> Iterator[Update]:
    """The part of the update for each worker's rows. Worker j owns the rows that are j mod N."""
    for worker in range(n_workers):
        yield [changes.select(changes.row_ids % n_workers == worker) for changes in update]


def _read_only(changes: Changes) -> Changes:
    """Mark the arrays read-only, as Ray's are. Writable ones would need `adasum` compiled again."""
    changes.row_ids.flags.writeable = False
    changes.values.flags.writeable = False
    return changes


def merge_changes(worker_changes: Sequence[Changes]) -> Changes:
    """Merge the workers' changes to one matrix by Adasum: in pairs, and then in pairs of those."""
    if len(worker_changes) == 1:
        return _read_only(worker_changes[0])
    half = len(worker_changes) // 2
    a = merge_changes(worker_changes[:half])
    b = merge_changes(worker_changes[half:])
    merged = Changes.empty(len(a.row_ids) + len(b.row_ids), dim=a.values.shape[1])
    n_merged = adasum(a.row_ids, a.values, b.row_ids, b.values, merged.row_ids, merged.values)
    return _read_only(merged.select(slice(n_merged)))


class LocalCopy:
    """One process's parameters, beside the values on which all processes last agreed."""

    def __init__(self, parameters: Parameters) -> None:
        inputs = parameters.inputs
        outputs = parameters.outputs
        n_words = len(parameters.biases)
        # The biases are treated as a third matrix, of one column.
        self._matrices = [
            inputs.flat.reshape(-1, inputs.stride),
            outputs.flat.reshape(-1, outputs.stride),
            parameters.biases.reshape(-1, 1),
        ]
        self._agreed = [
            np.zeros((n_words, dim), np.float32) for dim in (inputs.dim, outputs.dim, 1)
        ]

    def changes(self) -> Update:
        """How the parameters differ from the agreed values."""
        update = []
        for matrix, agreed in zip(self._matrices, self._agreed, strict=True):
            changes = Changes.empty(*agreed.shape)
            n_changed = find_changes(matrix, agreed, changes.row_ids, changes.values)
            update.append(changes.select(slice(n_changed)))
        return update

    def agree(self, update: Update) -> None:
        """Add an update to the agreed values, and copy the updated rows to the parameters."""
        for changes, agreed, matrix in zip(update, self._agreed, self._matrices, strict=True):
            add_changes(changes.row_ids, changes.values, agreed)
            restore_rows(changes.row_ids, agreed, matrix)

    def take_back(self) -> Update:
        """Undo the changes since the last agreement, and return them."""
        update = self.changes()
        for changes, agreed, matrix in zip(update, self._agreed, self._matrices, strict=True):
            restore_rows(changes.row_ids, agreed, matrix)
        return update

    def update_from_zero(self) -> Update:
        """The update that takes another copy from `zero_agreed` to this copy's agreed values."""
        return [Changes(np.arange(len(agreed)), agreed) for agreed in self._agreed]

    def zero_agreed(self) -> None:
        for agreed in self._agreed:
            agreed[:] = 0
