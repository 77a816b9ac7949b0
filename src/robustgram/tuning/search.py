"""Spend a budget of time on a grid of settings, where each run costs much and is noisy."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from statistics import mean
from typing import TypeAlias

Point: TypeAlias = tuple[int, ...]  # a place on each axis
Run: TypeAlias = tuple[Point, int]  # with a fold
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

    def _nearest_untried(self, most: int, reach: float = math.inf) -> list[Run]:
        best = self.ranked()[0]
        untried = (point for point in self._points if point not in self.scores)
        steps = sorted((sum(abs(a - b) for a, b in zip(p, best, strict=True)), p) for p in untried)
        return [(point, 0) for distance, point in steps[:most] if distance <= reach]

    def _on_every_fold(self, points: list[Point], most: int) -> Iterator[list[Run]]:
        each = list(dict.fromkeys([self._start, *points]))
        runs = [(p, f) for f in range(1, self._folds) for p in each if len(self.scores[p]) <= f]
        return (runs[at : at + most] for at in range(0, len(runs), most))

    def _batches(self, most: int) -> Iterator[list[Run]]:
        yield [(self._start, fold) for fold in range(min(most, self._folds))]
        while runs := self._nearest_untried(most, reach=1):
            yield runs
        yield from self._on_every_fold(self.ranked()[:_FINALISTS], most)
        while runs := self._nearest_untried(most):
            yield runs
            level = mean(self.gains(self.ranked()[0]))
            if better := [point for point, _ in runs if mean(self.gains(point)) > level]:
                yield from self._on_every_fold(better, most)
        for point in self.ranked():
            yield from self._on_every_fold([point], most)

    def run(
        self, score: Callable[[list[Run]], list[float]], most: int, deadline: float, spare: float
    ) -> None:
        """`score` does up to `most` runs at once.

        Stop when another batch, and `spare` times as much, would end after the deadline.
        """
        times: list[float] = []
        for runs in self._batches(most):
            began = time.monotonic()
            if times and began + (1 + spare) * mean(times) > deadline:
                break
            for (point, _), found in zip(runs, score(runs), strict=True):
                self.scores.setdefault(point, []).append(found)
            times.append(time.monotonic() - began)
