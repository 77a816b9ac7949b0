"""Find the passages in which a word occurs, as they were written."""

from dataclasses import replace
from typing import Any, TypeVar, Unpack

import numpy as np

from ...corpus.encoded import Wanted
from ...corpus.sources import Source
from ...options import CONCORDANCE_OPTIONS, listing_options, whole_number
from ...options.keywords import ConcordanceOptions
from ...runtime.arrays import Longs
from ...runtime.errors import UnknownWordError, UsageError, counted, warn
from ...runtime.progress import Progress
from ...runtime.tables import Rows
from ..design.groups import GroupColumns, Groups, by_column, in_order
from ..passages.quoting import Passage
from ..passages.search import Matches, nearest, search
from ..senses.named import Finder
from ..study.data import StudyData
from ..study.opening import Embedding, File, open_study

MOST_WINDOW = 1000
_Row = TypeVar("_Row")


class WithMetadata(Rows[_Row]):
    """Rows whose metadata are further columns of the table."""

    def to_dicts(self) -> list[dict[str, Any]]:
        rows = super().to_dicts()
        names = list({name: None for row in rows for name in row["metadata"]})
        for row in rows:
            cells = row.pop("metadata")
            if row.get("group", "") is None:
                del row["group"], row["span"]
            row |= {
                f"{name} (metadata)" if name in row else name: cells.get(name, "") for name in names
            }
        return rows


class Passages(WithMetadata[Passage]):
    totals: dict[str, int]  # the passages of each group's span, with those that `top` left out
    files: int  # that have any


def warn_if_unwritten(study: StudyData) -> None:
    if not study.corpus.written and study.corpus.word_rules.name in ("unicode", "whitespace"):
        warn(f"{study.corpus.name} lacks the text as written, so passages are made of its tokens.")


def matches_of(study: StudyData, query: str, finder: Finder) -> Matches:
    if kind := finder.kind(study, query):
        return Matches(places := study.places(kind), places, 0)
    matches = search(study, query)
    if matches.cut:
        warn(
            f"A line's end may cut {counted(matches.cut, 'use')} of {query!r}, which are not "
            "listed. To find them, make the study without --tokens-only."
        )
    return matches


def require_uses(study: StudyData, word: str, matches: Matches) -> int:
    if not len(matches.firsts):
        advice = study.corpus.vocabulary.advice(word)
        advice = advice if "mean" in advice else "Check its spelling."
        raise UnknownWordError(f"{word!r} does not occur in the corpus. {advice}")
    return len(matches.firsts)


def groups_of(study: StudyData, asked: GroupColumns, documents: Longs) -> Groups:
    """The groups of some passages, and last those that have none."""
    groups = Groups([], [], np.full(len(documents), -1))
    if asked.by:
        column = study.columns(asked.columns)[asked.by]
        groups = in_order(by_column(column, asked.step, study.options))
        groups = replace(groups, of=groups.of[documents])
    of = groups.of % (len(groups.names) + 1)
    return replace(groups, names=[*groups.names, ""], lasts=[*groups.lasts, ""], of=of)


@listing_options(CONCORDANCE_OPTIONS)
def concordance(
    corpus: Source,
    word: str,
    near: str | None = None,
    *,
    window: int = 10,
    width: int = 50,
    by: str | None = None,
    step: float | str | None = None,
    top: int | None = None,
    labels: File | None = None,
    **options: Unpack[ConcordanceOptions],
) -> Passages:
    """Every use of a word or phrase, in order, with about `width` characters on each side.

    A word may be a set, such as "colour|color" or "boil*". With `near`, only uses that have it
    within `window` tokens are given. `by` sorts them into the groups of a column, which `step` cuts
    if it is numeric. `top` takes only so many of each group, evenly spaced.

    With `labels` from `senses`, a kind such as "energy:vigour" serves as a word.

    >>> import robustgram
    >>> (passage,) = robustgram.concordance(["The King spoke.", "A queen."], "king")
    >>> passage.left, passage.match, passage.right
    ('The ', 'King', ' spoke.')
    """
    whole_number(window, "--window", most=MOST_WINDOW)
    whole_number(width, "--width")
    if top is not None:
        whole_number(top, "--top")
    if unused := [n for n, v in options.items() if n not in CONCORDANCE_OPTIONS and v is not None]:
        raise UsageError(
            f"A concordance does not use {unused[0]}. It takes {', '.join(CONCORDANCE_OPTIONS)}."
        )
    asked, finder = GroupColumns(by, step), Finder(labels)
    wanted = Wanted(asked.columns, every_column=True, text=True)
    study = open_study([corpus], wanted, Embedding(), options, Progress())
    warn_if_unwritten(study)
    matches, beside = (
        matches_of(study, word, finder),
        None if near is None else matches_of(study, near, finder),
    )
    uses = require_uses(study, word, matches)
    others = nearest(study, matches, beside, window) if beside else {}
    found = np.array(list(others), np.int64) if beside else np.arange(uses)
    if not len(found):
        warn(f"{word!r} occurs {counted(uses, 'time')}, never within {window} words of {near!r}.")

    documents = study.corpus.documents.searchsorted(matches.firsts[found], "right") - 1
    groups, passages = groups_of(study, asked, documents), Passages()
    files = origins.files.codes[documents] if (origins := study.corpus.origins) else documents
    passages.totals, passages.files = {}, len(np.unique(files))
    order, sizes = groups.of.argsort(kind="stable"), np.bincount(groups.of)
    for group in np.flatnonzero(sizes).tolist():
        own, order = found[order[: sizes[group]]], order[sizes[group] :]
        size, span = min(top or len(own), len(own)), groups.span(group, group)
        passages.totals[span] = len(own)
        shown = own[(2 * np.arange(size) + 1) * len(own) // (2 * size)]
        for at in shown[study.listing_order(matches.firsts[shown])].tolist():
            also = (beside.firsts[others[at]], beside.lasts[others[at]]) if beside else ()
            first, last = int(matches.firsts[at]), int(matches.lasts[at])
            passage = study.quoter.passage(first, last, width, tuple(map(int, also)))
            passages.append(
                replace(passage, group=groups.names[group], span=span) if by else passage
            )
    return passages
