"""Read the main text of an OpenDocument file, as LibreOffice saves it."""

from typing import ClassVar

from .job import Pieces, ReadJob
from .marks import LINE, PARAGRAPH, mark_elements
from .markup import parse_xml
from .markup_reader import MarkupReader
from .package import open_package

_NOT_TEXT = (
    "note annotation tracked-changes binary-data ruby-text desc automatic-styles "
    "table-of-content number title"
)


class _OpenDocumentReader(MarkupReader):
    MARKS: ClassVar = {
        **mark_elements(PARAGRAPH, "p h"),
        **mark_elements(" ", "s tab"),
        "line-break": LINE,
    }
    SKIPPED = frozenset(_NOT_TEXT.split())


def read_odt(job: ReadJob) -> Pieces:
    """Yield one document, with the file's properties as its metadata."""
    with open_package(job, "OpenDocument") as package:
        yield package.document_start("meta.xml")
        yield from parse_xml(package.part("content.xml"), _OpenDocumentReader)
