"""Work out what each word adds to the uses that it stands near, for `ContextEmbedder`.

A word adds two things. As a context word it adds its centred vector, on the first principal
components. As the word just before or after the use, it adds a few whitened components.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...corpus.word_choice import keep_chances
from ...formats.tensor_file import Tensors
from ...kernels.rows import CACHE_LINE
from ...runtime.arrays import Bytes, Doubles, Floats, Ids, Longs, unit
from ..numeric.codes import batch_slices

# These were chosen on planted changes and on people's judgements. A wide window of rarer words
# follows a change of subject, and the adjacent words follow a change of grammar.
WINDOW = 15  # tokens on each side
SAMPLE = 3e-5  # frequent context words count as little as under this subsampling
CONTEXT_DIM = 160  # principal components. More cost time, and add nothing to those checks.
ADJACENT_DIM = 32
ADJACENT_WEIGHT = 0.3  # the length of an adjacent word's part, beside that of the context's

# A context word's weight is 1 / √distance from the use. The index is the distance.
DISTANCE_WEIGHTS = np.append(0, np.arange(1, WINDOW + 1) ** -0.5).astype(np.float32)
CONTEXT_LENGTH = (1 + 2 * ADJACENT_WEIGHT**2) ** -0.5  # so that a whole use has the length 1

_N_CENTRAL_WORDS = 20_000  # the most frequent words, on whose mean the word vectors are centred
_BLOCK_SIZE = 4096  # vectors at a time, so that a memory-mapped model is never copied whole
_LARGEST_BYTE = 127


@dataclass(frozen=True)
class ContextTables:
    """The tables have a row for each word with a vector, and a last row of zeros for the rest.

    A row of `contexts` is rounded to whole numbers from −127 to 127. Its "step" is what 1 stands
    for in that row. `to_model` maps a use's vector back into the space of the word vectors.
    """

    table_rows: Ids  # (n_words,): the row of each word of the corpus
    weights: Floats  # (n_words,): its weight as a context word, times the step of its row's bytes
    contexts: Bytes  # (n_rows, context_dim): signed bytes, since fetching them is most of the work
    adjacent: Floats  # (n_rows, ADJACENT_DIM)
    centre: Floats  # (model_dim,): the mean that is subtracted from word vectors
    to_model: Floats  # (context_dim + 2 · ADJACENT_DIM, model_dim)

    def to_arrays(self) -> Tensors:
        """The arrays under the names that a study's file has for them."""
        return {
            "weights": self.weights,
            "rows": self.table_rows,
            "contexts": self.contexts,
            "adjacent": self.adjacent,
            "centre": self.centre,
            "to_model": self.to_model,
        }

    @classmethod
    def from_arrays(cls, arrays: Tensors) -> Self:
        return cls(
            table_rows=arrays["rows"],
            weights=arrays["weights"],
            contexts=arrays["contexts"],
            adjacent=arrays["adjacent"],
            centre=arrays["centre"],
            to_model=arrays["to_model"],
        )


class _UnitVectors:
    """Some rows of a model, scaled to the length 1, which are read a block at a time."""

    def __init__(self, vectors: Floats, rows: Longs) -> None:
        self._vectors = vectors
        self._rows = rows
        self._dim = vectors.shape[1]

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        for block in batch_slices(len(self._rows), _BLOCK_SIZE):
            yield block, unit(self._vectors[self._rows[block]])

    def weighted_mean(self, weights: Doubles) -> Floats:
        """The mean (dim,) under `weights` (n_rows,)."""
        total = np.zeros(self._dim, np.float32)
        for block, vectors in self.blocks():
            total += weights[block].astype(np.float32) @ vectors
        return np.asarray(total / weights.sum(), np.float32)

    def principal_axes(self, weights: Doubles, n_axes: int) -> tuple[Doubles, Doubles]:
        """The first principal axes (dim, n_axes) under `weights`, and the variances along them.

        If there are fewer dimensions than `n_axes`, the other axes are zeros.
        """
        second_moment = np.zeros((self._dim, self._dim), np.float32)
        mean = np.zeros(self._dim, np.float32)
        for block, vectors in self.blocks():
            weighted = vectors.T * (weights[block] / weights.sum()).astype(np.float32)
            second_moment += weighted @ vectors
            mean += weighted.sum(axis=1)
        covariance = second_moment - np.outer(mean, mean).astype(float)

        rising_variances, rising_axes = np.linalg.eigh(covariance)
        n_missing = max(n_axes - self._dim, 0)
        axes = np.pad(rising_axes[:, ::-1][:, :n_axes], ((0, 0), (0, n_missing)))
        variances = np.pad(rising_variances[::-1][:n_axes], (0, n_missing))
        return axes, variances


def make_context_tables(counts: Longs, vectors: Floats, model_rows: Longs) -> ContextTables:
    """The tables for words with these `counts` and `model_rows` (n_words,) among the `vectors`.

    `to_model` only undoes the projection on the principal axes. `contexts.py` fits a better one.
    """
    words = np.flatnonzero(model_rows >= 0)
    unit_vectors = _UnitVectors(vectors, model_rows[words])
    weights = keep_chances(counts, SAMPLE).astype(np.float32)
    frequencies = np.asarray(counts[words] + 1e-9, np.float64)  # a word may occur only in copies

    # A context word adds its vector times its weight, so it adds variance by the weight's square.
    context_dim = min(vectors.shape[1], CONTEXT_DIM)
    context_dim += -context_dim % CACHE_LINE  # rounded up, for the kernel
    variance_weights = frequencies * weights[words] ** 2
    context_axes = unit_vectors.principal_axes(variance_weights, context_dim)[0].astype(np.float32)
    context_mean = unit_vectors.weighted_mean(frequencies * weights[words])

    # Adjacent words count by their frequency alone, so they are mostly words of grammar.
    adjacent_axes, variances = unit_vectors.principal_axes(frequencies, ADJACENT_DIM)
    # The floor keeps whitening from blowing up an axis that has next to no variance.
    deviations = np.sqrt(np.maximum(variances, 1e-5 * variances[0] + 1e-30))
    whitening = (adjacent_axes / deviations).astype(np.float32)
    adjacent_mean = unit_vectors.weighted_mean(frequencies)

    contexts = np.zeros((len(words) + 1, context_dim), np.uint8)
    adjacent = np.zeros((len(words) + 1, ADJACENT_DIM), np.float32)
    for block, block_vectors in unit_vectors.blocks():
        components = (block_vectors - context_mean) @ context_axes
        steps = abs(components).max(axis=1) / _LARGEST_BYTE + 1e-30
        contexts[block] = np.rint(components / steps[:, None]).astype(np.int8).view(np.uint8)
        weights[words[block]] *= steps
        whitened = unit((block_vectors - adjacent_mean) @ whitening)
        adjacent[block] = CONTEXT_LENGTH * ADJACENT_WEIGHT * whitened

    table_rows = np.full(len(model_rows), len(words), np.int32)
    table_rows[words] = np.arange(len(words))
    is_central = np.arange(len(words)) < _N_CENTRAL_WORDS
    return ContextTables(
        table_rows,
        weights,
        contexts,
        adjacent,
        centre=unit_vectors.weighted_mean(is_central.astype(float)),
        to_model=np.pad(context_axes.T, ((0, 2 * ADJACENT_DIM), (0, 0))),
    )
