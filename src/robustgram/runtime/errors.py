"""What robustgram raises and warns with."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from typing import Any, NamedTuple

# A flag at the start of a word. In "Lower --min-count from 5", the group is "min-count".
_FLAG = re.compile(r"(?<!\S)--([a-z][a-z-]*)")


class RobustgramError(Exception):
    """An error that you can put right. The message says what is wrong, and what to do."""

    def __str__(self) -> str:
        """The message, which names flags, followed by the keywords that Python uses for them."""
        message = str(self.args[0])
        distinct_flags = dict.fromkeys(_FLAG.findall(message))
        if not distinct_flags:
            return message
        keywords = ", ".join(flag.replace("-", "_") + "=" for flag in distinct_flags)
        return f"{message} (In Python: {keywords})"


class UsageError(RobustgramError, ValueError):
    """An option or argument that cannot be right, whatever the data."""


class UnknownWordError(RobustgramError, KeyError):
    """A word that the model lacks. It is a KeyError, as in gensim."""


class RobustgramWarning(UserWarning):
    """A warning that the work went on, but that something may affect its result."""


class _WarningLog(NamedTuple):
    """The distinct warnings of one block of `logging_warnings`."""

    messages: list[str]
    shows: bool  # whether the user sees them too


# The logs that are open in this thread, from the outermost to the innermost.
_OPEN_LOGS: ContextVar[tuple[_WarningLog, ...]] = ContextVar("warning logs", default=())


def warn(message: str) -> None:
    """Give a warning. While a log is open, the same warning is shown only once."""
    logs = _OPEN_LOGS.get()
    is_shown = all(log.shows and message not in log.messages for log in logs)
    log_warnings([message])
    if is_shown:
        warnings.warn(message, RobustgramWarning, stacklevel=3)


def log_warnings(messages: Iterable[str]) -> None:
    """Add warnings to every open log, without showing them."""
    for message in messages:
        for log in _OPEN_LOGS.get():
            if message not in log.messages:
                log.messages.append(message)


@contextmanager
def logging_warnings(show: bool = True) -> Iterator[list[str]]:
    """Open a log: a list that gathers the distinct warnings that are given inside this block.

    If `show` is False, the warnings are logged but are not shown to the user.
    """
    log = _WarningLog([], show)
    token = _OPEN_LOGS.set((*_OPEN_LOGS.get(), log))
    try:
        yield log.messages
    finally:
        _OPEN_LOGS.reset(token)


def counted(number: int, noun: str) -> str:
    """A number with its noun, such as "1 word" or "1,200 words"."""
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def list_some(items: Sequence[object], most: int = 5, width: int = 60) -> str:
    """The first few items, each cut to `width` characters, and the number of the rest."""
    listing = ", ".join(repr(item)[:width] for item in items[:most])
    if len(items) > most:
        return f"{listing} and {len(items) - most:,} more"
    return listing


def _packages_of_extra(name: str) -> list[str]:
    """The requirements of an optional extra, or none if robustgram is not installed."""
    from importlib import metadata

    try:
        requirements = metadata.requires("robustgram") or []
    except metadata.PackageNotFoundError:
        return []
    packages = []
    for requirement in requirements:  # such as: pandas>=2; extra == "tables"
        package, _, marker = requirement.partition(";")
        if marker.strip() in (f"extra == '{name}'", f'extra == "{name}"'):
            packages.append(package.strip())
    return packages


def install_hint(name: str) -> str:
    """A sentence on how to install an optional extra.

    The sentence names the extra's packages, since robustgram may have come as a wheel.
    """
    packages = _packages_of_extra(name)
    if not packages:
        return f'In robustgram\'s folder, run: pip install ".[{name}]"'
    arguments = " ".join(f'"{package}"' for package in packages)
    return f"Run: pip install {arguments}"


def import_extra(module: str, extra: str, needed_by: str) -> Any:
    """Import a module that comes with the optional `extra`.

    `needed_by` says what needs the module, as a plural that can open a message: "Data frames".
    """
    try:
        return import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise RobustgramError(f"{needed_by} need {package}. {install_hint(extra)}") from None
