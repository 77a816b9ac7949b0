"""Read ALTO and PAGE, in which libraries and transcribers give the text of their scans."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from .job import Job
from .markup import GLUE, PARAGRAPH, WRAP, Flow, marks

_STRUCTURE = re.compile(r"structure\s*\{[^}]*?type:\s*([\w-]+)")
_CUSTOM_INDEX = re.compile(r"readingOrder\s*\{[^}]*?index:\s*(\d+)")  # as Transkribus writes it
_UNORDERED = float("inf")  # the place of what the order of reading leaves out


def _gap(before: Mapping[str, str], string: Mapping[str, str]) -> float | None:
    """The gap between two strings in widths of the second's letters, if their boxes are given."""
    try:
        gap = float(string["HPOS"]) - float(before["HPOS"]) - float(before["WIDTH"])
        return gap * len(string["CONTENT"]) / float(string["WIDTH"])
    except (KeyError, ValueError, ZeroDivisionError):
        return None


class _Block(NamedTuple):
    keys: list[str]  # its ID, and those of the composed blocks around it
    next_key: str
    piece: int  # where its text is, counted from the page's start


class Alto(Flow):
    """A block is a paragraph. Its words are in attributes, and no other text counts."""

    MARKS: ClassVar = marks(PARAGRAPH, "TextBlock")
    SKIPPED = frozenset({"TopMargin", "BottomMargin", "LeftMargin", "RightMargin"})
    _MAYBE_SPACE = "\x0e"  # between two strings with no <SP>, until the line is whole

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.data = lambda _: None
        self._line: list[str] = []
        self._line_has_spaces = False
        self._last: Mapping[str, str] = {}  # the last string
        self._made_whole = False  # it was a word's first half, and the word was given whole
        self._order: dict[str, int] = {}  # the blocks' places in the order of reading
        self._open_blocks: list[Mapping[str, str]] = []
        self._blocks: list[_Block] = []  # of the page

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if name == "String":
            self._string(attributes)
        elif name == "SP":
            self._line.append(" ")
            self._line_has_spaces = True
        elif name == "HYP" and not self._made_whole:
            self._line.append("\xad")
        elif name == "ElementRef":
            for key in attributes.get("REF", "").split():
                self._order.setdefault(key, len(self._order))
        if name in ("TextBlock", "ComposedBlock"):
            self._open_blocks.append(attributes)
        if name in ("TextBlock", "Page"):
            self.hold()
        super().start(name, attributes)

    def end(self, name: str) -> None:
        if name in ("TextLine", "TextBlock") and self._line:
            self._end_line()
        super().end(name)
        if name == "TextBlock":
            self._end_block()
        elif name == "Page":
            self._end_page()
        if name in ("TextBlock", "ComposedBlock"):
            self._open_blocks.pop()

    def _string(self, attributes: Mapping[str, str]) -> None:
        half = attributes.get("SUBS_TYPE")
        whole = attributes.get("SUBS_CONTENT", "")
        # A second half's word was given with its first, which may be in the last page's file.
        follows_first = self._last.get("SUBS_TYPE") == "HypPart1"
        was_given = half == "HypPart2" and (self._made_whole if follows_first else bool(whole))
        self._made_whole = half == "HypPart1" and bool(whole)
        word = whole if self._made_whole else attributes.get("CONTENT", "")
        gap = _gap(self._last, attributes)
        self._last = attributes
        if was_given:
            return
        touches = gap is not None and gap < 0.5
        if touches and word in ("-", "¬", "⸗"):  # a hyphen, since a dash stands apart
            if self._line[-1:] == [" "]:
                self._line.pop()
            self._line.append(word)
        elif touches or gap is None:
            self._line += [self._MAYBE_SPACE, word]
        else:
            self._line += [" ", word]

    def _end_line(self) -> None:
        """Where a line marks its spaces, strings with none between them are parts of one word."""
        between = "" if self._line_has_spaces else " "
        text = "".join(self._line).replace(self._MAYBE_SPACE, between)
        self.pieces += [text.replace(" \xad", "\xad"), WRAP]
        self._line.clear()
        self._line_has_spaces = False

    def _end_block(self) -> None:
        text = self.take()
        self.pieces.append(text)
        if len(self.held) == 1:  # only the page is held, and no margin that is to be left out
            keys = [block.get("ID", "") for block in reversed(self._open_blocks)]
            next_key = self._open_blocks[-1].get("IDNEXT", "")
            self._blocks.append(_Block(keys, next_key, len(self.pieces) - 1 - self.held[0]))

    def _end_page(self) -> None:
        start = self.held.pop()
        texts = [self.pieces[start + block.piece] for block in self._in_reading_order()]
        for block, text in zip(self._blocks, texts, strict=True):
            self.pieces[start + block.piece] = text
        self._blocks.clear()

    def _in_reading_order(self) -> list[_Block]:
        """The page's blocks in the order that the file lists, or else as each names the next."""

        def place(block: _Block) -> float:
            return next((self._order[key] for key in block.keys if key in self._order), _UNORDERED)

        if self._order:
            return sorted(self._blocks, key=place)
        by_key = {block.keys[0]: block for block in self._blocks if block.keys[0]}
        followers = {block.next_key for block in self._blocks if block.next_key}
        firsts = [block for block in self._blocks if block.keys[0] not in followers]
        ordered: dict[int, _Block] = {}
        for first in [*firsts, *self._blocks]:  # a chain that is a ring has no first block
            block: _Block | None = first
            while block and block.piece not in ordered:
                ordered[block.piece] = block
                block = by_key.get(block.next_key)
        return list(ordered.values())


def _index(attributes: Mapping[str, str]) -> int:
    """An element's place among those beside it, or 0 if it has none."""
    custom = _CUSTOM_INDEX.search(attributes.get("custom", ""))
    index = attributes.get("index") or (custom[1] if custom else "")
    return int(index) if index.isdecimal() and len(index) < 9 else 0


@dataclass
class _Element:
    """A region, line, word or glyph that is open. Its parts and readings each have an index."""

    attributes: Mapping[str, str]
    parts: list[tuple[int, str]] = field(default_factory=list)
    readings: list[tuple[int, list[str]]] = field(default_factory=list)
    has_regions: bool = False  # with text, which its own reading would repeat

    def reading(self) -> str:
        if not self.readings or self.has_regions:
            return ""
        _, best = min(self.readings, key=lambda reading: reading[0])
        return "".join(best)

    def text_of_parts(self) -> str:
        text = "".join(text for _, text in sorted(self.parts, key=lambda part: part[0]))
        return text if text.strip(f" {WRAP}") else ""


class PageXml(Flow):
    """A region is a paragraph, and has the text of its lines, or else of their words, or its own.

    --elements takes the types of regions.
    """

    SKIPPED = frozenset({"header", "footer", "page-number", "catch-word", "signature-mark"})
    _REGIONS = "TextRegion", "TableRegion", "TableCell"
    _ENDINGS: ClassVar = {"TextLine": WRAP, "Word": " ", "Glyph": ""}
    _OF_THE_ORDER = "RegionRef", "OrderedGroup", "UnorderedGroup"

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.data = self._data
        self._order: dict[str, int] = {}  # the regions' places in the order of reading
        self._regions: list[tuple[float, str]] = []
        self._open: list[_Element] = []
        self._reading: list[str] | None = None
        self._groups: list[list[tuple[int, list[str]]]] = [[]]  # of the order, with their indices

    def _data(self, text: str) -> None:
        if self._reading is not None:
            self._reading.append(text)

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if name in self._REGIONS or name in self._ENDINGS:
            self._open.append(_Element(attributes))
        elif name == "TextEquiv" and self._open:
            self._open[-1].readings.append((_index(attributes), []))
        elif name == "Unicode" and self._open and self._open[-1].readings:
            self._reading = self._open[-1].readings[-1][1]
        elif name.startswith(self._OF_THE_ORDER):
            self._groups[-1].append((_index(attributes), [attributes.get("regionRef", "")]))
            self._groups.append([])

    def end(self, name: str) -> None:
        self._reading = None
        if name.startswith(self._OF_THE_ORDER):
            members = sorted(self._groups.pop(), key=lambda member: member[0])
            self._groups[-1][-1][1].extend(key for _, keys in members for key in keys)
        elif name == "ReadingOrder":
            keys = (key for _, group in self._groups[0] for key in group)
            self._order = {key: at for at, key in enumerate(keys) if key}
        elif name in self._REGIONS:
            self._end_region(self._open.pop())
        elif name in self._ENDINGS:
            self._end_part(self._open.pop(), self._ENDINGS[name])
        elif name == "Page":
            ordered = sorted(self._regions, key=lambda region: region[0])
            self.pieces += [text for _, text in ordered]
            self._regions.clear()

    def _end_part(self, part: _Element, ending: str) -> None:
        reading = part.reading()
        text = reading if reading.strip() else part.text_of_parts()
        if self._open:
            self._open[-1].parts.append((_index(part.attributes), text + ending))

    def _end_region(self, region: _Element) -> None:
        text = region.text_of_parts() or region.reading().replace("\n", WRAP)
        for outer in self._open if text.strip() else ():
            outer.has_regions = True
        typed = _STRUCTURE.search(region.attributes.get("custom", ""))
        kind = region.attributes.get("type") or (typed[1] if typed else "paragraph")
        if kind in self.skipped or (self.only and kind not in self.only):
            self.job.left_out(f"a region of the type {kind}")
            return
        # A table's cell, or another region within one, may have only the outer one's place.
        keys = [element.attributes.get("id", "") for element in (region, *reversed(self._open))]
        place = next((self._order[key] for key in keys if key in self._order), _UNORDERED)
        text = text.rstrip(f" {WRAP}") + GLUE if kind == "drop-capital" else text + PARAGRAPH
        self._regions.append((place, self.shown(text)))
