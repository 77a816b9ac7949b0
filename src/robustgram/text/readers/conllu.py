"""Read CoNLL-U and CoNLL-U Plus, and yield a sentence on each line.

Such a file has a row for each word, a blank line after each sentence, and comments that start
with #. A row's fields are parted by tabs, and the field called the form is the word as written.
CoNLL-U Plus names its own columns in a comment, such as `# global.columns = ID FORM LEMMA`.

The file is cut into chunks of many sentences. A chunk of ordinary sentences is read all at once by
`conllu_bulk.py`, and any other chunk is read line by line.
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
_SMALLEST_BULK = 2000  # characters. For a shorter chunk, reading line by line is quicker.
_BEFORE_NEW_DOCUMENT = re.compile(r"\n(?=# ?newdoc)")  # the line feed before "# newdoc id = a"
_NON_WORD_ID = re.compile(r"\d+[-.]\d+")  # 1-2 is a multiword token, and 5.1 is an empty node
_NON_WORD = "a multiword token or empty node"


def read_conllu(job: ReadJob) -> Pieces:
    """Yield the sentences. `# newdoc` starts a document, and the comments there describe it."""
    reader = _ConlluReader(job)
    for chunk in _chunks(job):
        yield from reader.read(chunk)


def _chunks(job: ReadJob) -> Iterator[str]:
    r"""The text in chunks of whole lines. Every `# newdoc` line starts a new chunk.

    A chunk lacks the line feed of its last line, so `chunk.split("\n")` gives exactly its lines.
    A chunk whose last line is blank therefore ends in one line feed, and not in two.
    """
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
        self._id_column: int | None = 0  # None if the rows have no ID
        self._column = 1  # the index of the column to read, chosen at each document's first row
        self._line_number = 0
        self._in_sentence = False
        # A document's start is yielded at its first row, when its metadata is complete.
        self._awaits_first_row = True
        self._metadata: dict[str, str] = {}
        self._newdoc_names: set[str] = set()  # such as "newdoc id", of the present document
        # The comments since the last blank line describe the next document if `# newdoc` follows
        # them. Once one has, the comments up to the next blank line are that document's alone.
        self._leading_metadata: dict[str, str] = {}
        self._follows_newdoc = False

    def read(self, chunk: str) -> Pieces:
        """Yield a chunk's text. A document's first sentence is always read line by line."""
        starts_document = self._awaits_first_row or chunk.startswith(("# newdoc", "#newdoc"))
        if not starts_document:
            yield from self._read_sentences(chunk)
            return
        first_sentence, blank_line, later_sentences = chunk.partition("\n\n")
        if blank_line:
            yield from self._read_lines(first_sentence + "\n")
            yield from self._read_sentences(later_sentences)
        else:
            yield from self._read_lines(chunk)

    def _read_sentences(self, chunk: str) -> Pieces:
        """Yield a chunk's text, which is read in bulk if possible and otherwise line by line."""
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
            and not self._awaits_first_row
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
                self._follows_newdoc = False
                self._leading_metadata.clear()
            # A line that starts with # is a comment, with one exception. If the first column is not
            # the ID, the line may be the row of a word such as "#spring". Such a row has the right
            # number of fields, and no space in its first field.
            elif line[0] == "#" and (
                self._columns[0] == "id" or not fits_columns or " " in fields[0]
            ):
                self._read_comment(line, words)
            elif not fits_columns:
                fault = f"found {len(fields)} fields between tabs, not {len(self._columns)}"
                raise self._job.error(self._line_number, fault)
            else:
                if self._awaits_first_row:
                    self._choose_column()
                    yield from _flush_words(words)
                    yield DocumentStart(self._metadata)
                    self._awaits_first_row = False
                self._read_row(fields, words)
                self._in_sentence = True
        yield from _flush_words(words)

    def _declare_columns(self, columns: list[str]) -> None:
        """Take the columns of the rows that follow. An empty list declares nothing."""
        if not columns or columns == self._columns:
            return
        self._columns = columns
        self._id_column = columns.index("id") if "id" in columns else None
        if not self._awaits_first_row:  # a document is under way, and its column may have moved
            self._choose_column(self._line_number)

    def _choose_column(self, line_number: int = 0) -> None:
        """Find the column that --column asks for. An error names `line_number`, unless it is 0."""
        self._column = chosen_column(self._job, self._columns, form_column="form")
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
            self._read_newdoc(name, value)
        elif name.startswith("newpar"):
            if not self._awaits_first_row:
                words.append("\n")
        elif value and name not in ("text", "sent_id"):
            key = name.removeprefix("meta::")
            if self._awaits_first_row:
                self._metadata[key] = value
            if not self._follows_newdoc:
                self._leading_metadata[key] = value

    def _read_newdoc(self, name: str, value: str) -> None:
        """Act on a comment such as `# newdoc id = a`. A document may open with several of these.

        If the same name comes twice before any row, the earlier document had no words.
        """
        if not self._awaits_first_row or name in self._newdoc_names:
            self._awaits_first_row = True
            self._newdoc_names.clear()
            # If no blank line came after the last sentence, the comments were that sentence's.
            self._metadata = {} if self._in_sentence else dict(self._leading_metadata)
        self._newdoc_names.add(name)
        self._follows_newdoc = True
        self._leading_metadata.clear()
        key = name[len("newdoc ") :].strip()
        self._metadata[key if key else "id"] = value

    def _read_row(self, fields: list[str], words: list[str]) -> None:
        """Add a row's word to `words`. If the chosen field is "_", meaning empty, add the form."""
        columns = self._columns
        word = fields[self._column]
        id_column = self._id_column
        if id_column is not None and not fields[id_column].isdecimal():
            if _NON_WORD_ID.fullmatch(fields[id_column]):
                self._job.left_out(_NON_WORD)
                return
            if id_column == 0:  # a file with another order of columns may have its own IDs too
                fault = f"the line starts with {fields[0][:40]!r}, where a word's number should be"
                raise self._job.error(self._line_number, fault)
        if word == "_" and "form" in columns:
            word = fields[columns.index("form")]
            if word != "_":
                missing = columns[self._column]
                self._job.warn(
                    f"some words have no {missing} in the file, so those words are read as they "
                    "are written in the text."
                )
        words.append(word)


def _flush_words(words: list[str]) -> Iterator[str]:
    """Yield the words as running text, if there are any, and empty the list."""
    text = take_text(words)
    if text:
        yield text
