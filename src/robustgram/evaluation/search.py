"""Spend a budget of time on a grid of settings, where each run costs much and is noisy."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from statistics import mean
from typing import TypeAlias

Point: TypeAlias = tuple[int, ...]  # a place on each axis
_FINALISTS = 3


class Search:
    """Climb on the first fold, test the best few on the others, and then fill in the grid.

    Folds differ by more than settings do, so each score counts by its gain over the start's.
    """

    def __init__(self, sizes: Sequence[int], start: Point, folds: int) -> None:
        self._points = list(product(*map(range, sizes)))
        self._start, self._folds = start, folds
        self.planned = len(self._points) * folds
        self.scores: dict[Point, list[float]] = {}  # by fold

    def gains(self, point: Point) -> list[float]:
        pairs = zip(self.scores[point], self.scores[self._start], strict=False)
        return [score - base for score, base in pairs]

    def ranked(self) -> list[Point]:
        """The best first. Only a point that was tried on the most folds can be that."""
        order = sorted(self.scores, key=lambda point: -mean(self.gains(point)))
        most = max((len(self.scores[point]) for point in order if point != self._start), default=0)
        best = next(point for point in order if len(self.scores[point]) >= most)
        return [best, *(point for point in order if point != best)]

    def _nearest_untried(self) -> tuple[int, Point] | None:
        best = self.ranked()[0]
        untried = (point for point in self._points if point not in self.scores)
        steps = ((sum(abs(a - b) for a, b in zip(p, best, strict=True)), p) for p in untried)
        return min(steps, default=None)

    def _on_every_fold(self, points: list[Point]) -> Iterator[Point]:
        for fold in range(1, self._folds):
            yield from (p for p in (self._start, *points) if len(self.scores[p]) == fold)

    def _order(self) -> Iterator[Point]:
        yield self._start
        while (nearest := self._nearest_untried()) and nearest[0] == 1:
            yield nearest[1]
        yield from self._on_every_fold(self.ranked()[:_FINALISTS])
        while nearest := self._nearest_untried():
            yield nearest[1]
            if mean(self.gains(nearest[1])) > mean(self.gains(self.ranked()[0])):
                yield from self._on_every_fold([nearest[1]])
        for point in self.ranked():
            yield from self._on_every_fold([point])

    def run(self, score: Callable[[Point, int], float], deadline: float, spare: float) -> None:
        """Stop when another run, and `spare` times as much, would end after the deadline."""
        times: list[float] = []
        for point in self._order():
            began = time.monotonic()
            if times and began + (1 + spare) * mean(times) > deadline:
                break
            found = score(point, len(self.scores.get(point, ())))
            self.scores.setdefault(point, []).append(found)
            times.append(time.monotonic() - began)
