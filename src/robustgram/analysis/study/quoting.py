"""Quote the passage around some tokens: as it was written, or else as its tokens.

A passage stays within a table's row. In a file it stays within its line, or within its paragraph
if --unit is wider than a line.

The "match" is the tokens that are quoted, and `left` and `right` are the text on its two sides. The
written text is one run of bytes, made of "items": files, parts of files, or a table's rows.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import regex

from ...corpus.encoded import Corpus
from ...corpus.written import Written, lines_above
from ...runtime import spool
from ...runtime.arrays import Longs
from ...text.layout import sentences
from ...text.mending import unhidden
from .locating import END_OF_ITEM, CachingTokenizer, Span, TokenLocator, without_marks

_LINE_END = re.compile("\n")
_PARAGRAPH_END = re.compile(r"\n[^\S\n]*\n")  # an empty line
_REST_OF_WORD = re.compile(r"\S*\s")  # up to and including the next space
_START_OF_WORD = regex.compile(r"(?r)\s\S*")  # back to the last space
_BYTES_PER_CHARACTER = 5  # enough for UTF-8, with room for characters that are hidden
_MARKS_AFTER_ITEM = 2  # bytes that the readers put after each item, and that are no part of it
_QUOTES_PER_RELEASE = 64  # after so many, the memory of a large mapped file is given back


@dataclass(frozen=True)
class Quotation:
    file: str
    line: int  # or a table's row
    left: str
    match: str
    right: str
    metadata: Mapping[str, str]  # the cells of its document

    @property
    def text(self) -> str:
        return self.left + self.match + self.right

    @property
    def match_span(self) -> Span:
        """The characters of `text` that are the match."""
        return Span(len(self.left), len(self.left) + len(self.match))

    @property
    def location(self) -> str:
        return f"{self.file}:{self.line}"


class _Origin(NamedTuple):
    file: str
    row: int  # 0 unless the document is a table's row
    cells: dict[str, str]


class _Tokens(NamedTuple):
    """The token offsets of a match, and of the stretch that its passage must take in."""

    first: int
    last: int
    first_shown: int
    last_shown: int


class _Excerpt(NamedTuple):
    line: int
    left: str
    match: str
    right: str


class Quoter:
    def __init__(self, corpus: Corpus) -> None:
        self.tokenizer = CachingTokenizer(corpus.word_rules)
        self._corpus = corpus
        self._passage_end = _LINE_END if corpus.read_with.get("unit") == "line" else _PARAGRAPH_END
        self._origin_of = lru_cache(1024)(self._look_up_origin)
        self._n_quoted = 0

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process starts with empty caches."""
        return Quoter, (self._corpus,)

    def quote(
        self, first: int, last: int, width: int, must_show: tuple[int, ...] = ()
    ) -> Quotation:
        """Quote the tokens from offset `first` to `last`, with `width` characters on each side.

        The passage is made wider if that is needed to take in the token offsets in `must_show`.
        """
        corpus = self._corpus
        origin = self._origin_of(corpus.document_at(first))
        tokens = _Tokens(first, last, min((first, *must_show)), max((last, *must_show)))
        if corpus.written:
            excerpt = self._as_written(corpus.written, tokens, width, is_row=origin.row > 0)
        else:
            excerpt = self._as_tokens(tokens, width)
        self._n_quoted += 1
        if self._n_quoted % _QUOTES_PER_RELEASE == 0:
            spool.release_if_large(corpus.ids)
        line = origin.row or excerpt.line
        return Quotation(
            origin.file, line, excerpt.left, excerpt.match, excerpt.right, dict(origin.cells)
        )

    def share_passage(self, first: int, last: int) -> bool:
        """Whether one passage can hold two token offsets, of which `first` is the earlier."""
        corpus = self._corpus
        line_stop = corpus.lines[corpus.lines.searchsorted(first, "right")]
        if last < line_stop:
            return True
        document = corpus.document_at(first)
        if last >= corpus.documents[document + 1] or not corpus.written:
            return False
        if self._origin_of(document).row:
            return True
        start = self._locator.bytes_of(first).stop
        stop = self._locator.bytes_of(last).start
        return not self._passage_end.search(_decode(corpus.written, start, stop))

    def is_wrapped(self, first: int, last: int) -> bool:
        """Whether the line breaks between two token offsets only wrap the text.

        They do not if a sentence, a paragraph or an item ends at one of them.
        """
        text = self._corpus.written
        if not text:
            return False
        start = self._locator.bytes_of(first).start
        stop = self._locator.bytes_of(last).stop
        stretch = text.between(start, stop)
        if END_OF_ITEM in stretch:
            return False
        decoded = without_marks(stretch).decode(errors="ignore")
        (its_sentences,) = sentences([decoded])  # each keeps the white space that follows it
        for sentence in its_sentences:
            trailing_space = sentence[len(sentence.rstrip()) :]
            if "\n" in trailing_space:
                return False
        return not _PARAGRAPH_END.search(decoded)

    @cached_property
    def _locator(self) -> TokenLocator:
        assert self._corpus.written
        return TokenLocator(self._corpus, self._corpus.written, self.tokenizer)

    def _look_up_origin(self, document: int) -> _Origin:
        origins = self._corpus.origins
        if not origins:
            return _Origin(f"document {document + 1}", 0, {})
        row = int(origins.rows[document])
        return _Origin(origins.files[document], row, origins.cells(document))

    @cached_property
    def _line_corrections(self) -> Longs:
        """What to add to a count of line breaks from the start of the text, to get a file's line.

        There is one for each item of the written text, which is a file or a part of one.
        """
        text = self._corpus.written
        origins = self._corpus.origins
        assert text and origins
        breaks_before_item = text.breaks.searchsorted(text.starts[:-1])
        return lines_above(text, self._corpus.documents, origins) - breaks_before_item

    def _as_written(self, text: Written, tokens: _Tokens, width: int, is_row: bool) -> _Excerpt:
        """The passage with its capitals and punctuation. A table's row gets the line 0."""
        # `match` and `shown` are the bytes of the match, and of all that the passage must take in.
        match = self._locator.bytes_of(tokens.first)
        shown = match
        if tokens.first_shown < tokens.last_shown:
            match = Span(match.start, self._locator.bytes_of(tokens.last).stop)
            shown = Span(
                self._locator.bytes_of(tokens.first_shown).start,
                self._locator.bytes_of(tokens.last_shown).stop,
            )

        # Read more than enough on each side, but stay within the file or row.
        item = int(text.starts.searchsorted(match.start, "right")) - 1
        item_start = int(text.starts[item])
        item_stop = int(text.starts[item + 1]) - _MARKS_AFTER_ITEM
        reach = _BYTES_PER_CHARACTER * width + 8
        left_start = max(min(match.start - reach, shown.start), item_start)
        right_stop = min(max(match.stop + reach, shown.stop), item_stop)
        left = _decode(text, left_start, match.start)
        right = _decode(text, match.stop, right_stop)

        line = 0
        if not is_row:
            left = self._passage_end.split(left)[-1]
            right = self._passage_end.split(right, 1)[0]
            line = int(self._line_corrections[item] + text.breaks.searchsorted(match.start)) + 1
        left = _last_words(unhidden(left), width)
        right = _first_words(unhidden(right), width)
        if shown != match:  # a side that was cut too short to take in `shown` is widened again
            left = max(left, unhidden(_decode(text, shown.start, match.start)), key=len)
            right = max(right, unhidden(_decode(text, match.stop, shown.stop)), key=len)
        return _Excerpt(line, left, unhidden(_decode(text, match.start, match.stop)), right)

    def _as_tokens(self, tokens: _Tokens, width: int) -> _Excerpt:
        """The passage as tokens with spaces between them, for a corpus without its written text."""
        corpus = self._corpus
        next_line = int(corpus.lines.searchsorted(tokens.first, "right"))
        line_start, line_stop = corpus.lines[next_line - 1 : next_line + 1].tolist()
        match_stop = tokens.last + 1
        shown_stop = tokens.last_shown + 1

        reach = width // 2 + 1  # a token and its space take two characters at least
        left_start = max(min(tokens.first - reach, tokens.first_shown), line_start)
        right_stop = min(max(match_stop + reach, shown_stop), line_stop)
        left_width = max(width, len(self._spell(tokens.first_shown, tokens.first)))
        right_width = max(width, len(self._spell(match_stop, shown_stop)))
        left = _last_words(self._spell(left_start, tokens.first), left_width)
        right = _first_words(" " + self._spell(match_stop, right_stop), right_width)
        match = self._spell(tokens.first, match_stop).removesuffix(" ")

        document_start = corpus.documents[corpus.document_at(tokens.first)]
        lines_before_document = int(corpus.lines.searchsorted(document_start))
        return _Excerpt(next_line - lines_before_document, left, match, right)

    def _spell(self, start: int, stop: int) -> str:
        """The tokens between two offsets, each with a space after it."""
        keys = self._corpus.keys
        return "".join(f"{keys[word]} " for word in self._corpus.ids[start:stop].tolist())


def _decode(text: Written, start: int, stop: int) -> str:
    """Some bytes of the text, without the readers' marks or any character that is cut in two."""
    return text.between(start, stop).decode(errors="ignore")


def _last_words(text: str, width: int) -> str:
    """The last `width` characters at most, starting with a whole word if that is possible."""
    start = len(text) - width
    if start <= 0:
        return text.lstrip()
    if not text[start - 1].isspace():
        cut_word = _REST_OF_WORD.match(text, start)
        start = cut_word.end() if cut_word else start
    return text[start:].lstrip()


def _first_words(text: str, width: int) -> str:
    """The first `width` characters at most, ending with a whole word if that is possible."""
    if len(text) <= width:
        return text.rstrip()
    stop = width
    if not text[stop].isspace():
        cut_word = _START_OF_WORD.match(text, 0, stop)
        stop = cut_word.start() if cut_word else stop
    return text[:stop].rstrip()
