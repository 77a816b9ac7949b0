"""A corpus's text as it was written, for showing passages."""

import os
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from ..options import Options
from ..runtime.errors import UsageError
from .documents import NO_COLUMNS, Documents
from .files import lines_of
from .mending import HIDDEN_NEWLINE, unhidden
from .readers import frames
from .records import Document


@dataclass(frozen=True)
class Written:
    """A stretch that a passage stays within: a row, a line, or a paragraph under a wider unit."""

    file: str
    line: int
    text: str
    numbered: bool  # its line breaks are the file's
    cells: Mapping[str, str]  # its document's

    @cached_property
    def shown(self) -> str:
        """The text with its hyphens and breaks inside words, which `text` hides from tokenizers."""
        return unhidden(self.text)


def _spelt_out(tokens: list[Any]) -> str:
    return " ".join(_spelt_out(t) + "\n" if isinstance(t, list) else str(t) for t in tokens)


def _stretches(document: Document, unit: str, before: int = 0) -> Generator[Written, None, int]:
    """`before` lines of the file's text lie above the document. It returns the next one's."""
    if document.row:
        text = _spelt_out(document.tokens) if document.tokens else "".join(document.blocks)
        yield Written(document.file, document.row, text, False, document.cells)
        return before
    lines = lines_of(document.blocks)
    stretches = lines if unit == "line" else ("".join(g) for _, g in groupby(lines, str.isspace))
    for text in stretches:
        yield Written(document.file, before + 1, text, True, document.cells)
        before += text.count("\n") + text.count(HIDDEN_NEWLINE) + (text[-1] != "\n")
    return before


def written_texts(
    corpus: Any, options: Options, columns: Mapping[str, str] | None = NO_COLUMNS
) -> Iterator[Written]:
    """Every stretch of a corpus, with its cells in these columns, or with None in all."""
    framed = frames.is_frame(corpus)
    listed = [Path(corpus)] if isinstance(corpus, str | os.PathLike) else corpus
    items = [] if framed else list(frames.filled(listed))
    if not all(isinstance(item, str | os.PathLike) for item in items):
        raise UsageError("A concordance shows text as it was written. Give paths or texts.")
    with ExitStack() as stack:
        documents = Documents(options, stack, columns=columns, reversible=True)
        paths = [Path(item) for item in items if not isinstance(item, str)]
        entries = [documents.of_frame(corpus)] if framed else documents.find(paths) if paths else []
        for entry in entries:
            lines = 0
            for document in documents.each(entry):
                lines = yield from _stretches(document, options.unit, lines)
        documents.finish()
    for number, item in enumerate(items, 1):
        if isinstance(item, str):
            text = documents.mended([item])
            yield from _stretches(Document(f"text {number}", None, text, {}), options.unit)
