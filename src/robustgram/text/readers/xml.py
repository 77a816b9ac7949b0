"""Read XML with the reader that its root calls for, or else as XML of no known kind."""

from typing import ClassVar

from .alto import AltoReader
from .html import HtmlReader
from .job import Pieces, ReadJob
from .marks import LINE, PARAGRAPH, mark_elements
from .markup import MakeReader, parse_xml
from .markup_reader import Attributes, MarkupReader, local_name
from .page_xml import PageXmlReader
from .tei import TeiReader

_READERS_BY_ROOT: dict[str, MakeReader] = {
    "html": HtmlReader,
    "alto": AltoReader,
    "PcGts": PageXmlReader,
    **dict.fromkeys(("TEI", "TEI.2", "teiCorpus", "teiCorpus.2"), TeiReader),
    # Parts of TEI that some corpora put in separate files
    **dict.fromkeys(("div0", "div1", "listPerson", "listOrg", "taxonomy"), TeiReader),
}

# Common names of elements, for XML of no known kind
_NOT_TEXT = "note footnote fn fw script style teiHeader speaker stage SPEAKER STAGEDIR"
_INLINE_NAMES = "hi b i u em emph emphasis italic bold strong span sub sup a ref"
_INLINE = frozenset(_INLINE_NAMES.split())
_DOCUMENTS = frozenset({"doc", "document", "text", "article", "letter", "post", "speech"})
_TECHNICAL_ATTRIBUTES = "xmlns", "xsi:", "xml:space", "bytes"  # by how their names start


def read_xml(job: ReadJob) -> Pieces:
    return parse_xml(job, _GenericXmlReader, _READERS_BY_ROOT)


def read_tei(job: ReadJob) -> Pieces:
    return parse_xml(job, TeiReader)


class _GenericXmlReader(MarkupReader):
    """In XML of no known kind, an element is a paragraph unless it stands among text.

    The root's attributes are metadata. An element such as <doc> that has attributes is a document,
    with those as further metadata.
    """

    MARKS: ClassVar = {
        **mark_elements(PARAGRAPH, "p para title head"),
        **mark_elements(LINE, "l s br li item"),
        **mark_elements(" ", "w lb pb word token"),
    }
    SKIPPED = frozenset(_NOT_TEXT.split())

    def __init__(self, job: ReadJob) -> None:
        super().__init__(job)
        self.add_text = self._add_text
        self._open_names: list[str] = []
        self._has_own_text: list[bool] = []  # for each open element, so far
        # An element that seemed a paragraph has just ended. Its closing mark is added at the next
        # start tag, unless text comes first and so shows that the element stood among text.
        self._break_is_due = False
        self._root_cells: dict[str, str] = {}
        self._document_depth = 0  # of the open document's element, or 0 if none is open

    def _add_text(self, text: str) -> None:
        if self._has_own_text and not text.isspace():
            self._has_own_text[-1] = True
            self._break_is_due = False
        self.fragments.append(text)

    def start_element(self, name: str, attributes: Attributes) -> None:
        if not self._open_names:
            self._start_root(name, attributes)
        elif name in _DOCUMENTS and not self._document_depth and not self.capture_starts:
            cells = _metadata(attributes)
            if cells:
                self._document_depth = self.depth
                self.start_document(self._root_cells | cells)
        if self._break_is_due or self._seems_paragraph(name):
            self.fragments.append(PARAGRAPH)
        self._break_is_due = False
        self._open_names.append(name)
        self._has_own_text.append(False)
        super().start_element(name, attributes)

    def end_element(self, name: str) -> None:
        self._open_names.pop()
        self._has_own_text.pop()
        super().end_element(name)
        self._break_is_due = self._seems_paragraph(name)
        if self.depth == self._document_depth:
            self._document_depth = 0
            self.start_document(self._root_cells, provisional=True)

    def _start_root(self, name: str, attributes: Attributes) -> None:
        self._root_cells = _metadata(attributes)
        self.start_document(self._root_cells, provisional=True)
        if name == "mediawiki":
            self.job.warn(
                "this is an export of a wiki, whose markup is read as if it were words. Take the "
                "plain text out with the program WikiExtractor, and give that instead."
            )

    def _seems_paragraph(self, name: str) -> bool:
        """Whether a child of the innermost open element needs the mark of a paragraph added.

        A child that has a mark already, or is skipped, needs none. Nor does one that stands among
        text: its parent has had text, or it is an element such as <i> in one such as <p>.
        """
        if name in self.MARKS or name in self.skipped:
            return False
        if not self._open_names:
            return True
        if self._has_own_text[-1]:
            return False
        parent = self._open_names[-1]
        parent_holds_text = parent in self.MARKS or parent in _INLINE
        return not (name in _INLINE and parent_holds_text)


def _metadata(attributes: Attributes) -> dict[str, str]:
    return {
        local_name(key): value
        for key, value in attributes.items()
        if not key.startswith(_TECHNICAL_ATTRIBUTES)
    }
