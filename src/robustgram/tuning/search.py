"""Spend a budget of time on a grid of settings, where each run costs much and is noisy."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from statistics import mean
from typing import NamedTuple, TypeAlias

Point: TypeAlias = tuple[int, ...]  # a setting, as the index of its value on each axis of the grid

_FINALISTS = 3  # the best points of the climb, which are then tested on every fold


class Run(NamedTuple):
    """One training with the options of a point, which is judged on one held-out fold."""

    point: Point
    fold: int


class Search:
    """Choose which runs to do, in the order of their promise, and keep their scores.

    The search first climbs: on the first fold alone, it tries the neighbours of the best point so
    far until none is left. It then tests the best few points on the other folds. Any time that
    remains goes to the rest of the grid.

    Scores differ more between folds than between settings. So points are compared by their gain,
    which is a point's score less the starting point's score on the same fold.
    """

    def __init__(self, axis_sizes: Sequence[int], start: Point, folds: int) -> None:
        self.points = list(product(*[range(size) for size in axis_sizes]))
        self.start = start
        self.scores: dict[Point, list[float]] = {}  # for each point tried, on fold 0, 1 and so on
        self._folds = folds

    def run(
        self,
        score_runs: Callable[[list[Run]], list[float]],
        batch_size: int,
        deadline: float,
        spare_batches: float,
    ) -> None:
        """Search until the grid is full, or the time is up. The first batch is always run.

        `score_runs` does up to `batch_size` runs at once. `deadline` is a value of
        `time.monotonic`. A batch starts only if there is time for it, and for `spare_batches` more,
        which the caller keeps for work of its own.
        """
        durations: list[float] = []
        for runs in self._batches(batch_size):
            began = time.monotonic()
            if durations and began + (1 + spare_batches) * mean(durations) > deadline:
                break
            for (point, _), score in zip(runs, score_runs(runs), strict=True):
                self.scores.setdefault(point, []).append(score)
            durations.append(time.monotonic() - began)

    def gains(self, point: Point) -> list[float]:
        """The point's scores less the starting point's, on the folds that both were tried on."""
        pairs = zip(self.scores[point], self.scores[self.start], strict=False)
        return [score - start_score for score, start_score in pairs]

    def mean_gain(self, point: Point) -> float:
        return mean(self.gains(point))

    def ranked(self) -> list[Point]:
        """The points that were tried, by falling gain, except that the winner comes first.

        A high gain on few folds may be luck. So the winner must have been tried on as many folds
        as any point other than the start.
        """
        by_gain = sorted(self.scores, key=lambda point: -self.mean_gain(point))
        fold_counts = [len(self.scores[point]) for point in by_gain if point != self.start]
        most_folds = max(fold_counts, default=0)
        winner = next(point for point in by_gain if len(self.scores[point]) >= most_folds)
        by_gain.remove(winner)
        return [winner, *by_gain]

    def _batches(self, batch_size: int) -> Iterator[list[Run]]:
        """The runs to do next. Each batch is chosen by the scores of all the batches before it."""
        yield [Run(self.start, fold) for fold in range(min(batch_size, self._folds))]

        # Climb until all the neighbours of the best point have been tried.
        yield from self._explore_near_best(batch_size, most_steps=1)
        yield from self._complete_folds(self.ranked()[:_FINALISTS], batch_size)

        # Fill in the grid on the first fold, and follow up any point that beats the best.
        for runs in self._explore_near_best(batch_size, most_steps=math.inf):
            yield runs
            best_gain = self.mean_gain(self.ranked()[0])
            challengers = [run.point for run in runs if self.mean_gain(run.point) > best_gain]
            if challengers:
                yield from self._complete_folds(challengers, batch_size)

        # Last, give every point its remaining folds, the best point first.
        for point in self.ranked():
            yield from self._complete_folds([point], batch_size)

    def _explore_near_best(self, batch_size: int, most_steps: float) -> Iterator[list[Run]]:
        """Batches that try, on the first fold, the untried points nearest to the best so far.

        They end when no untried point is within `most_steps` steps of the best point.
        """
        while True:
            best = self.ranked()[0]
            untried = [point for point in self.points if point not in self.scores]
            by_steps = sorted((_steps_between(point, best), point) for point in untried)
            runs = [Run(point, 0) for steps, point in by_steps[:batch_size] if steps <= most_steps]
            if not runs:
                return
            yield runs

    def _complete_folds(self, points: list[Point], batch_size: int) -> Iterator[list[Run]]:
        """Batches that try these points, and the starting point, on the folds that they lack."""
        with_start = list(dict.fromkeys([self.start, *points]))
        runs = []
        for fold in range(1, self._folds):
            runs += [Run(point, fold) for point in with_start if len(self.scores[point]) <= fold]
        for first in range(0, len(runs), batch_size):
            yield runs[first : first + batch_size]


def _steps_between(first: Point, second: Point) -> int:
    """The Manhattan distance between two points of the grid."""
    return sum(abs(a - b) for a, b in zip(first, second, strict=True))
