"""Find the passages in which a word occurs, as they were written."""

import difflib
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from ...options import CONCORDANCE_OPTIONS, Options, listing_options, resolve, whole_number
from ...options.keywords import ConcordanceOptions
from ...runtime.errors import RobustgramError, UnknownWordError, UsageError, counted, some, warn
from ...runtime.tables import Rows
from ...text.columns import read_column
from ...text.tables import plain
from ...text.word_rules import WordRules
from ...text.written import written_texts
from ..design.groups import GroupColumns, by_column, in_order
from ..passages.search import Hit, Passage, Search, Tokens, passage_at

MOST_WINDOW = 1000


class Passages(Rows[Passage]):
    """Passages, whose metadata are further columns of the table."""

    def to_dicts(self) -> list[dict[str, Any]]:
        rows, names = super().to_dicts(), list({name: None for p in self for name in p.metadata})
        for row in rows:
            cells = row.pop("metadata")
            if row["group"] is None:
                del row["group"], row["span"]
            row |= {
                f"{name} (metadata)" if name in row else name: cells.get(name, "") for name in names
            }
        return rows


def _search(tokens: Tokens, query: Any) -> Search:
    if not (isinstance(query, str) and tokens[query]):
        raise UsageError(f"{query!r} is no word under these options. Give one with letters.")
    return Search(tokens, [query])


def _cut_by_break(search: Search, before: str, after: str) -> int:
    """How many matches start in one line and end in the next."""
    size, tokens = search.longest, search.tokens
    tail = [token for run in before.rsplit(None, size)[-size:] for token in tokens[run]]
    head = [token for run in after.split(None, size)[:size] for token in tokens[run]]
    return sum(first < len(tail) <= last for _, first, last in search.matches(tail + head))


def _nearest(search: Search, hit: Hit, window: int) -> list[int]:
    """Where the nearest match starts and stops, if one is within so many tokens of a hit."""
    start = max(hit.first - window - search.longest, 0)
    found = search.matches(hit.tokens[start : hit.last + window + search.longest])
    places = [(start + first, start + last) for _, first, last in found]
    gaps = [(max(a - hit.last, hit.first - b), hit.spans[a][0], hit.spans[b][1]) for a, b in places]
    return list(min((gap for gap in gaps if 0 < gap[0] <= window), default=())[1:])


def _grouped(passages: Passages, question: GroupColumns, options: Options) -> Passages:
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
    named = [(name, groups.span(at, at)) for at, name in enumerate(groups.names)] + [("", "")]
    return Passages(
        replace(passages[at], group=named[groups.of[at]][0], span=named[groups.of[at]][1])
        for at in np.argsort(groups.of % len(named), kind="stable")
    )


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
    question, chosen = GroupColumns(by, step), resolve(options)
    tokens = Tokens(WordRules.of(chosen))
    search, beside = _search(tokens, word), None if near is None else _search(tokens, near)
    breaks = search.longest > 1 and chosen.unit == "line"
    passages, uses, cut, last_unit = Passages(), 0, 0, None
    for unit in written_texts(corpus, chosen, None):
        if breaks and unit.numbered and last_unit and last_unit.line == unit.line - 1:
            cut += _cut_by_break(search, last_unit.text, unit.text)
        last_unit = unit
        for hit in search.hits(unit.text):
            uses, shown = uses + 1, _nearest(beside, hit, window) if beside else []
            if shown or not beside:
                passages.append(passage_at(unit, hit.span, shown, width))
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
