"""Choose what the user left open, from the corpus alone. docs/defaults.md gives the evidence."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..corpus.encoded import Corpus, choose_words, keep_chances, require_pairs
from ..corpus.folds import sample
from ..options import AUTOMATIC, OPTIONS, Options
from ..runtime.arrays import Floats, Key, Longs, unit
from ..runtime.errors import RobustgramError, UsageError, warn
from ..runtime.progress import Progress
from ..text.ngrams import KINDS
from . import event_defaults, window
from .fit import Guidance
from .penalties import shared_ngrams

_PAPERS = {"shrink": 0.3, "tie": 0.3, "spelling": 0.0}
_KEPT = 0.35  # the least share of the tokens that subsampling leaves
_EVENT_SAMPLE = 0.01  # popular items are no filler, so only those that swamp a log are thinned
_ENOUGH = 50_000  # tokens, below which a pilot run is noise, and firm penalties leave too little
_AMPLE = 1_000_000  # tokens past which the penalties on size and tie grow lighter
_SMALL = 1_500_000  # tokens up to which words under --min-count are learnt from
_PILOT_TOKENS = 500_000
_SAMPLED = 2**24  # tokens past which only passages are looked at, so that memory stays small
_PILOT: dict[str, Any] = {
    "dim": 32,
    "epochs": 6,
    "lr": 0.1,
    "seed": 0,
    "spelling": 0.0,
    "sparsity": 0.0,
    "ray_workers": 0,
    "ray_address": "",
}
_LIKENESS = 0.04  # the least mean cosine of words that share a rare n-gram


def _filled(options: Options, **values: Any) -> Options:
    """The options, with these values for those that are still automatic."""
    return replace(options, **{k: v for k, v in values.items() if getattr(options, k) == AUTOMATIC})


def rounded(number: float, digits: int = 2) -> float:
    return float(f"{number:.{digits}g}")


def _subsampling(counts: Longs, least: float = 5e-5) -> float:
    """Thin out words with over about 100 uses, but less where the vocabulary is small."""
    share = rounded(min(max(100 / counts.sum(), least), 1), 1)
    while keep_chances(counts, share) @ counts < _KEPT * counts.sum():
        share *= 2
    return rounded(share)


def _by_size(corpus: Corpus, options: Options) -> Options:
    tokens = len(corpus.ids)

    def within(budget: float, low: int, high: int) -> int:
        return min(max(round(budget / tokens), low), high)

    def between(small: float, large: float) -> float:
        """From 1.5 to 12 million tokens, in step with their logarithm."""
        return float(np.interp(math.log(tokens), np.log([1.5e6, 12e6]), [small, large]))

    if options.kind == "events":
        sampled = _subsampling(corpus.counts, _EVENT_SAMPLE)
        options = _filled(options, sample=sampled, **event_defaults.choices(corpus, options))
    elif options.method == "rg" and options.loss == "negative":
        dim = 100 if tokens < 200_000 else 16 * round(between(128, 192) / 16)
        epochs = min(max(round(30 * (tokens / 1e6) ** -0.53), 5), 30)
        options = _filled(options, dim=dim, window=round(between(10, 5)), epochs=epochs)
        if tokens >= _ENOUGH and not options.sparsity:
            options = _filled(options, whiten=0.2)
    budget = {"softmax": 2e6, "hierarchical": 15e6}.get(options.loss, 30e6)
    return _filled(
        options,
        dim=100,
        ranking=0,
        whiten=0.0,
        learn_count=0,
        lr=OPTIONS["lr"].default,
        window=within(120e6, 10, 40) if options.method == "glove" else 10,
        epochs=within(budget, 5, 20),
        sample=_subsampling(corpus.counts) if options.sample == AUTOMATIC else options.sample,
    )


def _guess(corpus: Corpus, options: Options) -> float:
    """The penalties' strength, which grows with a window's predictions as the loss does."""
    kept = keep_chances(corpus.counts, options.sample) @ corpus.counts / len(corpus.ids)
    lengths = np.diff(corpus.lines)
    others, reach = kept * (lengths - 1), options.window + 1
    contexts = np.average(others * reach / np.maximum(others + reach / 2, reach), weights=lengths)
    return rounded(0.3 * float(contexts) ** 0.6)


def _likeness(words: list[Key], units: Floats, kind: str) -> float:
    """The mean cosine of words that share a rare n-gram of this kind."""
    has = csr_array(shared_ngrams(words, kind).has.T)
    has = has[has.sum(axis=1) <= 10]
    if has.shape[0] < 100:
        return 0.0
    sizes, sums = has.sum(axis=1), has @ units
    return float(np.mean(((sums**2).sum(axis=1) - sizes) / (sizes * (sizes - 1))))


def _likenesses(text: Corpus, options: Options, guess: float) -> dict[str, float]:
    """How well each kind of n-gram predicts use, in a small, quick run that knows no spelling."""
    words = replace(options, min_count=min(options.min_count, 5), drop_top=0)
    text = sample(text, _PILOT_TOKENS) if len(text.ids) > _PILOT_TOKENS else text
    text = text.of_words(choose_words(text.counts, words, text.name))
    plan = replace(options, **_PILOT, shrink=guess / 3, tie=guess / 30)
    vectors = window.fit(text, plan, Progress(), Guidance()).tensors["inputs"]
    units = unit(vectors - vectors.mean(axis=0))
    return {kind: _likeness(text.keys, units, kind) for kind in KINDS}


def _with_ngrams(options: Options, likenesses: dict[str, float]) -> Options:
    """With no evidence, no part of a word is favoured."""
    best = max(likenesses, key=lambda kind: likenesses[kind], default="anywhere")
    return replace(options, ngrams=best) if options.ngrams == "auto" else options


def _penalties(corpus: Corpus, options: Options, progress: Progress) -> Options:
    if options.penalty_power == 0:
        return _with_ngrams(_filled(options, **_PAPERS), {})
    if not corpus.spelt or options.kind == "events" or options.shrink == 0:
        options = _filled(options, spelling=0.0)
    text = sample(corpus, 4 * _PILOT_TOKENS) if len(corpus.ids) > _SAMPLED else corpus
    guess, likenesses = _guess(text, options), {}
    # Ranking leaves little of what the penalties did.
    firm = options.loss == "negative" and len(corpus.ids) >= _ENOUGH and not options.ranking
    if firm and (options.spelling == AUTOMATIC or (options.spelling and options.ngrams == "auto")):
        progress.say("Trying what spelling says of use.")
        try:
            likenesses = _likenesses(text, options, guess)
        except RobustgramError as error:  # such as no pairs in the part that was drawn
            progress.say(f"No part of a word is favoured, since the trial failed: {error.args[0]}")
    options = _with_ngrams(options, likenesses)
    tells = not likenesses or likenesses[options.ngrams] > _LIKENESS
    if not firm:
        return _light(options, guess, len(corpus.ids))
    # More text needs less. Spelling does not, since the rarest words are as rare in any corpus.
    strength = guess * min(1.0, (_AMPLE / len(corpus.ids)) ** 0.5)
    if options.shrink != AUTOMATIC:
        guess = strength = min(strength, options.shrink)
    spelling = rounded(6 * guess) if tells else 0.0
    return _filled(options, shrink=rounded(strength), tie=rounded(strength / 3), spelling=spelling)


def _light(options: Options, guess: float, tokens: int) -> Options:
    """The penalties for a tiny text, for the other losses, and for a log that will be ranked."""
    spelt = guess / 2 if options.shrink == AUTOMATIC else guess
    strength = spelt * min(1.0, (2 * _AMPLE / tokens) ** 0.5)
    if options.shrink != AUTOMATIC:
        spelt = strength = min(strength, options.shrink / 0.65)
    options = _filled(options, spelling=rounded(5 * spelt))
    share = 0.65 if options.spelling else 0.8  # since spelling shrinks too
    return _filled(options, shrink=rounded(share * strength), tie=rounded(strength / 10))


def _with_kind(corpus: Corpus, options: Options) -> Options:
    if options.kind != "auto":
        return options
    return replace(options, kind="events" if event_defaults.is_log(corpus) else "text")


def choose_vocabulary(whole: Corpus, options: Options, fixed: bool) -> Options:
    """Choose from a corpus that has every word. With `fixed`, the user gave --min-count."""
    options = _with_kind(whole, options)
    if options.kind == "events" and not fixed:
        return replace(options, min_count=event_defaults.least_count(whole, options.min_count))
    small = options.kind == "text" and _ENOUGH <= len(whole.ids) <= _SMALL
    return _filled(options, learn_count=2 if small and 2 < options.min_count <= 5 else 0)


def choose(corpus: Corpus, options: Options, progress: Progress) -> Options:
    if options.spelling > 0 and not corpus.spelt:
        raise UsageError(
            "--spelling needs words, and the keys here are integers or a table's items. "
            "Leave it out."
        )
    options = _by_size(corpus, _with_kind(corpus, options))
    if options.sparsity and options.whiten:
        warn("--whiten fills in the zeros that --sparsity makes. Give --whiten 0 to keep them.")
    if options.method != "rg":
        return options
    require_pairs(corpus)
    return _penalties(corpus, options, progress)
