"""Tell apart what a user may pass as a corpus: paths, texts, token lists or a data frame."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

from ..options import OPTIONS, WORD_OPTIONS, Options, flag
from ..runtime.arrays import Key
from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from ..runtime.progress import Progress
from ..text import events, layout
from ..text.documents import Documents
from ..text.entries import Entry
from ..text.files import lines_of
from ..text.readers import frames
from ..text.records import Document
from ..text.tables import any_column, is_date_column
from ..text.word_rules import WordRules, read_stop_words
from . import hints, streams
from .encoded import Encoded, Wanted
from .origins import OriginCollector
from .written import WrittenCollector

PathLike: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = PathLike | Iterable[PathLike] | Iterable[Iterable[Key]] | frames.Frame | Encoded

_OF_FILES = "format", "header", "sheet", "metadata", "names", "elements"


def paths_of(source: Source) -> list[Path]:
    """The paths in a corpus, as far as they can be seen without using up an iterator."""
    if isinstance(source, str | os.PathLike):
        return [Path(source)]
    listed = source if isinstance(source, Sequence) else []
    return [Path(item) for item in listed if isinstance(item, os.PathLike)]


def _is_text(item: Any) -> bool:
    return isinstance(item, str | os.PathLike)


def _is_sequence(item: Any) -> bool:
    """Whether an item holds tokens in order. A set does not, nor does a data frame."""
    unfit = isinstance(item, str | bytes | Mapping | Set) or hasattr(item, "columns")
    return isinstance(item, Iterable) and not unfit


def _items(source: Source) -> Iterator[Any]:
    wordy = isinstance(source, str) and ("\n" in source or len(source) > 255)
    if wordy and not os.path.exists(str(source)):  # noqa: PTH110
        raise UsageError(
            f"The corpus is a string that names no file: {str(source)[:40]!r}... A lone string is "
            "taken for a path, so put a text in a list, as in [text]."
        )
    items: Any = [Path(source)] if isinstance(source, str | os.PathLike) else frames.filled(source)
    if not _is_sequence(items):
        raise UsageError(
            f"The corpus is a {type(source).__name__}. Give a path, or a list or generator "
            "of paths, of texts or of token lists, or a pandas or Polars frame."
        )
    listed = items if isinstance(items, Sequence) else []
    # os.path never raises, even for a text too long to be a name.
    if listed and all(isinstance(i, str) and os.path.isfile(i) for i in listed):  # noqa: PTH113
        raise UsageError(
            f"The corpus is a list of strings that name files, such as {listed[0]!r}. "
            "Strings in a list are read as texts: wrap each name in pathlib.Path."
        )
    found: Iterator[Any] = iter(items)
    return found


class Reader:
    """Reads a corpus once. Afterwards `name`, `word_rules`, `skipped` and `facts` say what it was.

    With `inherited`, the options are a model's, and those that do not fit the source are left out.
    """

    def __init__(
        self,
        source: Source,
        options: Options,
        word_rules: WordRules,
        inherited: bool = False,
        wanted: Wanted | None = None,
    ) -> None:
        self.options, self.word_rules, self.inherited = options, word_rules, inherited
        self.name, self._stack = "the corpus", ExitStack()
        self.origins = OriginCollector() if wanted else None
        self.written: WrittenCollector | None = None
        speeches = wanted is not None
        self.wanted = wanted = wanted or Wanted()
        reversible = wanted.text and not word_rules.function
        # Where documents keep their origins, they keep their dates, which decide their order.
        also = any_column if wanted.every_column else is_date_column if speeches else None
        whole_words = word_rules.mends_hyphens
        self._documents = Documents(
            options, self._stack, inherited, wanted.columns, also, reversible, speeches, whole_words
        )
        self.skipped, self._of_files, self._of_rows = self._documents.skipped, "", ""
        self._empty: dict[str, bool] = {}  # whether each file has been without text
        self._frame: Any = source if frames.is_frame(source) else None
        first = list(islice(rest := _items(source if self._frame is None else ()), 1))
        self._texts = all(map(_is_text, first))
        self._paths = bool(first) and isinstance(first[0], os.PathLike)
        self._items = self._of_one_kind(chain(first, rest))

    @property
    def facts(self) -> dict[str, dict[str, int]]:
        return {topic: dict(facts) for topic, facts in self._documents.account.facts.items()}

    def _of_one_kind(self, items: Iterable[Any]) -> Iterator[Any]:
        fits = _is_text if self._texts else _is_sequence
        for place, item in enumerate(items, 1):
            if not fits(item):
                raise UsageError(
                    f"Item {place:,} of the corpus is {repr(item)[:60]}. The items must be all "
                    "texts and paths, or all lists of tokens. Remove or convert it."
                )
            yield item

    def _refuse(self, names: Iterable[str], reason: str) -> None:
        for name in () if self.inherited else names:
            if getattr(self.options, name) != OPTIONS[name].default:
                raise UsageError(f"{flag(name)} does not apply: {reason}. Leave it out.")

    def read(self, progress: Progress) -> streams.Stream:
        with self._stack:
            items: Iterable[Any] = self._items
            if self._frame is not None:
                self._refuse(_OF_FILES, "the corpus is a data frame")
                self.name, items = frames.NAME, [self._documents.of_frame(self._frame)]
            elif self._paths:  # they are all listed first, so that a missing one is found at once
                items = self._found(list(items))
            else:
                if asking := next(iter(self.wanted.columns.values()), ""):
                    raise UsageError(f"{asking} needs a table, or files with --metadata.")
                self._refuse(("column", "where", *_OF_FILES), "the corpus is not made of files")
            size = sum(item.size for item in items if isinstance(item, Entry)) if self._paths else 0
            shown = progress if size else Progress()
            with shown.bar("Reading", size, "bytes", keep=False) as advance:
                self._documents.advance = lambda done: advance(done, "")
                stream = self._stream(items)
        self._documents.finish()
        self._advise(stream)
        return stream

    def _found(self, items: list[Any]) -> list[Any]:
        paths = [Path(item) for item in items if not isinstance(item, str)]
        more = f" and {counted(len(paths) - 1, 'more file')}" if paths[1:] else ""
        self.name = ("standard input" if str(paths[0]) == "-" else str(paths[0])) + more
        if len(paths) == len(items):
            return self._documents.find(paths)
        return [entry for item in items for entry in self._expanded(item)]

    def _expanded(self, item: Any) -> list[Any]:
        return self._documents.find([Path(item)]) if isinstance(item, os.PathLike) else [item]

    def _stream(self, items: Iterable[Any]) -> streams.Stream:
        if not self._texts:
            return self._listed([tokens] for tokens in items)
        if self.options.group_by and isinstance(items, list):
            if all(isinstance(item, Entry) and self._documents.is_table(item) for item in items):
                rows = ((e.name, *row) for e in items for row in self._documents.events(e))
                return self._listed([tokens] for tokens in events.sequences(rows, self.options))
            self._refuse(["group_by"], "the corpus is not made of tables")
        # The first cell that is not empty shows whether a table holds texts or token lists.
        documents, first = self._documents_of(items), []
        for document in documents:
            first.append(
                document := document._replace(blocks=[*document.blocks])
                if document.row
                else document
            )
            if not document.row or document.tokens or any(document.blocks):
                break
        if first and first[-1].tokens:
            return self._listed(map(_token_lines, chain(first, documents)))
        if self.word_rules.name == "custom" and not self.word_rules.function:
            raise UsageError(
                "This model was trained with a tokenizer function, which is not stored. "
                "Give token lists, or the function as tokenizer= to encode or update."
            )
        texts = map(self._text, chain(first, documents))
        if self.word_rules.function:
            stream = streams.from_token_lists(map(self._own_tokens, texts))
            return streams.without(stream, self.word_rules.stop_words)
        self.written = WrittenCollector() if self.wanted.text else None
        return streams.from_text(self._bytes(texts), self.word_rules, self.written)

    def _listed(self, documents: Iterable[Iterable[Iterable[Any]]]) -> streams.Stream:
        reason = "token lists and events are taken as they are"
        self._refuse([*WORD_OPTIONS, "unit", "links"], reason)
        if not self.inherited:
            rules, listed = WordRules(phrases=self.word_rules.phrases), self.options.stop_words
            self.word_rules = replace(
                rules, stop_words=read_stop_words(rules, Path(listed)) if listed else []
            )
        return streams.without(streams.from_token_lists(documents), self.word_rules.stop_words)

    def _documents_of(self, items: Iterable[Any]) -> Iterator[Document]:
        for place, item in enumerate(chain.from_iterable(map(self._expanded, items)), 1):
            if isinstance(item, str):
                text = _valid(item, place)
                if self.origins:
                    self.origins.add(Document(f"text {place}", None, (), {}))
                yield Document("", place, self._documents.mended([text]), {})
                continue
            for document in self._documents.each(item):
                if self.origins:
                    self.origins.add(document)
                yield document

    def _text(self, document: Document) -> Iterable[str]:
        if not document.row:
            return self._file(document.file, document.blocks)
        if document.tokens:
            raise _mixed(document)
        text = "".join(document.blocks)
        if len(self._of_rows) < hints.SAMPLE // 5 and document.file:
            self._of_rows += text[: hints.SAMPLE] + "\n"
        return (_valid(text, document) if self._frame is not None or "\r" in text else text,)

    def _file(self, name: str, blocks: Iterable[str]) -> Iterator[str]:
        empty = self._empty.get(name, True)
        for block in blocks:
            empty = empty and (not block or block.isspace())
            self._of_files += block[: hints.SAMPLE - len(self._of_files)]
            yield block
        self._empty[name] = empty

    def _bytes(self, texts: Iterable[Iterable[str]]) -> Iterator[bytes]:
        by_sentence = self.options.unit == "sentence"
        for blocks in texts:
            if by_sentence:
                for parts in layout.sentences(blocks):
                    yield streams.SENTENCE_START.join(part.encode() for part in parts)
            else:
                for block in blocks:
                    yield block.encode()
            yield streams.ITEM_BOUNDARY

    def _own_tokens(self, blocks: Iterable[str]) -> Iterator[Iterable[Any] | None]:
        """What the user's tokenizer makes of each line, or None for a blank line."""
        self._refuse(WORD_OPTIONS, "the tokenizer is your own")
        assert self.word_rules.function
        if self.options.unit == "sentence":
            raise UsageError("--unit sentence needs a built-in tokenizer. Choose another unit.")
        for line in lines_of(blocks):
            tokens = self.word_rules.function(line.rstrip("\n")) if line.strip() else None
            if line.strip() and not _is_sequence(tokens):
                raise UsageError(
                    f"The tokenizer gave {repr(tokens)[:60]}. Return a list of tokens."
                )
            yield tokens

    def _advise(self, stream: streams.Stream) -> None:
        if (empty := [name for name, is_so in self._empty.items() if is_so]) and stream.keys:
            warn(f"Found no text in {counted(len(empty), 'file')}: {some(empty, width=1000)}.")
        if stream.too_long:
            warn(
                f"Left out {counted(len(stream.too_long), 'word')} of over {streams.LONGEST:,} "
                f"characters in {self.name}, such as {some([stream.too_long[0][:30]])}."
            )
        if not self.inherited and self.word_rules.name in ("unicode", "whitespace"):
            words: Any = [*stream.too_long, *stream.keys]
            hints.advise(self.name, self.options, self._of_files, self._of_rows, words)


def _mixed(document: Document) -> RobustgramError:
    return RobustgramError(
        f"{document.name}: the corpus has both texts and lists of tokens. Make them all one kind."
    )


def _token_lines(document: Document) -> list[list[Any]]:
    """A cell's token list, or its lists if it has one for each sentence."""
    if not document.row or any(document.blocks):
        raise _mixed(document)
    tokens = document.tokens or []
    lines = tokens if tokens and all(isinstance(line, list) for line in tokens) else [tokens]
    for token in chain.from_iterable(lines):
        if not isinstance(token, str | int):
            raise RobustgramError(
                f"{document.name}: the list holds {repr(token)[:40]}, which is no token. "
                "Choose another column, or give lists of words."
            )
    return lines


def _valid(text: str, source: Document | int) -> str:
    """The text of a row, or of the item with this number, with its line ends made alike."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError as error:
            name = f"Item {source:,} of the corpus" if isinstance(source, int) else source.name
            raise streams.not_unicode(name, error) from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
