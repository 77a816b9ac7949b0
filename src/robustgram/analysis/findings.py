"""Measure and test each word of a comparison."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from scipy.stats import false_discovery_control

from ..runtime.arrays import Doubles, Longs
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from .contrast import Contrast, best_split, contrast, on_first
from .design import Design, Units, informative
from .reasons import fixed_phrase
from .shuffling import FIRST, Verdict, shuffle
from .uses import Uses
from .word_sets import WordSet

_Result = TypeVar("_Result")
_HALF_SURE = 4.0  # the z at which `change` is half of the effect
_HALF_SURE_PICKED = 6.0  # where the split is the best of several, which flatters the effect
_OWN = 0.5  # a shift that is less the word's own than this is mostly the drift of the language
_PRECISE, _MOST = 20_000, 1_000_000  # shuffles of a word, if there are few words and at all
_WORK = 4e8  # units that may be dealt in the second round of shuffles
_BEYOND_DOUBT = 1e-4  # of the p that a discovery needs. Below it, a word is not shuffled again.


@dataclass(frozen=True)
class Finding:
    word: WordSet
    split: int  # see `on_first`
    contrast: Contrast
    verdict: Verdict
    change: float  # the effect, shrunk as far as chance could have made it
    units: int


def _rates(findings: Sequence[Finding]) -> Doubles:
    """q-values by Benjamini & Yekutieli, which hold though words share documents."""
    rates: Doubles = false_discovery_control([each.verdict.p for each in findings], method="by")
    return rates


class Finder:
    def __init__(self, uses: Uses, design: Design, least: int, seed: int, team: Team) -> None:
        """A word needs `least` uses on each side."""
        self._uses, self._design, self._team = uses, design, team
        self._least, self._seed = least, seed
        self._ordered = design.groups.ordered
        self._half_sure = _HALF_SURE if len(design.groups.names) == 2 else _HALF_SURE_PICKED
        self._styles = uses.styles(design.groups.of, len(design.groups.names))

    def each(
        self,
        words: Sequence[WordSet],
        work: Callable[[WordSet, Longs], _Result],
        progress: Progress,
    ) -> list[_Result]:
        """Do some work on each word and the places of its uses, on the threads."""
        results: list[_Result] = []
        # With frequent and rare words mixed, the pace is even and the time left is right.
        order = np.random.default_rng(0).permutation(len(words))
        with progress.bar("Testing", len(words), "words", keep=False) as advance:
            for batch in self._uses.places([words[at] for at in order]):
                parts = (batch[at : at + 16] for at in range(0, len(batch), 16))
                for done in self._team.map(lambda part: [work(*entry) for entry in part], parts):
                    results += done
                    advance(len(done), "")
        return [results[at] for at in order.argsort()]

    def _units(self, word: WordSet, places: Longs) -> Units | None:
        units = self._design.units(self._uses, word, places)
        return units and informative(units, units.groups)[0]

    def _contrast(self, units: Units, split: int) -> Contrast | None:
        return contrast(units, on_first(units.groups, split, self._ordered), self._styles)

    def _shuffle(self, word: WordSet, units: Units, most: int = FIRST) -> Verdict:
        own = zlib.crc32(f"{self._seed} {word.name}".encode())
        return shuffle(units, self._ordered, own, most)

    def measure(self, word: WordSet, places: Longs) -> Finding | None:
        """A word's finding after the first shuffles, or None if it is too rare to judge."""
        units = self._units(word, places)
        if not units or (split := best_split(units, self._ordered, self._least)) is None:
            return None
        if not (apart := self._contrast(units, split)):
            return None
        verdict = self._shuffle(word, units)
        sureness = max(verdict.z, 0) ** 4
        change = max(apart.effect, 0) * sureness / (sureness + self._half_sure**4)
        change *= min(apart.own / _OWN, 1)
        return Finding(word, split, apart, verdict, change, len(units.groups))

    def settle(self, findings: list[Finding], fdr: float) -> Doubles:
        """Shuffle again the words that may be discoveries, and return every word's q."""
        size = len(findings)
        needed = fdr * max(int(np.sum(_rates(findings) <= fdr)), 1) / size / (np.log(size) + 1)
        few = size <= 100
        doubtful = {
            each.word.name: at
            for at, each in enumerate(findings)
            if not each.verdict.counted
            and (few or _BEYOND_DOUBT * needed < each.verdict.p < 100 * needed or each.units < 30)
        }
        work = sum(findings[at].units for at in doubtful.values())
        most = int(
            max(min(max(5 / needed, few * _PRECISE), _MOST, _WORK / max(work, 1)), 5 * FIRST)
        )

        def again(word: WordSet, places: Longs) -> None:
            at, units = doubtful[word.name], self._units(word, places)
            assert units
            findings[at] = replace(findings[at], verdict=self._shuffle(word, units, most))

        self.each([findings[at].word for at in doubtful.values()], again, Progress())
        return _rates(findings)

    def flag(self, finding: Finding, places: Longs) -> str:
        """What alone explains half of a word's effect: a fixed phrase, a document, or nothing."""
        groups, owners = self._design.groups, self._uses.owners(places)
        first = on_first(groups.of[owners], finding.split, self._ordered)
        if phrase := fixed_phrase(self._uses, finding.word, places, first):
            units = self._units(finding.word, places[~phrase.uses])
            rest = self._contrast(units, finding.split) if units and len(units.groups) else None
            if not rest or rest.effect < finding.contrast.effect / 2:
                return f"phrase: {phrase.text}"
        deciding = finding.contrast.deciding
        for side in (owners[first], owners[~first]):
            middle = int(side[len(side) // 2])  # they rise, so one that has most uses is here
            deciding = middle if 2 * np.count_nonzero(side == middle) > len(side) else deciding
        return "" if deciding is None else f"document: {groups.place(deciding)}"
