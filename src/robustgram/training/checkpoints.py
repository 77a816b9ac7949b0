"""Save a long run's state now and then, and take it up again."""

import os
import time
import zlib
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..corpus.encoded import Corpus
from ..formats import destination, tensor_file
from ..methods.fit import Moment
from ..options import MACHINE_OPTIONS, Options, flag
from ..runtime.errors import RobustgramError, UsageError, warn
from ..runtime.progress import Progress
from ..runtime.spool import blocks
from ..text.entries import unreadable

FORMAT = 1
_KEY = "robustgram checkpoint"
_SPARING = 30  # a checkpoint waits at least so many times as long as the last took to write
_ANEW = "Leave out --resume to start afresh."


def _settings(options: Options) -> dict[str, Any]:
    return {name: value for name, value in options.used().items() if name not in MACHINE_OPTIONS}


class Checkpoint:
    """The file that holds a run's state. Make it before the corpus is read, and `begin` after."""

    def __init__(
        self, path: str | os.PathLike[str], every: float, resume: bool, progress: Progress
    ) -> None:
        if not (isinstance(every, int | float) and every >= 0):
            raise UsageError(f"--checkpoint-every must be a number of seconds, not {every!r}.")
        self.path, self._every, self._progress = Path(path), float(every), progress
        self._record: dict[str, Any] = {}
        self._told = False
        self.resumed: Moment | None = None
        destination.check(self.path)
        if self.path.exists():
            self._open(resume)
        elif resume:
            warn(f"There is no checkpoint at {self.path}, so the run starts from the beginning.")

    def _open(self, resume: bool) -> None:
        try:
            record, tensors = tensor_file.read(self.path, _KEY, FORMAT, mmap=not resume)
            moment = Moment(**record["moment"], tensors=tensors)
        except OSError as error:
            raise unreadable(self.path, error) from None
        except tensor_file.DAMAGE:
            raise RobustgramError(
                f"{self.path} is not a whole checkpoint. Remove or rename it, and start afresh."
            ) from None
        if resume:
            self._record, self.resumed = record, moment
        else:
            warn(f"{self.path} holds an unfinished run, and will be replaced. --resume goes on.")

    def require_same(self, given: Options) -> None:
        for name, earlier in self._record.get("given", {}).items():
            if (value := _settings(given).get(name)) != earlier:
                raise UsageError(
                    f"{self.path} is of a run with another {flag(name)}"
                    f"{'' if -1 in (earlier, value) else f': {earlier!r}, not {value!r}'}. "
                    f"Give the same options as then. {_ANEW}"
                )

    def begin(self, corpus: Corpus, given: Options) -> Options:
        """The options, with what an earlier run chose filled in."""
        self._corpus, self._given = corpus, given
        if not self.resumed:
            return given
        if self._record["corpus"] != self._fingerprint:
            raise RobustgramError(
                f"{self.path} is of a run on other text than {corpus.name}. {_ANEW}"
            )
        self._progress.say(f"Going on from {self.path}, in epoch {len(self.resumed.losses) + 1}.")
        chosen = self._record["chosen"]
        return replace(given, **{n: v for n, v in chosen.items() if v != self._record["given"][n]})

    def start_clock(self, chosen: Options) -> None:
        self._chosen, self._due = chosen, time.monotonic() + self._every

    @cached_property
    def _fingerprint(self) -> int:
        corpus = self._corpus
        total = 0
        for array in (*tensor_file.pack_keys(corpus.keys).values(), corpus.ids, corpus.lines):
            for block in blocks(array):
                total = zlib.crc32(block.data, total)
        return total

    def due(self) -> bool:
        return self._every > 0 and time.monotonic() >= self._due

    def save(self, moment: Moment) -> None:
        record = {
            "format": FORMAT,
            "corpus": self._fingerprint,
            "given": _settings(self._given),
            "chosen": _settings(self._chosen),
            "moment": {name: value for name, value in vars(moment).items() if name != "tensors"},
        }
        began = time.monotonic()
        try:
            tensor_file.write(self.path, _KEY, record, moment.tensors)
            if not self._told:
                self._progress.say(f"Saved {self.path}. If this run is stopped, --resume goes on.")
            self._told = True
        except RobustgramError as error:
            warn(f"Training goes on without a new checkpoint. {error.args[0]}")
        self._due = time.monotonic() + max(self._every, _SPARING * (time.monotonic() - began))

    def remove(self) -> None:
        destination.remove(self.path)
