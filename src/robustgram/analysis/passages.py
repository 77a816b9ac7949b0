"""Find tokens in a text as it was written, and cut out the passage around one."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import regex

from ..text.tokenizer import NOT_SPACE, or_kept, word_pattern
from ..text.word_rules import WordRules
from ..text.written import Written
from .groups import Name

# What may be one token. It joins more than the tokenizer does, which then has the last word.
_PIECE = word_pattern(r"\p{Cf}", '\u2010\u2011\u2018\u2019\u00b4\u2e17"\u201c\u201d')


@dataclass(frozen=True)
class Passage:
    file: str
    line: int  # or a table's row
    left: str
    match: str
    right: str
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)  # its document's cells
    group: Name | None = None  # with `by`


class Tokens(dict[str, list[str]]):
    """The tokens of pieces of text, each of which is tokenised only once."""

    def __init__(self, word_rules: WordRules) -> None:
        self.word_rules = word_rules
        piece = regex.compile(or_kept(_PIECE, word_rules.kept))
        self.pattern = piece if word_rules.name == "unicode" else NOT_SPACE

    def __missing__(self, piece: str) -> list[str]:
        self[piece] = self.word_rules.tokenize(piece)
        return self[piece]

    def placed(self, text: str, start: int, stop: int) -> tuple[list[str], list[tuple[int, int]]]:
        """The tokens of a part of a text, and where each starts and stops."""
        tokens, spans = [], []
        for found in self.pattern.finditer(text, start, stop):
            parts, at = self[found[0]], 0
            for token in parts:
                tokens.append(token)
                inside = found[0].lower().find(token.lower(), at) if parts[1:] else -1
                at = inside + len(token) if inside >= 0 else at
                spans.append(
                    found.span() if inside < 0 else (found.start() + inside, found.start() + at)
                )
        return tokens, spans


def passage_at(unit: Written, match: tuple[int, int], shown: list[int], width: int) -> Passage:
    """The passage around a match, cut between words and wide enough for the places `shown`."""
    text, (start, stop) = unit.shown, match
    first, last = max(start - width, 0), min(stop + width, len(text))
    left, right = text[first:start], text[stop:last]
    if first and not text[first - 1].isspace():
        first += len(left) - len(regex.split(r"\s", left, maxsplit=1)[-1])
    if last < len(text) and not text[last].isspace():
        last = stop + len(regex.split(r"(?r)\s", right, maxsplit=1)[-1])
    left, right = text[min([first, *shown]) : start], text[stop : max([last, *shown])]
    line = unit.line + (text.count("\n", 0, start) if unit.numbered else 0)
    return Passage(unit.file, line, left.lstrip(), text[start:stop], right.rstrip(), unit.cells)
