"""Where sentences end, and signs that a text needs other options than it was given."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import regex

from .word_rules import UNSPACED

# The start of a sentence that follows another. Titles and initials end none.
_NEXT_SENTENCE = regex.compile(
    r"""
    (?<= (?: [!?…।॥۔؟።։] | (?<! \b(?:\p{Lu}|Mrs?|Ms|Dr|St|Prof|Gen|Col|Capt|Rev|vs|e\.g|i\.e) ) \. )
         [\p{Pe}\p{Pf}\p{Pi}"']{0,3} \s{1,40}
       | [。！？] [\p{Pe}\p{Pf}]{0,3} \s{0,40} )
    (?= [^\s\p{Pe}\p{Pf}。！？] )
    """,
    regex.VERBOSE,
)
_LONG_RUN = regex.compile(rf"[\p{{Han}}\p{{Hiragana}}]{{6}}|{UNSPACED}{{16}}")


def sentences(blocks: Iterable[str]) -> Iterator[list[str]]:
    """Each block, cut where a sentence starts."""
    before = ""
    for block in blocks:
        text = before + block
        cuts = [found.start() for found in _NEXT_SENTENCE.finditer(text, len(before))]
        yield [text[start:stop] for start, stop in pairwise([len(before), *cuts, len(text)])]
        before = text[-60:]


def wrapped_at(sample: str) -> int | None:
    """The width at which lines were broken, if most end because the next word would not fit."""
    lines = [line.rstrip() for line in sample.split("\n")]
    pairs = [(line, after.split()[0]) for line, after in pairwise(lines) if line and after.strip()]
    if len(pairs) < 20:
        return None
    width = sorted(len(line) for line, _ in pairs)[len(pairs) * 19 // 20]
    full = sum(len(line) + len(word) >= width - 3 and line[-1] not in ".!?" for line, word in pairs)
    return width if 40 <= width <= 130 and "." in sample and full > 0.6 * len(pairs) else None


def unsegmented(tokens: Sequence[str]) -> str | None:
    """A token that is a whole clause, if much of the text is in a script without spaces."""
    sample = [token for token in tokens[:: 1 + len(tokens) // 5000] if not token.isascii()]
    clauses = [token for token in sample if _LONG_RUN.search(token)]
    letters = sum(map(len, tokens[:: 1 + len(tokens) // 5000]))
    return clauses[0] if sum(map(len, clauses)) > 0.2 * letters else None
