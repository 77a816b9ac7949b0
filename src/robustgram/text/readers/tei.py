"""Read TEI, with its header as metadata, and other XML."""

from collections.abc import Mapping
from typing import ClassVar

from ..values import meanings
from .job import Job, Pieces
from .markup import DEEPEST, JOIN, LINE, PARAGRAPH, WRAP, Flow, marks, walk
from .pages import Page

_BLOCKS = (
    "p ab head div div1 div2 div3 div4 div5 div6 div7 lg sp u text front body back list table "
    "opener closer postscript epigraph argument trailer titlePage castList figure zone"
)
_LINES = (
    "l s item label row cell speaker salute signed dateline byline addrLine castItem titlePart "
    "docAuthor docImprint line"
)
_ALTERNATIVES = {"choice", "app"}
_PREFERRED = {"corr", "reg", "expan", "lem"}
# Where a header's date may lie, from that of the writing down to that of the digital edition.
_DATES = "sent", "creation", "origDate", "sourceDesc", "settingDesc", "publicationStmt"


class _Header:
    """Makes a column of each element's name, from its first use, and of what is most asked for."""

    def __init__(self) -> None:
        self.cells: dict[str, str] = {}
        self.dates: dict[str, str] = {}
        self.open: list[tuple[str, Mapping[str, str], int]] = []  # and where its text starts

    def add(self, name: str, attributes: Mapping[str, str], text: str) -> None:
        above = {a.get("type", n) if n == "correspAction" else n for n, a, _ in self.open} | {name}
        if name in ("date", "origDate", "creation"):
            pairs = ("when", "when"), ("when-iso", "when-iso"), ("value", "value")
            for ends in (*pairs, ("from", "to"), ("notBefore", "notAfter")):
                if any(found := [attributes.get(end, "") for end in ends]):
                    years = [end[:4] for end in found]
                    text = found[0] if found[0] == found[1] else "-".join(years)
                    text = years[0] if found[0] != found[1] and years[0] == years[1] else text
                    break
            dated = any(map(str.isdecimal, text)) or name != "creation"
            if text and dated and (place := next((p for p in _DATES if p in above), None)):
                self.dates.setdefault(place, text)
            elif text and dated and not above & {"revisionDesc", "person", "editionStmt"}:
                self.dates.setdefault("teiHeader", text)
        elif text := attributes.get("ident", text) if name == "language" else text:
            self.cells.setdefault(name, text[:1000])
            if name in ("persName", "name", "orgName"):
                for action, column in (("sent", "sender"), ("received", "recipient")):
                    self.cells |= {column: self.cells.get(column, text)} if action in above else {}


class Tei(Flow):
    MARKS: ClassVar = marks(PARAGRAPH, _BLOCKS) | marks(LINE, _LINES)
    MARKS |= marks(" ", "gap space stage")
    SKIPPED = frozenset({"note", "fw", "del", "surplus", "figDesc", "desc", "metamark", "index"})
    SKIPPED |= {"facsimile", "standOff", "binaryObject", "witDetail", "wit", "am"}
    _SPECIAL = frozenset({"teiHeader", "lb", "pb", "cb", "w", "TEI", "TEI.2", *_ALTERNATIVES})

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._header: _Header | None = None
        self._shared: dict[str, str] = {}  # a corpus's header, which its texts inherit
        self._own: dict[str, str] | None = None
        # What stands before and after the elements that were found to need no more than that.
        self._before, self._after = {"lb": WRAP, "w": " "}, {"lb": "", "w": ""}
        self._choices: list[tuple[int, list[tuple[str, str]]]] = []  # its depth, and its sides

    def opened(self, tag: str, attributes: Mapping[str, str]) -> None:
        mark = self._before.get(tag)
        special = attributes and ("break" in attributes or "join" in attributes)
        if mark is None or special or self.held or self.depth >= DEEPEST:
            super().opened(tag, attributes)
        else:
            self.depth += 1
            self.data(mark)

    def closed(self, tag: str) -> None:
        if self.held or (mark := self._after.get(tag)) is None:
            super().closed(tag)
        else:
            self.depth -= 1
            self.data(mark)

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if self._choices and self._choices[-1][0] == self.depth - 1:
            self.hold()
        if self._header:
            self.pieces.append(" " * (name in ("forename", "surname", "p", "lb")))
            self._header.open.append((name, attributes, len(self.pieces)))
        elif name not in self._SPECIAL:
            Flow.start(self, name, attributes)
            if name not in self.SKIPPED and len(self._before) < 1000:
                self._before[name] = self._after[name] = self.MARKS.get(name, "")
        elif name == "w":
            self.pieces.append(JOIN if attributes.get("join") in ("left", "both") else " ")
        elif name in _ALTERNATIVES:
            self.hold()
            self._choices.append((self.depth, []))
        elif name == "teiHeader":
            self.hold()
            self._header = _Header()
        elif name.startswith("TEI"):
            self._own = {"id": attributes["xml:id"]} if "xml:id" in attributes else {}
        else:
            self.pieces.append(JOIN if attributes.get("break") == "no" else WRAP)

    def end(self, name: str) -> None:
        if header := self._header:
            if header.open:
                _, attributes, start = header.open.pop()
                outer = name.endswith(("Stmt", "Desc"))  # it only holds others
                text = "" if outer else " ".join("".join(self.pieces[start : start + 200]).split())
                header.add(name, attributes, text)
            else:
                self._described(header)
        elif name in _ALTERNATIVES:
            self._choose(self._choices.pop()[1])
        elif name in self.MARKS or name in self.SKIPPED:
            Flow.end(self, name)
        if self._choices and self._choices[-1][0] == self.depth - 1:
            self._choices[-1][1].append((name, self.take()))

    def _choose(self, sides: list[tuple[str, str]]) -> None:
        self.take()  # the white space between the sides
        sides = [side for side in sides if side[0] not in self.SKIPPED]
        sides.sort(key=lambda side: side[0] not in _PREFERRED)
        self.pieces += [text for _, text in sides[:1]]
        for name, _ in sides[1:]:
            self.job.left_out(f"<{name}>")

    def _described(self, header: _Header) -> None:
        self.take()
        self._header, cells = None, header.cells
        if self._own is None:
            self._shared = cells
            return
        order = (*_DATES[:-1], "teiHeader", _DATES[-1])
        place = next((place for place in order if place in header.dates), "")
        date = header.dates.get(place, "")
        value = next(filter(None, meanings(date)), None)
        year = str(value.first[0]) if value and value.first[0] == value.last[0] else date
        if place:
            self.job.account.note("date_from", f"<{place.replace('sent', 'correspAction')}>")
        self.begin(self._shared | cells | self._own | {"date": date, "year": year})
        self._own = None


class Unknown(Flow):
    """In XML of no known kind, an element is a paragraph unless it stands among text.

    The root's attributes are metadata, and so are those of elements such as <doc>, which are
    documents.
    """

    MARKS: ClassVar = marks(PARAGRAPH, "p para title head") | marks(LINE, "l s br li item")
    MARKS |= marks(" ", "w lb pb word token")
    SKIPPED = frozenset({"note", "footnote", "fn", "fw", "script", "style", "teiHeader"})
    _INLINE = frozenset(
        marks("", "hi b i u em emph emphasis italic bold strong span sub sup a ref")
    )
    _DOCUMENTS = frozenset({"doc", "document", "text", "article", "letter", "post", "speech"})

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._open: list[str] = []
        self._mixed: list[bool] = []  # whether each open element has had text of its own
        self._parted = False  # an element has ended, and text may yet follow it
        self._shared: dict[str, str] = {}
        self._document = 0  # the depth of the one that is open
        self.data = self._data

    def _data(self, text: str) -> None:
        if self._mixed and not text.isspace():
            self._mixed[-1], self._parted = True, False
        self.pieces.append(text)

    def _is_block(self, name: str) -> bool:
        if name in self.MARKS or name in self.SKIPPED or self._mixed[-1:] == [True]:
            return False
        within = self._open[-1] if self._open else ""
        return not (name in self._INLINE and (within in self.MARKS or within in self._INLINE))

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if not self._open:
            self._shared = _cells(attributes)
            self.begin(self._shared, provisional=True)
            if name == "mediawiki":
                self.job.warn("wiki markup is read as words. Run WikiExtractor on it first.")
        elif name in self._DOCUMENTS and _cells(attributes) and not (self._document or self.held):
            self._document = self.depth
            self.begin(self._shared | _cells(attributes))
        if self._parted or self._is_block(name):
            self.pieces.append(PARAGRAPH)
        self._parted = False
        self._open.append(name)
        self._mixed.append(False)
        super().start(name, attributes)

    def end(self, name: str) -> None:
        del self._mixed[-1], self._open[-1]
        super().end(name)
        self._parted = self._is_block(name)
        if self.depth == self._document:
            self._document = 0
            self.begin(self._shared, provisional=True)


def _cells(attributes: Mapping[str, str]) -> dict[str, str]:
    own = (key for key in attributes if not key.startswith(("xmlns", "xsi:", "xml:space", "bytes")))
    return {key.rpartition(":")[2]: attributes[key] for key in own}


def read_xml(job: Job) -> Pieces:
    kinds: dict[str, type[Flow]] = dict.fromkeys(("TEI", "TEI.2", "teiCorpus", "teiCorpus.2"), Tei)
    return walk(job, kinds | {"html": Page}, Unknown)


def read_tei(job: Job) -> Pieces:
    return walk(job, {}, Tei)
