"""Find the passages in which a word occurs, as they were written."""

import difflib
from dataclasses import dataclass
from typing import Any, Unpack

import regex

from ..options import CONCORDANCE_OPTIONS, listing_options, resolve, whole_number
from ..options.keywords import ConcordanceOptions
from ..runtime.errors import UnknownWordError, UsageError, counted, some, warn
from ..runtime.tables import Rows
from ..text.tokenizer import NOT_SPACE, word_pattern
from ..text.word_rules import WordRules
from ..text.written import Written, written_texts

# What may be one token. It joins more than the tokenizer does, which then has the last word.
_PIECE = regex.compile(word_pattern(letters=r"\p{Cf}", joiners="\u2010\u2011\u2018\u2019\u00b4"))
_PART, _OVERLAP = 200_000, 20_000  # characters of a very long line that are searched at a time
MOST_WINDOW = 1000


@dataclass(frozen=True)
class Passage:
    file: str
    line: int  # or a table's row
    left: str
    match: str
    right: str


class _Tokens(dict[str, list[str]]):
    """Each distinct piece of text is tokenised once."""

    def __init__(self, word_rules: WordRules) -> None:
        self._word_rules = word_rules
        self.pattern = _PIECE if word_rules.name == "unicode" else NOT_SPACE

    def __missing__(self, piece: str) -> list[str]:
        self[piece] = self._word_rules.tokenize(piece)
        return self[piece]

    def forms(self, query: Any) -> list[list[str]]:
        """The token lists that match a query, in which spaces or underscores may part words."""
        if not (isinstance(query, str) and self[query]):
            raise UsageError(f"{query!r} is no word under these options. Give one with letters.")
        apart = self[query.replace("_", " ")]
        return [self[query], apart] if apart and apart != self[query] else [self[query]]

    def placed(self, text: str, start: int, stop: int) -> tuple[list[str], list[tuple[int, int]]]:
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


def _matches(tokens: list[str], forms: list[list[str]]) -> list[tuple[int, int]]:
    """The places of each match's first and last token."""
    found = (
        (at, at + len(form) - 1)
        for form in forms
        for at, token in enumerate(tokens)
        if token == form[0] and tokens[at : at + len(form)] == form
    )
    return sorted(found)


def _passage(
    unit: Written, line: int, match: tuple[int, int], shown: list[int], width: int
) -> Passage:
    """The passage around a match, cut between words and wide enough for the places `shown`."""
    text, (start, stop) = unit.text, match
    first, last = max(start - width, 0), min(stop + width, len(text))
    left, right = text[first:start], text[stop:last]
    if first and not text[first - 1].isspace():
        first += len(left) - len(regex.split(r"\s", left, maxsplit=1)[-1])
    if last < len(text) and not text[last].isspace():
        last = stop + len(regex.split(r"(?r)\s", right, maxsplit=1)[-1])
    left, right = text[min([first, *shown]) : start], text[stop : max([last, *shown])]
    return Passage(unit.file, line, left.lstrip(), text[start:stop], right.rstrip())


@listing_options(CONCORDANCE_OPTIONS)
def concordance(
    corpus: Any,
    word: str,
    near: str | None = None,
    *,
    window: int = 10,
    width: int = 50,
    **options: Unpack[ConcordanceOptions],
) -> Rows[Passage]:
    """Every use of a word or phrase, in order, with about `width` characters on each side.

    With `near`, only those that have it within `window` tokens. `corpus` is a path, or a list of
    paths or texts, and `options` are those of `train` that say how text is read.

    >>> import robustgram
    >>> (passage,) = robustgram.concordance(["The King spoke.", "A queen."], "king")
    >>> passage.left, passage.match, passage.right
    ('The ', 'King', ' spoke.')
    """
    whole_number(window, "--window", most=MOST_WINDOW)
    whole_number(width, "--width")
    if others := [n for n, v in options.items() if n not in CONCORDANCE_OPTIONS and v is not None]:
        raise UsageError(
            f"A concordance does not use {others[0]}. It takes {', '.join(CONCORDANCE_OPTIONS)}."
        )
    chosen = resolve(options)
    tokens = _Tokens(WordRules.of(chosen))
    forms, beside = tokens.forms(word), [] if near is None else tokens.forms(near)
    openers, passages, uses = {form[0] for form in forms}, Rows[Passage](), 0
    for unit in written_texts(corpus, chosen):
        line, counted_to = unit.line, 0
        for part in range(0, len(unit.text), _PART):
            start, stop = max(part - _OVERLAP, 0), part + _PART + _OVERLAP
            if all(openers.isdisjoint(tokens[run]) for run in set(unit.text[start:stop].split())):
                continue
            found, spans = tokens.placed(unit.text, start, stop)
            others_at = _matches(found, beside)
            for first, last in _matches(found, forms):
                if not part <= spans[first][0] < part + _PART:
                    continue
                gaps = [(max(a - last, first - b), spans[a][0], spans[b][1]) for a, b in others_at]
                close, uses = sorted(gap for gap in gaps if 0 < gap[0] <= window), uses + 1
                if close or not beside:
                    match = spans[first][0], spans[last][1]
                    line += unit.text.count("\n", counted_to, match[0]) * unit.numbered
                    counted_to = match[0]
                    passages.append(
                        _passage(unit, line, match, [*close[0][1:]] if close else [], width)
                    )
    if not uses:
        raise UnknownWordError(f"{word!r} does not occur in the corpus. {_advice(tokens, forms)}")
    if not passages:
        warn(f"{word!r} occurs {counted(uses, 'time')}, never within {window} words of {near!r}.")
    return passages


def _advice(tokens: _Tokens, forms: list[list[str]]) -> str:
    wanted = " ".join(forms[0])
    alike = {t for parts in tokens.values() for t in parts if abs(len(t) - len(wanted)) <= 2}
    near = difflib.get_close_matches(wanted, alike - {wanted}, n=3, cutoff=0.75)
    return f"Did you mean {some(near)}?" if near else "Check its spelling."
