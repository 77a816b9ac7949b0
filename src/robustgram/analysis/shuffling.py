"""Test whether a word keeps other company on two sides, by shuffling its documents between them.

One model is trained on both sides together. A word's vector on a side is then the sum of the
vectors around it there, which takes no training. So each word can be shuffled thousands of times.

Each side's mean context is taken away, or a change of style would count as a change in every word.
But those means depend on the real split, which makes the test inexact. So the real split must also
beat a shuffle with the mean of both sides taken away, which is exact.
"""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control

from ..corpus.encoded import Corpus, keep_chances
from ..runtime.arrays import Doubles, Floats, Longs, unit
from ..runtime.parallel import Team

WINDOW = 5  # a context word d places away weighs 1 / d, so that topics do not drown meanings
SAMPLE = 1e-3  # frequent context words count as little as under this subsampling
_MARGIN = 2.0  # standard deviations that chance is allowed
_FIRST = 200  # shuffles, from which chance is measured
_LOSSES = 10  # shuffles that match the real split, after which a word is given up
_MOST = 2_000_000
_PRECISE = 20_000  # shuffles for each of a few words, so that their p says more than "at most 0.05"
_OFFSETS = np.delete(np.arange(-WINDOW, WINDOW + 1), WINDOW)


class Contexts:
    def __init__(self, corpus: Corpus, on_first: NDArray[np.bool_]) -> None:
        self.on_first = on_first
        self._corpus, self._places = corpus, np.argsort(corpus.ids, kind="stable")
        self._starts = np.append(0, np.cumsum(corpus.counts))
        self._weights = keep_chances(corpus.counts, SAMPLE).astype(np.float32)

    def use(self, vectors: Floats, counts: list[Longs]) -> None:
        """Before `sums`. `counts` are each side's."""
        self._units = unit(vectors)
        means = [
            np.average(self._units, axis=0, weights=self._weights * side)
            for side in (*counts, self._corpus.counts)
        ]
        self._means = np.array(means, np.float32)

    def documents(self, word: int) -> tuple[Longs, Longs]:
        """The word's places, and the document of each."""
        places = self._places[self._starts[word] : self._starts[word + 1]]
        return places, np.searchsorted(self._corpus.documents, places, "right") - 1

    def sums(self, word: int) -> tuple[Longs, Floats]:
        """The documents that have the word, and the sum of its contexts' vectors in each.

        A sum is divided by the root of the word's uses there, so that no one document rules.
        The sums come twice: less the mean of the document's side, and less that of both sides.
        """
        corpus, (places, owners) = self._corpus, self.documents(word)
        documents, rows, times = np.unique(owners, return_inverse=True, return_counts=True)
        line = np.searchsorted(corpus.lines, places, "right")[:, None]
        around = places[:, None] + _OFFSETS
        inside = (corpus.lines[line - 1] <= around) & (around < corpus.lines[line])
        others = corpus.ids.take(around, mode="clip")
        weights = self._weights[others] * (inside & (others != word))
        weights *= (times**-0.5)[rows, None] / np.abs(_OFFSETS)
        offsets = np.append(0, np.cumsum(times)) * around.shape[1]
        counts = csr_array(
            (weights.ravel(), others.ravel(), offsets), (len(times), len(corpus.keys))
        )
        own = np.where(self.on_first[documents], 0, 1)
        means = self._means[np.stack([own, np.full_like(own, 2)])]
        return documents, counts @ self._units - counts.sum(axis=1)[:, None] * means


def distances(sums: Floats, splits: NDArray[np.bool_]) -> Floats:
    """For each kind of sum and split of the documents, 1 − the cosine of the two sides' sums."""
    first = splits.astype(np.float32) @ sums
    found: Floats = 1 - np.einsum("...j,...j", unit(first), unit(sums.sum(axis=1)[:, None] - first))
    return found


@dataclass
class Test:
    """Sequential, after Besag & Clifford (1991). Its p is valid whenever it is stopped."""

    word: int
    random: np.random.Generator = field(repr=False)
    distance: float = 0.0
    chance: float = 0.0  # what shuffles give, with a margin
    shuffles: int = 0
    losses: int = 0

    @property
    def p(self) -> float:
        return _LOSSES / (self.shuffles + _LOSSES - self.losses)

    def go_on(self, contexts: Contexts, until: int) -> None:
        documents, sums = contexts.sums(self.word)
        real = contexts.on_first[documents]
        found = distances(sums, real[None])
        self.distance = float(found[0, 0])
        while self.shuffles < until and self.losses < _LOSSES:
            size = min(
                until - self.shuffles, max(_FIRST, min(self.shuffles, 10**6 // max(sums.shape)))
            )
            null = distances(sums, self.random.permuted(np.tile(real, (size, 1)), axis=1))
            if not self.shuffles:
                self.chance = float(null[0].mean() + _MARGIN * null[0].std())
            lost = np.flatnonzero((null >= found - 1e-5).any(axis=0))[: _LOSSES - self.losses]
            self.losses += len(lost)
            self.shuffles += int(lost[-1]) + 1 if self.losses == _LOSSES else size


def run_tests(
    contexts: Contexts,
    words: list[int],
    fdr: float,
    seed: int,
    team: Team,
) -> tuple[list[Test], Doubles]:
    """Shuffle each word until it is a discovery or cannot be one. Gives the tests and their q."""
    going = tests = [Test(word, np.random.default_rng([seed, word])) for word in words]
    until = max(_FIRST, min(_PRECISE, _MOST // 2 // len(words)))
    enough = max(until, min(2 * math.ceil(_LOSSES * len(words) / fdr), _MOST))
    while going:
        list(team.map(lambda test: test.go_on(contexts, until), going))  # noqa: B023
        q = false_discovery_control([test.p for test in tests])
        undecided = (t for t, rate in zip(tests, q, strict=True) if rate > fdr)
        going = [t for t in undecided if t.losses < _LOSSES and t.shuffles < enough]
        until = min(3 * until, enough)
    return tests, q
