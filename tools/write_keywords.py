"""Write options/keywords.py, which type checkers and editors need spelt out, from the catalogue."""

import subprocess
import sys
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
    "CountOptions": catalogue.COUNT_OPTIONS,
    "UpdateOptions": [*catalogue.UPDATE_OPTIONS, "tokenizer"],
    "TrainOptions": list(catalogue.OPTIONS),
}


def source():
    parts, written = [HEAD], {"TypedDict": []}
    for title, names in GROUPS.items():
        within = (base for base in written if set(written[base]) <= set(names))
        base = max(within, key=lambda base: len(written[base]))
        parts.append(f"class {title}({base}, total=False):")
        for name in (name for name in names if name not in written[base]):
            option = catalogue.OPTIONS[name]
            parts.append(f'    {name}: {option.type_name()}\n    """{option.help}"""')
        written[title] = names
    line = [sys.executable, "-m", "ruff", "format", "--stdin-filename", TARGET]
    return subprocess.check_output(line, input="\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    TARGET.write_text(source(), "utf-8")
