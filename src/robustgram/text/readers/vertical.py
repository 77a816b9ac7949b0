"""Read vertical text, which has a word on each line and tags around sentences and documents.

A word's line may go on with its part of speech and its lemma, each after a tab.
"""

from collections.abc import Iterator

from ..mending import decode_entities
from ..tables import plain
from .job import DocumentStart, Pieces, ReadJob
from .line_tags import TAG, tag_attributes
from .word_rows import WORDS_PER_BLOCK, chosen_column, take_text

_SENTENCE_TAGS = {"s", "sentence"}
_PARAGRAPH_TAGS = {"p", "paragraph", "head", "u"}
_DOCUMENT_TAGS = {"text", "doc"}
_NO_LEMMA = {"<unknown>", "@card@", "@ord@"}  # as TreeTagger writes. The word stands in.
_LINES_SAMPLED = 2000  # to guess columns that are not declared


def read_vrt(job: ReadJob) -> Pieces:
    """Yield a sentence on each line. Each <text> or <doc> is a document, with its attributes."""
    return _VerticalReader(job).read()


class _VerticalReader:
    def __init__(self, job: ReadJob) -> None:
        self._job = job
        self._words: list[str] = []  # and line feeds, that have not been yielded yet
        self._declared_columns: list[str] | None = None
        self._sample: list[list[str]] = []  # the cells of the first rows, in lower case
        self._column: int | None = None  # the index of the column to read, from the first word on
        self._document_tag = ""  # whichever of "text" and "doc" came first
        self._in_document = False

    def read(self) -> Pieces:
        """Yield the whole file, and warn if its last document has no end tag."""
        n_lines_read = 0
        for lines in _line_batches(self._job):
            if not self._sample:
                self._sample = _sample_rows(lines)
            yield from self._read_lines(lines, n_lines_read + 1)
            n_lines_read += len(lines)
            if len(self._words) > WORDS_PER_BLOCK:
                last_word = self._words.pop()  # which stays, to show whether a sentence is open
                yield decode_entities(take_text(self._words))
                self._words.append(last_word)
        if self._in_document:
            self._job.warn(
                f"the file's last <{self._document_tag}> is never closed, so the file may have "
                "been cut short, and text may be missing. Check the end of the file."
            )
        yield decode_entities(take_text(self._words))

    def _read_lines(self, lines: list[str], first_line_number: int) -> Pieces:
        """Gather the words of these lines. Something is yielded only where a document starts."""
        words = self._words
        column = self._column
        for line_number, line in enumerate(lines, first_line_number):
            line = line.lstrip()
            tag = TAG.fullmatch(line) if line[:1] == "<" else None
            if not line or (tag and tag["name"] in _SENTENCE_TAGS):
                if not words or words[-1] != "\n":
                    words.append("\n")
            elif tag:
                if tag["name"] in _PARAGRAPH_TAGS:
                    self._end_paragraph()
                elif tag["name"] in _DOCUMENT_TAGS:
                    yield from self._read_document_tag(tag["name"], tag["slash"], tag["attributes"])
            elif line.startswith(("<!", "<?")):
                self._read_comment(line)
                column = self._column  # which is None again if the comment declared columns
            else:
                if column is None:
                    column = chosen_column(self._job, self._column_names(), form_column="word")
                    self._column = column
                try:
                    word = line.split("\t", column + 1)[column].strip()
                except IndexError:
                    fault = f"there is no column {column + 1}"
                    raise self._job.error(line_number, fault) from None
                if word in _NO_LEMMA:
                    word = line.partition("\t")[0].strip()
                words.append(word)

    def _end_paragraph(self) -> None:
        """Make the words end in two line feeds."""
        while self._words[-2:] != ["\n", "\n"]:
            self._words.append("\n")

    def _read_document_tag(self, name: str, slash: str, attributes: str) -> Pieces:
        """Start or end a document. Where <text> and <doc> are nested, only the outer one counts."""
        if not self._document_tag and not slash:
            self._document_tag = name
        if name != self._document_tag:
            return
        if slash:
            self._in_document = False
            return
        text = take_text(self._words)
        if text.strip():
            yield decode_entities(text)
        yield DocumentStart(tag_attributes(attributes))
        self._in_document = True

    def _read_comment(self, line: str) -> None:
        """Note the columns in a comment like <!-- #vrt positional-attributes: word lemma -->."""
        if "positional-attributes:" in line:
            after_label = line.partition("attributes:")[2]
            listing = after_label.partition("-->")[0].lower()
            columns = [name.rstrip("/") for name in listing.split()]
            if columns:
                self._declared_columns = columns
                self._column = None  # so that it is chosen anew, where two files were joined

    def _column_names(self) -> list[str]:
        if self._declared_columns is not None:
            return self._declared_columns
        return _guess_columns(self._job, self._sample)


def _line_batches(job: ReadJob) -> Iterator[list[str]]:
    """The lines without their ends, many at a time, which is quicker than one by one."""
    unfinished_line = ""
    for block in job.text_with_short_lines():
        *lines, unfinished_line = (unfinished_line + block).split("\n")
        yield lines
    yield [unfinished_line]


def _sample_rows(lines: list[str]) -> list[list[str]]:
    return [line.lower().split("\t") for line in lines[:_LINES_SAMPLED] if "\t" in line]


def _guess_columns(job: ReadJob, rows: list[list[str]]) -> list[str]:
    """Guess undeclared columns: the word, and then a part of speech and a lemma in either order.

    The lemma is the column that more often starts as the word does. If neither does so in over a
    third of the rows, only the word's column gets a name.
    """
    second_alike = _count_alike(rows, 1)
    third_alike = _count_alike(rows, 2)
    if 3 * max(second_alike, third_alike) <= len(rows):
        return ["word"]
    columns = ["word", "lemma", "pos"] if second_alike > third_alike else ["word", "pos", "lemma"]
    requested = plain(job.options.column)
    if requested in ("lemma", "pos"):
        job.log.note("text_column", f"column {columns.index(requested) + 1}, as {requested}")
    return columns


def _count_alike(rows: list[list[str]], column: int) -> int:
    """The number of rows whose cell in this column starts with the word's first two letters."""
    return sum(1 for row in rows if column < len(row) and row[column][:2] == row[0][:2])
