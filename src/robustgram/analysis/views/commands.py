"""Write the command line that repeats, in a terminal, a question that was asked on the page."""

import os
import shlex
import subprocess
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...options import CONCORDANCE_OPTIONS, TEXT_OPTIONS, flag
from ..results.result import Question

# The commands that take only some of the options of `train`.
_OPTIONS_OF_COMMAND: dict[str, Collection[str]] = {
    "concordance": CONCORDANCE_OPTIONS,
    "tokens": TEXT_OPTIONS,
    "info": (),
}
_SPECIAL_ON_WINDOWS = frozenset("|^&<>()")  # the shell acts on these unless they are in quotes


@dataclass(frozen=True)
class CommandWriter:
    """Writes commands for one corpus, and the options with which that corpus was opened."""

    paths: Sequence[Path]  # there are none if the texts are in memory
    options: Mapping[str, Any] = field(default_factory=dict)

    def line(self, question: Question) -> str:
        """The command line, quoted for this system's shell."""
        corpus: Sequence[object] = self.paths or ["CORPUS"]
        parts = [
            "robustgram",
            question.command,
            *corpus,
            *self._option_flags(question.command),
            *_argument_flags(question.arguments),
        ]
        words = [str(part) for part in parts]
        return " ".join(map(_quote_for_windows, words)) if os.name == "nt" else shlex.join(words)

    def _option_flags(self, command: str) -> Iterator[object]:
        """The options as flags. An object, such as a tokenizer function, has no flag."""
        accepted = _OPTIONS_OF_COMMAND.get(command, self.options)  # other commands take them all
        for name, value in self.options.items():
            if name not in accepted:
                continue
            if isinstance(value, bool):
                yield flag(name if value else f"no_{name}")
            elif isinstance(value, list | tuple):
                for item in value:
                    yield from (flag(name), item)
            elif isinstance(value, str | int | float | Path):
                yield from (flag(name), value)


def _quote_for_windows(word: str) -> str:
    """Python quotes a word that has a space, but a set such as colour|color needs quotes too."""
    quoted = subprocess.list2cmdline([word])
    if quoted == word and _SPECIAL_ON_WINDOWS.intersection(word):
        return f'"{word}"'
    return quoted


def _argument_flags(arguments: Mapping[str, Any]) -> Iterator[object]:
    """A question's arguments as flags, without the empty ones. A list follows a single flag."""
    for name, value in arguments.items():
        if value in (None, "", []) or value is False:
            continue
        if name == "word":  # `concordance` takes its word without a flag
            yield value
        elif name == "output":
            yield from ("-o", value)
        elif value is True:
            yield flag(name)
        elif isinstance(value, list):
            yield from (flag(name), *value)
        else:
            yield from (flag(name), value)
