"""Save a long run's state now and then, and take it up again.

Several runs may be given the same checkpoint, NAME. Each then takes the first of NAME, NAME-2 and
so on that holds no other run, and removes only the file that it took.

Besides its arrays, a checkpoint has a *record*: a dictionary that describes the run (see
`Checkpoint._run_facts`). The record has the options twice: as the user had `given` them, and as
they were `chosen` once the automatic ones had been filled in from the corpus. Its `moment` says
how far training had come. Threads are "in lockstep" if they wait for one another in fixed rounds,
which is what --deterministic asks for.
"""

import glob
import os
import secrets
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import psutil

from ..corpus.encoded import Corpus
from ..formats import checkpoint_file, destination, migrations, output_kinds
from ..formats.key_tensors import pack_keys
from ..methods.fit import Guidance, TrainingState
from ..options import AUTOMATIC, MACHINE_OPTIONS, OPTIONS, Options, flag
from ..runtime.errors import RobustgramError, UsageError, warn
from ..runtime.progress import Progress
from ..runtime.spool import blocks
from ..text.lemmas import Lemmas

_Record: TypeAlias = dict[str, Any]

_WAIT_FACTOR = 30  # a checkpoint waits at least so many times as long as the last took to write
# A resumed run may be on another machine. Nor need --deterministic be given again, since the record
# says whether the threads were in lockstep, which is what makes a run repeatable.
_NOT_COMPARED = *MACHINE_OPTIONS, "deterministic"
_START_AFRESH = "Leave out --resume to start afresh."

_active_run_ids: set[str] = set()  # of the runs that are going on in this process


def _compared_options(options: Options) -> dict[str, Any]:
    """The options that a checkpoint stores, and that a resumed run must share with it."""
    return {name: value for name, value in options.used().items() if name not in _NOT_COMPARED}


def _checksum(arrays: Iterable[np.ndarray]) -> int:
    """The CRC-32 of the bytes of some arrays of any shape, end to end."""
    checksum = 0
    for array in arrays:
        for block in blocks(np.ravel(array)):
            checksum = zlib.crc32(block.data, checksum)
    return checksum


def _guidance_checksums(guidance: Guidance) -> dict[str, int]:
    """A checksum of what --synonyms and --init gave, under the name of each option in use."""
    checksums = {}
    if guidance.synonyms is not None:
        checksums["synonyms"] = _checksum([guidance.synonyms])
    if guidance.start:
        checksums["init"] = _checksum([guidance.start.word_ids, *guidance.start.tensors.values()])
    return checksums


def _find_earlier_runs(base_path: Path) -> dict[Path, _Record]:
    """The records of the checkpoints at NAME, NAME-2 and so on, where NAME is `base_path`."""
    records = {}
    if base_path.exists():
        records[base_path] = checkpoint_file.read_record(base_path)
    for path in sorted(base_path.parent.glob(f"{glob.escape(base_path.name)}-*")):
        number = path.name.rpartition("-")[2]
        if not number.isdecimal():
            continue
        try:
            record = checkpoint_file.read_record(path)
        except RobustgramError:  # it may be a file of the user's
            continue
        if record.get("name") == base_path.name:
            records[path] = record
    return records


def _is_running(record: _Record) -> bool:
    """Whether the run that wrote a record is still going on, on this machine."""
    # An old record names no process and no run. The defaults here make it count as over.
    pid, start_time = record.get("process", (os.getpid(), 0))
    if pid == os.getpid():
        return record.get("run") in _active_run_ids
    try:
        process = psutil.Process(pid)
        # The time tells the run's process from a later one that was given the same id.
        return process.create_time() == start_time and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _options_mismatch(
    given_options: Options, path: Path, record: _Record
) -> RobustgramError | None:
    """The error to report if the run at `path` was given other options, or else None."""
    options = _compared_options(given_options)
    # Today an --lr that is not given is worked out from the corpus. The first release filled in the
    # plain default at once, and `fixed_lr` marks the checkpoints that it wrote.
    if record["fixed_lr"] and given_options.lr == AUTOMATIC:
        options["lr"] = OPTIONS["lr"].default
    for name, earlier_value in record["given"].items():
        value = options.get(name)
        if value == earlier_value:
            continue
        difference = f"another {flag(name)}"
        if AUTOMATIC not in (earlier_value, value):
            difference += f": {earlier_value!r}, not {value!r}"
        return UsageError(
            f"{path} was saved by a run with {difference}. To go on with that run, give the same "
            f"options as then. {_START_AFRESH}"
        )
    return None


def _with_earlier_choices(given_options: Options, record: _Record, n_tokens: int) -> Options:
    """The given options, with the values that the run of this record chose for itself."""
    choices = migrations.unrecorded_options(record["chosen"])
    for name, chosen_value in record["chosen"].items():
        was_chosen = chosen_value != record["given"][name]
        if was_chosen or getattr(given_options, name) == AUTOMATIC:
            choices[name] = chosen_value
    was_in_lockstep = record.get("lockstep", False)
    if was_in_lockstep != given_options.in_lockstep(n_tokens):
        choices["deterministic"] = was_in_lockstep
    return replace(given_options, **choices)


class Checkpoint:
    """The file that holds one run's state.

    Make it before the corpus is read, and call `with_resumed_rules` and `match_options`. Once the
    corpus is read, call `begin` and `start_clock`. At each of these steps, the earlier runs that
    turn out to differ from this one are ruled out. Training then calls `save` whenever one is
    `due`.
    """

    # These are set by `begin`.
    _corpus: Corpus
    _given: Options
    _guidance_checksums: dict[str, int]
    # These are set by `start_clock`.
    _chosen: Options
    _next_save_time: float

    def __init__(
        self, path: str | os.PathLike[str], every: float, resume: bool | None, progress: Progress
    ) -> None:
        """Look for earlier runs. The state will be saved `every` so many seconds, or never for 0.

        With `resume` True, an earlier run goes on, and one that differs is an error. With None, an
        earlier run goes on only if it is the same run. With False, none goes on.
        """
        if not (isinstance(every, int | float) and every >= 0):
            raise UsageError(f"--checkpoint-every must be a number of seconds, not {every!r}.")
        self._base_path = Path(path)  # NAME
        self._path = self._base_path  # the one of NAME, NAME-2 and so on that this run uses
        self._interval = float(every)
        self._resume = resume
        self._progress = progress
        self._has_announced = False
        self._run_id = secrets.token_hex(8)
        self._replaceable_run_ids = {self._run_id}  # and later, that of a run that is taken over
        self.resumed: TrainingState | None = None  # the state to go on from

        self._earlier_runs = _find_earlier_runs(self._base_path)  # that have not been ruled out
        destination.check(self._base_path, output_kinds.CHECKPOINT)
        if resume and not self._earlier_runs:
            warn(f"There is no checkpoint at {path}, so the run starts from the beginning.")

    @contextmanager
    def running(self) -> Iterator[None]:
        """A context in which no other run takes this one's file."""
        _active_run_ids.add(self._run_id)
        try:
            yield
        finally:
            _active_run_ids.remove(self._run_id)

    def _rule_out(self, find_mismatch: Callable[[Path, _Record], RobustgramError | None]) -> None:
        """Forget each earlier run for which `find_mismatch` returns an error.

        If the user asked to resume and no run is left, the first of those errors is raised.
        """
        matching_runs = {}
        errors = []
        for path, record in self._earlier_runs.items():
            error = find_mismatch(path, record)
            if error is None:
                matching_runs[path] = record
            else:
                errors.append(error)
        if self._resume and errors and not matching_runs:
            raise errors[0]
        self._earlier_runs = matching_runs

    def with_resumed_rules(self, user_options: Options) -> Options:
        """The options, with --rules lowered to the version that the run to be resumed used.

        A run that began under an earlier release must cut its text into the same words again.
        """
        versions = {record["given"]["rules"] for record in self._earlier_runs.values()}
        if not self._resume or len(versions) != 1:
            return user_options
        return replace(user_options, rules=min(user_options.rules, versions.pop()))

    def match_options(self, user_options: Options) -> dict[str, Any]:
        """Rule out the earlier runs that were given other options.

        If a run is to be resumed, return those of its choices that decide which words are read, by
        their options' names. The text must be read with the same choices again. One of them is
        --learn-count, the fewest uses that a word needs to take part in training.
        """
        self._rule_out(partial(_options_mismatch, user_options))
        if not (self._resume and self._earlier_runs):
            return {}
        record = next(iter(self._earlier_runs.values()))
        chosen = record["chosen"]
        # An option that is newer than the checkpoint gets the value that matches the old behaviour.
        reading_choices = migrations.unrecorded_options(chosen)
        if "learn_count" in chosen:
            reading_choices["learn_count"] = chosen["learn_count"]
        return reading_choices

    def older_behaviour(self) -> dict[str, Any]:
        """Options that are newer than the one run that may be resumed, with the values it had."""
        if self._resume is False or len(self._earlier_runs) != 1:
            return {}
        (record,) = self._earlier_runs.values()
        return migrations.unrecorded_options(record["chosen"])

    def has_run_with(self, options: Options) -> bool:
        """Whether an earlier run was given these options."""
        runs = self._earlier_runs.items()
        return any(_options_mismatch(options, path, record) is None for path, record in runs)

    def resumed_lemmas(self) -> Lemmas | None:
        """The table of lemmas of the run that is to be resumed, once the options are matched.

        With that table the text gives the same words again, whatever library is installed now.
        """
        # Several runs with these options are on different texts, and any of them may be this one.
        if not self._resume or len(self._earlier_runs) != 1:
            return None
        (record,) = self._earlier_runs.values()
        return Lemmas.from_record(record["lemmas"]) if "lemmas" in record else None

    @cached_property
    def _corpus_checksum(self) -> int:
        corpus = self._corpus
        return _checksum([*pack_keys(corpus.keys).values(), corpus.ids, corpus.lines])

    def _input_mismatch(self, path: Path, record: _Record) -> RobustgramError | None:
        """The error to report if the run at `path` had other inputs or is running, or else None."""
        if record["corpus"] != self._corpus_checksum:
            return RobustgramError(
                f"{path} was saved by a run on other text than {self._corpus.name}. To go on with "
                f"that run, give the same text as then. {_START_AFRESH}"
            )
        for name, earlier_checksum in record.get("guides", {}).items():
            if self._guidance_checksums.get(name) != earlier_checksum:
                return RobustgramError(
                    f"The input of {flag(name)} has changed since {path} was saved. To go on with "
                    f"that run, put {getattr(self._given, name)} back as it was. {_START_AFRESH}"
                )
        if _is_running(record):
            return RobustgramError(
                f"{path} belongs to a run that is still going on. Wait for that run to end, or "
                "stop it."
            )
        return None

    def begin(self, corpus: Corpus, given: Options, guidance: Guidance) -> Options:
        """Take over the file of an earlier run with the same inputs, if there is one.

        Return the options to train with. If that run goes on, they include what it had chosen.
        """
        self._corpus = corpus
        self._given = given
        self._guidance_checksums = _guidance_checksums(guidance)
        self._rule_out(self._input_mismatch)
        if not self._earlier_runs:
            if self._base_path.exists():
                warn(
                    f"{self._base_path} holds another run, so this run leaves that file alone. "
                    "Remove the file if you do not mean to go on with the other run."
                )
            return given

        self._path, record = next(iter(self._earlier_runs.items()))
        self._replaceable_run_ids.add(record.get("run", ""))
        if self._resume is False:
            warn(
                f"{self._path} holds an unfinished run, and will be replaced, since this run "
                "starts from the beginning. To go on with the unfinished run instead, stop now and "
                "give --resume."
            )
            return given

        self.resumed = checkpoint_file.read_state(self._path)
        epoch = len(record["moment"]["losses"]) + 1  # there is a loss for each finished epoch
        self._progress.say(f"Continuing from the checkpoint {self._path}, in epoch {epoch}.")
        return _with_earlier_choices(given, record, n_tokens=len(corpus.ids))

    def start_clock(self, chosen: Options) -> None:
        """Note the options that training starts with, and count from now to the first save."""
        self._chosen = chosen
        self._next_save_time = time.monotonic() + self._interval

    def due(self) -> bool:
        """Whether it is time to save."""
        return self._interval > 0 and time.monotonic() >= self._next_save_time

    def _is_taken(self, path: Path) -> bool:
        """Whether there is a file at this path that is not this run's to replace."""
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
            return False
        try:
            record = checkpoint_file.read_record(path)
        except RobustgramError:
            return True
        return record.get("run", "") not in self._replaceable_run_ids

    def _claim_path(self) -> Path:
        """The file to save in. It is sought each time, since another run may have taken it."""
        number = 2
        while self._is_taken(self._path):
            self._path = Path(f"{self._base_path}-{number}")
            number += 1
        return self._path

    def _run_facts(self) -> _Record:
        """What a checkpoint's record says of this run, so that a later one can recognise it."""
        facts: _Record = {
            "name": self._base_path.name,
            "run": self._run_id,
            "process": [os.getpid(), psutil.Process().create_time()],
            "corpus": self._corpus_checksum,
            "guides": self._guidance_checksums,
            "lockstep": self._chosen.in_lockstep(len(self._corpus.ids)),
            "given": _compared_options(self._given),
            "chosen": _compared_options(self._chosen),
        }
        lemmas = self._corpus.word_rules.lemmas
        if lemmas:
            facts["lemmas"] = lemmas.record()
        return facts

    def save(self, state: TrainingState) -> None:
        """Write the state. If that fails, the user is warned and training goes on."""
        run_facts = self._run_facts()
        start_time = time.monotonic()
        try:
            checkpoint_file.write(self._claim_path(), run_facts, state)
            if not self._has_announced:
                self._progress.say(
                    f"Saved the work so far in {self._path}. If this run is stopped, give the same "
                    "command with --resume to go on."
                )
                self._has_announced = True
        except RobustgramError as error:
            warn(
                "Training goes on without a new checkpoint, so the latest work would be lost if "
                f"the run were stopped. {error.args[0]}"
            )
        end_time = time.monotonic()
        wait = max(self._interval, _WAIT_FACTOR * (end_time - start_time))
        self._next_save_time = end_time + wait

    def remove(self) -> None:
        """Remove this run's file, once the run is over."""
        destination.remove(self._claim_path())
