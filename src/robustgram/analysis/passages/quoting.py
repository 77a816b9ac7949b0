"""Go from a token's place to its passage: as it was written, or else as its tokens."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice

import regex

from ...corpus.encoded import Corpus
from ...corpus.written import Written, lines_above
from ...runtime import spool
from ...runtime.arrays import Longs
from ...text.layout import sentences
from ...text.mending import unhidden
from ...text.tokenizer import NOT_SPACE, or_kept, word_pattern
from ...text.word_rules import WordRules
from ..design.groups import Name

# What may be one token. It joins more than the tokenizer does, which then has the last word.
_PIECE = word_pattern(r"\p{Cf}", '\u2010\u2011\u2018\u2019\u00b4\u2e17"\u201c\u201d')
_MARKS = bytes.maketrans(b"\xfe\xff", b"  ")  # what the reader put between sentences and items
_LINE_END, _PARAGRAPH_END = re.compile("\n"), re.compile(r"\n[^\S\n]*\n")
_UP_TO_SPACE, _FROM_SPACE = re.compile(r"\S*\s"), regex.compile(r"(?r)\s\S*")
_TRIMMED = 64  # passages between releases of a large file


@dataclass(frozen=True)
class Passage:
    file: str
    line: int  # or a table's row
    left: str
    match: str
    right: str
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)  # its document's cells
    group: Name | None = None  # with `by`
    span: str = ""  # the group by both its ends


class Tokens(dict[str, list[str]]):
    """The tokens of pieces of text, each of which is tokenised only once."""

    def __init__(self, word_rules: WordRules) -> None:
        self.word_rules = word_rules
        piece = regex.compile(or_kept(_PIECE, word_rules.kept))
        self.pattern = piece if word_rules.name == "unicode" else NOT_SPACE

    def __missing__(self, piece: str) -> list[str]:
        self[piece] = self.word_rules.tokenize(piece)
        return self[piece]

    def placed(self, text: str) -> Iterator[tuple[str, int, int]]:
        """The tokens of a text, and where each starts and stops."""
        for found in self.pattern.finditer(text):
            if len(parts := self[found[0]]) == 1:
                yield parts[0], *found.span()
                continue
            start, at = found.start(), 0
            for token in parts:
                inside = found[0].lower().find(token.lower(), at)
                at = inside + len(token) if inside >= 0 else at
                yield (token, *found.span()) if inside < 0 else (token, start + inside, start + at)


def _decoded(text: Written, start: int, stop: int) -> str:
    """A part of the text, without the reader's marks or any character that it cuts."""
    return text.between(start, stop).decode(errors="ignore")


def _shortened(left: str, right: str, before: int, after: int) -> tuple[str, str]:
    """So many characters at most on each side of a match, cut between words."""
    if len(left) > before:
        start = len(left) - before
        cut = None if left[start - 1].isspace() else _UP_TO_SPACE.match(left, start)
        left = left[cut.end() if cut else start :]
    if len(right) > after:
        end = None if right[after].isspace() else _FROM_SPACE.match(right, 0, after)
        right = right[: end.start() if end else after]
    return left.lstrip(), right.rstrip()


class Quoter:
    """A passage stays within a row, a line, or under a wider --unit a paragraph."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self.tokens, self._quoted = corpus, Tokens(corpus.word_rules), 0
        self._phrases = {"_".join(words): words for words in corpus.word_rules.phrases}
        self._end = _LINE_END if corpus.read_with.get("unit") == "line" else _PARAGRAPH_END
        self._origin = lru_cache(1024)(self._origin_of)

    def __reduce__(self) -> tuple[type["Quoter"], tuple[Corpus]]:
        return Quoter, (self._corpus,)

    def document(self, place: int) -> int:
        return int(self._corpus.documents.searchsorted(place, "right")) - 1

    def _origin_of(self, document: int) -> tuple[str, int, dict[str, str]]:
        """A document's file, its row or 0, and its cells."""
        if not (origins := self._corpus.origins):
            return f"document {document + 1}", 0, {}
        return origins.files[document], int(origins.rows[document]), origins.cells(document)

    def _span(self, text: Written, place: int) -> tuple[int, int]:
        """The bytes of a token. It is found by counting its like from the anchor before it."""
        corpus, at = self._corpus, int(text.places.searchsorted(place, "right")) - 1
        *earlier, word = corpus.ids[text.places[at] : place + 1].tolist()
        words, skipped = [str(corpus.keys[word])], earlier.count(word)
        if phrases := self._phrases:
            keys, words = (str(corpus.keys[own]) for own in earlier), phrases.get(words[0], words)
            skipped = sum(phrases.get(key, [key]).count(words[0]) for key in keys)
        start, stop = text.offsets[at : at + 2].tolist()
        segment = text.between(start, stop).translate(_MARKS).decode()
        first, last = 0, len(segment.rstrip())
        for token, left, right in (placed := self.tokens.placed(segment)):
            if token == words[0] and (skipped := skipped - 1) < 0:
                first, last = (
                    left,
                    max([right, *(end for *_, end in islice(placed, len(words) - 1))]),
                )
                break
        return start + len(segment[:first].encode()), start + len(segment[:last].encode())

    def together(self, first: int, last: int) -> bool:
        """Whether one passage can hold two places, of which the first is the earlier."""
        corpus, document = self._corpus, self.document(first)
        if corpus.lines[corpus.lines.searchsorted(first, "right")] > last:
            return True
        if corpus.documents[document + 1] <= last or not (text := corpus.written):
            return False
        between = self._span(text, first)[1], self._span(text, last)[0]
        return bool(self._origin(document)[1]) or not self._end.search(_decoded(text, *between))

    def is_wrapped(self, first: int, last: int) -> bool:
        """Whether only the ends of a hard-wrapped sentence's lines part two places."""
        text = self._corpus.written
        if not text:
            return False
        phrase = text.between(self._span(text, first)[0], self._span(text, last)[1])
        if b"\xff" in phrase:  # the end of a file or row
            return False
        written = phrase.translate(_MARKS).decode(errors="ignore")
        (parts,) = sentences([written])
        ends_sentence = any("\n" in part[len(part.rstrip()) :] for part in parts)
        return not (ends_sentence or _PARAGRAPH_END.search(written))

    @cached_property
    def _lines_before(self) -> Longs:
        """For each item, the lines of its file that lie above it, less the breaks before it."""
        text, origins = self._corpus.written, self._corpus.origins
        assert text and origins
        above = lines_above(text, self._corpus.documents, origins)
        return above - text.breaks.searchsorted(text.starts[:-1])

    def _as_written(
        self, text: Written, places: tuple[int, int, int, int], width: int, row: bool
    ) -> tuple[int, str, str, str]:
        low, high = start, stop = self._span(text, places[1])
        if places[0] < places[3]:
            low, (_, stop), (_, high) = (
                self._span(text, places[0])[0],
                *(self._span(text, p) for p in places[2:]),
            )
        item, reach = int(text.starts.searchsorted(start, "right")) - 1, 5 * width + 8
        first, last = int(text.starts[item]), int(text.starts[item + 1]) - 2
        left = _decoded(text, max(min(start - reach, low), first), start)
        right = _decoded(text, stop, min(max(stop + reach, high), last))
        if not row:
            left, right = self._end.split(left)[-1], self._end.split(right, 1)[0]
        left, right = _shortened(unhidden(left), unhidden(right), width, width)
        if (low, high) != (start, stop):
            left = max(left, unhidden(_decoded(text, low, start)), key=len)
            right = max(right, unhidden(_decoded(text, stop, high)), key=len)
        line = 0 if row else int(self._lines_before[item] + text.breaks.searchsorted(start)) + 1
        return line, left, unhidden(_decoded(text, start, stop)), right

    def _as_tokens(
        self, places: tuple[int, int, int, int], width: int
    ) -> tuple[int, str, str, str]:
        corpus, (low, first, last, high) = self._corpus, places
        line = int(corpus.lines.searchsorted(first, "right"))
        start, stop = corpus.lines[line - 1 : line + 1].tolist()

        def spelt(start: int, stop: int) -> str:
            return "".join(f"{corpus.keys[word]} " for word in corpus.ids[start:stop].tolist())

        left = spelt(max(min(first - width // 2 - 1, low), start), first)
        right = " " + spelt(last + 1, min(max(last + width // 2 + 2, high + 1), stop))
        widths = (max(width, len(spelt(*ends))) for ends in ((low, first), (last + 1, high + 1)))
        left, right = _shortened(left, right, *widths)
        opening = corpus.lines.searchsorted(corpus.documents[self.document(first)])
        return line - int(opening), left, spelt(first, last + 1)[:-1], right

    def passage(self, first: int, last: int, width: int, also: tuple[int, ...] = ()) -> Passage:
        """The passage around the tokens from one place to another, wide enough for `also`."""
        corpus, (file, row, cells) = self._corpus, self._origin(self.document(first))
        places = min((first, *also)), first, last, max((last, *also))
        if text := corpus.written:
            line, left, match, right = self._as_written(text, places, width, bool(row))
        else:
            line, left, match, right = self._as_tokens(places, width)
        self._quoted += 1
        if not self._quoted % _TRIMMED:
            spool.trim(corpus.ids)
        return Passage(file, row or line, left, match, right, dict(cells))
