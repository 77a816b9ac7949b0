"""Read CoNLL-U and CoNLL-U Plus, and yield a sentence on each line.

Such a file has a row for each word, a blank line after each sentence, and comments that start
with #. Ordinary sentences are read many at a time by `conllu_bulk.py`, and the rest line by line.
"""

import re
from collections.abc import Iterator

from .conllu_bulk import read_in_bulk
from .job import DocumentStart, Pieces, ReadJob
from .word_rows import chosen_column, take_text

_STANDARD_COLUMNS = [
    "id",
    "form",
    "lemma",
    "upos",
    "xpos",
    "feats",
    "head",
    "deprel",
    "deps",
    "misc",
]
_LONGEST_SENTENCE = 1 << 22  # characters that may wait for a blank line
_SMALLEST_BULK = 2000  # characters. A shorter chunk is read sooner line by line.
_BEFORE_NEW_DOCUMENT = re.compile(r"\n(?=# ?newdoc)")  # the line feed before "# newdoc id = a"
_NON_WORD_ID = re.compile(r"\d+[-.]\d+")  # 1-2 is a multiword token, and 5.1 is an empty node
_NON_WORD = "a multiword token or empty node"


def read_conllu(job: ReadJob) -> Pieces:
    """Yield the sentences. `# newdoc` starts a document, and the comments there describe it."""
    reader = _ConlluReader(job)
    for chunk in _chunks(job):
        yield from reader.read(chunk)


def _chunks(job: ReadJob) -> Iterator[str]:
    """The text in chunks of whole lines, without the last line feed. A document starts a chunk."""
    waiting = ""
    for block in job.text_with_short_lines():
        waiting += block
        end = _chunk_end(waiting)
        if end is None:
            continue
        chunk = waiting[:end]
        if "newdoc" in chunk:
            yield from _BEFORE_NEW_DOCUMENT.split(chunk)
        else:
            yield chunk
        waiting = waiting[end + 1 :]
    yield from _BEFORE_NEW_DOCUMENT.split(waiting)


def _chunk_end(text: str) -> int | None:
    """The offset of the line feed at which a chunk ends, or None if more text is needed.

    A chunk ends with the last blank line, or with any line if a sentence is too long to wait for.
    """
    sentence_end = text.rfind("\n\n")
    if sentence_end >= 0:
        return sentence_end + 1
    if len(text) > _LONGEST_SENTENCE and "\n" in text:
        return text.rfind("\n")
    return None


class _ConlluReader:
    """Reads one file's chunks in turn."""

    def __init__(self, job: ReadJob) -> None:
        self._job = job
        self._columns = _STANDARD_COLUMNS
        self._column = 1  # the index of the column to read, chosen at each document's first word
        self._line_number = 0
        self._in_sentence = False
        # The metadata of a document whose first word has not come yet. It is None after that word.
        self._pending_cells: dict[str, str] | None = {}

    def read(self, chunk: str) -> Pieces:
        """Yield a chunk's text. A document's first sentence is always read line by line."""
        if self._pending_cells is not None or chunk.startswith(("# newdoc", "#newdoc")):
            first_sentence, separator, chunk = chunk.partition("\n\n")
            if not separator:
                yield from self._read_lines(first_sentence)
                return
            yield from self._read_lines(first_sentence + "\n")
        bulk = read_in_bulk(chunk, self._column) if self._suits_bulk(chunk) else None
        if bulk is None:
            yield from self._read_lines(chunk)
            return
        self._line_number += bulk.n_lines
        self._job.left_out(_NON_WORD, bulk.n_non_words)
        yield bulk.text

    def _suits_bulk(self, chunk: str) -> bool:
        """Whether a chunk is worth reading in bulk, and the reader's state allows that."""
        return (
            len(chunk) > _SMALLEST_BULK
            and self._pending_cells is None
            and not self._in_sentence
            and self._columns == _STANDARD_COLUMNS
            and 0 < self._column < len(_STANDARD_COLUMNS) - 1  # it has a tab on each side
            and "global.columns" not in chunk
        )

    def _read_lines(self, chunk: str) -> Pieces:
        """Read a chunk line by line, which copes with any file and names a faulty line."""
        words: list[str] = []
        for line in chunk.split("\n"):
            self._line_number += 1
            fields = line.split("\t")
            fits_columns = len(fields) == len(self._columns)
            if not line.strip():
                if self._in_sentence:
                    words.append("\n")
                self._in_sentence = False
            # Where the first column is not the ID, the row of a hashtag starts with # too.
            elif line[0] == "#" and (
                self._columns[0] == "id" or not fits_columns or " " in fields[0]
            ):
                self._read_comment(line, words)
            elif not fits_columns:
                fault = f"found {len(fields)} fields between tabs, not {len(self._columns)}"
                raise self._job.error(self._line_number, fault)
            else:
                if self._pending_cells is not None:
                    self._choose_column()
                    yield from _text_if_any(words)
                    yield DocumentStart(self._pending_cells)
                    self._pending_cells = None
                self._read_row(fields, words)
                self._in_sentence = True
        yield from _text_if_any(words)

    def _declare_columns(self, columns: list[str]) -> None:
        """Take the columns of the rows that follow. An empty list declares nothing."""
        if not columns or columns == self._columns:
            return
        self._columns = columns
        if self._pending_cells is None:  # a document is under way, and its column may have moved
            self._choose_column(self._line_number)

    def _choose_column(self, line_number: int = 0) -> None:
        self._column = chosen_column(self._job, self._columns, "form")
        if self._column >= len(self._columns):
            fault = f"there is no column {self._column + 1}"
            raise self._job.error(line_number, fault, "Check --column")
        self._job.log.note("text_column", self._columns[self._column])

    def _read_comment(self, line: str, words: list[str]) -> None:
        """Act on a comment like `# name = value`. A new paragraph adds a line feed to `words`."""
        name, _, value = line[1:].partition("=")
        name = name.strip()
        value = value.strip()
        if name == "global.columns":
            self._declare_columns(value.lower().split())
        elif name.startswith("newdoc"):
            if self._pending_cells is None:
                self._pending_cells = {}
            column = name[len("newdoc ") :].strip()
            self._pending_cells[column if column else "id"] = value
        elif name.startswith("newpar"):
            if self._pending_cells is None:
                words.append("\n")
        elif self._pending_cells is not None and value and name not in ("text", "sent_id"):
            self._pending_cells[name.removeprefix("meta::")] = value

    def _read_row(self, fields: list[str], words: list[str]) -> None:
        """Add a row's word to `words`. The form stands in for a cell that is left empty, as _."""
        columns = self._columns
        word = fields[self._column]
        if columns[0] == "id" and not fields[0].isdecimal():
            if not _NON_WORD_ID.fullmatch(fields[0]):
                fault = f"{fields[0][:40]!r} is no word's number"
                raise self._job.error(self._line_number, fault)
            self._job.left_out(_NON_WORD)
            return
        if word == "_" and "form" in columns:
            word = fields[columns.index("form")]
            if word != "_":
                missing = columns[self._column]
                self._job.warn(f"some words have no {missing}, and their forms stand in.")
        words.append(word)


def _text_if_any(words: list[str]) -> Iterator[str]:
    text = take_text(words)
    if text:
        yield text
