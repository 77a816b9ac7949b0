"""A checkpoint of training, whose layout docs/reference/formats.md sets out."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..methods.fit import TrainingState
from ..runtime.errors import RobustgramError
from ..text.entries import unreadable
from . import migrations, tensor_file
from .output_kinds import CHECKPOINT

FORMAT = 1


def write(path: Path, run_facts: Mapping[str, Any], state: TrainingState) -> None:
    """Save a run's state, with the facts that tell which run it is."""
    moment = {  # how far the run had come: the fields of `TrainingState` other than its tensors
        "losses": state.losses,
        "work": state.work,
        "loss": state.loss,
        "predictions": state.predictions,
    }
    record = {"format": FORMAT, **run_facts, "moment": moment}
    tensor_file.write(path, CHECKPOINT, record, state.tensors)


@contextmanager
def _explaining_errors(path: Path) -> Iterator[None]:
    """Turn the errors of reading a checkpoint into messages for the user."""
    try:
        yield
    except OSError as error:
        raise unreadable(path, error) from None
    except tensor_file.DAMAGE_ERRORS:
        raise RobustgramError(
            f"{path} is not a whole checkpoint, so training cannot resume from it. Remove or "
            "rename the file, and train again from the start."
        ) from None


def read_record(path: Path) -> dict[str, Any]:
    """A checkpoint's record, which is all that `write` saved apart from the matrices.

    The matrices are neither read nor checked.
    """
    with _explaining_errors(path):
        record, _ = tensor_file.read(path, CHECKPOINT.record_key, FORMAT, mmap=True, checked=())
        return migrations.checkpoint(record)


def read_state(path: Path) -> TrainingState:
    """The state that a run had reached, with its matrices in memory and checked for damage."""
    with _explaining_errors(path):
        record, tensors = tensor_file.read(path, CHECKPOINT.record_key, FORMAT, mmap=False)
        return TrainingState(**record["moment"], tensors=tensors)
