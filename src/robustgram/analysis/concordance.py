"""Find the passages in which a word occurs, as they were written."""

import difflib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias, Unpack

import numpy as np

from ..options import CONCORDANCE_OPTIONS, Options, listing_options, resolve, whole_number
from ..options.keywords import ConcordanceOptions
from ..runtime.errors import RobustgramError, UnknownWordError, UsageError, counted, some, warn
from ..runtime.tables import Rows
from ..text.columns import read_column
from ..text.tables import plain
from ..text.word_rules import WordRules
from ..text.written import written_texts
from .groups import Question, by_column, in_order
from .passages import Passage, Tokens, passage_at
from .word_sets import matcher

_PART, _OVERLAP = 200_000, 20_000  # characters of a very long line that are searched at a time
MOST_WINDOW = 1000


_Form: TypeAlias = list[Callable[[str], object]]  # a test for each token of a phrase


class Passages(Rows[Passage]):
    """Passages, whose metadata are further columns of the table."""

    def to_dicts(self) -> list[dict[str, Any]]:
        rows, names = super().to_dicts(), list({name: None for p in self for name in p.metadata})
        for row in rows:
            cells = row.pop("metadata")
            if row["group"] is None:
                del row["group"]
            row |= {
                f"{name} (metadata)" if name in row else name: cells.get(name, "") for name in names
            }
        return rows


def _forms(tokens: Tokens, query: Any) -> list[_Form]:
    """The phrases that match a query, in which spaces or underscores may part words."""
    if not (isinstance(query, str) and tokens[query]):
        raise UsageError(f"{query!r} is no word under these options. Give one with letters.")

    def tests(part: str) -> _Form:
        if "*" in part:
            return [matcher(part, tokens.word_rules.normalise)]
        return [token.__eq__ for token in tokens[part]]

    spellings = [query] * (tokens[query] == [query]) + query.split("|")
    apart = {tuple(each.split()) for s in spellings for each in (s, s.replace("_", " "))}
    return list(filter(None, ([test for part in parts for test in tests(part)] for parts in apart)))


def _matches(tokens: list[str], forms: list[_Form]) -> list[tuple[int, int]]:
    """The places of each match's first and last token. Of those at one place, the longest holds."""
    found = (
        (at, at + len(form) - 1)
        for form in forms
        for at in range(len(tokens) - len(form) + 1)
        if form[0](tokens[at]) and all(fits(tokens[at + i]) for i, fits in enumerate(form))
    )
    return list(dict(sorted(found)).items())


def _cut_by_break(tokens: Tokens, forms: list[_Form], before: str, after: str) -> int:
    """How many matches start in one line and end in the next."""
    size = max(map(len, forms))
    tail = [token for run in before.rsplit(None, size)[-size:] for token in tokens[run]]
    head = [token for run in after.split(None, size)[:size] for token in tokens[run]]
    return sum(first < len(tail) <= last for first, last in _matches(tail + head, forms))


def _grouped(passages: Passages, question: Question, options: Options) -> Passages:
    """The passages in the order of their groups, each of which has its group's name."""
    assert question.by
    headers = {name: None for passage in passages for name in passage.metadata}
    if not (name := next((name for name in headers if plain(name) == plain(question.by)), "")):
        raise RobustgramError(
            f"There is no column named {question.by!r}. Give --by one of {some(list(headers), 30)}."
            if headers
            else "--by needs a table, or files with --metadata."
        )
    column = read_column(name, [passage.metadata.get(name, "") for passage in passages], options)
    groups = in_order(by_column(column, question.step, options))
    names, order = (
        [*groups.names, ""],
        np.argsort(groups.of % (len(groups.names) + 1), kind="stable"),
    )
    return Passages(replace(passages[at], group=names[groups.of[at]]) for at in order)


@listing_options(CONCORDANCE_OPTIONS)
def concordance(
    corpus: Any,
    word: str,
    near: str | None = None,
    *,
    window: int = 10,
    width: int = 50,
    by: str | None = None,
    step: float | None = None,
    **options: Unpack[ConcordanceOptions],
) -> Passages:
    """Every use of a word or phrase, in order, with about `width` characters on each side.

    A word may be a set, such as "colour|color" or "boil*". With `near`, only uses that have it
    within `window` tokens are given. `by` sorts them into the groups of a column, which `step` cuts
    if it is numeric. `corpus` is a path, or a list of paths or texts.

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
    question, chosen = Question(by, step), resolve(options)
    tokens = Tokens(WordRules.of(chosen))
    forms, beside = _forms(tokens, word), [] if near is None else _forms(tokens, near)
    phrases = [form for form in forms if form[1:]] if chosen.unit == "line" else []
    passages, uses, cut, last_unit = Passages(), 0, 0, None

    @cache
    def opens(run: str) -> bool:
        return any(form[0](token) for token in tokens[run] for form in forms)

    for unit in written_texts(corpus, chosen, None):
        if phrases and unit.numbered and last_unit and last_unit.line == unit.line - 1:
            cut += _cut_by_break(tokens, phrases, last_unit.text, unit.text)
        last_unit = unit
        for part in range(0, len(unit.text), _PART):
            start, stop = max(part - _OVERLAP, 0), part + _PART + _OVERLAP
            if not any(map(opens, set(unit.text[start:stop].split()))):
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
                    passages.append(
                        passage_at(unit, match, [*close[0][1:]] if close else [], width)
                    )
    if cut:
        warn(
            f"A line break cuts {counted(cut, 'use')} of {word!r}, which are not listed. "
            "Give --unit paragraph to count them."
        )
    if not uses:
        raise UnknownWordError(f"{word!r} does not occur in the corpus. {_advice(tokens, word)}")
    if not passages:
        warn(f"{word!r} occurs {counted(uses, 'time')}, never within {window} words of {near!r}.")
    return _grouped(passages, question, chosen) if by and passages else passages


def _advice(tokens: Tokens, word: str) -> str:
    wanted = " ".join(tokens[word])
    alike = {t for parts in tokens.values() for t in parts if abs(len(t) - len(wanted)) <= 2}
    near = difflib.get_close_matches(wanted, alike - {wanted}, n=3, cutoff=0.75)
    return f"Did you mean {some(near)}?" if near else "Check its spelling."
