"""Refuse a corpus from which no method could learn."""

from ..runtime.errors import RobustgramError, counted
from .encoded import Corpus

# Even a list with one word on each line has a few stray pairs of neighbours, since the tokenizer
# cuts a word such as U.S. in two. So a text needs more than one pair for every this many lines.
_LINES_PER_STRAY_PAIR = 20


def require_pairs(corpus: Corpus) -> None:
    """Raise an error if the corpus has no pairs of words in a window to learn from."""
    n_lines = len(corpus.lines) - 1
    n_pairs = len(corpus.ids) - n_lines  # of tokens that are neighbours on a line
    is_tokenised_text = bool(corpus.word_rules.name)  # this is the name of the tokenizer
    n_stray_pairs = n_lines // _LINES_PER_STRAY_PAIR if is_tokenised_text else 0
    if n_pairs <= n_stray_pairs:
        raise RobustgramError(
            f"There are {'hardly any' if n_pairs else 'no'} pairs of words to learn from: "
            f"{'hardly a' if n_pairs else 'no'} line of {corpus.name} has two words of the "
            f"vocabulary ({counted(len(corpus.keys), 'word')} on {counted(n_lines, 'line')}). A "
            "word is learnt from its context, which stops at the end of a line. Give --unit "
            "paragraph, put a sentence or sequence on each line, or lower --min-count."
        )
    if len(corpus.keys) < 2:
        raise RobustgramError(
            f"There are no pairs of words to learn from: the vocabulary of {corpus.name} is the "
            f"one word {corpus.keys[0]!r}. Lower --min-count to keep rarer words, or add text."
        )
