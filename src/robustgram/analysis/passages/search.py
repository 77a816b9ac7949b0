"""Search for words, sets of them, and phrases, in which spaces or underscores part words."""

from dataclasses import dataclass

import numpy as np

from ...runtime import spool
from ...runtime.arrays import Longs
from ...runtime.errors import UsageError, some, warn
from ..study.data import StudyData
from ..study.word_sets import forms_of


@dataclass(frozen=True)
class Matches:
    """The first and last token of each match, in order."""

    firsts: Longs
    lasts: Longs
    cut: int  # further matches that a line's end may cut, where there is no written text to tell


def _words(study: StudyData, part: str) -> list[Longs]:
    """For each token of a part of a query, the words that fit it."""
    vocabulary, named = study.corpus.vocabulary, study.corpus.word_rules.name
    if "*" in part or named not in ("unicode", "whitespace"):
        return [np.array(forms_of(vocabulary, part), np.int64)]
    tokens = study.quoter.tokens[part]
    # One word is found as every other command finds it.
    row = vocabulary.find(part) if len(tokens) <= 1 else vocabulary.exact(part)
    rows = map(vocabulary.exact, tokens) if row is None else [row]
    return [np.array([] if row is None else [row], np.int64) for row in rows]


def _phrases(study: StudyData, query: str) -> list[list[Longs]]:
    whole = [query] if study.quoter.tokens[query] == [query] else []
    spellings = {
        own for each in (*whole, *query.split("|")) for own in (each, each.replace("_", " "))
    }
    if joined := study.corpus.word_rules.phrases:
        spellings |= {"_".join(own.split()) for own in spellings}
        words = {word for own in spellings for word in study.quoter.tokens[own.replace("_", " ")]}
        named = {study.corpus.word_rules.normalise(own) for own in spellings}
        if others := sorted({"_".join(own) for own in joined if words & {*own}} - named):
            warn(f"Uses inside the phrases that the study joined are not listed: {some(others)}.")
    found = ([words for part in own.split() for words in _words(study, part)] for own in spellings)
    return [phrase for phrase in found if phrase]


def _starts(study: StudyData, phrase: list[Longs]) -> Longs:
    """Where a phrase starts. The rarest of its tokens is looked up, and the others are checked."""
    ids, sizes = study.corpus.ids, [study.corpus.counts[words].sum() for words in phrase]
    if not min(sizes):
        return np.zeros(0, np.int64)
    starts = study.occurrences.of(phrase[rarest := int(np.argmin(sizes))]) - rarest
    starts = starts[(starts >= 0) & (starts + len(phrase) <= len(ids))]
    for at in (at for at in range(len(phrase)) if at != rarest):
        starts = starts[np.isin(spool.scattered(ids, starts + at), phrase[at])]
    return starts


def search(study: StudyData, query: object) -> Matches:
    """Where several matches start at one place, the longest holds."""
    if not (isinstance(query, str) and study.quoter.tokens[query]):
        raise UsageError(f"{query!r} is no word under these options. Give one with letters.")
    found, cut, quoter, lines = [], 0, study.quoter, study.corpus.lines
    for phrase in sorted(_phrases(study, query), key=len, reverse=True):
        ends = _starts(study, phrase)[:, None] + [0, len(phrase) - 1]
        kept = lines[lines.searchsorted(ends[:, 0], "right")] > ends[:, 1]
        for at in np.flatnonzero(~kept).tolist():
            first, last = ends[at].tolist()
            kept[at] = quoter.together(first, last) or quoter.is_wrapped(first, last)
            if not study.corpus.written:
                cut += quoter.document(first) == quoter.document(last)
        found.append(ends[kept])
    ends = np.concatenate(found)
    firsts, lasts = ends[np.unique(ends[:, 0], return_index=True)[1]].T.copy()
    return Matches(firsts, lasts, cut)


def nearest(study: StudyData, matches: Matches, others: Matches, window: int) -> dict[int, int]:
    """For each match that has another within so many tokens in its passage, the nearest one."""
    if not len(others.firsts):
        return {}
    after = others.firsts.searchsorted(matches.lasts, "right")
    before = others.firsts.searchsorted(matches.firsts) - 1
    before -= others.lasts[before] >= matches.firsts  # it overlaps
    sides = np.stack([before, after], axis=1).clip(0, len(others.firsts) - 1)
    gaps = np.stack(
        [matches.firsts - others.lasts[sides[:, 0]], others.firsts[sides[:, 1]] - matches.lasts], 1
    )
    close, found = (gaps > 0) & (gaps <= window), {}
    for at in np.flatnonzero(close.any(axis=1)).tolist():
        for side in (side for side in gaps[at].argsort(kind="stable") if close[at, side]):
            ends = sorted((int(matches.firsts[at]), int(others.firsts[other := sides[at, side]])))
            if study.quoter.together(*ends):
                found[at] = int(other)
                break
    return found
