"""Read ALTO and PAGE, in which libraries and transcribers give the text of their scans."""

import re
from collections.abc import Mapping
from typing import ClassVar

from .job import Job
from .markup import GLUE, PARAGRAPH, WRAP, Flow, marks

_STRUCTURE = re.compile(r"structure\s*\{[^}]*?type:\s*([\w-]+)")


class Alto(Flow):
    """A block is a paragraph. Its words are in attributes, and no other text counts."""

    MARKS: ClassVar = marks(PARAGRAPH, "TextBlock")
    SKIPPED = frozenset({"TopMargin", "BottomMargin"})

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.data = lambda _: None
        self._made_whole = False  # the last word was a first half, and was given whole
        self._last: Mapping[str, str] = {}

    def _is_hyphen(self, word: str, attributes: Mapping[str, str]) -> bool:
        """Whether a string is a hyphen that touches the word before it, as a dash does not."""
        try:
            last, own = self._last, attributes
            return word in ("-", "¬", "⸗") and (
                float(own["HPOS"]) - float(last["HPOS"]) - float(last["WIDTH"])
                < float(own["WIDTH"]) / 2
            )
        except (KeyError, ValueError):
            return False

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if name == "String":
            half, whole = attributes.get("SUBS_TYPE"), attributes.get("SUBS_CONTENT", "")
            if half != "HypPart2" or not self._made_whole:
                word = whole if half == "HypPart1" and whole else attributes.get("CONTENT", "")
                self.pieces.append(word if self._is_hyphen(word, attributes) else f" {word}")
                self._last = attributes
            self._made_whole = half == "HypPart1" and bool(whole)
        elif name == "HYP" and not self._made_whole:
            self.pieces.append("\xad")
        elif name == "TextLine":
            self.pieces.append(WRAP)
        super().start(name, attributes)


class PageXml(Flow):
    """A region is a paragraph, and has the text of its lines, or else of their words, or its own.

    --elements takes the types of regions.
    """

    SKIPPED = frozenset({"header", "footer", "page-number", "catch-word", "signature-mark"})
    _LEVELS: ClassVar = {"TextRegion": PARAGRAPH, "TextLine": WRAP, "Word": " ", "Glyph": ""}

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.data = self._data
        self._order: dict[str, int] = {}  # the regions' places in the order of reading
        self._regions: list[tuple[float, str]] = []
        self._open: list[tuple[Mapping[str, str], list[str], list[tuple[int, list[str]]]]] = []
        self._reading: list[str] | None = None
        self._groups: list[list[tuple[int, list[str]]]] = [[]]  # of the order, with their indices

    def _data(self, text: str) -> None:
        if self._reading is not None:
            self._reading.append(text)

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        index = int(own) if (own := attributes.get("index", "")).isdecimal() and len(own) < 9 else 0
        if name in self._LEVELS:
            self._open.append((attributes, [], []))
        elif name == "TextEquiv" and self._open:
            self._open[-1][2].append((index, []))
        elif name == "Unicode" and self._open and self._open[-1][2]:
            self._reading = self._open[-1][2][-1][1]
        elif name.startswith(("RegionRef", "OrderedGroup", "UnorderedGroup")):
            self._groups[-1].append((index, [attributes.get("regionRef", "")]))
            self._groups.append([])

    def end(self, name: str) -> None:
        self._reading = None
        if name.startswith(("RegionRef", "OrderedGroup", "UnorderedGroup")):
            members = sorted(self._groups.pop(), key=lambda member: member[0])
            self._groups[-1][-1][1].extend(key for _, keys in members for key in keys)
        elif name == "ReadingOrder":
            keys = (key for _, own in self._groups[0] for key in own)
            self._order = {key: at for at, key in enumerate(keys) if key}
        elif name in self._LEVELS:
            self._close(name, *self._open.pop())
        elif name == "Page":
            ordered = sorted(self._regions, key=lambda region: region[0])
            self.pieces += [text for _, text in ordered]
            self._regions.clear()

    def _close(
        self,
        name: str,
        attributes: Mapping[str, str],
        parts: list[str],
        readings: list[tuple[int, list[str]]],
    ) -> None:
        own = "".join(min(readings, key=lambda reading: reading[0])[1]) if readings else ""
        inside = "".join(parts) if any(part.strip(f" {WRAP}") for part in parts) else ""
        if name != "TextRegion":
            if self._open:
                self._open[-1][1].append((own if own.strip() else inside) + self._LEVELS[name])
            return
        typed = _STRUCTURE.search(attributes.get("custom", ""))
        kind = attributes.get("type") or (typed[1] if typed else "paragraph")
        if kind in self.skipped or (self.only and kind not in self.only):
            self.job.left_out(f"a region of the type {kind}")
            return
        place = self._order.get(attributes.get("id", ""), float("inf"))
        text = inside or own.replace("\n", WRAP)
        text = text.rstrip(f" {WRAP}") + GLUE if kind == "drop-capital" else text + PARAGRAPH
        self._regions.append((place, self.shown(text)))
