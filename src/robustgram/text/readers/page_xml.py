"""Read PAGE XML, in which transcribers and programs such as Transkribus give the text of scans.

A page has regions, a region has lines, a line has words, and a word has glyphs. Each of those may
have several readings of its text, each in a <TextEquiv>.
"""

import re
from dataclasses import dataclass, field
from operator import itemgetter

from .job import ReadJob
from .marks import GLUE, HIDE, PARAGRAPH, SHOW, WRAP
from .markup_reader import Attributes, MarkupReader
from .reading_order import reading_rank

_REGIONS = "TextRegion", "TableRegion", "TableCell"
_ENDINGS = {"TextLine": WRAP, "Word": " ", "Glyph": ""}  # what follows each part of a region
# The elements inside <ReadingOrder>. Their names may go on with "Indexed".
_ORDER_ELEMENTS = "RegionRef", "OrderedGroup", "UnorderedGroup"
_MOST_INDEX_DIGITS = 8
# Transkribus writes custom="readingOrder {index:2;} structure {type:heading;}".
_CUSTOM_INDEX = re.compile(r"readingOrder\s*\{[^}]*?index:\s*(\d+)")
_CUSTOM_TYPE = re.compile(r"structure\s*\{[^}]*?type:\s*([\w-]+)")


@dataclass
class _OpenElement:
    """A region, line, word or glyph whose end tag has not come yet."""

    attributes: Attributes
    # The index and text of each line, word or glyph directly inside. An index is the number that
    # the file gives to an element to put it in order among its siblings.
    parts: list[tuple[int, str]] = field(default_factory=list)
    # The index and the fragments of text of each <TextEquiv>.
    readings: list[tuple[int, list[str]]] = field(default_factory=list)
    has_inner_regions: bool = False  # with text, which this element's own reading would repeat

    def best_reading(self) -> str:
        """The element's own text, from the reading with the lowest index."""
        if not self.readings or self.has_inner_regions:
            return ""
        _, fragments = min(self.readings, key=itemgetter(0))
        return "".join(fragments)

    def text_of_parts(self) -> str:
        """The children's texts in the order of their indices, or "" if all are blank."""
        text = "".join(text for _, text in sorted(self.parts, key=itemgetter(0)))
        return text if text.strip(f" {WRAP}") else ""


@dataclass
class _OrderNode:
    """A reference to a region in <ReadingOrder>, or a group of such references."""

    index: int  # among its siblings
    region_ids: list[str]  # its own region's, and then, once it has ended, its descendants'
    children: list["_OrderNode"] = field(default_factory=list)


class PageXmlReader(MarkupReader):
    """Reads each region as a paragraph.

    A region's text comes from its lines, and its own reading is used only if they have none. For a
    line or a word it is the other way round: its parts are used only if it has no reading.
    Here --elements and `SKIPPED` name the types of regions, and not elements.
    """

    SKIPPED = frozenset({"header", "footer", "page-number", "catch-word", "signature-mark"})

    def __init__(self, job: ReadJob) -> None:
        super().__init__(job)
        self.add_text = self._add_text
        self._open_elements: list[_OpenElement] = []
        self._open_reading: list[str] | None = None  # where text goes, inside a <Unicode>
        self._page_regions: list[tuple[float, str]] = []  # each one's rank and text
        self._open_order_nodes = [_OrderNode(0, [])]  # the first stands for <ReadingOrder> itself
        self._rank_by_id: dict[str, int] = {}

    def _add_text(self, text: str) -> None:
        if self._open_reading is not None:
            self._open_reading.append(text)

    def start_element(self, name: str, attributes: Attributes) -> None:
        if name in _REGIONS or name in _ENDINGS:
            self._open_elements.append(_OpenElement(attributes))
        elif name == "TextEquiv" and self._open_elements:
            self._open_elements[-1].readings.append((_index(attributes), []))
        elif name == "Unicode" and self._open_elements and self._open_elements[-1].readings:
            _, self._open_reading = self._open_elements[-1].readings[-1]
        elif name.startswith(_ORDER_ELEMENTS):
            node = _OrderNode(_index(attributes), [attributes.get("regionRef", "")])
            self._open_order_nodes[-1].children.append(node)
            self._open_order_nodes.append(node)

    def end_element(self, name: str) -> None:
        self._open_reading = None
        if name.startswith(_ORDER_ELEMENTS):
            self._end_order_node()
        elif name == "ReadingOrder":
            self._end_reading_order()
        elif name in _REGIONS:
            self._end_region(self._open_elements.pop())
        elif name in _ENDINGS:
            self._end_part(self._open_elements.pop(), _ENDINGS[name])
        elif name == "Page":
            self._page_regions.sort(key=itemgetter(0))
            self.fragments += [text for _, text in self._page_regions]
            self._page_regions.clear()

    def _end_order_node(self) -> None:
        node = self._open_order_nodes.pop()
        for child in sorted(node.children, key=lambda child: child.index):
            node.region_ids += child.region_ids
        node.children.clear()

    def _end_reading_order(self) -> None:
        region_ids = []
        for node in self._open_order_nodes[0].children:
            region_ids += node.region_ids
        self._rank_by_id = {region: rank for rank, region in enumerate(region_ids) if region}

    def _end_part(self, part: _OpenElement, ending: str) -> None:
        """Pass the text of a line, word or glyph to its parent, with `ending` after it."""
        text = part.best_reading()
        if not text.strip():
            text = part.text_of_parts()
        if self._open_elements:
            self._open_elements[-1].parts.append((_index(part.attributes), text + ending))

    def _end_region(self, region: _OpenElement) -> None:
        """Keep a region's text until the page ends, unless regions of its type are left out."""
        text = region.text_of_parts()
        if not text:
            text = region.best_reading().replace("\n", WRAP)
        if text.strip():
            for outer in self._open_elements:
                outer.has_inner_regions = True

        region_type = _region_type(region.attributes)
        if region_type in self.skipped or (self.picked and region_type not in self.picked):
            self.job.left_out(f"a region of the type {region_type}")
            return
        if region_type == "drop-capital":  # the first letter of the next region's first word
            text = text.rstrip(f" {WRAP}") + GLUE
        else:
            text += PARAGRAPH
        if self.picked:
            text = SHOW + text + HIDE

        # A table's cell, or another region within one, may have only the outer one's rank.
        inside_out = [region, *reversed(self._open_elements)]
        ids = [element.attributes.get("id", "") for element in inside_out]
        self._page_regions.append((reading_rank(ids, self._rank_by_id), text))


def _index(attributes: Attributes) -> int:
    """An element's rank among its siblings, or 0 if it gives none."""
    index = attributes.get("index")
    if not index:
        custom = _CUSTOM_INDEX.search(attributes.get("custom", ""))
        index = custom[1] if custom else ""
    return int(index) if index.isdecimal() and len(index) <= _MOST_INDEX_DIGITS else 0


def _region_type(attributes: Attributes) -> str:
    if attributes.get("type"):
        return attributes["type"]
    custom = _CUSTOM_TYPE.search(attributes.get("custom", ""))
    return custom[1] if custom else "paragraph"
