"""The exact softmax, −y_t·h + log Σ_v exp(y_v·h), a batch of windows at a time."""

from dataclasses import dataclass

import numpy as np

from ..runtime.arrays import Floats, Ids, Longs
from .task import Parameters, Task


def context_pairs(windows: Ids) -> tuple[Longs, Longs]:
    """For each pair of a window and a word in it, the window's number and the word's place."""
    sizes = windows[:, 2] - windows[:, 0] - 1
    numbers = np.repeat(np.arange(len(windows)), sizes)
    places = windows[numbers, 0] + np.arange(len(numbers)) - (np.cumsum(sizes) - sizes)[numbers]
    return numbers, places + (places >= windows[numbers, 1])


def window_means(x: Floats, numbers: Longs, contexts: Ids) -> tuple[Floats, Longs, Longs]:
    """The means of the windows that have a context, those windows, and each pair's mean."""
    from scipy.sparse import csr_array  # slow to import

    kept, rows, sizes = np.unique(numbers, return_inverse=True, return_counts=True)
    words, columns = np.unique(contexts, return_inverse=True)
    shares = csr_array(((1 / sizes[rows]).astype(np.float32), (rows, columns)))
    return shares @ x[words], kept, rows


def exponentiate(scores: Floats) -> tuple[Floats, Floats]:
    """Turn scores into exp(score − the row's largest) in place; return those and the row sums."""
    largest = scores.max(axis=1)
    scores -= largest[:, None]
    np.maximum(scores, -40, out=scores)  # smaller values would turn subnormal, which is slow
    return largest, np.exp(scores, out=scores).sum(axis=1)


@dataclass(frozen=True)
class Slopes:
    """The loss, minus its gradients, and bounds on its curvature along each row."""

    loss: float
    of_predictors: Floats
    of_outputs: Floats
    predictor_curvatures: Floats
    output_curvatures: Floats


def slopes(h: Floats, y: Floats, rows: Longs, targets: Ids) -> Slopes:
    """Prediction i is of targets[i] from h[rows[i]]."""
    scores = h @ y.T
    right = scores[rows, targets].sum(dtype=np.float64)
    largest, sums = exponentiate(scores)
    uses = np.bincount(rows, minlength=len(h))
    scores *= -(uses / sums).astype(scores.dtype)[:, None]  # minus the expected counts
    curvatures = scores @ -np.einsum("ij,ij->i", y, y), -np.einsum("ij,ij->i", h, h) @ scores
    np.add.at(scores, (rows, targets), 1)
    loss = float(uses @ (largest + np.log(sums)) - right)
    return Slopes(loss, scores @ y, scores.T @ h, *curvatures)


def _penalise(x: Floats, y: Floats, centres: Ids, task: Task, rate: float) -> None:
    words, times = np.unique(centres, return_counts=True)
    time = (rate * times * task.shares[words])[:, None]
    total = (x[words] + y[words]) * np.exp(-2 * task.shrink * time)
    difference = (x[words] - y[words]) * np.exp(-(2 * task.shrink + 4 * task.tie) * time)
    x[words], y[words] = (total + difference) / 2, (total - difference) / 2


@np.errstate(all="ignore")  # divergence is caught by the loss
def step(
    parameters: Parameters, task: Task, words: Ids, windows: Ids, rate: float
) -> tuple[float, int]:
    """Return the summed loss and the number of predictions.

    A frequent word has many gradients in one batch, whose sum would overshoot. So each row's
    step is divided by 1 + rate · its curvature, which leaves small steps as they are.
    """
    x, y = parameters.inputs.rows, parameters.outputs.rows
    numbers, places = context_pairs(windows)
    centres, contexts = words[windows[:, 1]], words[places]
    if not len(numbers):
        return 0.0, 0
    if task.average:
        means, kept, rows = window_means(x, numbers, contexts)
        found, predictions = slopes(means, y, np.arange(len(kept)), centres[kept]), len(kept)
        moved, owners = np.unique(contexts, return_inverse=True)
        pulls = np.zeros((len(moved), x.shape[1]), np.float32)
        np.add.at(pulls, owners, found.of_predictors[rows])
        curvatures = np.bincount(owners, found.predictor_curvatures[rows] / np.bincount(rows)[rows])
    else:  # a word that predicts several times needs its softmax once
        moved, rows = np.unique(contexts, return_inverse=True)
        found, predictions = slopes(x[moved], y, rows, centres[numbers]), len(numbers)
        pulls, curvatures = found.of_predictors, found.predictor_curvatures  # type: ignore[assignment]
    x[moved] += pulls * (rate / (1 + rate * curvatures))[:, None]
    y += found.of_outputs * (rate / (1 + rate * found.output_curvatures))[:, None]
    if task.shrink or task.tie:
        _penalise(x, y, centres, task, rate)
    return found.loss, predictions
