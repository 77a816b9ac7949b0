"""Where sentences end, and signs that a text needs other options than it was given."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import regex

from .word_rules import UNSPACED

# Matches the empty string where a sentence starts after another, as before "Go" in "No! Go."
# Closing quotes and brackets belong to the earlier sentence. The full stop of a title or an
# initial, as in "Dr. J. Watson", ends no sentence. The full-width marks need no space after them.
_NEXT_SENTENCE = regex.compile(
    r"""
    (?<= (?: [!?…।॥۔؟።։] | (?<! \b(?:\p{Lu}|Mrs?|Ms|Dr|St|Prof|Gen|Col|Capt|Rev|vs|e\.g|i\.e) ) \. )
         [\p{Pe}\p{Pf}\p{Pi}"']{0,3} \s{1,40}
       | [。！？] [\p{Pe}\p{Pf}]{0,3} \s{0,40} )
    (?= [^\s\p{Pe}\p{Pf}。！？] )
    """,
    regex.VERBOSE,
)
_LOOKBEHIND = 60  # characters of one block that the pattern above may need in the next

# More letters in a row than a word is likely to have, in a script that is written without spaces.
_CLAUSE = regex.compile(rf"[\p{{Han}}\p{{Hiragana}}]{{6}}|{UNSPACED}{{16}}")
_TOKENS_SAMPLED = 5000
_LEAST_SHARE_IN_CLAUSES = 0.2  # of the letters

# What hard-wrapped text looks like. A line is full if the next word would not have fitted on it.
_LEAST_LINES = 20
_NARROWEST_WRAP = 40
_WIDEST_WRAP = 130
_WIDTH_TOLERANCE = 3  # characters
_LEAST_SHARE_OF_FULL_LINES = 0.6


def sentences(blocks: Iterable[str]) -> Iterator[list[str]]:
    """Each block of a text, cut wherever a sentence starts.

    A block's first piece continues the sentence before it, and is empty if a new one starts there.
    """
    earlier_text = ""
    for block in blocks:
        text = earlier_text + block
        block_start = len(earlier_text)
        cuts = [match.start() for match in _NEXT_SENTENCE.finditer(text, block_start)]
        yield [text[start:stop] for start, stop in pairwise([block_start, *cuts, len(text)])]
        earlier_text = text[-_LOOKBEHIND:]


def wrapped_at(sample: str) -> int | None:
    """The width at which lines were broken, if most end because the next word would not fit."""
    lines = [line.rstrip() for line in sample.split("\n")]
    # Each line that has text right below it, with the first word of that text.
    line_breaks = [
        (line, next_line.split()[0])
        for line, next_line in pairwise(lines)
        if line and next_line.strip()
    ]
    if len(line_breaks) < _LEAST_LINES:
        return None

    lengths = sorted(len(line) for line, _ in line_breaks)
    width = lengths[len(lengths) * 19 // 20]  # the 95th percentile
    if not _NARROWEST_WRAP <= width <= _WIDEST_WRAP or "." not in sample:
        return None

    n_full_lines = 0
    for line, next_word in line_breaks:
        is_full = len(line) + len(next_word) >= width - _WIDTH_TOLERANCE
        ends_sentence = line[-1] in ".!?"
        if is_full and not ends_sentence:
            n_full_lines += 1
    return width if n_full_lines > _LEAST_SHARE_OF_FULL_LINES * len(line_breaks) else None


def unsegmented(tokens: Sequence[str]) -> str | None:
    """An example of a token that is a whole clause, or None unless such tokens are common.

    They are common where a script without spaces, such as Chinese, was not cut into words.
    """
    step = 1 + len(tokens) // _TOKENS_SAMPLED
    sample = tokens[::step]
    clauses = [token for token in sample if not token.isascii() and _CLAUSE.search(token)]
    n_letters = sum(map(len, sample))
    n_letters_in_clauses = sum(map(len, clauses))
    return clauses[0] if n_letters_in_clauses > _LEAST_SHARE_IN_CLAUSES * n_letters else None
