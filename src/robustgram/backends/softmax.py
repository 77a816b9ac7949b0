"""The exact softmax, −y_t·h + log Σ_v exp(y_v·h), a batch of windows at a time."""

from itertools import pairwise

import numpy as np

from ..runtime.arrays import Floats, Ids, Longs
from ..runtime.parallel import Team
from .task import Parameters, Task

_BLOCK, _BLOCKS = (
    512,
    16,
)  # a block of the vocabulary has at least so many words, and how many at most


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


def _step_outputs(
    h: Floats, y: Floats, rows: Longs, targets: Ids, rate: float, team: Team
) -> tuple[float, Floats, Floats]:
    """Step on y, where prediction i is of targets[i] from h[rows[i]].

    Return the loss, minus its gradient by h, and a bound on its curvature along each row of h.
    """
    cuts = np.linspace(0, len(y), 1 + min(max(len(y) // _BLOCK, 1), _BLOCKS), dtype=int)
    uses, squares = np.bincount(rows, minlength=len(h)), np.einsum("ij,ij->i", h, h)
    loss = -np.einsum("ij,ij->", h[rows], y[targets], dtype=np.float64)

    @np.errstate(all="ignore")
    def scored(block: slice) -> tuple[Floats, Floats, Floats]:
        scores = h @ y[block].T
        return scores, *exponentiate(scores)

    @np.errstate(all="ignore")
    def stepped(number: int) -> tuple[Floats, Floats]:
        block, scores = blocks[number], parts[number]
        scores *= -(uses * lifts[number] / total).astype(np.float32)[:, None]  # expected counts
        of_rows, of_words = scores @ -np.einsum("ij,ij->i", y[block], y[block]), -squares @ scores
        own = (block.start <= targets) & (targets < block.stop)
        np.add.at(scores, (rows[own], targets[own] - block.start), 1)
        pulls = scores @ y[block]
        y[block] += scores.T @ h * (rate / (1 + rate * of_words))[:, None]
        return pulls, of_rows

    blocks = [slice(*ends) for ends in pairwise(cuts)]
    parts, largests, sums = zip(*team.map(scored, blocks), strict=True)
    largest = np.max(largests, axis=0)
    lifts = np.exp(np.maximum(largests - largest, -30))
    total = (lifts * sums).sum(axis=0)
    done = team.map(stepped, range(len(blocks)))
    pulls, curvatures = (np.sum(each, axis=0) for each in zip(*done, strict=True))
    return float(loss + uses @ (largest + np.log(total))), pulls, curvatures


def _penalise(x: Floats, y: Floats, centres: Ids, task: Task, rate: float) -> None:
    words, times = np.unique(centres, return_counts=True)
    time = (rate * times * task.shares[words])[:, None]
    total = (x[words] + y[words]) * np.exp(-2 * task.shrink * time)
    difference = (x[words] - y[words]) * np.exp(-(2 * task.shrink + 4 * task.tie) * time)
    x[words], y[words] = (total + difference) / 2, (total - difference) / 2


@np.errstate(all="ignore")  # divergence is caught by the loss
def step(
    parameters: Parameters, task: Task, words: Ids, windows: Ids, rate: float, team: Team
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
        aims, predictions = (np.arange(len(kept)), centres[kept]), len(kept)
        loss, of_means, bounds = _step_outputs(means, y, *aims, rate, team)
        moved, owners = np.unique(contexts, return_inverse=True)
        pulls = np.zeros((len(moved), x.shape[1]), np.float32)
        np.add.at(pulls, owners, of_means[rows])
        curvatures = np.bincount(owners, bounds[rows] / np.bincount(rows)[rows]).astype(np.float32)
    else:  # a word that predicts several times needs its softmax once
        (moved, rows), predictions = np.unique(contexts, return_inverse=True), len(numbers)
        loss, pulls, curvatures = _step_outputs(x[moved], y, rows, centres[numbers], rate, team)
    x[moved] += pulls * (rate / (1 + rate * curvatures))[:, None]
    if task.shrink or task.tie:
        _penalise(x, y, centres, task, rate)
    return loss, predictions
