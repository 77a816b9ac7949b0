"""Open a zip whose parts make one document, as Word, OpenDocument and EPUB files are."""

from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import NamedTuple

from ..archives import zip_members
from .job import DocumentStart, ReadJob
from .markup import parse_xml
from .markup_reader import Attributes, MarkupReader


class Element(NamedTuple):
    name: str  # without its prefix
    attributes: Attributes
    text: str  # without that of its children


class Package:
    """An open zip. Its parts are the files inside it, and `parts` has a job for each, by path."""

    def __init__(self, job: ReadJob, stack: ExitStack, format_name: str) -> None:
        self._job = job
        self._format_name = format_name  # for messages
        members = zip_members(job.entry, stack)
        self.parts = {str(member.relative_path): job.for_member(member) for member in members}

    def part(self, path: str) -> ReadJob:
        """The job of reading a part that the package must have."""
        if path not in self.parts:
            fault = (
                f"this is not a complete {self._format_name} file, since it lacks the part {path}"
            )
            raise self._job.error(0, fault, "Save it again")
        return self.parts[path]

    def elements(self, path: str) -> list[Element]:
        """All the elements of a small part, in the order in which they end."""
        elements: list[Element] = []
        pieces = parse_xml(self.part(path), partial(_ElementLister, elements=elements))
        deque(pieces, maxlen=0)  # runs the parser to the end
        return elements

    def document_start(self, properties_path: str) -> DocumentStart:
        """The start of the document, whose metadata comes from the part at `properties_path`.

        Each element there that has text, such as <title>, gives a cell. The part may be missing.
        """
        elements = self.elements(properties_path) if properties_path in self.parts else []
        # In reverse, so that the first element of each name wins.
        cells = {element.name: element.text for element in reversed(elements) if element.text}
        # In OpenDocument, `creator` is whoever saved the file last.
        cells["author"] = cells.get("initial-creator", cells.get("creator", ""))
        return DocumentStart(cells)


@contextmanager
def open_package(job: ReadJob, format_name: str) -> Iterator[Package]:
    with ExitStack() as stack:
        yield Package(job, stack, format_name)


class _ElementLister(MarkupReader):
    """Adds each element to a list, and yields no text."""

    def __init__(self, job: ReadJob, elements: list[Element]) -> None:
        super().__init__(job)
        self._elements = elements
        self._open_attributes: list[Attributes] = []

    def start_element(self, name: str, attributes: Attributes) -> None:
        self._open_attributes.append(attributes)
        self.begin_capture()

    def end_element(self, name: str) -> None:
        text = " ".join(self.take_capture().split())
        self._elements.append(Element(name, self._open_attributes.pop(), text))
