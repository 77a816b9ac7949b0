"""The probabilities P(v | h) that a trained window method gives to each word v.

Each word has an input vector x and an output vector y, and under the Euclidean loss a bias b. h is
the vector that predicts: a context word's x, or the mean x of a window under CBOW.
"""

import numpy as np

from ..backends.softmax import exponentiate
from ..corpus.huffman import Tree
from ..options import Options
from ..runtime.arrays import Doubles, Floats, Ids, Longs
from .fit import Tensors

_NOISE_EXPONENT = 0.75  # q is count to this power, under a loss that draws no negatives
_BATCH = 512  # vectors h that are scored against the whole vocabulary at a time


class Predictor:
    """Turns a model's scores into log P(v | h), so that all losses share one scale.

    With k negatives drawn from the distribution q, a score estimates log P(v | h) / (k q(v)). So

        negative       log P(v | h) = y_v·h + log k + log q(v)
        euclidean      log P(v | h) = b_v − ‖y_v − h‖² + log k + log q(v)
        softmax        log P(v | h) = y_v·h, less the log of the sum over all words
        hierarchical   log P(v | h) = the sum of log P(turn) over the path to v in the tree

    The first three are computed as  scale · y_v·h + offset_v,  less ‖h‖² for the Euclidean loss.
    """

    def __init__(self, options: Options, tensors: Tensors, counts: Longs) -> None:
        """`tensors` are the model's, and `counts` (n_words,) are its words' counts in training."""
        self.options = options
        self.counts = counts
        self.x = tensors["inputs"]
        self._y = tensors["outputs"]
        self.tree = Tree.of(tensors["tree"]) if "tree" in tensors else None

        exponent = options.ns_exponent if options.negative else _NOISE_EXPONENT
        noise_weights = np.maximum(counts, 1).astype(np.float64) ** exponent
        self.noise: Doubles = noise_weights / noise_weights.sum()  # q (n_words,)

        self._is_euclidean = options.loss == "euclidean"
        self._scale = 2.0 if self._is_euclidean else 1.0
        self._offsets = np.full(len(counts), np.log(max(options.negative, 1)))
        if self._is_euclidean:
            self._offsets += tensors["output_biases"] - _dot_rows(self._y, self._y)
        if options.negative:
            self._offsets += np.log(self.noise)

    def log_probabilities(self, h: Floats, word_ids: Ids) -> Doubles:
        """log P(word | h) (n,) before normalisation, for `h` (n, dim) and `word_ids` (n,)."""
        if self.tree:
            return self._log_path_probabilities(self.tree, h, word_ids)
        scores: Doubles = self._scale * _dot_rows(h, self._y[word_ids]) + self._offsets[word_ids]
        if self._is_euclidean:
            scores -= _dot_rows(h, h)
        return scores

    def _log_path_probabilities(self, tree: Tree, h: Floats, word_ids: Ids) -> Doubles:
        """`log_probabilities` under the hierarchical softmax, whose y belong to inner nodes."""
        starts, stops = tree.spans[word_ids].T
        path_lengths = stops - starts
        # Lay all the paths end to end. Each step on them has its prediction's number, and its
        # offset in the tree's arrays. For example, the spans 4:6 and 0:2 give the predictions
        # [0, 0, 1, 1] and the steps [4, 5, 0, 1].
        predictions = np.repeat(np.arange(len(word_ids)), path_lengths)
        path_shifts = stops - np.cumsum(path_lengths)
        steps = np.arange(len(predictions)) + np.repeat(path_shifts, path_lengths)

        scores = _dot_rows(h[predictions], self._y[tree.nodes[steps]])
        logistic_losses = np.logaddexp(0, scores) - tree.turns[steps] * scores
        path_losses = np.bincount(predictions, logistic_losses * tree.weights[steps])
        return -path_losses.astype(np.float64)

    def log_normalisers(self, h: Floats) -> Doubles:
        """log Σ_v P(v | h) (n,) for `h` (n, dim), which normalises `log_probabilities`."""
        normalisers = np.zeros(len(h))
        if self.tree:  # a tree's probabilities already sum to 1
            return normalisers
        offsets = self._offsets.astype(np.float32)
        for start in range(0, len(h), _BATCH):
            batch = h[start : start + _BATCH]
            largest_scores, sums = exponentiate((self._scale * batch) @ self._y.T + offsets)
            log_sums = largest_scores + np.log(sums)
            if self._is_euclidean:
                log_sums -= (batch * batch).sum(axis=1)
            normalisers[start : start + _BATCH] = log_sums
        return normalisers


def _dot_rows(first: Floats, second: Floats) -> Floats:
    """The dot product (n,) of each row of `first` (n, dim) with the same row of `second`."""
    products: Floats = np.einsum("ij,ij->i", first, second)
    return products
