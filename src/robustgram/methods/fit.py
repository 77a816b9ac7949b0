"""What the methods share: their result, the memory check, and the loop over epochs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import memory
from ..arrays import Longs
from ..backends.task import Outcome
from ..corpus.encoded import Corpus
from ..errors import RobustgramError, counted
from ..options import METHODS, Options
from ..progress import Progress


@dataclass(frozen=True)
class Fit:
    tensors: dict[str, NDArray[Any]]  # always "inputs", a row for each word
    losses: list[float | None] = field(default_factory=list)  # each epoch's mean, if it had work


@dataclass(frozen=True)
class Start:
    """Earlier vectors for some of the words."""

    rows: Longs
    tensors: dict[str, NDArray[Any]]  # "inputs" and perhaps more, with a row for each of `rows`
    counts: Longs | None = None  # their earlier counts, if training goes on from them


# After an epoch: its number from 1, its loss, and a way to get the fit so far. True stops the run.
Watch: TypeAlias = Callable[[int, float | None, Callable[[], Fit]], bool]


@dataclass(frozen=True)
class Guidance:
    """What steers a descent, besides the corpus and the options."""

    start: Start | None = None
    synonyms: Longs | None = None  # pairs of words, each listed once
    watch: Watch | None = None


def require_memory(size: float, corpus: Corpus, options: Options) -> None:
    memory.require(
        size,
        f"{METHODS[options.method]} for {counted(len(corpus.keys), 'word')} in "
        f"{counted(options.dim, 'dimension')}",
        "Lower --dim, or raise --min-count.",
    )


class DivergenceError(RobustgramError):
    """These options fail on this corpus, though others may not."""


def diverged(options: Options, epoch: int, loss: float) -> DivergenceError:
    return DivergenceError(
        f"Training diverged in epoch {epoch + 1}: the loss reached {loss:.3g}. Lower --lr from "
        f"{options.lr:g}, to {min(options.lr / 4, 0.05):g} for example."
    )


def descend(
    epoch: Callable[[int], Iterable[Outcome]],
    work: int,
    unit: str,
    options: Options,
    progress: Progress,
    untrained: float,
    tensors: Callable[[bool], dict[str, NDArray[Any]]],
    watch: Watch | None,
) -> Fit:
    """Run the epochs. The loss may not soar past `untrained`, nor end well above it.

    `tensors(final)` gives what was learnt. Unless it is final, training must be able to go on.
    """
    losses: list[float | None] = []
    with progress.bar("Training", options.epochs * work, unit) as advance:
        for number in range(options.epochs):
            loss, predictions, mean = 0.0, 0, 0.0
            for outcome in epoch(number):
                loss, predictions = loss + outcome.loss, predictions + outcome.predictions
                mean = loss / max(predictions, 1)
                if not mean <= 100 * untrained:
                    raise diverged(options, number, mean)
                advance(outcome.work, f"epoch {number + 1}/{options.epochs}  loss {mean:#.4g}")
            losses.append(mean if predictions else None)
            if watch and watch(number + 1, losses[-1], lambda: Fit(tensors(False), losses[:])):
                break
        if mean > 1.5 * untrained:
            raise diverged(options, number, mean)
    fit = Fit(tensors(True), losses)
    both = fit.tensors["inputs"], fit.tensors["outputs"]
    largest = np.max([(matrix.max(), -matrix.min()) for matrix in both])
    if not largest < 1e6:  # the last steps can overshoot after the last loss was measured
        raise diverged(options, number, float("inf"))
    return fit
