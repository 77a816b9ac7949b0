"""What the page asks, checked, and the command that asks the same."""

import math
import os
import shlex
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..analysis.design.groups import GroupColumns
from ..analysis.study.data import StudyData
from ..options import CONCORDANCE_OPTIONS, TEXT_OPTIONS, flag
from ..runtime.arrays import Key
from ..runtime.errors import UsageError
from ..text.tables import plain

_LONGEST, _MOST = 1000, 200  # characters of a text, and items of a list
_GROUPS, _LEVELS = 12, 30  # about so many periods are offered first, or a column of so few names
_OF_TIME = "year", "date", "time", "created", "created_utc", "decade", "period"


@dataclass(frozen=True)
class Asked:
    """It has only words and names of columns. Lists of words are never taken for files."""

    word: str = ""
    by: str = ""
    step: str = ""
    cluster: str = ""
    control: str = ""
    against: list[Key] = field(default_factory=list)
    towards: list[Key] = field(default_factory=list)
    away_from: list[Key] = field(default_factory=list)
    near: str = ""
    span: str = ""  # of one group
    page: str = ""
    names: list[str] = field(default_factory=list)  # of a word's parts
    title: str = ""
    description: str = ""
    source: str = ""
    passages: str = ""  # "yes" to quote the texts in a page

    @classmethod
    def of(cls, given: object) -> Self:
        if not isinstance(given, Mapping):
            raise UsageError("A question must be an object of JSON.")
        kinds = {own.name: str if own.default == "" else list for own in fields(cls)}
        for name, value in given.items():
            items = value if isinstance(value, list) else [value]
            fit = all(isinstance(item, str) and len(item) <= _LONGEST for item in items)
            if type(value) is not kinds.get(name) or not fit or len(items) > _MOST:
                raise UsageError(
                    f"Cannot use {name[:40]!r}. A question takes {', '.join(kinds)}, with up to "
                    f"{_MOST} words of {_LONGEST:,} characters."
                )
        return cls(**given)

    @property
    def grouping(self) -> GroupColumns:
        if not self.by:
            return GroupColumns(None)
        controls = [self.control] if self.control else []
        return GroupColumns(self.by, self.step or None, controls, self.cluster or None)

    def flags(self, *names: str) -> list[str]:
        found: list[str] = []
        for name in names:
            if value := getattr(self, name):
                words = map(str, value) if isinstance(value, list) else [value]
                found += [f"--{name.replace('_', '-')}", *words]
        return found


@dataclass(frozen=True)
class Commands:
    """Writes commands for the corpus and the options that `explore` was given."""

    paths: Sequence[Path]
    options: Mapping[str, Any] = field(default_factory=dict)

    def _flags(self, command: str) -> Iterator[object]:
        taken = {"concordance": CONCORDANCE_OPTIONS, "tokens": TEXT_OPTIONS, "info": ()}
        for name in (name for name in self.options if name in taken.get(command, [name])):
            if isinstance(value := self.options[name], bool):
                yield flag(name if value else f"no_{name}")
            elif isinstance(value, str | int | float | Path | list | tuple):
                for item in value if isinstance(value, list | tuple) else [value]:
                    yield from (flag(name), item)

    def line(self, command: str, *rest: object) -> str:
        corpus: Sequence[object] = self.paths or ["CORPUS"]
        words = [str(own) for own in ("robustgram", command, *corpus, *self._flags(command), *rest)]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def first_question(study: StudyData) -> dict[str, str]:
    """A column of time with a round step, or else the first column of a few names."""
    columns = study.corpus.origins.columns if study.corpus.origins else {}
    varied = {name: size for name, own in columns.items() if (size := len(own.distinct)) > 1}
    for name in (name for wanted in _OF_TIME for name in varied if plain(name) == wanted):
        column = study.columns({name: "--by"})[name]
        if len(values := column.exact[np.isfinite(column.exact)]) > 1:
            rough = float(np.ptp(values)) / _GROUPS
            if column.kind == "date" and rough < 0.4:
                units = ("day", 0.005), ("week", 0.03), ("month", 0.15), ("quarter", 1)
                return {"by": name, "step": next(unit for unit, most in units if rough < most)}
            power = 10 ** math.floor(math.log10(max(rough, 1)))
            step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
            return {"by": name, "step": str(step)}
    few = (name for name, size in varied.items() if size <= _LEVELS and name != "file")
    return {"by": next(few, "")}
