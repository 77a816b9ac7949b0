"""Tell apart what a user may pass as a corpus: paths, texts or token lists."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

from ..options import OPTIONS, WORD_OPTIONS, Options, flag
from ..runtime.arrays import Key
from ..runtime.errors import UsageError, counted, some, warn
from ..runtime.progress import Progress
from ..text import events, layout
from ..text.documents import Documents
from ..text.entries import Entry
from ..text.files import lines_of
from ..text.word_rules import WordRules
from . import streams
from .encoded import Origins

PathLike: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = PathLike | Iterable[PathLike] | Iterable[Iterable[Key]]

_SAMPLE = 100_000  # characters in which hard wrapping is sought


def _is_text(item: Any) -> bool:
    return isinstance(item, str | os.PathLike)


def _is_sequence(item: Any) -> bool:
    """Whether an item holds tokens in order. A set does not, nor does a data frame."""
    unfit = isinstance(item, str | bytes | Mapping | Set) or hasattr(item, "columns")
    return isinstance(item, Iterable) and not unfit


def _items(source: Source) -> Iterator[Any]:
    items: Any = [Path(source)] if isinstance(source, str | os.PathLike) else source
    if not _is_sequence(items):
        raise UsageError(
            f"The corpus is a {type(source).__name__}. Give a path, or a list or generator "
            "of paths, of texts or of token lists, such as one column of a table."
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
    """Reads a corpus once. Afterwards `name`, `word_rules` and `skipped` say what it was.

    With `inherited`, the options are a model's, and those that do not fit the source are left out.
    """

    def __init__(
        self,
        source: Source,
        options: Options,
        word_rules: WordRules,
        inherited: bool = False,
        columns: Sequence[str] = (),
    ) -> None:
        self.options, self.word_rules, self.inherited = options, word_rules, inherited
        self.name, self._stack = "the corpus", ExitStack()
        self._documents = Documents(options, self._stack, inherited, columns)
        self.origins = Origins([], {name: [] for name in columns}) if columns else None
        self.skipped, self._sample = self._documents.skipped, ""
        self._empty: list[str] = []
        first = list(islice(rest := _items(source), 1))
        self._texts = all(map(_is_text, first))
        self._paths = bool(first) and isinstance(first[0], os.PathLike)
        self._items = self._of_one_kind(chain(first, rest))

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
            if self._paths:  # they are all listed first, so that a missing one is found at once
                items = self._found(list(items))
            else:
                if self.origins:
                    raise UsageError("--by needs a table, or files with --metadata.")
                self._refuse(("column", "metadata", "where"), "the corpus is not made of files")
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
        tables = self._paths and all(
            isinstance(i, Entry) and self._documents.is_table(i) for i in items
        )
        if not self._texts or (self.options.group_by and tables):
            self._refuse([*WORD_OPTIONS, "unit"], "token lists and events are taken as they are")
            if not self.inherited:
                self.word_rules = WordRules(phrases=self.word_rules.phrases)
            lists = events.sequences(self._events(items), self.options) if tables else items
            return streams.from_token_lists([tokens] for tokens in lists)
        if self.word_rules.name == "custom" and not self.word_rules.function:
            raise UsageError(
                "This model was trained with a tokenizer function, which is not stored. "
                "Give token lists, or the function as tokenizer= to encode or update."
            )
        if self.word_rules.function:
            return streams.from_token_lists(map(self._own_tokens, self._documents_of(items)))
        parts = (part for blocks in self._documents_of(items) for part in self._bytes(blocks))
        return streams.from_text(parts, self.word_rules)

    def _events(self, entries: Iterable[Entry]) -> Iterator[tuple[str, int, list[str]]]:
        for entry in entries:
            rows = self._documents.rows(entry)
            yield from ((entry.name, line, cells) for line, cells in rows if all(cells))

    def _documents_of(self, items: Iterable[Any]) -> Iterator[Iterable[str]]:
        """Each document of these items, as its text in blocks."""
        for place, item in enumerate(chain.from_iterable(map(self._expanded, items)), 1):
            if isinstance(item, str):
                yield [_valid(item, f"Item {place:,} of the corpus")]
                continue
            for document in self._documents.each(item):
                name = document.file + (f", row {document.row:,}" if document.row else "")
                if self.origins:
                    self.origins.add(name, document.cells)
                if document.row:
                    yield [_valid(text, name) for text in document.blocks]
                else:
                    yield self._file(name, document.blocks)

    def _file(self, name: str, blocks: Iterable[str]) -> Iterator[str]:
        empty = True
        for block in blocks:
            empty = empty and not block.strip()
            self._sample += block[: _SAMPLE - len(self._sample)]
            yield block
        self._empty += [name] * empty

    def _bytes(self, blocks: Iterable[str]) -> Iterator[bytes]:
        if self.options.unit == "sentence":
            for parts in layout.sentences(blocks):
                yield streams.SENTENCE_START.join(part.encode() for part in parts)
        else:
            yield from map(str.encode, blocks)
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
        if self._empty and stream.keys:
            listed = some(self._empty, width=1000)
            warn(f"Found no text in {counted(len(self._empty), 'file')}: {listed}.")
        if stream.too_long:
            warn(
                f"Left out {counted(len(stream.too_long), 'word')} of over {streams.LONGEST:,} "
                f"characters in {self.name}, such as {some([stream.too_long[0][:30]])}."
            )
        if self.inherited or self.word_rules.name not in ("unicode", "whitespace"):
            return
        if self.options.unit == "line" and (width := layout.wrapped_at(self._sample)):
            warn(
                f"The lines of {self.name} look wrapped at about {width} columns, and windows stop "
                "at the end of a line. Use --unit paragraph to keep the pairs that span two."
            )
        words: Any = [*stream.too_long, *stream.keys]
        if not self.word_rules.segment and (clause := layout.unsegmented(words)):
            warn(
                f"Much of {self.name} is in a script without spaces, such as Chinese, Japanese or "
                f"Thai, so whole clauses like {clause[:20]!r} are taken for words. Use --segment, "
                "or a tokenizer of your own."
            )


def _valid(text: str, subject: str) -> str:
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise streams.not_unicode(subject, error) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
