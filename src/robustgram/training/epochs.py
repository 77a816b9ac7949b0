"""Call the user's `on_epoch` after each epoch of training."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ..methods.fit import Fit, Watch
from ..model.model import Model
from ..runtime.errors import UsageError


@dataclass
class Epoch:
    """What `on_epoch` is given."""

    number: int  # from 1
    epochs: int  # how many there will be in all
    loss: float | None  # the epoch's mean loss, or None if it made no prediction
    _make: Callable[[], Model] = field(repr=False)

    @cached_property
    def model(self) -> Model:
        """A copy of the model so far. Ask for it before `on_epoch` returns."""
        return self._make()


OnEpoch: TypeAlias = Callable[[Epoch], object] | None


def epoch_watcher(
    on_epoch: Callable[[Epoch], object], n_epochs: int, make_model: Callable[[Fit], Model]
) -> Watch:
    """The function for a method to call after each epoch. It says whether to stop the run."""

    def after_epoch(number: int, loss: float | None, fit_so_far: Callable[[], Fit]) -> bool:
        has_moved_on = False

        def model_so_far() -> Model:
            if has_moved_on:
                raise UsageError(
                    f"Training has gone past epoch {number}, and its model was not kept. "
                    "Ask for epoch.model inside on_epoch."
                )
            return make_model(fit_so_far())

        try:
            answer = on_epoch(Epoch(number, n_epochs, loss, model_so_far))
        finally:
            has_moved_on = True
        # Only True stops the run, and not any other value that a function happens to return.
        return isinstance(answer, bool | np.bool_) and bool(answer)

    return after_epoch
