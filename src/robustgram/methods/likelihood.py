"""How well a window method predicts text that it was not trained on.

As in docs/methods/training.md, the true word t is predicted from h, which is the input vector of a
context word, or the mean of a window's. Negatives are random words, drawn from the distribution q,
and o_v = log P(v | h) / q(v). The two figures are means over the predictions of

    sampled   log σ(o_t) + log σ(−o_k),  for one negative k drawn from q
    exact     log P(t | h),  normalised over the whole vocabulary
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..backends.batches import lay_windows
from ..backends.softmax import context_pairs, window_means
from ..backends.task import Job
from ..corpus.chunks import cut_lines, group_into_chunks
from ..corpus.encoded import Corpus
from ..corpus.word_choice import keep_chances
from ..kernels.sampling import CENTRE, START, STOP
from ..options import SOFTMAX_LIMIT
from ..runtime.arrays import Doubles, Floats, Ids, Longs
from ..runtime.errors import RobustgramError
from ..runtime.parallel import Team
from ..runtime.tables import Tabular
from .predictor import Predictor
from .window import make_task

_MOST_WINDOWS = 1_000_000  # about the most that are scored
_MOST_CBOW_WINDOWS = 50_000  # where each window needs a softmax of its own
_CONTEXTS_PER_WINDOW = 3  # words of a skip-gram window that predict its centre
_BATCH = 4096  # predictions that a thread scores at a time


@dataclass(frozen=True)
class Likelihood(Tabular):
    """How well a model predicts a text. This is the result of `held_out`.

    `sampled` and `exact` are mean natural logarithms of probabilities, so higher is better.
    `sampled` is for telling the true word from one random word, and guessing would give −1.386.
    `exact` is for picking the true word from the whole vocabulary, and is None if that is too
    large. Of the text's `total` tokens, `covered` are in the vocabulary.
    """

    sampled: float  # of telling the true word and one negative apart: at most 0, by chance −1.386
    exact: float | None  # of the true word among all; None where the vocabulary is too large
    predictions: int
    covered: int  # tokens that are in the vocabulary
    total: int


class _Predictions(NamedTuple):
    """Prediction i is of the word `targets[i]`, from the vector `h[h_rows[i]]`."""

    h: Floats  # (n_vectors, dim), each listed once, since each may need a softmax
    h_rows: Longs  # (n_predictions,)
    targets: Ids  # (n_predictions,) word ids


def likelihood(
    predictor: Predictor, corpus: Corpus, *, seed: int = 1, exact: bool = True
) -> Likelihood:
    """Score `corpus`, which is under the model's vocabulary.

    Without `exact`, the sum over the whole vocabulary is skipped unless the loss itself needs it.
    """
    if not len(corpus.ids):
        raise _no_pairs_error(corpus)
    options = predictor.options
    normalise = options.loss == "softmax" or (exact and len(predictor.counts) <= SOFTMAX_LIMIT)
    softmax_per_window = normalise and options.method == "cbow" and not predictor.tree
    most_windows = _MOST_CBOW_WINDOWS if softmax_per_window else _MOST_WINDOWS

    random = np.random.default_rng(seed)
    with Team(1) as team:  # on a thread, so that Ctrl-C works while a kernel compiles
        predictions = team.run(lambda: _draw_predictions(predictor, corpus, most_windows, random))
    n_predictions = len(predictions.targets)
    if normalise:
        log_normalisers = predictor.log_normalisers(predictions.h)
    else:
        log_normalisers = np.zeros(len(predictions.h))
    negatives = _draw_negatives(predictor.noise, n_predictions, random)
    mean_sampled, mean_exact = _mean_scores(predictor, predictions, negatives, log_normalisers)
    return Likelihood(
        sampled=mean_sampled,
        exact=mean_exact if normalise or predictor.tree else None,
        predictions=n_predictions,
        covered=len(corpus.ids),
        total=corpus.tokens_read,
    )


def _draw_predictions(
    predictor: Predictor, corpus: Corpus, most_windows: int, random: np.random.Generator
) -> _Predictions:
    """Predict each window's centre: from its mean for CBOW, or else from a few of its words."""
    word_ids, windows = _draw_windows(predictor, corpus, most_windows, random)
    centre_words = word_ids[windows[:, CENTRE]]
    if predictor.options.method == "cbow":
        window_numbers, context_offsets = context_pairs(windows)
        means, _, _ = window_means(predictor.x, window_numbers, word_ids[context_offsets])
        return _Predictions(means, np.arange(len(centre_words)), centre_words)

    starts, centres, stops = np.repeat(windows, _CONTEXTS_PER_WINDOW, axis=0).T
    context_offsets = random.integers(starts, stops - 1)
    context_offsets[context_offsets >= centres] += 1  # skip the centre itself
    context_words, h_rows = np.unique(word_ids[context_offsets], return_inverse=True)
    targets = np.repeat(centre_words, _CONTEXTS_PER_WINDOW)
    return _Predictions(predictor.x[context_words], h_rows, targets)


def _draw_windows(
    predictor: Predictor, corpus: Corpus, most_windows: int, random: np.random.Generator
) -> tuple[Ids, Ids]:
    """Subsample random pieces of the text and lay windows on them, as training would.

    Returns the word ids (n_tokens,) of the surviving tokens, and the windows (n_windows, 3) that
    have a context. A window is the offsets of its start, centre and stop among those tokens.
    """
    options = predictor.options
    task = make_task(replace(corpus, counts=predictor.counts), options).ungrouped
    surviving_tokens = keep_chances(predictor.counts, options.sample) @ corpus.counts
    surviving_share = surviving_tokens / len(corpus.ids)
    pieces = cut_lines(corpus.lines)
    # The sample is the first chunk of the shuffled pieces. Each token that survives has a window.
    sample_tokens = int(most_windows / surviving_share)
    chunk = next(group_into_chunks(pieces, random.permutation(len(pieces)), sample_tokens))
    window_seed = int(random.integers(2**63))
    job = Job(chunk, first_rate=0.0, last_rate=0.0, window_seed=window_seed, negative_seed=0)
    word_ids, windows = lay_windows(task, job)
    has_context = windows[:, STOP] - windows[:, START] > 1
    if not has_context.any():
        raise _no_pairs_error(corpus)
    return word_ids, windows[has_context]


def _draw_negatives(noise: Doubles, n_predictions: int, random: np.random.Generator) -> Ids:
    """A word id (n_predictions,) for each prediction, from the distribution `noise` (n_words,)."""
    times_drawn = random.multinomial(n_predictions, noise)
    negatives = np.repeat(np.arange(len(noise), dtype=np.int32), times_drawn)
    random.shuffle(negatives)
    return negatives


def _mean_scores(
    predictor: Predictor, predictions: _Predictions, negatives: Ids, log_normalisers: Doubles
) -> tuple[float, float]:
    """The sampled and the exact figure.

    `negatives` (n_predictions,) has each prediction's k. `log_normalisers` (n_vectors,) has the
    value for each of `predictions.h`, or zeros if the exact figure is not wanted.
    """
    log_q = np.log(predictor.noise)

    def sum_batch(start: int) -> tuple[float, float]:
        """The sums of both figures over the batch of predictions that begins at `start`."""
        batch = slice(start, start + _BATCH)
        h_rows = predictions.h_rows[batch]
        h = predictions.h[h_rows]
        t = predictions.targets[batch]
        k = negatives[batch]
        log_p_t = predictor.log_probabilities(h, t)
        log_p_k = predictor.log_probabilities(h, k)
        normalisers = log_normalisers[h_rows]
        # Only the softmax's scores need normalising here. The other losses learn to do without.
        shift = normalisers if predictor.options.loss == "softmax" else 0
        target_losses = np.logaddexp(0, log_q[t] + shift - log_p_t)  # −log σ(o_t)
        negative_losses = np.logaddexp(0, log_p_k - shift - log_q[k])  # −log σ(−o_k)
        sampled_sum = -float(target_losses.sum() + negative_losses.sum())
        exact_sum = float((log_p_t - normalisers).sum())
        return sampled_sum, exact_sum

    n_predictions = len(predictions.targets)
    with Team(predictor.options.threads) as team:
        batch_sums = list(team.map(sum_batch, range(0, n_predictions, _BATCH)))
    mean_sampled, mean_exact = np.sum(batch_sums, axis=0) / n_predictions
    return float(mean_sampled), float(mean_exact)


def _no_pairs_error(corpus: Corpus) -> RobustgramError:
    return RobustgramError(
        f"There is nothing to predict in {corpus.name}: {len(corpus.ids):,} of its "
        f"{corpus.tokens_read:,} tokens are in the vocabulary, and once --sample has thinned out "
        "the frequent words, no two stand within a window of each other. Give more text, of the "
        "sort that the model was trained on."
    )
