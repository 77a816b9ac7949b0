"""Read the texts of TEI, with each speech as a part that has columns of its own.

A text streams by, and only its header is built into a tree, for `tei_header.py` to read. Most
elements only leave a mark in the text, such as that of a paragraph's end (see `marks.py`). An
element that needs more has a handler, which is called at its start tag. The handler leaves any
work for the end tag with `_at_end`.

Text whose fate is not known yet, or that is to be left out, is held in a capture (see
`MarkupReader`). So a non-empty `self.capture_starts` means that the parser is inside something
like a note or a <choice>, where no document or speech can start. Cells are a document's metadata.
"""

import re
from collections import ChainMap
from collections.abc import Callable, MutableMapping
from functools import partial
from typing import ClassVar, NamedTuple, TypeAlias
from xml.etree.ElementTree import TreeBuilder

from ..packed_dates import coded_date
from .job import ReadJob
from .marks import GLUE, HIDE, JOIN, LINE, LOST, PARAGRAPH, SHOW, WRAP, mark_elements
from .markup_reader import DEEPEST, Attributes, MarkupReader
from .tei_dates import year_of
from .tei_elements import PREFERRED_ALTERNATIVES
from .tei_header import Header
from .tei_people import People

_Handler: TypeAlias = Callable[[Attributes], None]
_Action: TypeAlias = Callable[[], object]
_Alternative: TypeAlias = tuple[str, str]  # the name and the text of a child of a choice

_DIVS = "div div1 div2 div3 div4 div5 div6 div7"
_BLOCKS = (
    f"p ab head {_DIVS} lg sp u text front body back list table "
    "opener closer postscript epigraph argument trailer titlePage castList figure zone"
)
_LINES = (
    "l s item label row cell speaker salute signed dateline byline addrLine castItem titlePart "
    "docAuthor docImprint line"
)
_NOT_TEXT = (
    "note fw del surplus figDesc desc metamark index facsimile standOff binaryObject witDetail "
    "wit am speaker stage castList set rt include listApp spanGrp interpGrp fs"
)
_SPEECHES = {"sp", "u", "annotationBlock", "post"}
_LISTS = {"listEvent", "listPerson", "listOrg", "taxonomy"}  # which are metadata outside a <text>

# A division's headings are text, unless they are those of a play's act or scene.
_DIVISIONS = {*_DIVS.split(), "body"}
_PLAY_DIVISION_TYPES = {"act", "scene"}
_PLAY_ELEMENTS = {"sp", "stage", "castList", "set"}  # a heading before one of these is a play's
_AMONG_HEADINGS = {"head", "pb", "lb", "cb", "fw", "note", "milestone", "anchor", *_DIVISIONS}

_LARGEST_HEADER = 2_000_000  # elements
# How early transcriptions mark a line's end inside a word, as in bar∣ley.
_LINE_END_IN_WORD = re.compile(r"(?<=\w)[∣¦](?=\w)")
_FAR_APART_WARNING = (
    "the dates in the TEI header lie decades apart, so the document may have been given the wrong "
    "one. Run `robustgram tokens` to see which date was taken (`date_from`). If it is wrong, give "
    "better dates with --metadata."
)
_REPRINT_WARNING = (
    "the document is dated by an edition that may be a reprint, so the text may be older than its "
    "date, and fall in the wrong period. Give better dates with --metadata."
)


class _Text(NamedTuple):
    """A document's <text>, or a division inside it that has metadata of its own."""

    cells: MutableMapping[str, str]  # with those that a division inherits
    division_depth: int  # 0 for a document's <text>
    division_cells: dict[str, str]  # the part of `cells` that a division does not inherit


class TeiReader(MarkupReader):
    MARKS: ClassVar = {
        **mark_elements(PARAGRAPH, _BLOCKS),
        **mark_elements(LINE, _LINES),
        **mark_elements(" ", "space stage"),
    }
    SKIPPED = frozenset(_NOT_TEXT.split())

    def __init__(self, job: ReadJob) -> None:
        super().__init__(job)
        # The name and attributes of each open element, after a blank parent for the root.
        self._open_elements: list[tuple[str, Attributes]] = [("", {})]
        # What to do when the element at each depth ends. The last action is done first.
        self._end_actions: list[tuple[int, _Action]] = []

        self._header_tree: TreeBuilder | None = None  # while a header is being read
        self._n_header_elements = 0
        self._corpus_header = Header()
        self._document_header = Header()
        self._people = job.people

        self._open_texts: list[_Text] = []
        self._in_speech = False
        self._headings_are_waiting = False  # in a capture, until it is clear if they are a play's
        self._alternatives_by_depth: dict[int, list[_Alternative]] = {}  # of each open choice
        self._deletion_end_id = ""  # the ID of the element at which an open <delSpan> ends
        self._source_doc_text = ""  # of a <sourceDoc>, in case the document has no other text

        self._handlers = self._make_handlers()
        # The elements that may need more than a mark.
        self._special = {*self._handlers, *self.skipped, *self.picked, *_LISTS, "teiHeader", "head"}

    def _make_handlers(self) -> dict[str, _Handler]:
        """The handler for each element's name. Where a name comes twice, the later entry wins."""
        return {
            **dict.fromkeys(("TEI", "TEI.2"), self._start_tei),
            **dict.fromkeys(("lb", "pb", "cb", "gb"), self._start_break),
            **dict.fromkeys(("choice", "app"), self._start_choice),
            "text": self._start_text,
            "w": self._start_token,
            "gap": self._start_gap,
            # An element that --elements picks is a speech, unless it is listed below.
            **dict.fromkeys(_SPEECHES | self.picked, self._start_speech),
            **dict.fromkeys(("rdgGrp", "subst"), self._start_choice),
            "pc": self._start_token,
            "g": self._start_glyph,
            "seg": self._start_segment,
            "delSpan": self._start_deletion_span,
            "interp": self._start_interpretation,
            "include": self._start_inclusion,
            "milestone": self._start_milestone,
            "sourceDoc": self._start_source_doc,
        }

    # Events of the parser

    def on_start_tag(self, tag: str, attributes: Attributes) -> None:
        """Most elements only leave a mark, and for speed they do so here, with no further call."""
        self.depth += 1
        if self.depth > DEEPEST:
            raise RecursionError
        name = self.local_names[tag]
        self._open_elements.append((name, attributes))
        if name in self._special or self.capture_starts or self._deletion_end_id:
            self.start_element(name, attributes)
        else:
            self.fragments.append(self.MARKS.get(name, ""))

    def on_end_tag(self, tag: str) -> None:
        """Leave the element's mark, and do the actions that wait for its end."""
        name, attributes = self._open_elements[-1]
        # With only one capture open, that capture is the one that holds the headings.
        if self._headings_are_waiting and name in _DIVISIONS and len(self.capture_starts) == 1:
            self._settle_headings(attributes, next_element="")
        if self._header_tree is not None:
            self._header_tree.data(self.take_capture())
            self._header_tree.end(name)
            self.begin_capture()
        else:
            self.fragments.append(self.MARKS.get(name, ""))
        while self._end_actions and self._end_actions[-1][0] == self.depth:
            _, action = self._end_actions.pop()
            action()
        self._open_elements.pop()
        self.depth -= 1

    def start_element(self, name: str, attributes: Attributes) -> None:
        """Add an element to the header's tree, or else apply every rule that concerns it."""
        is_metadata = name == "teiHeader" or (name in _LISTS and not self._open_texts)
        if is_metadata and self._header_tree is None:
            self._start_header()
        if self._header_tree is not None:
            self._add_to_header(self._header_tree, name, attributes)
            return

        parent, parent_attributes = self._open_elements[-2]
        if parent in _DIVISIONS:
            self._watch_headings(name, parent_attributes)
        if self._deletion_end_id and attributes.get("xml:id") == self._deletion_end_id:
            self.fragments.append(SHOW)
            self._deletion_end_id = ""
        alternatives = self._alternatives_by_depth.get(self.depth - 1)
        if alternatives is not None:  # the parent is a choice
            self.begin_capture()
            self._at_end(partial(self._end_alternative, alternatives))
        is_restored = name == "del" and parent == "restore"
        if name in self.skipped and not is_restored:
            self.begin_capture()
            self._at_end(partial(self.drop_capture, name))
        handler = self._handlers.get(name)
        if handler:
            handler(attributes)
        if name in self.picked:
            self.fragments.append(SHOW)
            self._at_end(partial(self.fragments.append, HIDE))
        self.fragments.append(self.MARKS.get(name, ""))

    def end_file(self) -> None:
        if self._deletion_end_id:
            self.job.warn(
                f"a deletion (<delSpan>) should end at {self._deletion_end_id!r}, but that place "
                "never comes, so all the text after it is left out. Correct its spanTo in the file."
            )

    def plain_text(self, marked_text: str) -> str:
        if "∣" in marked_text or "¦" in marked_text:
            marked_text = _LINE_END_IN_WORD.sub("", marked_text)
        return super().plain_text(marked_text)

    def _at_end(self, action: _Action) -> None:
        """Leave an action for the end of the element that has just started."""
        self._end_actions.append((self.depth, action))

    # Headers, and lists of people or events outside a text

    def _start_header(self) -> None:
        """Start a tree. Until it ends, a capture is always open, for the text between two tags."""
        self._header_tree = TreeBuilder()
        self.begin_capture()
        self._at_end(partial(self._end_header, self._header_tree))

    def _add_to_header(self, tree: TreeBuilder, name: str, attributes: Attributes) -> None:
        """Add an element to the tree, after the text that came before its start tag."""
        text = self.take_capture()
        if text and self._n_header_elements:
            tree.data(text)
        tree.start(name, dict(attributes))
        self.begin_capture()
        self._n_header_elements += 1
        if self._n_header_elements > _LARGEST_HEADER:
            raise self.job.error(0, f"a header has over {_LARGEST_HEADER:,} elements")

    def _end_header(self, tree: TreeBuilder) -> None:
        """A header inside <TEI> describes that document, and any other describes the corpus."""
        self.take_capture()
        root = tree.close()
        self._header_tree = None
        self._n_header_elements = 0
        if any(name.startswith("TEI") for name, _ in self._open_elements):
            self._document_header.add(root)
            self._people.add(root)
        else:
            self._corpus_header.add(root)
            self.job.people.add(root)

    # Documents

    def _start_tei(self, attributes: Attributes) -> None:
        """Start a document. One that is quoted in another's text interrupts that text."""
        is_set_aside = bool(self.capture_starts)  # as in a note, where no document can start
        if is_set_aside or self._is_inside_text():
            outer = (self._document_header, self._people, self._open_texts)
            self._at_end(partial(self._resume_text, *outer))
        cells = {"id": attributes["xml:id"]} if "xml:id" in attributes else {}
        self._document_header = Header(cells)
        self._people = self.job.people.for_one_text()
        self._open_texts = []
        if not is_set_aside:
            length_before = self.flush_and_measure()
            self._at_end(partial(self._end_tei, length_before))

    def _end_tei(self, length_before: int) -> None:
        """A document with no running text still counts, and has the text of its <sourceDoc>."""
        self._start_text({})  # which does nothing if the document had a <text>
        if not self._source_doc_text:
            return
        if self.flush_and_measure() == length_before:
            self.fragments.append(self._source_doc_text)
        else:
            self.job.left_out("<sourceDoc>")
        self._source_doc_text = ""

    def _is_inside_text(self) -> bool:
        """Whether a <text>, or a division with metadata, has started and has not ended."""
        if not self._open_texts:
            return False
        if self._open_texts[-1].division_depth:
            return True
        return any(name == "text" for name, _ in self._open_elements)

    def _resume_text(self, header: Header, people: People, open_texts: list[_Text]) -> None:
        """Go back to the text that an inner <TEI> interrupted."""
        self._document_header = header
        self._people = people
        self._open_texts = open_texts
        if not self.capture_starts:
            self.start_document(self._text_cells(), provisional=True)

    def _start_text(self, _: Attributes) -> None:
        """Start the document at its outermost <text>, when its header is complete."""
        if self._open_texts or self.capture_starts:
            return
        header = self._document_header.within(self._corpus_header)
        date_kind = header.chosen_date_kind()
        if date_kind:
            self.job.log.note("date_from", date_kind.replace("_", " "))
        if header.dates_are_far_apart():
            self.job.warn(_FAR_APART_WARNING)
        if header.source_is_reprint and date_kind == "source":
            self.job.warn(_REPRINT_WARNING)
        cells = header.columns()
        self._open_texts.append(_Text(cells, division_depth=0, division_cells={}))
        self.start_document(cells)

    def _text_cells(self) -> MutableMapping[str, str]:
        """The metadata of the innermost open text."""
        return self._open_texts[-1].cells if self._open_texts else {}

    def _start_source_doc(self, _: Attributes) -> None:
        """Set a page-by-page transcription aside, since it usually repeats the <text>."""
        if "sourceDoc" not in self.requested:
            self.begin_capture()
            self._at_end(self._end_source_doc)

    def _end_source_doc(self) -> None:
        self._source_doc_text += self.take_capture()

    def _start_inclusion(self, attributes: Attributes) -> None:
        """Warn of an XInclude, which is never followed, unless its file is in the corpus anyway."""
        path = attributes.get("href", "")
        file_name = path.rpartition("/")[2]
        if file_name not in self.job.files:
            self.job.warn(
                f"the file includes another file, {path!r}, whose text is not read. If you want "
                "that text, add that file to the corpus."
            )

    # Headings

    def _watch_headings(self, name: str, division: Attributes) -> None:
        """Act on the start of an element called `name` that lies directly inside a division.

        Only what follows a heading shows whether it is a play's. So a first <head> opens a capture,
        and the first element after it that is not in `_AMONG_HEADINGS` settles that capture.
        """
        if self._headings_are_waiting and len(self.capture_starts) == 1:
            if name not in _AMONG_HEADINGS:
                self._settle_headings(division, next_element=name)
        elif name == "head" and not self.capture_starts and name not in self.requested:
            self.begin_capture()
            self._headings_are_waiting = True

    def _settle_headings(self, division: Attributes, next_element: str) -> None:
        """Leave out the waiting headings if they are of an act or a scene, or else keep them."""
        self._headings_are_waiting = False
        division_type = division.get("type", "").lower()
        if next_element in _PLAY_ELEMENTS or division_type in _PLAY_DIVISION_TYPES:
            self.drop_capture("head")
        else:
            self.keep_capture()

    # Speeches

    def _start_speech(self, attributes: Attributes) -> None:
        """Start a part for a speech.

        Its cells are its own attributes, what is known of its speaker, and the cells of its text.
        Where these have a column in common, the earliest in that list wins.
        """
        if self.capture_starts or self._in_speech:
            return
        self._in_speech = True
        text_cells = self._text_cells()
        speech_cells = _attributes_as_cells(attributes)
        who = speech_cells.setdefault("who", "")
        speaker_cells = self._people.describe(who, text_cells.get("date", ""))
        if who:
            speaker_cells.setdefault("speaker", who.lstrip("#"))
        cells = ChainMap(speech_cells, speaker_cells, text_cells)
        self.start_document(cells, provisional=True, part=True)
        self._at_end(self._end_speech)

    def _end_speech(self) -> None:
        """Any text before the next speech is a part with no speaker."""
        self._in_speech = False
        self.start_document(self._text_cells(), provisional=True, part=True)

    # Divisions with metadata of their own, such as the trials of the Old Bailey

    def _start_interpretation(self, attributes: Attributes) -> None:
        """Make a cell of an element such as <interp type="date" value="18540311"/>.

        If the element lies directly inside a division, that division becomes a document.
        """
        column = attributes.get("type", "")
        value = attributes.get("value", "")
        if self.capture_starts or not column or not value:
            return
        parent, parent_attributes = self._open_elements[-2]
        if parent.startswith("div"):
            self._set_division_cell(parent_attributes, column, value)
        elif parent == "rs":
            self._add_division_value(column, value)
        elif "type" in parent_attributes:  # such as <persName type="defendantName">
            self._add_division_value(f"{parent_attributes['type']}.{column}", value)

    def _set_division_cell(self, division: Attributes, column: str, value: str) -> None:
        """Set a cell of the division that is the parent of the present <interp>."""
        division_depth = self.depth - 1
        if not self._open_texts or self._open_texts[-1].division_depth != division_depth:
            self._start_division(division, division_depth)
        cells = self._open_texts[-1].division_cells
        cells[column] = value
        if column == "date":
            decoded = coded_date(value)  # a date written without separators, such as 18540311
            if decoded:
                cells["date"] = decoded
        if column in ("date", "year"):
            cells["year"] = year_of(cells.get("date", value))
            cells["date_from"] = "interp"

    def _add_division_value(self, column: str, value: str) -> None:
        """Add a value to a cell of the open division, if any. A cell lists each value once."""
        if not self._open_texts or not self._open_texts[-1].division_depth:
            return
        cells = self._open_texts[-1].division_cells
        values = cells[column].split("; ") if column in cells else []
        values.append(value)
        cells[column] = "; ".join(dict.fromkeys(values))

    def _start_division(self, attributes: Attributes, division_depth: int) -> None:
        """Make a text of a division that is already open, and end that text when it ends."""
        division_cells = _attributes_as_cells(attributes)
        cells = ChainMap(division_cells, self._text_cells())
        self._open_texts.append(_Text(cells, division_depth, division_cells))
        self.start_document(cells, provisional=True, unsettled=True)
        # The actions stay in order of depth, so this goes before any that the <interp> has left.
        index = sum(1 for depth, _ in self._end_actions if depth <= division_depth)
        self._end_actions.insert(index, (division_depth, self._end_division))

    def _end_division(self) -> None:
        del self._open_texts[-1]
        self.start_document(self._text_cells(), provisional=True)

    # Breaks, tokens and gaps

    def _start_break(self, attributes: Attributes) -> None:
        """Mark the end of a printed line or page. `break` says whether a word ends there too."""
        ends_word = attributes.get("break")
        if ends_word == "no":
            self.fragments.append(JOIN)
        elif ends_word == "yes":
            self.fragments.append(" ")
        else:
            self.fragments.append(WRAP)

    def _start_milestone(self, attributes: Attributes) -> None:
        if "break" in attributes or attributes.get("unit") in ("line", "column", "page"):
            self._start_break(attributes)

    def _start_token(self, attributes: Attributes) -> None:
        """Put a space before a word <w>, but not before punctuation <pc>.

        The attribute `join` names the side, if any, on which the token touches its neighbour.
        """
        name, _ = self._open_elements[-1]
        join = attributes.get("join")
        if name == "w":
            self.fragments.append(JOIN if join in ("left", "both") else " ")
        if join in ("right", "both"):
            self._at_end(partial(self.fragments.append, GLUE))

    def _start_glyph(self, attributes: Attributes) -> None:
        """EEBO writes the hyphen at a line's end as <g ref="char:EOLhyphen"/>."""
        if attributes.get("ref", "").startswith("char:EOL"):
            self.fragments.append(JOIN)

    def _start_segment(self, _: Attributes) -> None:
        """The segments of an utterance are parted by a space, unlike those inside a word."""
        parent, _ = self._open_elements[-2]
        if parent == "u":
            self._at_end(partial(self.fragments.append, " "))

    def _start_gap(self, attributes: Attributes) -> None:
        """Mark a <gap>. A word that has lost letters is left out, and any other gap is a space."""
        size = f"{attributes.get('extent')} {attributes.get('unit')}"
        mark = LOST if "letter" in size or "char" in size else " "
        self.begin_capture()
        self._at_end(partial(self._end_gap, mark))

    def _end_gap(self, mark: str) -> None:
        self.take_capture()  # which only describes the gap
        self.fragments.append(mark)

    def _start_deletion_span(self, attributes: Attributes) -> None:
        """Hide the text from a <delSpan> to the element that it points to."""
        end_id = attributes.get("spanTo", "").lstrip("#")
        if end_id and not self._deletion_end_id:
            self._deletion_end_id = end_id
            self.fragments.append(HIDE)
            self.job.left_out("<delSpan>")

    # Choices: <choice>, <app>, <rdgGrp> and <subst>, whose children are alternatives

    def _start_choice(self, attributes: Attributes) -> None:
        self.begin_capture()
        self._alternatives_by_depth[self.depth] = []
        self._at_end(partial(self._end_choice, "from" in attributes))

    def _end_alternative(self, alternatives: list[_Alternative]) -> None:
        name, _ = self._open_elements[-1]
        alternatives.append((name, self.take_capture()))

    def _end_choice(self, points_into_text: bool) -> None:
        """Keep the preferred alternative, or else the first.

        An <app> that `points_into_text` only lists variants of what stands in the running text.
        """
        self.take_capture()  # the white space between the alternatives
        choice, _ = self._open_elements[-1]
        children = self._alternatives_by_depth.pop(self.depth)
        alternatives = [(name, text) for name, text in children if name not in self.skipped]
        alternatives.sort(key=_is_not_preferred)
        if choice == "subst":  # its <del> is skipped, and all that it adds is text
            n_kept = len(alternatives)
        elif points_into_text:
            n_kept = 0
        else:
            n_kept = 1
        for _name, text in alternatives[:n_kept]:
            self.fragments.append(text)
        for name, _text in alternatives[n_kept:]:
            self.job.left_out(f"<{name}>")
        if choice == "rdgGrp" and alternatives:
            # In the <app> around it, the group goes by the name of its best reading, such as <lem>.
            best_name, _text = alternatives[0]
            self._open_elements[-1] = (best_name, {})


def _is_not_preferred(alternative: _Alternative) -> bool:
    name, _ = alternative
    return name not in PREFERRED_ALTERNATIVES


def _attributes_as_cells(attributes: Attributes) -> dict[str, str]:
    return {name.removeprefix("xml:"): value for name, value in attributes.items()}
