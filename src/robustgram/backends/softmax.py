"""The exact softmax, −y_t·h + log Σ_v exp(y_v·h), a batch of windows at a time.

x and y (n_words, dim) are the input and output vectors. A predictor h is a context word's x, or the
mean of a window's, and t is the window's centre word.
"""

from itertools import pairwise
from typing import NamedTuple, cast

import numpy as np

from ..kernels.sampling import CENTRE, START, STOP
from ..runtime.arrays import Floats, Ids, Longs
from ..runtime.parallel import Team
from .task import Parameters, Task

# The threads share the vocabulary in blocks.
_FEWEST_BLOCK_WORDS = 512
_MOST_BLOCKS = 16
# Exponents are kept above these, since smaller powers would turn subnormal, which is slow.
_LOWEST_SCORE = -40  # for a score minus the largest score of its block
_LOWEST_BLOCK = -30  # for a block's largest score minus the largest score of all


def context_pairs(windows: Ids) -> tuple[Longs, Longs]:
    """List each pair of a window and one of its context words.

    A row of `windows` (n_windows, 3) is a start, a centre and a stop in some array of words.
    Returns each pair's window (n_pairs,), and its context word's position in that array (n_pairs,).
    """
    context_sizes = windows[:, STOP] - windows[:, START] - 1
    window_of_pair = np.repeat(np.arange(len(windows)), context_sizes)
    first_pairs = np.cumsum(context_sizes) - context_sizes
    rank_in_window = np.arange(len(window_of_pair)) - first_pairs[window_of_pair]
    positions = windows[window_of_pair, START] + rank_in_window
    positions += positions >= windows[window_of_pair, CENTRE]  # steps over the centre
    return window_of_pair, positions


def window_means(x: Floats, window_of_pair: Longs, contexts: Ids) -> tuple[Floats, Longs, Longs]:
    """The mean of x over the context of each window that has one.

    `window_of_pair` (n_pairs,) has each pair's window, and `contexts` (n_pairs,) its context word's
    id. Returns the means (n_means, dim), each mean's window (n_means,) and each pair's mean
    (n_pairs,).
    """
    from scipy.sparse import csr_array  # slow to import

    window_of_mean, mean_of_pair, context_sizes = np.unique(
        window_of_pair, return_inverse=True, return_counts=True
    )
    words, word_of_pair = np.unique(contexts, return_inverse=True)
    weights = (1 / context_sizes[mean_of_pair]).astype(np.float32)
    averaging = csr_array((weights, (mean_of_pair, word_of_pair)))
    return averaging @ x[words], window_of_mean, mean_of_pair


def exponentiate(scores: Floats) -> tuple[Floats, Floats]:
    """Turn `scores` (n_predictors, n_words) into exp(score − the row's largest), in place.

    Returns each row's largest score, and the sum of its new values, both (n_predictors,).
    """
    largest = scores.max(axis=1)
    scores -= largest[:, None]
    np.maximum(scores, _LOWEST_SCORE, out=scores)
    np.exp(scores, out=scores)
    return largest, scores.sum(axis=1)


class _Descent(NamedTuple):
    """The loss of a batch, and how to lower it by moving some vectors."""

    loss: float
    directions: Floats  # (n_vectors, dim): minus the gradient of the loss
    curvatures: Floats  # (n_vectors,): a bound on the loss's curvature along each vector


def _vocabulary_blocks(n_words: int) -> list[slice]:
    n_blocks = min(max(n_words // _FEWEST_BLOCK_WORDS, 1), _MOST_BLOCKS)
    cuts = np.linspace(0, n_words, n_blocks + 1, dtype=int)
    return [slice(start, stop) for start, stop in pairwise(cuts)]


def _damped_rates(rate: float, curvatures: Floats) -> Floats:
    """The learning rate (n_vectors, 1) of each vector, given its curvature (n_vectors,).

    A frequent word has many gradients in one batch, whose sum would overshoot. So each vector's
    step is divided by 1 + rate · its curvature, which leaves small steps as they are.
    """
    return cast(Floats, rate / (1 + rate * curvatures))[:, None]


def _step_outputs(
    h: Floats, y: Floats, predictor_rows: Longs, targets: Ids, rate: float, team: Team
) -> _Descent:
    """Step on y, and say how the predictors h (n_predictors, dim) should move.

    Prediction i is of the word targets[i], from h[predictor_rows[i]].
    """
    blocks = _vocabulary_blocks(len(y))
    predictions_per_row = np.bincount(predictor_rows, minlength=len(h))
    h_squares = np.einsum("ij,ij->i", h, h)
    true_score = np.einsum("ij,ij->", h[predictor_rows], y[targets], dtype=np.float64)

    @np.errstate(all="ignore")
    def score_block(block: slice) -> tuple[Floats, Floats, Floats]:
        """A block's powers exp(score − largest), and each predictor's largest score and sum."""
        scores = h @ y[block].T
        largest, sums = exponentiate(scores)
        return scores, largest, sums

    # Each block's powers are relative to its own largest score, so they need a common scale.
    block_powers, block_largest, block_sums = zip(*team.map(score_block, blocks), strict=True)
    largest = np.max(block_largest, axis=0)
    block_scales = np.exp(np.maximum(block_largest - largest, _LOWEST_BLOCK))
    normalisers = (block_scales * block_sums).sum(axis=0)

    @np.errstate(all="ignore")
    def step_block(index: int) -> tuple[Floats, Floats]:
        """Step on a block of y, and return its part of the directions and curvatures of h."""
        block = blocks[index]
        # `residuals` (n_predictors, n_block_words) starts as minus the expected counts.
        residuals = block_powers[index]
        to_counts = (predictions_per_row * block_scales[index] / normalisers).astype(np.float32)
        residuals *= -to_counts[:, None]
        y_squares = np.einsum("ij,ij->i", y[block], y[block])
        # A vector's curvature is at most Σ expected count · the other vector's squared length.
        h_curvatures = residuals @ -y_squares
        y_curvatures = -h_squares @ residuals

        # With the observed counts added, the residuals are minus the gradient by the scores.
        in_block = (block.start <= targets) & (targets < block.stop)
        np.add.at(residuals, (predictor_rows[in_block], targets[in_block] - block.start), 1)
        h_directions = residuals @ y[block]
        y[block] += (residuals.T @ h) * _damped_rates(rate, y_curvatures)
        return h_directions, h_curvatures

    directions, curvatures = zip(*team.map(step_block, range(len(blocks))), strict=True)
    log_normalisers = largest + np.log(normalisers)
    loss = float(predictions_per_row @ log_normalisers - true_score)
    return _Descent(loss, np.sum(directions, axis=0), np.sum(curvatures, axis=0))


def _spread_to_words(
    of_means: _Descent, mean_of_pair: Longs, word_of_pair: Longs, n_words: int
) -> _Descent:
    """Give each of `n_words` context words the whole direction of every mean that it is part of.

    `mean_of_pair` and `word_of_pair`, both (n_pairs,), say which words make up which means.
    """
    dim = of_means.directions.shape[1]
    directions = np.zeros((n_words, dim), np.float32)
    np.add.at(directions, word_of_pair, of_means.directions[mean_of_pair])
    context_sizes = np.bincount(mean_of_pair)
    pair_curvatures = of_means.curvatures[mean_of_pair] / context_sizes[mean_of_pair]
    curvatures = np.bincount(word_of_pair, pair_curvatures).astype(np.float32)
    return _Descent(of_means.loss, directions, curvatures)


def _penalise(x: Floats, y: Floats, centres: Ids, task: Task, rate: float) -> None:
    """Apply λ1 (‖x‖² + ‖y‖²) + λ2 ‖x − y‖² to the words in `centres` (n_windows,).

    λ1 is `task.shrink`, and λ2 is `task.tie`. Under their gradient, x + y and x − y each decay
    exponentially, as in `kernels.steps.penalise`.
    """
    words, counts = np.unique(centres, return_counts=True)
    time = (rate * counts * task.penalty_shares[words])[:, None]
    total = (x[words] + y[words]) * np.exp(-2 * task.shrink * time)
    difference = (x[words] - y[words]) * np.exp(-(2 * task.shrink + 4 * task.tie) * time)
    x[words] = (total + difference) / 2
    y[words] = (total - difference) / 2


@np.errstate(all="ignore")  # divergence is caught by the loss
def step(
    parameters: Parameters, task: Task, words: Ids, windows: Ids, rate: float, team: Team
) -> tuple[float, int]:
    """Take one step on the `words` and `windows` from `lay_windows`.

    Returns the summed loss and the number of predictions.
    """
    x = parameters.inputs.rows
    y = parameters.outputs.rows
    window_of_pair, positions = context_pairs(windows)
    if not len(window_of_pair):
        return 0.0, 0
    centres = words[windows[:, CENTRE]]
    contexts = words[positions]
    distinct_contexts, word_of_pair = np.unique(contexts, return_inverse=True)

    if task.average:
        means, window_of_mean, mean_of_pair = window_means(x, window_of_pair, contexts)
        targets = centres[window_of_mean]
        of_means = _step_outputs(means, y, np.arange(len(means)), targets, rate, team)
        descent = _spread_to_words(of_means, mean_of_pair, word_of_pair, len(distinct_contexts))
    else:  # a word that predicts several times needs its softmax only once
        targets = centres[window_of_pair]
        descent = _step_outputs(x[distinct_contexts], y, word_of_pair, targets, rate, team)

    x[distinct_contexts] += descent.directions * _damped_rates(rate, descent.curvatures)
    if task.shrink or task.tie:
        _penalise(x, y, centres, task, rate)
    return descent.loss, len(targets)
