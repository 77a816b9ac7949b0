"""Write options/keywords.py, which type checkers and editors need spelt out, from the catalogue."""

import subprocess
import sys
import textwrap
from pathlib import Path

from robustgram.options import catalogue

TARGET = Path(catalogue.__file__).with_name("keywords.py")
HEAD = '''"""Keyword arguments as types. `make keywords` writes this file from the catalogue."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

Conditions: TypeAlias = str | Sequence[str] | Mapping[str, Any]


class HasVectors(Protocol):
    """Stands for `Model`, which is defined further down the order of imports."""

    @property
    def vectors(self) -> Any: ...
'''
GROUPS = {
    "NextItemOptions": catalogue.NEXT_ITEM_OPTIONS,
    "ConcordanceOptions": catalogue.CONCORDANCE_OPTIONS,
    "ReadingOptions": catalogue.READING_OPTIONS,
    "TallyOptions": catalogue.TALLY_OPTIONS,
    "CountOptions": catalogue.COUNT_OPTIONS,
    "UpdateOptions": [*catalogue.UPDATE_OPTIONS, "tokenizer"],
    "TrainOptions": list(catalogue.OPTIONS),
}


def largest_base(names, earlier_classes):
    """The name of the largest earlier class whose options are all among `names`."""
    candidates = [title for title, options in earlier_classes.items() if set(options) <= set(names)]
    return max(candidates, key=lambda title: len(earlier_classes[title]))


def docstring(text):
    """The text as the docstring of a field, on as many lines as it needs."""
    indent = " " * 4
    return textwrap.fill(
        f'"""{text}"""',
        100,
        initial_indent=indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
    )


def formatted(code):
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", TARGET]
    return subprocess.check_output(command, input=code, encoding="utf-8")


def source():
    """The text of keywords.py. Each class declares only the options that it does not inherit."""
    lines = [HEAD]
    earlier_classes = {"TypedDict": []}
    for title, names in GROUPS.items():
        base = largest_base(names, earlier_classes)
        lines.append(f"class {title}({base}, total=False):")
        for name in names:
            if name not in earlier_classes[base]:
                option = catalogue.OPTIONS[name]
                lines.append(f"    {name}: {option.type_name()}")
                lines.append(docstring(option.help))
        earlier_classes[title] = names
    return formatted("\n".join(lines))


if __name__ == "__main__":
    TARGET.write_text(source(), "utf-8")
