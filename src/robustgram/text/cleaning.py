"""Apply the repairs of `mending.py` that the options ask for, and warn of text that is misread."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from ..options import Options
from .mending import Hyphenation, without_colours, without_html, without_licence, without_links
from .readers.foreign import detect_foreign_format
from .readers.job import ReadingLog, ReadJob
from .readers.looks import is_mojibake, looks_like
from .readers.table import FORMATS, Format
from .records import Document

_DOCUMENTS_CHECKED = 1000  # of each file, for mojibake
# So many files with each ending are examined closely for signs of another format.
_FILES_EXAMINED = 20
# Any later file is examined only if it starts as markup, JSON, CoNLL-U or subtitles may.
_STARTS_OF_FORMATS = "<", "{", "[", "#", "1\n", "1\t", "WEBVTT"
_COLOUR_CODE = "a terminal's colour code"


def _note_licence(job: ReadJob) -> None:
    job.left_out("Project Gutenberg's header and licence")
    job.warn(
        "only the text between Project Gutenberg's marks of the start and the end was read. The "
        "header and the licence are left out, since they are not part of the work."
    )


class Cleaner:
    """Prepares the text of a corpus's documents for the tokenizer.

    A text comes in *blocks*, which are strings that follow one another. With `whole_words`, a word
    that is hyphenated at the end of a line is joined up, unless --unit line keeps each line apart.
    With `reversible`, such words are joined in a way that can be undone.
    """

    def __init__(
        self, options: Options, log: ReadingLog, whole_words: bool, reversible: bool
    ) -> None:
        self._options = options
        self._log = log
        self._reversible = reversible
        is_tokenized = options.tokenizer == "whitespace"  # Then the user's tokens stay as they are.
        self._removes_markup = not is_tokenized
        self._joins_lines = whole_words and options.unit != "line" and not is_tokenized
        self._n_files_by_ending: Counter[str] = Counter()
        self.n_empty_rows = 0

    def cleaned(
        self, documents: Iterable[tuple[ReadJob, Document]], file_format: Format
    ) -> Iterator[Document]:
        """The documents of one file, with their text cleaned.

        The text of a table's row is already in memory, and is cleaned at once. Any other text is
        cleaned block by block, as the caller reads it.
        """
        needs_mending = self._options.links != "keep" or self._joins_lines
        for index, (job, document) in enumerate(documents):
            if not document.row:
                blocks = self._cleaned_blocks(job, document.blocks, file_format, index)
                yield document._replace(blocks=blocks)
                continue

            text = "".join(document.blocks)
            if not text and not document.tokens:
                self.n_empty_rows += 1
            if index < _DOCUMENTS_CHECKED:
                self._warn_of_mojibake(job, text)
            if self._removes_markup:
                if "&" in text or "<" in text:
                    text = without_html(text)
                    document = document._replace(blocks=(text,))
                if "\x1b" in text:
                    text = "".join(without_colours([text], partial(job.left_out, _COLOUR_CODE)))
                    document = document._replace(blocks=(text,))
            if needs_mending:
                document = document._replace(blocks=self.mended(document.blocks))
            yield document

    def _cleaned_blocks(
        self, job: ReadJob, blocks: Iterable[str], file_format: Format, index: int
    ) -> Iterable[str]:
        """The cleaned text of a document that is not a table's row. `index` counts in its file."""
        if index < _DOCUMENTS_CHECKED:
            blocks = self._examined(job, blocks, file_format, is_first=index == 0)
        if self._removes_markup:
            blocks = without_colours(blocks, partial(job.left_out, _COLOUR_CODE))
        if file_format.book:  # Project Gutenberg publishes in this format.
            blocks = without_licence(blocks, partial(_note_licence, job))
        return self.mended(blocks)

    def mended(self, blocks: Iterable[str]) -> Iterable[str]:
        """A text with its links dropped and its hyphenated words joined, if the options ask."""
        if self._options.links == "drop":
            blocks = without_links(blocks, partial(self._log.note, "left_out", "a link"))
        if not self._joins_lines:
            return blocks
        if isinstance(blocks, tuple | list):  # Each block is a whole text, as a row's is.
            return [
                Hyphenation(self._reversible).mend(text) if "\n" in text else text
                for text in blocks
            ]
        return Hyphenation(self._reversible).blocks(blocks)

    def _examined(
        self, job: ReadJob, blocks: Iterable[str], file_format: Format, is_first: bool
    ) -> Iterator[str]:
        """The same text, with a warning if its start shows that it is misread."""
        rest = iter(blocks)
        start = next(filter(None, rest), "")
        self._warn_of_mojibake(job, start)
        if is_first and self._options.format != "text":
            self._warn_of_other_format(job, start, file_format)
        yield start
        yield from rest

    def _warn_of_other_format(self, job: ReadJob, start: str, file_format: Format) -> None:
        """Warn if a file's text starts as that of another format does."""
        self._n_files_by_ending[job.entry.suffix] += 1
        is_among_first = self._n_files_by_ending[job.entry.suffix] <= _FILES_EXAMINED
        if is_among_first:
            foreign_format = detect_foreign_format(suffix="", start=start)
            if foreign_format:
                job.warn(f"this looks like {foreign_format}")
                return
        if file_format is not FORMATS["text"]:
            return
        if is_among_first or start[:100].lstrip().startswith(_STARTS_OF_FORMATS):
            likeness = looks_like(start)
            if likeness:
                format_name, description = likeness
                job.warn(
                    f"this looks like {description}, but it was read as plain text, so its labels "
                    f"and codes count as words. Give --format {format_name} to read only the "
                    "words, or --format text if it really is plain text."
                )

    def _warn_of_mojibake(self, job: ReadJob, text: str) -> None:
        """Warn if a text seems to have been decoded wrongly, by us or by an earlier program."""
        if not is_mojibake(text):
            return
        if self._options.encoding == "utf-8":
            advice = "Export the file again as UTF-8, or repair it with the Python package ftfy."
        else:
            advice = "Leave out --encoding."
        job.warn(
            "this looks like mojibake: text in UTF-8 that was read in another encoding, so that "
            "'café' became 'cafÃ©'. Words with garbled letters count as different words. " + advice
        )
