"""Choose what the user left open, from the corpus alone.

An option that was left open has the value AUTOMATIC. `fill_automatic` sets only such options, so
the first rule that gives an option a value wins, and the most specific rules are applied first.

docs/methods/defaults.md lists the rules and gives the evidence. The rules for a log of events, such
as purchases or clicks, are in `event_defaults`, and those for Robust Gram's penalties are in
`penalty_defaults`.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..corpus.encoded import Corpus
from ..corpus.trainable import require_pairs
from ..corpus.word_choice import keep_chances
from ..options import AUTOMATIC, OPTIONS, Options
from ..runtime.arrays import Longs
from ..runtime.errors import UsageError, warn
from ..runtime.progress import Progress
from . import event_defaults, spectral_start
from .automatic import fill_automatic, round_significant, round_within
from .penalty_defaults import TINY_TOKENS, choose_penalties

# Sizes of a corpus, in tokens. From the small to the large, vectors grow and windows narrow.
_SMALL_TOKENS = 1_500_000
_LARGE_TOKENS = 12_000_000


class _Thinning(NamedTuple):
    """How far subsampling thins out the frequent words."""

    above_uses: int  # it thins out the words that have more than about so many uses
    least_sample: float  # the lowest value of --sample
    least_surviving: float  # the least share of the tokens that it leaves


_TEXT_THINNING = _Thinning(above_uses=100, least_sample=5e-5, least_surviving=0.35)
# A popular item tells more than a word like "the" does, so only those that swamp a log are thinned.
_EVENT_THINNING = _TEXT_THINNING._replace(least_sample=0.01)


class _RobustGramRules(NamedTuple):
    """The rules for Robust Gram on text that depend on how training starts."""

    most_dim: int
    epochs_at_a_million: float  # tokens
    epochs_exponent: float  # the epochs fall with the number of tokens to this power
    fewest_epochs: int
    thinning: _Thinning
    whiten: float


_RULES_BY_START = {
    "random": _RobustGramRules(
        most_dim=192,
        epochs_at_a_million=30,
        epochs_exponent=0.53,
        fewest_epochs=5,
        thinning=_TEXT_THINNING,
        whiten=0.2,
    ),
    # The start already has the frequent words near their places, so training skips more of them.
    "spectral": _RobustGramRules(
        most_dim=208,
        epochs_at_a_million=14,
        epochs_exponent=0.45,
        fewest_epochs=4,
        thinning=_Thinning(above_uses=16, least_sample=7e-6, least_surviving=0.25),
        whiten=0.35,
    ),
}

# The tokens to train on over all epochs. The slower losses get fewer.
_TOKEN_BUDGET = 30e6
_TOKEN_BUDGET_BY_LOSS = {"softmax": 2e6, "hierarchical": 15e6}


def choose_vocabulary(corpus: Corpus, options: Options, min_count_given: bool) -> Options:
    """Choose --kind, --min-count and --learn-count, which decide what words are kept.

    `corpus` must still have every word. `min_count_given` says whether the user gave --min-count.
    """
    options = _choose_kind(corpus, options)
    if options.kind == "events" and not min_count_given:
        min_count = event_defaults.choose_min_count(corpus, upper_limit=options.min_count)
        return replace(options, min_count=min_count)
    is_small_text = options.kind == "text" and TINY_TOKENS <= len(corpus.ids) <= _SMALL_TOKENS
    if is_small_text and 2 < options.min_count <= 5:  # learn from words under --min-count too
        return fill_automatic(options, learn_count=2)
    return fill_automatic(options, learn_count=0)


def choose_options(corpus: Corpus, options: Options, progress: Progress) -> Options:
    """Choose every option that is still automatic, once the vocabulary is settled."""
    if options.spelling > 0 and not corpus.has_spelling:
        raise UsageError(
            "--spelling needs words, but this corpus consists of integers or a table's items, "
            "which have no spelling. Leave out --spelling."
        )
    options = _choose_kind(corpus, options)
    options = _choose_start(len(corpus.ids), options)
    if options.kind == "events":
        options = _choose_for_events(corpus, options)
    elif options.method == "rg" and options.loss == "negative":
        options = _choose_for_robust_gram(corpus, options)
    options = _choose_for_any_method(corpus, options)
    if options.sparsity and options.whiten:
        warn(
            "--whiten fills in the zeros that --sparsity makes, so the model's vectors will not be "
            "sparse. Give --whiten 0 to keep the zeros."
        )
    if options.method != "rg":
        return options
    require_pairs(corpus)
    return choose_penalties(corpus, options, progress)


def _choose_kind(corpus: Corpus, options: Options) -> Options:
    if options.kind != "auto":
        return options
    return replace(options, kind="events" if event_defaults.is_log(corpus) else "text")


def _choose_start(n_tokens: int, options: Options) -> Options:
    """Choose a spectral start where it gives as good vectors sooner."""
    if options.start and options.init:
        return replace(options, start="random")  # for the words that --init lacks
    if options.start != "auto":
        return options
    # A start that has no zeros suits --sparsity badly, and --penalty-power 0 asks for the paper.
    suits_penalties = options.penalty_power > 0 and not options.sparsity
    suits_method = options.method == "rg" and options.kind == "text" and suits_penalties
    suits_size = TINY_TOKENS <= n_tokens <= spectral_start.MOST_TOKENS
    return replace(options, start="spectral" if suits_method and suits_size else "random")


def _choose_for_events(corpus: Corpus, options: Options) -> Options:
    sample = _subsampling_threshold(corpus.counts, _EVENT_THINNING)
    return fill_automatic(options, sample=sample, **event_defaults.suggest_options(corpus, options))


def _choose_for_robust_gram(corpus: Corpus, options: Options) -> Options:
    """Choose for Robust Gram with negative sampling on text, by the size of the corpus."""
    n_tokens = len(corpus.ids)
    rules = _RULES_BY_START[options.start]
    if n_tokens < 200_000:
        dim = 100
    else:
        dim = 16 * round(_interpolate_by_size(n_tokens, small=128, large=rules.most_dim) / 16)
    epochs = rules.epochs_at_a_million * (n_tokens / 1e6) ** -rules.epochs_exponent
    options = fill_automatic(
        options,
        dim=dim,
        window=round(_interpolate_by_size(n_tokens, small=10, large=5)),
        epochs=round_within(epochs, low=rules.fewest_epochs, high=30),
        sample=_subsampling_threshold(corpus.counts, rules.thinning),
    )
    if n_tokens >= TINY_TOKENS and not options.sparsity:
        options = fill_automatic(options, whiten=rules.whiten)
    return options


def _interpolate_by_size(n_tokens: int, small: float, large: float) -> float:
    """A value between those for a small and a large corpus, linear in the log of the size."""
    log_sizes = np.log([_SMALL_TOKENS, _LARGE_TOKENS])
    return float(np.interp(math.log(n_tokens), log_sizes, [small, large]))


def _choose_for_any_method(corpus: Corpus, options: Options) -> Options:
    """Fill in what the more specific rules left open, apart from the penalties."""
    n_tokens = len(corpus.ids)
    if options.method == "glove":
        # GloVe learns nothing from pairs that it never saw, so a small corpus gets a wide window.
        options = fill_automatic(options, window=round_within(120e6 / n_tokens, low=10, high=40))
    if options.sample == AUTOMATIC:
        options = replace(options, sample=_subsampling_threshold(corpus.counts))
    token_budget = _TOKEN_BUDGET_BY_LOSS.get(options.loss, _TOKEN_BUDGET)
    return fill_automatic(
        options,
        dim=100,
        ranking=0,
        whiten=0.0,
        learn_count=0,
        lr=OPTIONS["lr"].default,
        window=10,
        epochs=round_within(token_budget / n_tokens, low=5, high=20),
    )


def _subsampling_threshold(counts: Longs, thinning: _Thinning = _TEXT_THINNING) -> float:
    """The value of --sample for words that occur `counts` (n_words,) times.

    In a small vocabulary nearly every word is frequent, so the threshold is doubled until enough
    of the tokens survive.
    """
    n_tokens = counts.sum()
    threshold = min(max(thinning.above_uses / n_tokens, thinning.least_sample), 1)
    threshold = round_significant(threshold, digits=1)
    while keep_chances(counts, threshold) @ counts < thinning.least_surviving * n_tokens:
        threshold *= 2
    return round_significant(threshold)
