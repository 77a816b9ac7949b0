"""The one search for words and phrases in a text as it was written."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TypeAlias

import regex

from ...text.tokenizer import NOT_SPACE, or_kept, word_pattern
from ...text.word_rules import WordRules
from ...text.written import Written
from ..design.groups import Name
from ..study.word_sets import matcher

# What may be one token. It joins more than the tokenizer does, which then has the last word.
_PIECE = word_pattern(r"\p{Cf}", '\u2010\u2011\u2018\u2019\u00b4\u2e17"\u201c\u201d')
_PART, _OVERLAP = 200_000, 20_000  # characters of a very long line that are searched at a time

_Form: TypeAlias = list[Callable[[str], object]]  # a test for each token of a phrase


@dataclass(frozen=True)
class Passage:
    file: str
    line: int  # or a table's row
    left: str
    match: str
    right: str
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)  # its document's cells
    group: Name | None = None  # with `by`
    span: str = ""  # the group by both its ends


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


@dataclass(frozen=True)
class Hit:
    """A match, among the tokens of a stretch of text and their places in it."""

    query: str
    first: int
    last: int
    tokens: list[str]
    spans: list[tuple[int, int]]

    @property
    def span(self) -> tuple[int, int]:
        return self.spans[self.first][0], self.spans[self.last][1]


class Search:
    """Finds words, sets of them, and phrases, in which spaces or underscores may part words."""

    def __init__(self, tokens: Tokens, queries: Iterable[str]) -> None:
        self.tokens = tokens
        self._forms = [(query, form) for query in queries for form in self._forms_of(query)]
        self.longest = max((len(form) for _, form in self._forms), default=0)
        self._opened = cache(lambda token: [own for own in self._forms if own[1][0](token)])
        self._opens = cache(lambda run: any(map(self._opened, tokens[run])))

    def _forms_of(self, query: str) -> list[_Form]:
        def tests(part: str) -> _Form:
            if "*" in part:
                return [matcher(part, self.tokens.word_rules.normalise)]
            return [token.__eq__ for token in self.tokens[part]]

        spellings = [*([query] if self.tokens[query] == [query] else []), *query.split("|")]
        apart = {tuple(each.split()) for s in spellings for each in (s, s.replace("_", " "))}
        return list(filter(None, ([t for part in parts for t in tests(part)] for parts in apart)))

    def matches(self, tokens: list[str]) -> list[tuple[str, int, int]]:
        """Each match's query, and its first and last token. At one place, the longest holds."""
        found = (
            ((at, query), at + len(form) - 1)
            for at, token in enumerate(tokens)
            for query, form in self._opened(token)
            if at + len(form) <= len(tokens) and all(f(tokens[at + i]) for i, f in enumerate(form))
        )
        return [(query, first, last) for (first, query), last in dict(sorted(found)).items()]

    def hits(self, text: str) -> Iterator[Hit]:
        for part in range(0, len(text), _PART):
            start, stop = max(part - _OVERLAP, 0), part + _PART + _OVERLAP
            if any(map(self._opens, set(text[start:stop].split()))):
                tokens, spans = self.tokens.placed(text, start, stop)
                for query, first, last in self.matches(tokens):
                    if part <= spans[first][0] < part + _PART:
                        yield Hit(query, first, last, tokens, spans)
