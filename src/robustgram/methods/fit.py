"""What the methods share: their result, the memory check, and the loop over epochs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..backends.task import PAUSE, Outcome
from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse
from ..options import METHODS, Options
from ..runtime import memory
from ..runtime.arrays import Longs
from ..runtime.errors import RobustgramError, counted
from ..runtime.progress import Progress


@dataclass(frozen=True)
class Fit:
    tensors: dict[str, NDArray[Any]]  # always "inputs", a row for each word
    losses: list[float | None] = field(default_factory=list)  # each epoch's mean, if it had work


@dataclass(frozen=True)
class InitialVectors:
    """Earlier vectors for some of the words."""

    rows: Longs
    tensors: dict[str, NDArray[Any]]  # "inputs" and perhaps more, with a row for each of `rows`
    counts: Longs | None = None  # their earlier counts, if training goes on from them
    cooccurrence: Sparse | None = None  # an earlier log's counts, under the new vocabulary


@dataclass(frozen=True)
class TrainingState:
    """How far a descent has come, and its state there."""

    losses: list[float | None]  # of the finished epochs
    work: int  # in the present one, as are the next two
    loss: float
    predictions: int
    tensors: dict[str, NDArray[Any]]


class Checkpointer(Protocol):
    resumed: TrainingState | None

    def due(self) -> bool: ...

    def save(self, reached: TrainingState) -> None: ...


# After an epoch: its number from 1, its loss, and a way to get the fit so far. True stops the run.
Watch: TypeAlias = Callable[[int, float | None, Callable[[], Fit]], bool]


@dataclass(frozen=True)
class Guidance:
    """What steers a descent, besides the corpus and the options."""

    start: InitialVectors | None = None
    synonyms: Longs | None = None  # pairs of words, each listed once
    watch: Watch | None = None
    checkpointer: Checkpointer | None = None

    def restore(self, state: dict[str, NDArray[Any]]) -> bool:
        """Fill in the state from where a run is resumed, if it is."""
        if not (reached := self.checkpointer and self.checkpointer.resumed):
            return False
        for name, array in state.items():
            array[:] = reached.tensors[name]
        reached.tensors.clear()
        return True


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


@dataclass(frozen=True)
class Descent:
    epoch: Callable[[int, int], Iterable[Outcome]]  # from its number and the work already done
    work: int  # in an epoch
    unit: str
    untrained: float  # the loss may not soar past this, nor end well above it
    tensors: Callable[[bool], dict[str, NDArray[Any]]]  # what was learnt. True uses it up.
    state: Callable[[], dict[str, NDArray[Any]]]  # all that changes in training


def descend(descent: Descent, options: Options, progress: Progress, guidance: Guidance) -> Fit:
    checkpointer, watch, tensors = guidance.checkpointer, guidance.watch, descent.tensors
    at = (checkpointer and checkpointer.resumed) or TrainingState([], 0, 0.0, 0, {})
    losses, work, loss, predictions = at.losses[:], at.work, at.loss, at.predictions
    left = (options.epochs - len(losses)) * descent.work - work
    with progress.bar("Training", left, descent.unit) as advance:
        for number in range(len(losses), options.epochs):
            mean = loss / max(predictions, 1)
            for outcome in descent.epoch(number, work):
                loss, predictions = loss + outcome.loss, predictions + outcome.predictions
                work, mean = work + outcome.work, loss / max(predictions, 1)
                if not mean <= 100 * descent.untrained:
                    raise diverged(options, number, mean)
                advance(outcome.work, f"epoch {number + 1}/{options.epochs}  loss {mean:#.4g}")
                if outcome is PAUSE and checkpointer and checkpointer.due():
                    checkpointer.save(
                        TrainingState(losses, work, loss, predictions, descent.state())
                    )
            losses.append(mean if predictions else None)
            work, loss, predictions = 0, 0.0, 0
            if watch and watch(number + 1, losses[-1], lambda: Fit(tensors(False), losses[:])):
                break
        if mean > 1.5 * descent.untrained:
            raise diverged(options, number, mean)
    fit = Fit(tensors(True), losses)
    both = fit.tensors["inputs"], fit.tensors["outputs"]
    largest = np.max([(matrix.max(), -matrix.min()) for matrix in both])
    if not largest < 1e6:  # the last steps can overshoot after the last loss was measured
        raise diverged(options, number, float("inf"))
    return fit
