"""Read a user's source into a stream of numbered raw words.

Files, tables and strings become documents of text, which go through a tokenizer. Token lists and
tables of events are taken as they are.

A *raw word* is a run of letters as it stands in the text, before the tokenizer has seen it. An
*item* is one element of the source: a path, a string or a token list. Before it is read, a path is
replaced by an `Entry` for each file under it.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..options import OPTIONS, WORD_OPTIONS, Options, flag
from ..runtime.errors import RobustgramError, UsageError, counted, list_some, warn
from ..runtime.progress import Progress
from ..text import events, layout
from ..text.documents import Documents
from ..text.entries import Entry
from ..text.files import lines_of
from ..text.readers import frames
from ..text.records import Document
from ..text.tables import ColumnTest, any_column, is_date_column
from ..text.word_rules import WordRules, read_stop_words
from . import hints, scanner, streams
from .encoded import Extras
from .origins import OriginCollector
from .sources import Source, all_of_one_kind, is_ordered_collection, is_text_or_path, items_of
from .streams import LONGEST_WORD, Stream
from .written import WrittenCollector

# The options that have a meaning only where the corpus is made of files.
_FILE_OPTIONS = "format", "header", "sheet", "metadata", "names", "elements"


class Reader:
    """Reads a source once. Afterwards `name`, `word_rules`, `skipped` and `facts` say what it was.

    With `inherited`, the options are those of an existing model, and any that do not fit the source
    are ignored instead of refused. With `extras`, the reader collects each document's file and
    metadata in `origins`. If `extras.text` is set, it also keeps the original text in `written`.

    With `adds_forms`, the source's forms are added to any table of lemmas in the word rules.
    """

    def __init__(
        self,
        source: Source,
        options: Options,
        word_rules: WordRules,
        inherited: bool = False,
        extras: Extras | None = None,
        adds_forms: bool = True,
    ) -> None:
        self.options = options
        self.word_rules = word_rules
        self.inherited = inherited
        self._adds_forms = adds_forms
        self.extras = extras or Extras()
        self.name = "the corpus"
        self.origins = OriginCollector() if extras else None
        self.written: WrittenCollector | None = None

        self._open_files = ExitStack()
        keeps_written_text = self.extras.text and not word_rules.function
        keeps_speeches_apart = extras is not None
        self._documents = Documents(
            options,
            self._open_files,
            inherited,
            self.extras.columns,
            column_test=_further_columns(extras),
            reversible=keeps_written_text,
            speeches=keeps_speeches_apart,
            whole_words=word_rules.mends_hyphens,
        )
        self.skipped = self._documents.skipped

        # What is noted on the way, for the warnings at the end.
        self._file_sample = ""
        self._row_sample = ""
        self._is_file_blank: dict[str, bool] = {}

        # The first item shows what kind of source this is.
        self._frame: Any = source if frames.is_frame(source) else None
        items = items_of(source) if self._frame is None else iter(())
        first_items = list(islice(items, 1))
        self._has_token_lists = bool(first_items) and not is_text_or_path(first_items[0])
        self._starts_with_path = bool(first_items) and isinstance(first_items[0], os.PathLike)
        self._items = all_of_one_kind(chain(first_items, items), self._has_token_lists)

    @property
    def facts(self) -> dict[str, dict[str, int]]:
        """What reading guessed and left out, as counts by topic, such as the topic "left_out"."""
        return {topic: dict(facts) for topic, facts in self._documents.log.facts.items()}

    def read(self, progress: Progress) -> Stream:
        """Read the whole source, and warn of anything that looks amiss."""
        with self._open_files:
            items = self._open_items()
            n_bytes = 0
            if self._starts_with_path:
                n_bytes = sum(item.size for item in items if isinstance(item, Entry))
            if not n_bytes:
                progress = Progress()  # without a total, no bar is shown
            with progress.bar("Reading", n_bytes, "bytes", keep=False) as advance:
                self._documents.advance = lambda bytes_read: advance(bytes_read, "")
                stream = self._read_items(items)
        self._documents.finish()
        self._warn_of_oddities(stream)
        return stream

    def _refuse_options(self, names: Iterable[str], reason: str) -> None:
        """Raise an error if the user has set any of these options, which do not fit the source."""
        if self.inherited:
            return
        for name in names:
            if getattr(self.options, name) != OPTIONS[name].default:
                raise UsageError(
                    f"{flag(name)} does not apply here, because {reason}. Leave out {flag(name)}."
                )

    def _open_items(self) -> Iterable[Any]:
        """The items to read: a list for a frame or for paths, and else the user's own iterator."""
        if self._frame is not None:
            self._refuse_options(_FILE_OPTIONS, "the corpus is a data frame")
            self.name = frames.NAME
            return [self._documents.of_frame(self._frame)]
        if self._starts_with_path:
            return self._find_files(list(self._items))
        flag_for_column = next(iter(self.extras.columns.values()), "")
        if flag_for_column:
            raise UsageError(
                f"{flag_for_column} needs a table, or files with --metadata, because it names a "
                "column. This corpus has no columns."
            )
        self._refuse_options(("column", "where", *_FILE_OPTIONS), "the corpus is not made of files")
        return self._items

    def _find_files(self, items: list[Any]) -> list[Any]:
        """Replace each path by the entries of its files, and name the corpus after the paths.

        All are found before any is read, so that a missing file is reported at once.
        """
        paths = [Path(item) for item in items if not isinstance(item, str)]
        self.name = _name_of_files(paths)
        if len(paths) == len(items):
            return self._documents.find(paths)
        return [entry for item in items for entry in self._expand_path(item)]

    def _expand_path(self, item: Any) -> list[Any]:
        """The entries of the files under a path. Any other item is returned alone in a list."""
        if isinstance(item, os.PathLike):
            return self._documents.find([Path(item)])
        return [item]

    def _read_items(self, items: Iterable[Any]) -> Stream:
        """Read the items as token lists, as events or as texts, whichever they hold."""
        if self._has_token_lists:
            return self._read_token_lists([tokens] for tokens in items)
        if self.options.group_by and isinstance(items, list):
            if all(isinstance(item, Entry) and self._documents.is_table(item) for item in items):
                return self._read_events(items)
            self._refuse_options(["group_by"], "the corpus is not made of tables")

        # The first document with any content shows whether the documents are token lists or texts.
        later_documents = self._documents_in(items)
        first_documents = _take_until_content(later_documents)
        documents = chain(first_documents, later_documents)
        if first_documents and first_documents[-1].tokens:
            return self._read_token_lists(map(_token_lines, documents))
        return self._read_texts(map(self._text_blocks, documents))

    def _read_events(self, tables: list[Entry]) -> Stream:
        """Read tables whose rows are events. Each sequence of events is a document of one line."""
        rows = ((table.name, *row) for table in tables for row in self._documents.events(table))
        sequences = events.sequences(rows, self.options)
        return self._read_token_lists([tokens] for tokens in sequences)

    def _read_token_lists(self, documents: Iterable[Iterable[Iterable[Any]]]) -> Stream:
        """Read documents that have a token list for each line. Only stop words are taken out."""
        reason = "lists of tokens and tables of events are already split into tokens"
        self._refuse_options([*WORD_OPTIONS, "unit", "links"], reason)
        if not self.inherited:
            rules = WordRules(phrases=self.word_rules.phrases)  # rules without a tokenizer
            if self.options.stop_words:
                stop_words = read_stop_words(rules, Path(self.options.stop_words))
                rules = replace(rules, stop_words=stop_words)
            self.word_rules = rules
        stream = streams.from_token_lists(documents)
        return streams.without_words(stream, self.word_rules.stop_words)

    def _read_texts(self, texts: Iterable[Iterable[str]]) -> Stream:
        """Tokenise texts, each of which comes in blocks, with the user's tokenizer or with ours."""
        if self.word_rules.function:
            stream = streams.from_token_lists(map(self._tokenise_with_function, texts))
            return streams.without_words(stream, self.word_rules.stop_words)
        if self.word_rules.name == "custom":
            raise UsageError(
                "This model was trained with a tokenizer function, which is not stored. "
                "Give token lists, or the function as tokenizer= to encode or update."
            )
        if self.extras.text:
            self.written = WrittenCollector()
        stream = streams.tokenise(self._marked_bytes(texts), self.word_rules.cutter, self.written)
        if self._adds_forms:
            tokens = (token for token in map(str, stream.keys) if len(token) <= LONGEST_WORD)
            self.word_rules = self.word_rules.with_lemmas_of(tokens)
        return streams.refine(stream, self.word_rules)

    def _documents_in(self, items: Iterable[Any]) -> Iterator[Document]:
        """The documents of some strings, paths and entries. Their origins are noted on the way."""
        strings_and_entries = chain.from_iterable(map(self._expand_path, items))
        for item_number, item in enumerate(strings_and_entries, 1):
            if isinstance(item, str):
                text = _checked_text(item, item_number)
                if self.origins:
                    self.origins.add(Document(f"text {item_number}", row=None, blocks=(), cells={}))
                # From here on, a string is treated like a row of a table that has no name.
                blocks = self._documents.mended([text])
                yield Document(file="", row=item_number, blocks=blocks, cells={})
                continue
            for document in self._documents.documents_of(item):
                if self.origins:
                    self.origins.add(document)
                yield document

    def _text_blocks(self, document: Document) -> Iterable[str]:
        """A document's text in blocks. The first rows of tables are kept as a sample for hints."""
        if not document.row:
            return self._watch_file(document.file, document.blocks)
        if document.tokens:
            raise _mixed_kinds_error(document)
        text = "".join(document.blocks)
        if document.file and len(self._row_sample) < hints.WORD_SAMPLE_SIZE:
            self._row_sample += text[: hints.SAMPLE_SIZE] + "\n"
        # A frame's strings did not come through our decoding, so they may not be valid Unicode.
        if self._frame is not None or "\r" in text:
            text = _checked_text(text, document)
        return (text,)

    def _watch_file(self, name: str, blocks: Iterable[str]) -> Iterator[str]:
        """Pass a file's blocks on, keep a sample for hints, and note whether the file is blank."""
        is_blank = self._is_file_blank.get(name, True)
        for block in blocks:
            if is_blank and block and not block.isspace():
                is_blank = False
            self._file_sample += block[: hints.SAMPLE_SIZE - len(self._file_sample)]
            yield block
        self._is_file_blank[name] = is_blank

    def _marked_bytes(self, texts: Iterable[Iterable[str]]) -> Iterator[bytes]:
        """The texts in UTF-8, with the scanner's marks between items and perhaps sentences."""
        marks_sentences = self.options.unit == "sentence"
        for blocks in texts:
            if marks_sentences:
                for parts in layout.sentences(blocks):
                    yield scanner.SENTENCE_START.join(part.encode() for part in parts)
            else:
                for block in blocks:
                    yield block.encode()
            yield scanner.ITEM_BOUNDARY

    def _tokenise_with_function(self, blocks: Iterable[str]) -> Iterator[Iterable[Any] | None]:
        """What the user's tokenizer makes of each line of a text, or None for a blank line."""
        self._refuse_options(WORD_OPTIONS, "the tokenizer is your own")
        assert self.word_rules.function
        if self.options.unit == "sentence":
            raise UsageError(
                "--unit sentence needs a built-in tokenizer, which finds the ends of sentences. "
                "You gave a tokenizer of your own, so give --unit line or --unit paragraph instead."
            )
        for line in lines_of(blocks):
            if not line.strip():
                yield None
                continue
            tokens = self.word_rules.function(line.rstrip("\n"))
            if not is_ordered_collection(tokens):
                raise UsageError(
                    f"Your tokenizer function returned {repr(tokens)[:60]}. Return a list of "
                    "tokens from it, such as ['the', 'cat']."
                )
            yield tokens

    def _warn_of_oddities(self, stream: Stream) -> None:
        """Warn of blank files, of overlong words, and of signs that other options are needed."""
        blank_files = [name for name, is_blank in self._is_file_blank.items() if is_blank]
        if blank_files and stream.keys:
            warn(
                f"Found no text in {counted(len(blank_files), 'file')}: "
                f"{list_some(blank_files, width=1000)}. Such files add nothing to the result. If "
                "they should have text, open them and check."
            )
        if stream.too_long:
            example = stream.too_long[0][:30]
            warn(
                f"{self.name} has {counted(len(stream.too_long), 'word')} of over "
                f"{LONGEST_WORD:,} characters, such as {list_some([example])}. Words of "
                "that length are left out. If they are real text, check whether the spaces have "
                "been lost."
            )
        if not self.inherited and self.word_rules.name in ("unicode", "whitespace"):
            words: Any = [*stream.too_long, *stream.keys]
            hints.advise(self.name, self.options, self._file_sample, self._row_sample, words)


def _further_columns(extras: Extras | None) -> ColumnTest | None:
    """The test for the columns that documents keep besides those that were asked for by name."""
    if extras is None:
        return None
    # Where documents keep their origins, they keep their dates, which decide their order.
    return any_column if extras.every_column else is_date_column


def _name_of_files(paths: list[Path]) -> str:
    """A corpus's name in messages, such as "a.txt and 2 more files"."""
    first_name = "standard input" if str(paths[0]) == "-" else str(paths[0])
    if len(paths) == 1:
        return first_name
    return f"{first_name} and {counted(len(paths) - 1, 'more file')}"


def _take_until_content(documents: Iterator[Document]) -> list[Document]:
    """Take documents from the iterator, up to and including the first that is not an empty row.

    The first cell that is not empty shows whether a table holds texts or token lists.
    """
    first_documents = []
    for document in documents:
        if document.row:  # its blocks can be read only once, and have to be looked at here
            document = document._replace(blocks=list(document.blocks))
        first_documents.append(document)
        if not document.row or document.tokens or any(document.blocks):
            break
    return first_documents


def _mixed_kinds_error(document: Document) -> RobustgramError:
    return RobustgramError(
        f"{document.name}: the corpus has both texts and lists of tokens, which cannot be read "
        "together. Make every document a text, or every document a list."
    )


def _token_lines(document: Document) -> list[list[Any]]:
    """The lines of a row whose cell is one list of tokens, or has a list for each sentence."""
    if not document.row or any(document.blocks):
        raise _mixed_kinds_error(document)
    cell = document.tokens or []
    is_nested = cell and all(isinstance(element, list) for element in cell)
    lines = cell if is_nested else [cell]
    for token in chain.from_iterable(lines):
        if not isinstance(token, str | int):
            raise RobustgramError(
                f"{document.name}: the list holds {repr(token)[:40]}, but a token must be a word "
                "or an integer. Choose another column, or give lists of words."
            )
    return lines


def _checked_text(text: str, origin: Document | int) -> str:
    """Check that a text is valid Unicode, and return it with a plain newline at each line's end.

    `origin` is the text's row, or its number among the items of the corpus.
    """
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError as error:
            name = f"Item {origin:,} of the corpus" if isinstance(origin, int) else origin.name
            raise streams.not_unicode_error(name, error) from None
    if "\r" in text:
        return text.replace("\r\n", "\n").replace("\r", "\n")
    return text
