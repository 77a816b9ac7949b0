"""Lay vectors on a plane, with neighbours kept close (t-SNE, van der Maaten & Hinton 2008).

Each word gets a point y_i. The affinity p_ij says how near two words' vectors are, and the kernel
w_ij = 1 / (1 + |y_i − y_j|²) says how near their points are. Gradient descent moves each point by

    Σ_j p_ij w_ij (y_j − y_i)  +  Σ_j w_ij² (y_i − y_j) / Σ_k≠l w_kl

in which the first term is the attraction and the second is the repulsion. Their sum is a quarter of
the paper's gradient (its equation 5), with the sign reversed.
"""

from typing import NamedTuple

import numpy as np

from ..kernels.repulsion import repel
from ..runtime.arrays import Doubles, Floats, Longs, unit
from ..runtime.progress import Advance, Progress

_PERPLEXITY = 15  # in effect, the number of neighbours that attract a word
_MOST_NEIGHBOURS = 4 * _PERPLEXITY  # beyond which a word's affinities are taken to be 0
_SELF_DISTANCE = 9  # above any cosine distance, so that no word is its own neighbour
# The bisection for a Gaussian's log precision starts at 3, and takes steps of 8, 4, 2 and so on.
_FIRST_LOG_PRECISION = 3.0
_BISECTION_STEPS = 8 / 2 ** np.arange(12)

_FEWEST_WORDS = 4  # with fewer, the points stay where they start
_N_STEPS = 350
_N_EARLY_STEPS = 80  # in which attraction is exaggerated, so that clusters form
_EARLY_EXAGGERATION = 12
_MOMENTUM = 0.8

_MOST_NEIGHBOURS_CHECKED = 10
_TINY = 1e-30  # keeps a logarithm or a divisor from 0


class _Pairs(NamedTuple):
    """The pairs of words (i, j) whose affinity is not 0, in order of i."""

    words: Longs  # (n_pairs,) i
    neighbours: Longs  # (n_pairs,) j
    affinities: Floats  # (n_pairs,) p_ij
    starts: Longs  # (n_words,) the index of each word's first pair


def project(vectors: Floats, progress: Progress | None = None) -> Floats:
    """A point (n_words, 2) for each of the `vectors` (n_words, dim), with both axes from 0 to 1.

    The time grows with the square of the number of words.
    """
    n_words = len(vectors)
    directions = unit(vectors - vectors.mean(axis=0))
    points = np.random.default_rng(0).normal(0, 1e-3, (n_words, 2)).astype(np.float32)
    if n_words >= _FEWEST_WORDS:
        pairs = _nonzero_pairs(_affinities(directions))
        with (progress or Progress()).bar("Drawing the map", _N_STEPS, "steps") as advance:
            _descend(points, pairs, advance)
    points -= points.min(axis=0)
    scaled: Floats = points / np.maximum(points.max(axis=0), _TINY)
    return scaled


def _affinities(directions: Floats) -> Floats:
    """The symmetric p_ij (n_words, n_words) of unit vectors (n_words, dim). They sum to 1."""
    n_words = len(directions)
    distances = 1 - directions @ directions.T
    np.fill_diagonal(distances, _SELF_DISTANCE)
    n_neighbours = min(_MOST_NEIGHBOURS, n_words - 1)
    neighbours = np.argsort(distances, axis=1)[:, :n_neighbours]
    neighbour_distances = np.take_along_axis(distances, neighbours, axis=1)

    perplexity = min(_PERPLEXITY, n_words / 3)
    probabilities = _neighbour_probabilities(neighbour_distances, perplexity)
    conditional = np.zeros_like(distances)  # the paper's p_j|i
    np.put_along_axis(conditional, neighbours, probabilities, axis=1)
    joint: Floats = (conditional + conditional.T) / (2 * n_words)
    return joint


def _neighbour_probabilities(distances: Floats, perplexity: float) -> Doubles:
    """The probability that each word picks each of its neighbours, under a Gaussian kernel.

    `distances` and the result are (n_words, n_neighbours), with the nearest neighbour first. Each
    word's kernel has the precision that gives this `perplexity`, which a bisection finds.
    """
    beyond_nearest = distances - distances[:, :1]  # so that a row's weights cannot all underflow
    target_entropy = np.log(perplexity)
    log_precisions = np.full((len(distances), 1), _FIRST_LOG_PRECISION)
    for step in _BISECTION_STEPS:
        probabilities: Doubles = np.exp(-beyond_nearest * np.exp(log_precisions))
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        entropies = -(probabilities * np.log(probabilities + _TINY)).sum(axis=1, keepdims=True)
        log_precisions += np.where(entropies > target_entropy, step, -step)
    return probabilities


def _nonzero_pairs(affinities: Floats) -> _Pairs:
    """The sparse form of the `affinities` (n_words, n_words)."""
    words, neighbours = affinities.nonzero()
    starts = words.searchsorted(np.arange(len(affinities)))
    nonzero = affinities[words, neighbours].astype(np.float32)  # the precision of the points
    return _Pairs(words, neighbours, nonzero, starts)


def _descend(points: Floats, pairs: _Pairs, advance: Advance) -> None:
    """Move the `points` (n_words, 2) in place, by gradient descent with momentum."""
    n_words = len(points)
    velocities = np.zeros_like(points)
    for step in range(_N_STEPS):
        if step < _N_EARLY_STEPS:
            exaggeration = _EARLY_EXAGGERATION
            learning_rate = n_words / _EARLY_EXAGGERATION
        else:
            exaggeration = 1
            learning_rate = n_words / 2
        forces = _attractions(points, pairs) * exaggeration + _repulsions(points)
        velocities = _MOMENTUM * velocities + learning_rate * forces
        points += velocities
        advance(1, "")


def _attractions(points: Floats, pairs: _Pairs) -> Floats:
    """Σ_j p_ij w_ij (y_j − y_i) for each of the `points`. Both are (n_words, 2)."""
    # As a complex number, a point is one element, which NumPy gathers faster than a row of two.
    complex_points = points.view(np.complex64).ravel()
    differences = complex_points[pairs.neighbours] - complex_points[pairs.words]
    strengths = pairs.affinities / (1 + differences.real**2 + differences.imag**2)
    sums = np.add.reduceat(differences * strengths, pairs.starts)
    attractions: Floats = sums.view(np.float32).reshape(len(points), 2)
    return attractions


def _repulsions(points: Floats) -> Floats:
    """Σ_j w_ij² (y_i − y_j) / Σ_k≠l w_kl for each of the `points`. Both are (n_words, 2)."""
    x, y = points.T.copy()
    forces = np.empty_like(points)
    total_weight = repel(x, y, forces)
    repulsions: Floats = forces / np.float32(total_weight)
    return repulsions


def faithfulness(vectors: Floats, places: Floats) -> tuple[int, float]:
    """How well the points `places` (n_words, 2) keep the neighbours of `vectors` (n_words, dim).

    The result is a number k, and how many of a word's k nearest points are among its k nearest
    vectors, on average.
    """
    n_words = len(vectors)
    n_neighbours = min(_MOST_NEIGHBOURS_CHECKED, n_words // 3)
    if n_neighbours == 0:
        return 0, 0.0
    directions = unit(vectors)
    negative_cosines = -directions @ directions.T
    true_neighbours = _nearest(negative_cosines, n_neighbours)
    # These are the squared distances less |y_i|², which leaves the order within row i as it is.
    map_distances = (places**2).sum(axis=1) - 2 * places @ places.T
    map_neighbours = _nearest(map_distances, n_neighbours)
    n_shared = (true_neighbours[:, :, None] == map_neighbours[:, None, :]).sum()
    return n_neighbours, float(n_shared / n_words)


def _nearest(distances: Floats, n_neighbours: int) -> Longs:
    """Each word's nearest other words (n_words, n_neighbours), in no order.

    The diagonal of `distances` (n_words, n_words) is overwritten.
    """
    np.fill_diagonal(distances, np.inf)
    return np.argpartition(distances, n_neighbours, axis=1)[:, :n_neighbours]
