"""A corpus's text as it was written, for showing passages."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from ..options import Options
from ..runtime.errors import UsageError
from .documents import Document, Documents
from .files import lines_of


@dataclass(frozen=True)
class Written:
    """A stretch that a passage stays within: a row, a line, or a paragraph under a wider unit."""

    file: str
    line: int
    text: str
    numbered: bool  # its line breaks are the file's
    cells: Mapping[str, str]  # its document's


def _stretches(document: Document, unit: str) -> Iterator[Written]:
    if document.row:
        yield Written(document.file, document.row, "".join(document.blocks), False, document.cells)
        return
    lines = enumerate(lines_of(document.blocks), 1)
    for _, group in groupby(lines, lambda line: line[0] if unit == "line" else line[1].isspace()):
        numbers, texts = zip(*group, strict=True)
        yield Written(document.file, numbers[0], "".join(texts), True, document.cells)


def written_texts(
    corpus: Any, options: Options, columns: Sequence[str] | None = ()
) -> Iterator[Written]:
    """Every stretch of a corpus, with its cells in these columns, or with None in all."""
    items = [Path(corpus)] if isinstance(corpus, str | os.PathLike) else list(corpus)
    if not all(isinstance(item, str | os.PathLike) for item in items):
        raise UsageError("A concordance shows text as it was written. Give paths or texts.")
    with ExitStack() as stack:
        documents = Documents(options, stack, columns=columns)
        paths = [Path(item) for item in items if not isinstance(item, str)]
        for entry in documents.find(paths) if paths else ():
            for document in documents.each(entry):
                yield from _stretches(document, options.unit)
        documents.finish()
    for number, item in enumerate(items, 1):
        if isinstance(item, str):
            yield from _stretches(Document(f"text {number}", None, [item], {}), options.unit)
