"""What robustgram raises and warns with."""

import re
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any

# A flag at the start of a word. In "Lower --min-count from 5", the group is "min-count".
_FLAG = re.compile(r"(?<!\S)--([a-z][a-z-]*)")


class RobustgramError(Exception):
    """Something that the user can put right. The message says what, where and how."""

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
    """The work went on, but the user should know this."""


def warn(message: str) -> None:
    warnings.warn(message, RobustgramWarning, stacklevel=3)


def counted(number: int, noun: str) -> str:
    """A number with its noun, such as "1 word" or "1,200 words"."""
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def some(items: Sequence[object], most: int = 5, width: int = 60) -> str:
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


def extra(module: str, name: str, subject: str) -> Any:
    """Import a module that comes with the optional extra `name`.

    `subject` is what needs the module, as a plural that can open a message, such as "Data frames".
    """
    try:
        return import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise RobustgramError(f"{subject} need {package}. {install_hint(name)}") from None
