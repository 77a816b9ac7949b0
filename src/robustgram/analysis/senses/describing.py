"""What a person needs to judge a kind: its distinctive words, and its most typical passages."""

import numpy as np
from numpy.typing import NDArray

from ...runtime.arrays import Key, Longs
from ..embedders.protocol import around
from ..study.copies import outside
from ..study.data import StudyData
from .sorting import Kinds

WORDS, TYPICAL = 8, 3
_SHOWN = 80  # characters on each side of a typical use
_REACH, _LOOKED_AT = 8, 20_000  # places on each side, and contexts


def distinctive_words(kinds: Kinds, of: Longs, size: int) -> list[list[Key]]:
    """For each label in `of`, the words that two of its documents have near the word.

    They go by (p − q) · log² r, where p, q and r are the shares that have the word of its contexts,
    of the others, and of any text. Only those with p above twice q count.
    """
    own, corpus = kinds.contexts, kinds.contexts.study.corpus
    kept = np.flatnonzero(of >= 0)[:_LOOKED_AT]
    near = np.sort(around(corpus, own.places[kept], _REACH), axis=1)
    fresh = (np.diff(near, axis=1, prepend=-1) > 0) & ~np.isin(near, own.word.rows)
    uses, (words, at) = kept[fresh.nonzero()[0]], np.unique(near[fresh], return_inverse=True)
    cells, shape = of[uses] * len(words) + at, (size, len(words))
    mass = np.bincount(cells, own.weights[uses], size * len(words)).reshape(shape)
    totals = np.bincount(of[kept], own.weights[kept], size)[:, None]
    p, q = mass / totals.clip(1e-9), (mass.sum(axis=0) - mass) / (totals.sum() - totals).clip(1e-9)
    pairs = np.unique(own.documents[uses] * mass.size + cells) % max(mass.size, 1)
    spread = np.bincount(pairs, minlength=mass.size).reshape(shape)
    least = min(2, len(np.unique(own.documents)))
    r = 1 - (1 - corpus.counts[words] / (len(corpus.ids) + 1)) ** _REACH
    scores = np.where((spread >= least) & (p > 2 * q), (p - q) * np.log(r) ** 2, 0)
    return [
        [corpus.keys[words[at]] for at in np.argsort(-row, kind="stable")[:WORDS] if row[at] > 0]
        for row in scores
    ]


def typical_places(kinds: Kinds, members: NDArray[np.bool_]) -> list[int]:
    """The most typical of some contexts: from different documents, and parts, as far as can be."""
    own = np.flatnonzero(members)
    own = own[np.argsort(-kinds.typicality[own], kind="stable")[:_LOOKED_AT]]
    study, found = kinds.contexts.study, kinds.contexts.places[own]
    whole = (around(study.corpus, found, _REACH) >= 0).sum(axis=1) > _REACH  # unlike a heading
    order = own[
        np.argsort(~(whole & outside(study.copies.spans(study.corpus), found)), kind="stable")
    ]
    repeats = np.ones((2, len(order)), bool)
    for row, codes in zip(repeats, (kinds.parts, kinds.contexts.documents), strict=True):
        row[np.unique(codes[order], return_index=True)[1]] = False
    places: list[int] = kinds.contexts.places[order[np.lexsort(repeats)[:TYPICAL]]].tolist()
    return places


def marked_passage(study: StudyData, place: int) -> tuple[str, str]:
    """A use's passage with the word in [brackets], and its file and line."""
    passage = study.quoter.passage(place, place, _SHOWN)
    text = f"{passage.left}[{passage.match}]{passage.right}"
    return " ".join(text.split()), f"{passage.file}:{passage.line}"
