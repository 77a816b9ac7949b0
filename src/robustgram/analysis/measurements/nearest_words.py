"""Find the words of the model that are nearest to a mean of uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from ...corpus.encoded import new_ids_of
from ...formats.tensor_file import Tensors
from ...kernels.largest import take_largest
from ...runtime.arrays import Bools, Floats, Key, Longs
from ..numeric.codes import batch_slices
from ..study.data import StoredPart, StudyData
from .embedders import embedder_of

# The candidates are the most frequent words. They are all that have at least _CANDIDATE_USES uses,
# unless those would be fewer or more than these bounds.
_CANDIDATE_USES = 10
_FEWEST_CANDIDATES = 200
_MOST_CANDIDATES = 20_000
_BLOCK_SIZE = 4096  # candidates that are mapped at a time

# This takes the row numbers (n,) of some means, and candidates (n, k) for each. It says which
# of those (n, k) may be listed.
WordFilter: TypeAlias = Callable[[Longs, Longs], Bools]


class Nearest(NamedTuple):
    """Each mean's nearest candidates, the nearest first. Both arrays are (n_means, n_nearest)."""

    candidates: Longs
    similarities: Floats  # −∞ where there are too few words that may be listed


@dataclass(frozen=True, eq=False)
class Candidates:
    """The words that may be named as neighbours: the commonest that have a vector."""

    word_ids: Longs  # (n_candidates,)
    keys: list[Key]
    vectors: Floats  # (n_candidates, dim), in the space of uses
    candidate_of_word: Longs  # (n_words,), with −1 for a word that is no candidate

    @cached_property
    def _by_dimension(self) -> Floats:
        """The `vectors` as (dim, n_candidates), by which a few means multiply twice as fast."""
        return np.ascontiguousarray(self.vectors.T)

    def to_arrays(self) -> Tensors:
        """The arrays under the names that a study's file has for them."""
        return {"words": self.word_ids, "vectors": self.vectors}

    def nearest(
        self, means: Floats, excluded: Sequence[Longs], is_allowed: WordFilter, n_nearest: int
    ) -> Nearest:
        """The `n_nearest` allowed candidates for each of the `means` (n_means, dim).

        `excluded` has, for each mean, the ids of words that must not be listed for it. Calling
        `is_allowed` is costly. So it is asked only about the best few candidates at first, and
        about more only for the means that still have too few.
        """
        similarities = means @ self._by_dimension
        for row, word_ids in zip(similarities, excluded, strict=True):
            candidates = self.candidate_of_word[word_ids]
            row[candidates[candidates >= 0]] = -np.inf

        best = Nearest(
            candidates=np.zeros((len(means), n_nearest), np.int64),
            similarities=np.full((len(means), n_nearest), -np.inf, np.float32),
        )
        unfinished = np.arange(len(means))
        n_drawn = 2 * n_nearest
        while len(unfinished):
            drawn = _take_largest(similarities, n_drawn)
            has_more = drawn.similarities[:, -1] > -np.inf
            drawn.similarities[~is_allowed(unfinished, drawn.candidates)] = -np.inf
            _merge_into(best, unfinished, drawn)

            needs_more = has_more & (best.similarities[unfinished, -1] == -np.inf)
            unfinished = unfinished[needs_more]
            similarities = similarities[needs_more]
            n_drawn = min(4 * n_drawn, 32 * n_nearest)
        return best


def _take_largest(similarities: Floats, n: int) -> Nearest:
    """Each row's `n` largest. They become −∞ in `similarities`, so the next call gets others."""
    shape = (len(similarities), n)
    largest = Nearest(np.zeros(shape, np.int64), np.full(shape, -np.inf, np.float32))
    take_largest(similarities, largest.candidates, largest.similarities)
    return largest


def _merge_into(best: Nearest, rows: Longs, drawn: Nearest) -> None:
    """Keep, in these `rows` of `best`, the nearest of what they have and of what was `drawn`."""
    candidates = np.hstack([best.candidates[rows], drawn.candidates])
    similarities = np.hstack([best.similarities[rows], drawn.similarities])
    n_nearest = best.candidates.shape[1]
    order = np.argsort(-similarities, axis=1, kind="stable")[:, :n_nearest]
    best.candidates[rows] = np.take_along_axis(candidates, order, axis=1)
    best.similarities[rows] = np.take_along_axis(similarities, order, axis=1)


def candidates_of(study: StudyData) -> Candidates:
    return study.embedder_cache.get(_make_candidates, study)


def _make_candidates(study: StudyData) -> Candidates:
    choice = study.embedder_choice
    has_default_embedder = choice.function is None and choice.transform is None
    arrays = study.stored(StoredPart.NEIGHBOUR_CANDIDATES) if has_default_embedder else None
    if arrays:
        word_ids = arrays["words"]
        vectors = arrays["vectors"]
    else:
        word_ids = _choose_candidates(study)
        vectors = _vectors_among_uses(study, word_ids)
    keys = [study.corpus.keys[word] for word in word_ids.tolist()]
    candidate_of_word = new_ids_of(word_ids, len(study.corpus.keys)).astype(np.int64)
    return Candidates(word_ids, keys, vectors, candidate_of_word)


def _choose_candidates(study: StudyData) -> Longs:
    words_with_vectors = np.flatnonzero(study.get_model_rows() >= 0)
    n_common = np.count_nonzero(study.corpus.counts[words_with_vectors] >= _CANDIDATE_USES)
    return words_with_vectors[: np.clip(n_common, _FEWEST_CANDIDATES, _MOST_CANDIDATES)]


def _vectors_among_uses(study: StudyData, word_ids: Longs) -> Floats:
    """The words' vectors (n_words, dim), carried into the space of uses.

    A mean of uses is compared with a word by `mean @ to_model @ word_vector`. Multiplying the last
    two in advance saves mapping every mean.
    """
    embedder = embedder_of(study)
    blocks = []
    for block in batch_slices(len(word_ids), _BLOCK_SIZE):
        blocks.append(embedder.word_vectors(word_ids[block]) @ embedder.to_model.T)
    return np.vstack(blocks)
