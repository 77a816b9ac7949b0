"""Read a Word file's main text, with tracked changes accepted and without hidden text.

In Word's XML, a paragraph <p> holds runs <r>, and a run holds text <t>. The properties of a
paragraph are in <pPr>, and those of a run in <rPr>.
"""

import re
from typing import ClassVar

from .job import Pieces, ReadJob
from .marks import LINE, PARAGRAPH, mark_elements
from .markup import parse_xml
from .markup_reader import Attributes, MarkupReader
from .package import Package, open_package

_RELATIONSHIPS = "_rels/.rels"
_USUAL_MAIN_PART = "word/document.xml"
# The parts whose text is not read, such as word/footnotes.xml and word/header1.xml.
_UNREAD_PART = re.compile(r"word/(footnotes|endnotes|comments|header|footer)")


def read_docx(job: ReadJob) -> Pieces:
    """Yield one document, with the file's properties as its metadata."""
    with open_package(job, "Word") as package:
        main_part = _main_part(package)
        yield package.document_start("docProps/core.xml")
        yield from parse_xml(package.part(main_part), _WordReader)
        unread_kinds = _UNREAD_PART.findall(" ".join(package.parts))
        for kind in dict.fromkeys(unread_kinds):
            job.left_out(f"Word's {kind}")


def _main_part(package: Package) -> str:
    """The path of the part that has the text, as the package's relationships give it."""
    if _RELATIONSHIPS in package.parts:
        for relationship in package.elements(_RELATIONSHIPS):
            if relationship.attributes.get("Type", "").endswith("/officeDocument"):
                return relationship.attributes.get("Target", "").lstrip("/")
    return _USUAL_MAIN_PART


class _WordReader(MarkupReader):
    MARKS: ClassVar = {
        "p": PARAGRAPH,
        **mark_elements(LINE, "br cr"),
        **mark_elements(" ", "tab ptab sym"),
    }
    # A <Fallback> repeats a text box for older programs.
    SKIPPED = frozenset({"del", "moveFrom", "rt", "rPrChange", "Fallback"})

    def __init__(self, job: ReadJob) -> None:
        super().__init__(job)
        self.add_text = self._add_text
        self._open_names: list[str] = []
        self._in_text = False  # the innermost element holds text that is shown
        self._run_is_hidden = False
        self._paragraph_end_is_deleted = False  # so the paragraph runs on into the next
        # A text box may be anchored inside a word, so its text waits for the paragraph's end.
        self._waiting_boxes: list[str] = []

    def _add_text(self, text: str) -> None:
        if self._in_text:
            self.fragments.append(text)

    def start_element(self, name: str, attributes: Attributes) -> None:
        self._in_text = name in ("t", "delText") and not self._run_is_hidden
        if name == "noBreakHyphen":
            self.fragments.append("-")
        elif name == "altChunk":  # an embedded file, such as HTML
            self.job.warn(
                "the document holds another file inside it, whose text is not read. To include "
                "that text, open the document in Word, and save it again."
            )
        elif name == "txbxContent":  # a text box
            self.begin_capture()
        elif name == "vanish" and self._open_names[-2:] == ["r", "rPr"]:
            self._run_is_hidden = attributes.get("w:val", "1") not in ("0", "false", "off")
            if self._run_is_hidden:
                self.job.left_out("hidden text")
        elif name in ("del", "moveFrom") and self._open_names[-2:] == ["pPr", "rPr"]:
            self._paragraph_end_is_deleted = True
        self._open_names.append(name)
        if name != "p":  # a paragraph gets a mark only at its end, which may have been deleted
            super().start_element(name, attributes)

    def end_element(self, name: str) -> None:
        self._open_names.pop()
        self._in_text = False
        if name == "r":
            self._run_is_hidden = False
        if name == "p":
            self._end_paragraph()
        elif name == "txbxContent":
            self._end_text_box()
        else:
            super().end_element(name)

    def _end_paragraph(self) -> None:
        """Mark the paragraph's end. After an outermost paragraph, add its text boxes."""
        if self._paragraph_end_is_deleted:
            self._paragraph_end_is_deleted = False
            return
        self.fragments.append(PARAGRAPH)
        if "p" not in self._open_names:
            self.fragments += self._waiting_boxes
            self._waiting_boxes.clear()

    def _end_text_box(self) -> None:
        text = self.take_capture()
        if "Fallback" not in self._open_names and "del" not in self._open_names:
            self._waiting_boxes.append(text)
