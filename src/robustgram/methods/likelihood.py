"""How well a window method predicts text that it was not trained on."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..backends.batches import lay_windows
from ..backends.softmax import context_pairs, exponentiate, window_means
from ..backends.task import Job
from ..corpus.chunks import cut_lines, deal
from ..corpus.encoded import Corpus, keep_chances
from ..corpus.huffman import Tree
from ..options import SOFTMAX_LIMIT, Options
from ..runtime.arrays import Doubles, Floats, Ids, Longs
from ..runtime.errors import RobustgramError
from ..runtime.parallel import Team
from ..runtime.tables import Tabular
from .window import make_task

POSITIONS = 1_000_000
CBOW_POSITIONS = 50_000  # where each needs a softmax of its own
CONTEXTS = 3  # words of a skip-gram window that predict its centre
_BATCH = 4096


@dataclass(frozen=True)
class Likelihood(Tabular):
    """Mean natural logarithms, so higher is better."""

    sampled: float  # of telling the true word and one negative apart: at most 0, by chance −1.386
    exact: float | None  # of the true word among all; None where the vocabulary is too large
    predictions: int
    covered: int  # tokens that are in the vocabulary
    total: int


class Predictor:
    """The model as odds = P(word | h) / noise(word), which is what negative sampling estimates."""

    def __init__(self, options: Options, tensors: dict[str, NDArray[Any]], counts: Longs) -> None:
        self.options, self.tensors, self.counts = options, tensors, counts
        exponent = self.options.ns_exponent if self.options.negative else 0.75
        noise = np.maximum(counts, 1).astype(np.float64) ** exponent
        self.noise: Doubles = noise / noise.sum()
        self.y = self.tensors["outputs"]
        self.tree = Tree.of(self.tensors["tree"]) if "tree" in self.tensors else None
        # Each score is scale·y·h + offset, less ‖h‖² under the Euclidean loss.
        self.euclidean, self.scale = self.options.loss == "euclidean", 1.0
        self.offsets = np.full(len(noise), np.log(self.options.negative or 1))
        if self.euclidean:
            self.scale = 2.0
            self.offsets += self.tensors["output_biases"] - np.einsum("ij,ij->i", self.y, self.y)
        if self.options.negative:
            self.offsets += np.log(self.noise)

    def log_chances(self, h: Floats, words: Ids) -> Doubles:
        """log P(word | h), before any normalisation."""
        if self.tree:
            starts, stops = self.tree.spans[words].T
            sizes = stops - starts
            owners = np.repeat(np.arange(len(words)), sizes)
            steps = np.arange(len(owners)) + np.repeat(stops - np.cumsum(sizes), sizes)
            scores = np.einsum("ij,ij->i", h[owners], self.y[self.tree.nodes[steps]])
            costs = np.logaddexp(0, scores) - self.tree.turns[steps] * scores
            return -np.bincount(owners, costs * self.tree.weights[steps]).astype(np.float64)
        chances: Doubles = (
            self.scale * np.einsum("ij,ij->i", h, self.y[words]) + self.offsets[words]
        )
        return chances - np.einsum("ij,ij->i", h, h) if self.euclidean else chances

    def log_totals(self, hs: Floats) -> Doubles:
        """For each predictor, the logarithm of the sum of its chances over all words."""
        totals = np.zeros(len(hs))
        for at in range(0, 0 if self.tree else len(hs), 512):
            h = hs[at : at + 512]
            largest, sums = exponentiate(
                self.scale * h @ self.y.T + self.offsets.astype(np.float32)
            )
            totals[at : at + 512] = largest + np.log(sums) - self.euclidean * (h * h).sum(axis=1)
        return totals


def _predictions(
    model: Predictor, corpus: Corpus, most: int, random: np.random.Generator
) -> tuple[Floats, Longs, Ids]:
    """Predictors, the row of them that each prediction uses, and the words predicted."""
    options, x = model.options, model.tensors["inputs"]
    task = make_task(replace(corpus, counts=model.counts), options).ungrouped
    pieces = cut_lines(corpus.lines)
    share = keep_chances(model.counts, options.sample) @ corpus.counts / len(corpus.ids)
    chunk = next(deal(pieces, random.permutation(len(pieces)), int(most / share)))
    words, windows = lay_windows(task, Job(chunk, 0.0, 0.0, int(random.integers(2**63)), 0))
    windows = windows[windows[:, 2] - windows[:, 0] > 1]
    if not len(windows):
        raise _no_pairs(corpus)
    centres = words[windows[:, 1]]
    if task.average:
        numbers, places = context_pairs(windows)
        return window_means(x, numbers, words[places])[0], np.arange(len(centres)), centres
    start, centre, stop = np.repeat(windows, CONTEXTS, axis=0).T
    places = random.integers(start, stop - 1)
    used, rows = np.unique(words[places + (places >= centre)], return_inverse=True)
    return x[used], rows, np.repeat(centres, CONTEXTS)


def _no_pairs(corpus: Corpus) -> RobustgramError:
    return RobustgramError(
        f"There is nothing to predict in {corpus.name}: {len(corpus.ids):,} of its "
        f"{corpus.tokens_read:,} tokens are in the vocabulary, and after subsampling no two share "
        "a window. Give more text, of the kind that the model was trained on."
    )


def likelihood(
    predictor: Predictor, corpus: Corpus, *, seed: int = 1, exact: bool = True
) -> Likelihood:
    if not len(corpus.ids):
        raise _no_pairs(corpus)
    options, size, random = predictor.options, len(predictor.counts), np.random.default_rng(seed)
    normalised = options.loss == "softmax" or (exact and size <= SOFTMAX_LIMIT)
    slow = normalised and options.method == "cbow" and not predictor.tree
    with Team(1) as team:
        most = CBOW_POSITIONS if slow else POSITIONS
        hs, rows, words = team.run(lambda: _predictions(predictor, corpus, most, random))
    totals = predictor.log_totals(hs) if normalised else np.zeros(len(hs))
    negatives = np.repeat(
        np.arange(size, dtype=np.int32), random.multinomial(len(words), predictor.noise)
    )
    random.shuffle(negatives)
    log_noise = np.log(predictor.noise)

    def sums(at: int) -> tuple[float, float]:
        batch = slice(at, at + _BATCH)
        h, total = hs[rows[batch]], totals[rows[batch]]
        true, false = (predictor.log_chances(h, w[batch]) for w in (words, negatives))
        shift = total if options.loss == "softmax" else 0  # the other losses normalise themselves
        misses = np.logaddexp(0, log_noise[words[batch]] + shift - true)
        alarms = np.logaddexp(0, false - shift - log_noise[negatives[batch]])
        return -float(misses.sum() + alarms.sum()), float((true - total).sum())

    with Team(options.threads) as team:
        sampled, full = np.sum([*team.map(sums, range(0, len(words), _BATCH))], axis=0) / len(words)
    known = float(full) if normalised or predictor.tree else None
    return Likelihood(float(sampled), known, len(words), len(corpus.ids), corpus.tokens_read)
