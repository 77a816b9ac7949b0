"""What robustgram raises and warns with."""

import re
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any


class RobustgramError(Exception):
    """Something that the user can put right. The message says what, where and how."""

    def __str__(self) -> str:
        """The message, which names flags, followed by the keywords that Python uses for them."""
        message = str(self.args[0])
        flags = dict.fromkeys(re.findall(r"(?<!\S)--([a-z][a-z-]*)", message))
        keywords = ", ".join(f"{flag.replace('-', '_')}=" for flag in flags)
        return f"{message} (In Python: {keywords})" if keywords else message


class UsageError(RobustgramError, ValueError):
    """An option or argument that cannot be right, whatever the data."""


class UnknownWordError(RobustgramError, KeyError):
    """A word that the model lacks. It is a KeyError, as in gensim."""


class RobustgramWarning(UserWarning):
    """The work went on, but the user should know this."""


def warn(message: str) -> None:
    warnings.warn(message, RobustgramWarning, stacklevel=3)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(items: Sequence[object], most: int = 5, width: int = 60) -> str:
    """The first few items and the number of the rest, as text for a message."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(repr(item)[:width] for item in items[:most]) + more


def install_hint(name: str) -> str:
    """How to add an extra. It names the packages, since robustgram may have come as a wheel."""
    from importlib import metadata

    try:
        listed = [each.partition(";") for each in metadata.requires("robustgram") or ()]
    except metadata.PackageNotFoundError:
        listed = []
    marks = f"extra == '{name}'", f'extra == "{name}"'
    if wanted := [f'"{package.strip()}"' for package, _, mark in listed if mark.strip() in marks]:
        return f"Run: pip install {' '.join(wanted)}"
    return f'In robustgram\'s folder, run: pip install ".[{name}]"'


def extra(module: str, name: str, subject: str) -> Any:
    """A module that comes with an optional extra."""
    try:
        return import_module(module)
    except ImportError:
        raise RobustgramError(
            f"{subject} need {module.partition('.')[0]}. {install_hint(name)}"
        ) from None
