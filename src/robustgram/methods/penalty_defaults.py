"""Choose the strengths of Robust Gram's penalties, and the kind of n-gram that spelling uses.

All three strengths (--shrink, --tie and --spelling) are multiples of one base strength, which is
the s of docs/methods/defaults.md. There are two sets of multiples. Most texts get the larger ones,
which are called firm. The smaller, light ones are for a tiny text, for a loss other than negative
sampling, and for a log of events whose vectors --ranking will train further.

`ngram_choice` shows whether words that are spelt alike are used alike. It gives a score to each
kind of n-gram: a word's "starts", its "ends", or "anywhere".
"""

from dataclasses import replace

import numpy as np

from ..corpus.encoded import Corpus
from ..corpus.folds import sample
from ..corpus.word_choice import keep_chances
from ..options import AUTOMATIC, Options
from ..runtime.errors import RobustgramError
from ..runtime.progress import Progress
from .automatic import fill_automatic, round_significant
from .ngram_choice import SAMPLE_TOKENS, score_ngram_kinds

TINY_TOKENS = 50_000  # below this, the scores are noise, and firm penalties leave too little
_AMPLE_TOKENS = 1_000_000  # past this, --shrink and --tie grow lighter
_HUGE_TOKENS = 2**24  # past this, only a sample of the text is looked at, so memory stays small

_PAPERS_PENALTIES = {"shrink": 0.3, "tie": 0.3, "spelling": 0.0}  # of Kekeç & Tax (2016)
# Spelling is used if words that share a rare n-gram have a higher mean cosine than this.
_LEAST_NGRAM_SCORE = 0.04

# The light --shrink, as a share of its strength. It is less with spelling, which shrinks too.
_SHRINK_WITH_SPELLING = 0.65
_SHRINK_WITHOUT_SPELLING = 0.8


def choose_penalties(corpus: Corpus, options: Options, progress: Progress) -> Options:
    """Choose those of --shrink, --tie, --spelling and --ngrams that the user left open."""
    if options.penalty_power == 0:  # all words are penalised alike, as in the paper
        return _choose_ngrams(fill_automatic(options, **_PAPERS_PENALTIES), ngram_scores={})
    if not corpus.has_spelling or options.kind == "events" or options.shrink == 0:
        options = fill_automatic(options, spelling=0.0)
    n_tokens = len(corpus.ids)
    text = sample(corpus, 4 * SAMPLE_TOKENS) if n_tokens > _HUGE_TOKENS else corpus
    base_strength = _base_strength(text, options)

    # Ranking leaves little of what the penalties did.
    if options.loss != "negative" or n_tokens < TINY_TOKENS or options.ranking:
        options = _choose_ngrams(options, ngram_scores={})
        return _choose_light_penalties(options, base_strength, n_tokens)

    ngram_scores = _score_ngrams_if_needed(text, options, progress)
    options = _choose_ngrams(options, ngram_scores)
    if ngram_scores:
        spelling_predicts_use = ngram_scores[options.ngrams] > _LEAST_NGRAM_SCORE
        if not spelling_predicts_use:
            options = fill_automatic(options, spelling=0.0)
    return _choose_firm_penalties(options, base_strength, n_tokens)


def _base_strength(corpus: Corpus, options: Options) -> float:
    """s = 0.3 · (mean words in a window)^0.6, which grows with the predictions as the loss does."""
    surviving_share = keep_chances(corpus.counts, options.sample) @ corpus.counts / len(corpus.ids)
    line_lengths = np.diff(corpus.lines)
    other_words = surviving_share * (line_lengths - 1)  # on a word's line, after subsampling
    # A reach from 1 to --window on both sides gives this many words on average. The ends of a
    # line cut some windows short, and no window has more words than the rest of its line.
    full_window = options.window + 1
    by_line = other_words * full_window / np.maximum(other_words + full_window / 2, full_window)
    mean_context_words = float(np.average(by_line, weights=line_lengths))
    return round_significant(0.3 * mean_context_words**0.6)


def _score_ngrams_if_needed(text: Corpus, options: Options, progress: Progress) -> dict[str, float]:
    """The score of each kind of n-gram. There are none if no choice needs them, or on failure."""
    kind_is_open = options.spelling != 0 and options.ngrams == "auto"
    if not (options.spelling == AUTOMATIC or kind_is_open):
        return {}
    try:
        return score_ngram_kinds(text, options)
    except RobustgramError as error:  # such as no pairs in the part that was drawn
        progress.say(
            "A sample of the text could not show which parts of a word say most about its use, so "
            f"training treats all parts alike. The reason was: {error.args[0]}"
        )
        return {}


def _choose_ngrams(options: Options, ngram_scores: dict[str, float]) -> Options:
    """Choose the kind that scored best. With no scores, no part of a word is favoured."""
    if options.ngrams != "auto":
        return options
    best_kind = max(ngram_scores, key=lambda kind: ngram_scores[kind], default="anywhere")
    return replace(options, ngrams=best_kind)


def _choose_firm_penalties(options: Options, base_strength: float, n_tokens: int) -> Options:
    """Fill in the strengths that are open, with the larger multiples of `base_strength`.

    More text needs less --shrink and --tie. Spelling does not lighten with the size, since the
    rarest words are as rare in any corpus. If the user gave a --shrink, then --tie and --spelling
    are both multiples of that value or of the one that would have been chosen, whichever is less.
    """
    spelling_strength = base_strength
    strength = base_strength * min(1.0, (_AMPLE_TOKENS / n_tokens) ** 0.5)
    if options.shrink != AUTOMATIC:
        strength = min(strength, options.shrink)
        spelling_strength = strength
    # After a spectral start, the spelling's final step takes back what it did wrongly, so it may be
    # stronger. But runs from anywhere in a word are too loosely tied to its use for that.
    spelling_multiple = 11 if options.start == "spectral" and options.ngrams != "anywhere" else 6
    return fill_automatic(
        options,
        shrink=round_significant(strength),
        tie=round_significant(strength / 3),
        spelling=round_significant(spelling_multiple * spelling_strength),
    )


def _choose_light_penalties(options: Options, base_strength: float, n_tokens: int) -> Options:
    """Fill in the strengths that are open, with the smaller multiples of `base_strength`.

    As with the firm penalties, more text needs less, and a user's --shrink limits the other two.
    """
    size_factor = min(1.0, (2 * _AMPLE_TOKENS / n_tokens) ** 0.5)
    if options.shrink == AUTOMATIC:
        spelling_strength = base_strength / 2
        strength = spelling_strength * size_factor
    else:
        strength = min(base_strength * size_factor, options.shrink / _SHRINK_WITH_SPELLING)
        spelling_strength = strength
    options = fill_automatic(options, spelling=round_significant(5 * spelling_strength))
    shrink_share = _SHRINK_WITH_SPELLING if options.spelling else _SHRINK_WITHOUT_SPELLING
    return fill_automatic(
        options,
        shrink=round_significant(shrink_share * strength),
        tie=round_significant(strength / 10),
    )
