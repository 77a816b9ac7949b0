"""Read XML by the kind that its root names, or else as XML of no known kind."""

from collections.abc import Mapping
from typing import ClassVar

from .job import Job, Pieces
from .markup import LINE, PARAGRAPH, Flow, marks, walk
from .pages import Page
from .scans import Alto, PageXml
from .tei import Tei

_TEI = "TEI", "TEI.2", "teiCorpus", "teiCorpus.2"
_PARTS_OF_TEI = "div0", "div1", "listPerson", "listOrg", "taxonomy"  # which get files of their own


class Unknown(Flow):
    """In XML of no known kind, an element is a paragraph unless it stands among text.

    The root's attributes are metadata, and so are those of elements such as <doc>, which are
    documents.
    """

    MARKS: ClassVar = marks(PARAGRAPH, "p para title head") | marks(LINE, "l s br li item")
    MARKS |= marks(" ", "w lb pb word token")
    SKIPPED = frozenset({"note", "footnote", "fn", "fw", "script", "style", "teiHeader"})
    SKIPPED |= {"speaker", "stage", "SPEAKER", "STAGEDIR"}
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
        if name in self.MARKS or name in self.skipped or self._mixed[-1:] == [True]:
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
    kinds: dict[str, type[Flow]] = {"html": Page, **dict.fromkeys(_TEI, Tei)}
    kinds |= {"alto": Alto, "PcGts": PageXml, **dict.fromkeys(_PARTS_OF_TEI, Tei)}
    return walk(job, kinds, Unknown)


def read_tei(job: Job) -> Pieces:
    return walk(job, {}, Tei)
