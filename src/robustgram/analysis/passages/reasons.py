"""Why a word's use differs: the context words that drive it, a fixed phrase, and passages."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ...corpus.encoded import Corpus, keep_chances
from ...runtime.arrays import Doubles, Floats, Key, Longs
from ..embedders.contexts import NEARNESS, SAMPLE, WINDOW
from ..embedders.protocol import around
from ..sample import Sample
from ..study.word_sets import WordSet

_LOOKED_AT = 500  # uses on each side
_REACH = 4  # words on each side of a use that a fixed phrase may take in
_COMMON, _RARER = 0.3, 0.2  # a phrase's least share of a side's uses, and its lead on the other
_FIXED = 0.7  # the share of a phrase's uses that have a further word, if that is part of it
_GRAMMAR = 40  # the most frequent words, of which one alone makes no phrase
_DRIVERS, _SHOWN = 5, 12  # context words for each side, and words on each side of a passage
_WIDTH = 70  # characters that are quoted on each side


@dataclass(frozen=True)
class Phrase:
    text: str
    share: float  # of the uses on the side that has more of it
    others: Longs  # the places of the word's other uses


def _some(places: Longs) -> Longs:
    return places[:: 1 + len(places) // _LOOKED_AT].copy()


def _commonest(rows: Longs) -> tuple[Longs, Doubles]:
    """The word that fills most of each column, and its share, which is 0 for the end of a line."""
    rows, numbers = np.sort(rows, axis=0), np.arange(len(rows))[:, None]
    starts = np.zeros_like(rows)
    starts[1:] = (rows[1:] != rows[:-1]) * numbers[1:]
    runs = numbers + 1 - np.maximum.accumulate(starts)
    words = rows[runs.argmax(axis=0), np.arange(rows.shape[1])]
    return words, runs.max(axis=0) / len(rows) * (words >= 0)


def fixed_phrase(corpus: Corpus, word: WordSet, places: tuple[Longs, Longs]) -> Phrase | None:
    """The phrase that is most peculiar to one side's uses, if any is common there."""
    sides = [around(corpus, _some(side), _REACH) for side in places]
    seeds = []
    for own, other in (sides, sides[::-1]):
        words, shares = _commonest(own)
        leads = (shares - (other == words).sum(axis=0) / len(other)).tolist()
        for at in (_REACH + step for step in (-3, -2, -1, 1, 2, 3)):
            if shares[at] >= _COMMON and leads[at] >= _RARER:
                weight = leads[at] * math.log(len(corpus.ids) / corpus.counts[words[at]])
                seeds.append((weight, at, own[own[:, at] == words[at]]))
    for _, at, rows in sorted(seeds, key=lambda seed: -seed[0]):
        words, shares = _commonest(rows)
        loose = np.flatnonzero((shares < _FIXED) & (np.arange(len(shares)) != _REACH))
        start = loose[loose < _REACH].max(initial=-1) + 1
        stop = loose[loose > _REACH].min(initial=len(shares))
        telling = words[at] >= _GRAMMAR or stop - start > 2
        if start <= at < stop and telling and len(rows) > 2:
            spelt = [
                word.name if i == _REACH else corpus.keys[words[i]] for i in range(start, stop)
            ]
            inside = [around(corpus, side, _REACH)[:, at] == words[at] for side in places]
            others = np.sort(np.concatenate(places)[~np.concatenate(inside)])
            return Phrase(" ".join(map(str, spelt)), float(max(map(np.mean, inside))), others)
    return None


def drivers(sample: Sample, word: WordSet, sides: Iterable[Longs], gap: Floats) -> list[list[Key]]:
    """For each side, the context words that do most to carry its mean away from the other's."""
    corpus, embedder = sample.study.corpus, sample.study.embedder
    contexts = [(around(corpus, own, WINDOW), sample.owners(own)) for own in map(_some, sides)]
    seen = np.unique(np.concatenate([near for near, _ in contexts]))
    shares, spread = np.zeros((2, 2, len(seen)))
    for side, (near, owners) in enumerate(contexts):
        near, each = (
            seen.searchsorted(near),
            np.bincount(owners - owners[0])[owners - owners[0]] ** -0.5,
        )
        np.add.at(shares[side], near, np.outer(each / each.sum(), [*NEARNESS[:0:-1], *NEARNESS]))
        pairs = np.unique(owners[:, None] * len(seen) + near)
        spread[side] = np.bincount(pairs % len(seen), minlength=len(seen))
    lead = np.where((seen < 0) | np.isin(seen, word.rows), 0, shares[0] - shares[1])
    weights = keep_chances(corpus.counts, SAMPLE)[seen]
    pull, found = weights * (embedder.word_vectors(seen) @ (gap @ embedder.to_model)), []
    for side, sign in enumerate((1, -1)):
        parts = np.where((sign * lead > 0) & (spread[side] > 1), lead * pull, 0)
        best = np.argsort(-parts)[: min(_DRIVERS, np.count_nonzero(parts > 0))]
        found.append([corpus.keys[row] for row in seen[best]])
    return found


def quotation(sample: Sample, word: WordSet, places: Longs, towards: Floats) -> str:
    """The use whose context lies furthest in a direction, with full contexts preferred."""
    study, places = sample.study, _some(places)
    uses, near = study.embedder.embed(places, word.rows), around(study.corpus, places, _SHOWN)
    best = int(places[(uses @ towards * np.sqrt((near >= 0).mean(axis=1))).argmax()])
    own = study.quoter.passage(best, best, _WIDTH)
    place = (
        f"{own.file}:{own.line}"
        if study.corpus.written
        else study.place(study.quoter.document(best))
    )
    return f"{' '.join((own.left + own.match + own.right).split())} ({place})"
