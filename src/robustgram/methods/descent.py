"""The loop over epochs, for the methods that learn by gradient descent.

The loop shows progress, saves checkpoints, calls the user's watcher, and stops a run that diverges.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ..backends.task import PAUSE, Outcome
from ..options import Options
from ..runtime.errors import RobustgramError
from ..runtime.progress import Progress
from .fit import Fit, Guidance, Tensors, TrainingState

# A run has diverged if its mean loss passes these multiples of an untrained model's.
_MOST_LOSS_AT_ANY_TIME = 100
_MOST_LOSS_AT_THE_END = 1.5
_LARGEST_ENTRY = 1e6  # it has also diverged if an entry of a vector ends up as large as this


class DivergenceError(RobustgramError):
    """These options fail on this corpus, though others may not."""


@dataclass(frozen=True)
class Descent:
    """What the loop needs from a method."""

    # train_epoch(epoch, work_done) trains an epoch, counted from 0. It skips the epoch's first
    # `work_done` units, which were trained before a resume. It yields an outcome for each job, and
    # PAUSE wherever a checkpoint may be saved.
    train_epoch: Callable[[int, int], Iterable[Outcome]]
    work_per_epoch: int
    work_unit: str  # such as "words", for the progress bar
    untrained_loss: float  # the mean loss of a model that has learnt nothing
    copy_tensors: Callable[[], Tensors]  # what was learnt so far
    final_tensors: Callable[[], Tensors]  # the same, but it may use up the training's own arrays
    checkpoint_tensors: Callable[[], Tensors]  # every array that changes in training


@dataclass
class _EpochTotals:
    """Sums over the part of an epoch that has been trained."""

    work: int = 0
    loss: float = 0.0
    predictions: int = 0

    def add(self, outcome: Outcome) -> None:
        self.work += outcome.work
        self.loss += outcome.loss
        self.predictions += outcome.predictions

    @property
    def mean_loss(self) -> float:
        return self.loss / max(self.predictions, 1)

    def as_state(self, losses: list[float | None], tensors: Tensors) -> TrainingState:
        return TrainingState(losses, self.work, self.loss, self.predictions, tensors)


def descend(descent: Descent, options: Options, progress: Progress, guidance: Guidance) -> Fit:
    """Train for --epochs, or for what is left of them after a checkpoint.

    The watcher is called after each epoch, and ends the run early by returning True.
    """
    checkpointer = guidance.checkpointer
    losses, totals = _starting_point(guidance.resumed_state)
    work_left = (options.epochs - len(losses)) * descent.work_per_epoch - totals.work

    def fit_so_far() -> Fit:
        return Fit(descent.copy_tensors(), losses.copy())

    with progress.bar("Training", work_left, descent.work_unit) as advance:
        for epoch in range(len(losses), options.epochs):
            for outcome in descent.train_epoch(epoch, totals.work):
                totals.add(outcome)
                mean_loss = totals.mean_loss
                if not mean_loss <= _MOST_LOSS_AT_ANY_TIME * descent.untrained_loss:  # or is NaN
                    raise _divergence_error(options, epoch, mean_loss)
                advance(outcome.work, f"epoch {epoch + 1}/{options.epochs}  loss {mean_loss:#.4g}")
                if outcome is PAUSE and checkpointer and checkpointer.due():
                    checkpointer.save(totals.as_state(losses, descent.checkpoint_tensors()))
            epoch_loss = totals.mean_loss
            losses.append(epoch_loss if totals.predictions else None)
            totals = _EpochTotals()
            if guidance.watch and guidance.watch(epoch + 1, losses[-1], fit_so_far):
                break
        if epoch_loss > _MOST_LOSS_AT_THE_END * descent.untrained_loss:
            raise _divergence_error(options, epoch, epoch_loss)

    tensors = descent.final_tensors()
    if not _is_bounded(tensors):  # the last steps can overshoot after the last loss was measured
        raise _divergence_error(options, epoch, float("inf"))
    return Fit(tensors, losses)


def _starting_point(resumed: TrainingState | None) -> tuple[list[float | None], _EpochTotals]:
    """The losses of the epochs that are finished, and the totals of the one that is under way."""
    if resumed is None:
        return [], _EpochTotals()
    return resumed.losses.copy(), _EpochTotals(resumed.work, resumed.loss, resumed.predictions)


def _is_bounded(tensors: Tensors) -> bool:
    """Whether no entry of the input and output vectors is huge or NaN."""
    extremes = [(tensors[name].max(), -tensors[name].min()) for name in ("inputs", "outputs")]
    return bool(np.max(extremes) < _LARGEST_ENTRY)


def _divergence_error(options: Options, epoch: int, loss: float) -> DivergenceError:
    return DivergenceError(
        f"Training diverged in epoch {epoch + 1}: the loss reached {loss:.3g}. Its steps were too "
        f"large, so the vectors got worse instead of better. Lower --lr from {options.lr:g}, to "
        f"{min(options.lr / 4, 0.05):g} for example."
    )
