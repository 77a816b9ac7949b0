"""Read the texts of TEI, with each speech as a part that has columns of its own."""

import re
from collections import ChainMap
from collections.abc import Callable, Mapping, MutableMapping
from functools import partial
from typing import ClassVar
from xml.etree.ElementTree import TreeBuilder

from ..values import coded_date
from .job import Job
from .markup import DEEPEST, GLUE, HIDE, JOIN, LINE, LOST, PARAGRAPH, SHOW, WRAP, Flow, marks
from .tei_header import PREFERRED, Header, year_of

_DIVS = "div div1 div2 div3 div4 div5 div6 div7"
_BLOCKS = (
    f"p ab head {_DIVS} lg sp u text front body back list table "
    "opener closer postscript epigraph argument trailer titlePage castList figure zone"
)
_LINES = (
    "l s item label row cell speaker salute signed dateline byline addrLine castItem titlePart "
    "docAuthor docImprint line"
)
_DIVISIONS = {*_DIVS.split(), "body"}
_OF_PLAYS = {"sp", "stage", "castList", "set"}  # a heading before one of these is no speech
_PARTS_OF_PLAYS = {"act", "scene"}  # types of divisions
_AMONG_HEADINGS = {"head", "pb", "lb", "cb", "fw", "note", "milestone", "anchor", *_DIVISIONS}
_SPEECHES = {"sp", "u", "annotationBlock", "post"}
_LISTS = {"listEvent", "listPerson", "listOrg", "taxonomy"}  # which are no text outside a <text>
_LARGEST_HEADER = 2_000_000  # elements
_CUT = re.compile(r"(?<=\w)[∣¦](?=\w)")  # how early transcriptions mark a line's end in a word
_APART = "the header's dates lie decades apart. `date_from` says which was taken: see `tokens`."
_LATE = "it is dated by an edition that may be a reprint. Give better dates with --metadata."


class Tei(Flow):
    MARKS: ClassVar = marks(PARAGRAPH, _BLOCKS) | marks(LINE, _LINES) | marks(" ", "space stage")
    SKIPPED = frozenset({"note", "fw", "del", "surplus", "figDesc", "desc", "metamark", "index"})
    SKIPPED |= {"facsimile", "standOff", "binaryObject", "witDetail", "wit", "am"}
    SKIPPED |= {"speaker", "stage", "castList", "set", "rt", "include", "listApp"}
    SKIPPED |= {"spanGrp", "interpGrp", "fs"}

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._open: list[tuple[str, Mapping[str, str]]] = [("", {})]
        self._endings: list[tuple[int, Callable[[], object]]] = []  # what to do at a depth's end
        self._sides: dict[int, list[tuple[str, str]]] = {}  # of the choice at each depth
        self._corpus, self._header = Header(), Header()
        self._people = job.people
        self._tree: TreeBuilder | None = None
        self._texts: list[tuple[int, MutableMapping[str, str]]] = []  # the open ones' cells
        self._speaking, self._elements, self._struck = False, 0, ""
        self._holds_headings = False  # they wait for what follows, which shows if it is a play
        self._transcription = ""  # the text of <sourceDoc>
        rules: dict[str, Callable[[Mapping[str, str]], object]] = {
            **dict.fromkeys(("TEI", "TEI.2"), self._document),
            **dict.fromkeys(("lb", "pb", "cb", "gb"), self._break),
            **dict.fromkeys(("choice", "app"), self._choice),
            **{"text": self._text, "w": self._word, "gap": self._gap},
        }
        rules |= dict.fromkeys(_SPEECHES | self.only, self._speech)
        rules |= {"rdgGrp": self._choice, "subst": self._choice, "pc": self._word}
        rules |= {"g": self._glyph, "seg": self._segment, "delSpan": self._strike}
        rules |= {"interp": self._interpretation, "include": self._inclusion}
        rules |= {"milestone": self._milestone, "sourceDoc": self._source_document}
        self._rules = rules
        self._special = {*rules, *self.skipped, *self.only, *_LISTS, "teiHeader", "head"}

    def opened(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.depth += 1
        if self.depth > DEEPEST:
            raise RecursionError
        self._open.append((name := self.local[tag], attributes))
        if name in self._special or self.held or self._struck:
            self.start(name, attributes)
        else:
            self.pieces.append(self.MARKS.get(name, ""))

    def closed(self, tag: str) -> None:
        name = self._open[-1][0]
        if self._holds_headings and name in _DIVISIONS and len(self.held) == 1:
            self._settle_headings("", self._open[-1][1])
        if self._tree:
            self._tree.data(self.take())
            self._tree.end(name)
            self.hold()
        else:
            self.pieces.append(self.MARKS.get(name, ""))
        while self._endings and self._endings[-1][0] == self.depth:
            self._endings.pop()[1]()
        del self._open[-1]
        self.depth -= 1

    def _at_end(self, ending: Callable[[], object]) -> None:
        self._endings.append((self.depth, ending))

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        listed = name in _LISTS and not self._texts
        if not self._tree and (name == "teiHeader" or listed):
            self._tree = TreeBuilder()
            self.hold()
            self._at_end(self._described)
        if self._tree:
            self._describe(self._tree, name, attributes)
            return
        parent, of_parent = self._open[-2]
        if self._holds_headings and parent in _DIVISIONS and len(self.held) == 1:
            if name not in _AMONG_HEADINGS:
                self._settle_headings(name, of_parent)
        elif name == "head" and parent in _DIVISIONS and not (self.held or name in self.wanted):
            self.hold()
            self._holds_headings = True
        if self._struck and attributes.get("xml:id") == self._struck:
            self.pieces.append(SHOW)
            self._struck = ""
        if (sides := self._sides.get(self.depth - 1)) is not None:
            self.hold()
            self._at_end(lambda: sides.append((self._open[-1][0], self.take())))
        restored = name == "del" and parent == "restore"
        if name in self.skipped and not restored:
            self.hold()
            self._at_end(partial(self.skip, name))
        if rule := self._rules.get(name):
            rule(attributes)
        if name in self.only:
            self.pieces.append(SHOW)
            self._at_end(partial(self.pieces.append, HIDE))
        self.pieces.append(self.MARKS.get(name, ""))

    def laid_out(self, text: str) -> str:
        cut = "∣" in text or "¦" in text
        return super().laid_out(_CUT.sub("", text) if cut else text)

    def _settle_headings(self, following: str, division: Mapping[str, str]) -> None:
        """Leave out the waiting headings if they are of an act or a scene, or else keep them."""
        self._holds_headings = False
        if following in _OF_PLAYS or division.get("type", "").lower() in _PARTS_OF_PLAYS:
            self.skip("head")
        else:
            self.held.pop()

    # The header

    def _describe(self, tree: TreeBuilder, name: str, attributes: Mapping[str, str]) -> None:
        if (text := self.take()) and self._elements:
            tree.data(text)
        tree.start(name, dict(attributes))
        self.hold()
        self._elements += 1
        if self._elements > _LARGEST_HEADER:
            raise self.job.broken(0, f"a header has over {_LARGEST_HEADER:,} elements")

    def _described(self) -> None:
        assert self._tree
        self.take()
        root, self._tree, self._elements = self._tree.close(), None, 0
        if any(name.startswith("TEI") for name, _ in self._open):
            self._header.add(root)
            self._people.add(root)
            return
        self._corpus.add(root)
        self.job.people.add(root)

    def _document(self, attributes: Mapping[str, str]) -> None:
        self._header = Header({"id": attributes["xml:id"]} if "xml:id" in attributes else {})
        self._people = self.job.people.inner()
        self._texts.clear()
        self._at_end(partial(self._end_document, self.length()))

    def _end_document(self, length_before: int) -> None:
        """A document with no running text keeps its place, and has the text of its <sourceDoc>."""
        self._text({})
        if self._transcription and self.length() == length_before:
            self.pieces.append(self._transcription)
        elif self._transcription:
            self.job.left_out("<sourceDoc>")
        self._transcription = ""

    def _source_document(self, _: Mapping[str, str]) -> None:
        def set_aside() -> None:
            self._transcription += self.take()

        if "sourceDoc" not in self.wanted:
            self.hold()
            self._at_end(set_aside)

    def _text(self, _: Mapping[str, str]) -> None:
        if self._texts or self.held:
            return
        header = self._header.within(self._corpus)
        if kind := header.taken():
            self.job.account.note("date_from", kind.replace("_", " "))
        if header.far_apart():
            self.job.warn(_APART)
        if header.reprinted and kind == "source":
            self.job.warn(_LATE)
        self._texts.append((0, header.columns()))
        self.begin(self._texts[-1][1])

    # Speeches, and divisions that have values of their own

    def _speech(self, attributes: Mapping[str, str]) -> None:
        if self.held or self._speaking:
            return
        self._speaking, text = True, self._texts[-1][1] if self._texts else {}
        own = {name.removeprefix("xml:"): value for name, value in attributes.items()}
        people = self._people.of(who := own.setdefault("who", ""), text.get("date", ""))
        if who:
            people.setdefault("speaker", who.lstrip("#"))
        self.begin(ChainMap(own, people, text), provisional=True, part=True)
        self._at_end(self._silence)

    def _silence(self) -> None:
        self._speaking = False
        self.begin(self._texts[-1][1] if self._texts else {}, provisional=True, part=True)

    def _interpretation(self, attributes: Mapping[str, str]) -> None:
        """A division with values of its own, such as a trial, is a text."""
        (parent, above), name = self._open[-2], attributes.get("type", "")
        if self.held or not (name and (value := attributes.get("value", ""))):
            return
        if divides := parent.startswith("div"):
            if not self._texts or self._texts[-1][0] != self.depth - 1:
                self._division(above)
            value = coded_date(value) or value if name == "date" else value
        elif parent != "rs":
            name = f"{above['type']}.{name}" if "type" in above else ""
        if name and self._texts and self._texts[-1][0]:
            cells = self._texts[-1][1]
            own = cells.maps[0]  # type: ignore[attr-defined]
            values = [] if divides or name not in own else own[name].split("; ")
            own[name] = "; ".join(dict.fromkeys([*values, value]))
            if divides and name in ("date", "year"):
                own["year"], own["date_from"] = year_of(own.get("date", value)), "interp"

    def _division(self, attributes: Mapping[str, str]) -> None:
        def leave() -> None:
            del self._texts[-1]
            self.begin(self._texts[-1][1] if self._texts else {}, provisional=True)

        own = {name.removeprefix("xml:"): value for name, value in attributes.items()}
        cells = ChainMap(own, self._texts[-1][1] if self._texts else {})
        self._texts.append((self.depth - 1, cells))
        self.begin(cells, provisional=True, unsettled=True)
        at = sum(depth < self.depth for depth, _ in self._endings)
        self._endings.insert(at, (self.depth - 1, leave))

    # Words and their readings

    def _break(self, attributes: Mapping[str, str]) -> None:
        told = attributes.get("break")
        self.pieces.append(JOIN if told == "no" else " " if told == "yes" else WRAP)

    def _milestone(self, attributes: Mapping[str, str]) -> None:
        if "break" in attributes or attributes.get("unit") in ("line", "column", "page"):
            self._break(attributes)

    def _word(self, attributes: Mapping[str, str]) -> None:
        join = attributes.get("join")
        if self._open[-1][0] == "w":
            self.pieces.append(JOIN if join in ("left", "both") else " ")
        if join in ("right", "both"):
            self._at_end(partial(self.pieces.append, GLUE))

    def _glyph(self, attributes: Mapping[str, str]) -> None:
        if attributes.get("ref", "").startswith("char:EOL"):
            self.pieces.append(JOIN)

    def _segment(self, _: Mapping[str, str]) -> None:
        if self._open[-2][0] == "u":
            self._at_end(partial(self.pieces.append, " "))

    def _gap(self, attributes: Mapping[str, str]) -> None:
        """Lost letters take their word with them. Any other gap parts words."""
        size = f"{attributes.get('extent')} {attributes.get('unit')}"
        self.hold()
        self._at_end(partial(self.pieces.append, LOST if re.search("letter|char", size) else " "))
        self._at_end(self.take)

    def _strike(self, attributes: Mapping[str, str]) -> None:
        if not self._struck and (target := attributes.get("spanTo", "").lstrip("#")):
            self._struck = target
            self.pieces.append(HIDE)
            self.job.left_out("<delSpan>")

    def _inclusion(self, attributes: Mapping[str, str]) -> None:
        name = attributes.get("href", "")
        if name.rpartition("/")[2] not in self.job.files:
            self.job.warn(f"it includes {name!r}, which is not read. Give that file too.")

    def _choice(self, attributes: Mapping[str, str]) -> None:
        self.hold()
        self._sides[self.depth] = []
        self._at_end(partial(self._choose, "from" in attributes))

    def _choose(self, in_text: bool) -> None:
        """With `in_text`, the reading stands in the running text, and these are its variants."""
        self.take()  # the white space between the sides
        sides = [side for side in self._sides.pop(self.depth) if side[0] not in self.skipped]
        sides.sort(key=lambda side: side[0] not in PREFERRED)
        kept = len(sides) if self._open[-1][0] == "subst" else 0 if in_text else 1
        self.pieces += [text for _, text in sides[:kept]]
        for name, _ in sides[kept:]:
            self.job.left_out(f"<{name}>")
        if sides and self._open[-1][0] == "rdgGrp":  # the group stands for its reading
            self._open[-1] = sides[0][0], {}

    def finish(self) -> None:
        if self._struck:
            self.job.warn(
                f"a <delSpan> never ends at {self._struck!r}, so all after it is left out."
            )
