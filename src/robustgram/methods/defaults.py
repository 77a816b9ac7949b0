"""Choose what the user left open, from the corpus alone. docs/defaults.md gives the evidence."""

import math
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..corpus.encoded import Corpus, keep_chances, require_pairs
from ..corpus.folds import divisible, sample, split
from ..options import AUTOMATIC, OPTIONS, Options
from ..runtime.arrays import Floats, Key, Longs, unit
from ..runtime.errors import RobustgramError, UsageError, warn
from ..runtime.progress import Progress
from ..text.ngrams import KINDS
from . import event_defaults, window
from .fit import Guidance
from .likelihood import Predictor, likelihood
from .penalties import shared_ngrams

_PAPERS = {"shrink": 0.3, "tie": 0.3, "spelling": 0.0}
_KEPT = 0.35  # the least share of the tokens that subsampling leaves
_EVENT_SAMPLE = 0.01  # popular items are no filler, so only those that swamp a log are thinned
_PILOT_TOKENS = 50_000, 1_000_000  # with fewer, held-out likelihood is noise; more are left out
_SMALL = 50_000, 4_000_000  # tokens between which words under --min-count are learnt from
_AMPLE = 2_000_000  # tokens past which the penalties on size and tie grow lighter
_SAMPLED = 2**24  # tokens past which only passages are looked at, so that memory stays small
_PILOT: dict[str, Any] = {
    "dim": 32,
    "epochs": 10,
    "lr": 0.1,
    "seed": 0,
    "spelling": 0.0,
    "sparsity": 0.0,
    "ray_workers": 0,
    "ray_address": "",
}
_RUNG = 3.0  # between the strengths that are tried
# Held-out likelihood wants more than the best neighbours do, and spelling shrinks too.
_SHARE, _LONE_SHARE = 0.65, 0.8  # of the best strength, for --shrink with and without spelling
_FIRMER = 1.35
_LIKENESS = 0.04  # the least mean cosine of words that share a rare n-gram


def _filled(options: Options, **values: Any) -> Options:
    """The options, with these values for those that are still automatic."""
    return replace(options, **{k: v for k, v in values.items() if getattr(options, k) == AUTOMATIC})


def rounded(number: float, digits: int = 2) -> float:
    return float(f"{number:.{digits}g}")


def _subsampling(counts: Longs, least: float = 5e-5, uses: int = 100) -> float:
    """Thin out words with over about so many uses, but less where the vocabulary is small."""
    share = rounded(min(max(uses / counts.sum(), least), 1), 1)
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
        dim = 100 if tokens < 200_000 else 16 * round(between(160, 192) / 16)
        epochs = min(max(round(30 * (tokens / 1e6) ** -0.53), 5), 30)
        options = _filled(options, dim=dim, window=round(between(10, 5)), epochs=epochs)
        if tokens >= _SMALL[0]:
            # Where there are many epochs, small steps get as far, and leave less noise.
            rate = rounded(min(max(0.6 / options.epochs, 0.025), 0.05))
            whiten = 0.0 if options.sparsity else round(0.2 * (0.05 - rate) / 0.025, 2)
            sampled = _subsampling(corpus.counts, 4e-5, 40)
            options = _filled(options, lr=rate, whiten=whiten, sample=sampled)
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
    """A first guess at the strength, which grows with a window's predictions as the loss does."""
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


class _Pilot:
    """Small, quick runs with `--shrink` alone, judged on a tenth of the documents."""

    def __init__(self, corpus: Corpus, options: Options, guess: float) -> None:
        corpus = divisible(corpus)
        sizes = np.diff(corpus.documents)
        order, before = np.random.default_rng(0).permutation(len(sizes)), np.empty_like(sizes)
        before[order] = np.cumsum(sizes[order]) - sizes[order]
        used = min(len(corpus.ids), _PILOT_TOKENS[1])
        held = before < used / 10
        words = replace(options, min_count=min(options.min_count, 5), drop_top=0)
        self._training, self._held = split(corpus, ~held & (before < used), held, words)
        self._options, self._guess = replace(options, **_PILOT), guess
        self._run = cache(self._train)

    def _train(self, rung: int) -> tuple[float, Floats]:
        strength = self._guess * _RUNG**rung
        options = replace(self._options, shrink=strength, tie=strength / 10)
        tensors = window.fit(self._training, options, Progress(), Guidance()).tensors
        predictor = Predictor(options, tensors, self._training.counts)
        return likelihood(predictor, self._held, exact=False).sampled, tensors["inputs"]

    def strength(self) -> float:
        """The best strength, by a parabola through three trials. It is never far past the guess."""
        rung = 0
        while rung > -3 and self._run(rung - 1)[0] > self._run(rung)[0]:
            rung -= 1
        below, level, above = (self._run(rung + step)[0] for step in (-1, 0, 1))
        bend = 2 * level - below - above
        shift = (above - below) / (2 * bend) if bend > 0 else math.copysign(1, above - below)
        return float(self._guess * _RUNG ** (rung + min(max(shift, -1), 0.5)))

    def likenesses(self) -> dict[str, float]:
        """How well each kind of n-gram predicts use."""
        vectors = self._run(-1)[1]
        units = unit(vectors - vectors.mean(axis=0))
        return {kind: _likeness(self._training.keys, units, kind) for kind in KINDS}


def _strength(
    corpus: Corpus, options: Options, progress: Progress
) -> tuple[float, dict[str, float]]:
    """The penalties' strength, and what spelling says of use if pilot runs were needed."""
    text = sample(corpus, 2 * _PILOT_TOKENS[1]) if len(corpus.ids) > _SAMPLED else corpus
    guess, likenesses = _guess(text, options), {}
    strength = guess / 2 if options.shrink == AUTOMATIC else guess
    worthwhile = options.loss == "negative" and len(corpus.ids) >= _PILOT_TOKENS[0]
    worthwhile &= not options.ranking  # which leaves little of what the penalties did
    undecided = options.spelling == AUTOMATIC or (options.spelling and options.ngrams == "auto")
    if worthwhile and (options.shrink == AUTOMATIC or undecided):
        progress.say("Trying penalties on held-out text.")
        try:
            pilot = _Pilot(text, options, guess)
            strength = pilot.strength() if options.shrink == AUTOMATIC else strength
            likenesses = pilot.likenesses() if undecided else {}
        except RobustgramError as error:  # such as no pairs in the held-out part
            progress.say(f"The penalties are guessed, since a trial failed: {error.args[0]}")
    return strength, likenesses


def _with_ngrams(options: Options, likenesses: dict[str, float]) -> Options:
    """With no evidence, no part of a word is favoured."""
    best = max(likenesses, key=lambda kind: likenesses[kind], default="anywhere")
    return replace(options, ngrams=best) if options.ngrams == "auto" else options


def _penalties(corpus: Corpus, options: Options, progress: Progress) -> Options:
    if options.penalty_power == 0:
        return _with_ngrams(_filled(options, **_PAPERS), {})
    if not corpus.spelt or options.kind == "events" or options.shrink == 0:
        options = _filled(options, spelling=0.0)
    spelt, likenesses = _strength(corpus, options, progress)
    # More text needs less. Spelling does not, since the rarest words are as rare in any corpus.
    strength = spelt * min(1.0, (_AMPLE / len(corpus.ids)) ** 0.5)
    if options.shrink != AUTOMATIC:
        spelt = strength = min(strength, options.shrink / _SHARE)
    options = _with_ngrams(options, likenesses)
    tells = not likenesses or likenesses[options.ngrams] > _LIKENESS
    # On a small text, firmer penalties cost no score, and seeds agree on more neighbours.
    small = options.shrink == AUTOMATIC and len(corpus.ids) >= _SMALL[0]
    firm = float(np.interp(len(corpus.ids), [1e6, 3e6], [_FIRMER, 1])) if small else 1
    options = _filled(options, spelling=rounded(5 * firm * spelt) if tells else 0.0)
    share = _SHARE * firm if options.spelling else _LONE_SHARE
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
    small = options.kind == "text" and _SMALL[0] <= len(whole.ids) <= _SMALL[1]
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
