"""Write the command line that repeats, in a terminal, a question that was asked on the page."""

import os
import shlex
import subprocess
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...options import CONCORDANCE_OPTIONS, flag
from ...runtime.file_names import names_file_of_words
from ..results.result import Question

# The commands that take only some of the options of `train`.
_OPTIONS_OF_COMMAND: dict[str, Collection[str]] = {
    "concordance": CONCORDANCE_OPTIONS,
    "info": (),
}
_UNNAMED_ARGUMENTS = ("word", "text")  # `concordance` and `search` take these without a flag
# The shells of Windows act on these unless they are in quotes.
_SPECIAL_ON_WINDOWS = frozenset("|^&<>(){},;'@#")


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
            *_argument_flags(question.arguments),
            *self._option_flags(question),
            *_trailing_arguments(question.arguments),
        ]
        words = [str(part) for part in parts]
        return " ".join(map(_quote_for_windows, words)) if os.name == "nt" else shlex.join(words)

    def _option_flags(self, question: Question) -> Iterator[object]:
        """The options that the question does not set itself. An object has no flag."""
        accepted = _OPTIONS_OF_COMMAND.get(question.command, self.options)  # most take them all
        for name, value in self.options.items():
            if name not in accepted or name in question.arguments:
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
    """A question's arguments as flags, without the empty ones.

    A list has words, which follow a single flag. Each item of a tuple gets a flag of its own.
    """
    for name, value in arguments.items():
        if value in (None, "", [], ()) or value is False:
            continue
        if name in _UNNAMED_ARGUMENTS:
            if not _looks_like_flag(value):
                yield value
        elif name == "output":
            yield from ("-o", value)
        elif value is True:
            yield flag(name)
        elif isinstance(value, list):
            yield from _word_list(flag(name), [str(word) for word in value])
        else:
            for item in value if isinstance(value, tuple) else [value]:
                yield from (flag(name), item)


def _word_list(list_flag: str, words: list[str]) -> Iterator[str]:
    """A flag and its words, written so that none is taken for a file or for another flag."""
    for position, word in enumerate(words):
        if position == 0 or _looks_like_flag(word):
            yield list_flag
        yield f"{word}," if names_file_of_words(word) else word


def _trailing_arguments(arguments: Mapping[str, Any]) -> Iterator[object]:
    """An argument that has no flag, and looks like one itself, must come last and after "--"."""
    for name in _UNNAMED_ARGUMENTS:
        if _looks_like_flag(arguments.get(name)):
            yield from ("--", arguments[name])


def _looks_like_flag(value: object) -> bool:
    return str(value).startswith("-")
