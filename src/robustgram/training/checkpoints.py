"""Save a long run's state now and then, and take it up again.

Runs that are given one name keep apart: each takes the first of NAME, NAME-2 and so on that holds
no other run, and removes only its own.
"""

import glob
import os
import secrets
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from ..corpus.encoded import Corpus
from ..formats import destination, migrations, output_kinds, tensor_file
from ..methods.fit import Guidance, TrainingState
from ..options import AUTOMATIC, MACHINE_OPTIONS, OPTIONS, Options, flag
from ..runtime.errors import RobustgramError, UsageError, warn
from ..runtime.progress import Progress
from ..runtime.spool import blocks
from ..text.entries import unreadable

FORMAT = 1
_KEY = "robustgram checkpoint"
_SPARING = 30  # a checkpoint waits at least so many times as long as the last took to write
_NOT_COMPARED = *MACHINE_OPTIONS, "deterministic"  # a run goes on as it began
_ANEW = "Leave out --resume to start afresh."
_RUNNING: set[str] = set()  # the runs that are going on in this process


def _settings(options: Options) -> dict[str, Any]:
    return {name: value for name, value in options.used().items() if name not in _NOT_COMPARED}


def _crc(arrays: Iterable[np.ndarray]) -> int:
    total = 0
    for array in arrays:
        for block in blocks(np.ravel(array)):
            total = zlib.crc32(block.data, total)
    return total


def _read(path: Path, whole: bool = False) -> tuple[dict[str, Any], TrainingState | None]:
    """A checkpoint's record, and with `whole` its state."""
    try:
        record, tensors = tensor_file.read(path, _KEY, FORMAT, not whole, None if whole else ())
        state = TrainingState(**record["moment"], tensors=tensors) if whole else None
        return migrations.checkpoint(record), state
    except OSError as error:
        raise unreadable(path, error) from None
    except tensor_file.DAMAGE:
        raise RobustgramError(
            f"{path} is not a whole checkpoint. Remove or rename it, and start afresh."
        ) from None


def _is_running(record: dict[str, Any]) -> bool:
    """Whether the run that wrote a record is still going on, on this machine."""
    pid, born = record.get("process", (os.getpid(), 0))
    if pid == os.getpid():
        return record.get("run") in _RUNNING
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return process.create_time() == born and process.status() != psutil.STATUS_ZOMBIE
    return False


class Checkpoint:
    """The file that holds a run's state. Make it before the corpus is read, and `begin` after."""

    def __init__(
        self, path: str | os.PathLike[str], every: float, resume: bool | None, progress: Progress
    ) -> None:
        """With `resume` as None, an earlier run goes on only if it is the same run."""
        if not (isinstance(every, int | float) and every >= 0):
            raise UsageError(f"--checkpoint-every must be a number of seconds, not {every!r}.")
        self._name, self._every, self._progress = Path(path), float(every), progress
        self._run, self._resume, self._told = secrets.token_hex(8), resume, False
        self._path, self._own = self._name, {self._run}  # with any run that this one takes over
        self.resumed: TrainingState | None = None
        others = self._name.parent.glob(f"{glob.escape(self._name.name)}-*")
        self._earlier = {self._name: _read(self._name)[0]} if self._name.exists() else {}
        for other in sorted(p for p in others if p.name.rpartition("-")[2].isdecimal()):
            with suppress(RobustgramError):  # it may be a file of the user's
                if (record := _read(other)[0]).get("name") == self._name.name:
                    self._earlier[other] = record
        destination.check(self._name, output_kinds.CHECKPOINT)
        if resume and not self._earlier:
            warn(f"There is no checkpoint at {path}, so the run starts from the beginning.")

    @contextmanager
    def running(self) -> Iterator[None]:
        """A context in which no other run takes this one's file."""
        _RUNNING.add(self._run)
        try:
            yield
        finally:
            _RUNNING.remove(self._run)

    def _keep(self, faults: dict[Path, RobustgramError | None]) -> None:
        """Forget the earlier runs that have a fault. To resume, one must be left."""
        if self._resume and faults and all(faults.values()):
            raise next(filter(None, faults.values()))
        self._earlier = {path: r for path, r in self._earlier.items() if not faults[path]}

    def _other_options(self, path: Path, given: Options) -> RobustgramError | None:
        settings = _settings(given)
        if self._earlier[path]["fixed_lr"] and given.lr == AUTOMATIC:
            settings["lr"] = OPTIONS["lr"].default
        for name, earlier in self._earlier[path]["given"].items():
            if (value := settings.get(name)) != earlier:
                return UsageError(
                    f"{path} is of a run with another {flag(name)}"
                    f"{'' if -1 in (earlier, value) else f': {earlier!r}, not {value!r}'}. "
                    f"Give the same options as then. {_ANEW}"
                )
        return None

    def _other_input(self, path: Path) -> RobustgramError | None:
        record = self._earlier[path]
        if record["corpus"] != self._fingerprint:
            return RobustgramError(
                f"{path} is of a run on other text than {self._corpus.name}. {_ANEW}"
            )
        for name, earlier in record.get("guides", {}).items():
            if self._guides.get(name) != earlier:
                return RobustgramError(
                    f"What {flag(name)} gives has changed since {path} was saved. Put "
                    f"{getattr(self._given, name)} back as it was. {_ANEW}"
                )
        if _is_running(record):
            return RobustgramError(f"{path} is of a run that is still going on. Wait, or stop it.")
        return None

    def with_its_rules(self, given: Options) -> Options:
        """The options, with the version of the rules by which the run to resume read its text."""
        versions = {record["given"]["rules"] for record in self._earlier.values()}
        return (
            replace(given, rules=min(given.rules, *versions))
            if self._resume and len(versions) == 1
            else given
        )

    def require_same(self, given: Options) -> dict[str, Any]:
        """Check the options. If a run goes on, give those that fixed how it read its text."""
        self._keep({path: self._other_options(path, given) for path in self._earlier})
        if not (self._resume and self._earlier):
            return {}
        chosen = next(iter(self._earlier.values()))["chosen"]
        fixed = migrations.unrecorded_options(chosen)
        if "learn_count" in chosen:
            fixed["learn_count"] = chosen["learn_count"]
        return fixed

    def begin(self, corpus: Corpus, given: Options, guidance: Guidance) -> Options:
        """The options, with what an earlier run chose filled in."""
        self._corpus, self._given, self._guides = corpus, given, dict[str, int]()
        if guidance.synonyms is not None:
            self._guides["synonyms"] = _crc([guidance.synonyms])
        if guidance.start:
            self._guides["init"] = _crc([guidance.start.rows, *guidance.start.tensors.values()])
        self._keep({path: self._other_input(path) for path in self._earlier})
        if not self._earlier:
            if self._name.exists():
                warn(f"{self._name} holds another run, and stays. Remove it if that is over.")
            return given
        self._path, record = next(iter(self._earlier.items()))
        self._own.add(record.get("run", ""))
        if self._resume is False:
            warn(f"{self._path} holds an unfinished run, and will be replaced. --resume goes on.")
            return given
        self.resumed = _read(self._path, whole=True)[1]
        epoch = len(record["moment"]["losses"]) + 1
        self._progress.say(f"Going on from {self._path}, in epoch {epoch}.")
        chosen = {
            name: value
            for name, value in record["chosen"].items()
            if value != record["given"][name] or getattr(given, name) == AUTOMATIC
        }
        if (lockstep := record.get("lockstep", False)) != given.in_lockstep(len(corpus.ids)):
            chosen["deterministic"] = lockstep
        return replace(given, **chosen)

    def start_clock(self, chosen: Options) -> None:
        self._chosen, self._due = chosen, time.monotonic() + self._every

    @cached_property
    def _fingerprint(self) -> int:
        corpus = self._corpus
        return _crc([*tensor_file.pack_keys(corpus.keys).values(), corpus.ids, corpus.lines])

    def due(self) -> bool:
        return self._every > 0 and time.monotonic() >= self._due

    def _is_own(self, path: Path) -> bool:
        with suppress(RobustgramError):
            return _read(path)[0].get("run", "") in self._own
        return False

    def _place(self) -> Path:
        """The file to save in. It is sought each time, since another run may have taken it."""
        spares = (Path(f"{self._name}-{number}") for number in count(2))
        while os.path.exists(self._path) and not self._is_own(self._path):  # noqa: PTH110
            self._path = next(spares)
        return self._path

    def save(self, state: TrainingState) -> None:
        record = {
            "format": FORMAT,
            "name": self._name.name,
            "run": self._run,
            "process": [os.getpid(), psutil.Process().create_time()],
            "corpus": self._fingerprint,
            "guides": self._guides,
            "lockstep": self._chosen.in_lockstep(len(self._corpus.ids)),
            "given": _settings(self._given),
            "chosen": _settings(self._chosen),
            "moment": {name: value for name, value in vars(state).items() if name != "tensors"},
        }
        began = time.monotonic()
        try:
            tensor_file.write(self._place(), output_kinds.CHECKPOINT, _KEY, record, state.tensors)
            if not self._told:
                self._progress.say(f"Saved {self._path}. If this run is stopped, --resume goes on.")
            self._told = True
        except RobustgramError as error:
            warn(f"Training goes on without a new checkpoint. {error.args[0]}")
        self._due = time.monotonic() + max(self._every, _SPARING * (time.monotonic() - began))

    def remove(self) -> None:
        destination.remove(self._place())
