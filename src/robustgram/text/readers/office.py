"""Read Word, OpenDocument, EPUB and PDF files."""

import logging
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import ClassVar
from urllib.parse import unquote

from ...runtime.errors import RobustgramError, counted
from ..archives import zip_members
from ..mending import Hyphenation
from .job import Job, NoText, Pieces, Start
from .markup import LINE, PARAGRAPH, Flow, marks, walk
from .pages import read_html

_FLAWED = re.compile(r"EOF|startxref|decompress|decod|not defined|stream|corrupt|truncat", re.I)


class _Word(Flow):
    MARKS: ClassVar = {"p": PARAGRAPH, "br": LINE, "cr": LINE} | marks(" ", "tab ptab sym")
    SKIPPED = frozenset({"del", "moveFrom", "rt", "rPrChange"})
    SKIPPED |= {"Fallback"}  # it repeats a text box

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._inside = self._vanished = self._runs_on = False
        self._open: list[str] = []
        self._boxes: list[str] = []  # which follow their paragraph, since one may stand in a word
        self.data = lambda text: self.pieces.append(text) if self._inside else None

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        self._inside = name in ("t", "delText") and not self._vanished
        above, self._open = self._open[-2:], [*self._open, name]
        if name == "noBreakHyphen":
            self.pieces.append("-")
        elif name == "altChunk":
            self.job.warn("it holds another file, which is not read. Open it in Word, and save it.")
        elif name == "txbxContent":
            self.hold()
        elif name == "vanish" and above == ["r", "rPr"]:
            self._vanished = attributes.get("w:val", "1") not in ("0", "false", "off")
            self.job.left_out("hidden text", self._vanished)
        elif name in ("del", "moveFrom") and above == ["pPr", "rPr"]:  # the paragraph's mark
            self._runs_on = True
        elif name == "p":
            return
        super().start(name, attributes)

    def end(self, name: str) -> None:
        self._inside, self._vanished = False, self._vanished and name != "r"
        del self._open[-1]
        if name not in ("p", "txbxContent"):
            super().end(name)
        elif name == "txbxContent":
            text = self.take()
            self._boxes += [] if {"Fallback", "del"} & {*self._open} else [text]
        elif self._runs_on:
            self._runs_on = False
        else:
            boxes, self._boxes = ([], self._boxes) if "p" in self._open else (self._boxes, [])
            self.pieces += [PARAGRAPH, *boxes]


class _OpenText(Flow):
    MARKS: ClassVar = marks(PARAGRAPH, "p h") | marks(" ", "s tab") | {"line-break": LINE}
    SKIPPED = frozenset({"note", "annotation", "tracked-changes", "binary-data", "ruby-text"})
    SKIPPED |= {"desc", "automatic-styles", "table-of-content", "number", "title"}


class _Package:
    """A zip whose parts make one document."""

    def __init__(self, job: Job, stack: ExitStack, kind: str) -> None:
        self._job, self._kind = job, kind
        self.parts = {str(part.place): job.part(part) for part in zip_members(job.entry, stack)}

    def part(self, name: str) -> Job:
        if name not in self.parts:
            fault = f"this is no whole {self._kind} file, since it lacks {name}"
            raise self._job.broken(0, fault, "Save it again")
        return self.parts[name]

    def elements(self, name: str) -> list[tuple[str, Mapping[str, str], str]]:
        """The name, attributes and own text of each element in a small part."""
        found, opened = [], []

        class Listing(Flow):
            def start(self, name: str, attributes: Mapping[str, str]) -> None:
                opened.append(attributes)
                self.hold()

            def end(self, name: str) -> None:
                found.append((name, opened.pop(), " ".join(self.take().split())))

        list(walk(self.part(name), {}, Listing))
        return found

    def start(self, name: str) -> Start:
        """The start of the document, with the properties that this part has, if it is there."""
        elements = self.elements(name) if name in self.parts else []
        cells = {tag: text for tag, _, text in reversed(elements) if text}
        return Start(cells | {"author": cells.get("initial-creator", cells.get("creator", ""))})


@contextmanager
def _package(job: Job, kind: str) -> Iterator[_Package]:
    with ExitStack() as stack:
        yield _Package(job, stack, kind)


def read_docx(job: Job) -> Pieces:
    with _package(job, "Word") as package:
        links = package.elements("_rels/.rels") if "_rels/.rels" in package.parts else []
        mains = (
            a.get("Target", "").lstrip("/")
            for _, a, _ in links
            if a.get("Type", "").endswith("/officeDocument")
        )
        yield package.start("docProps/core.xml")
        yield from walk(package.part(next(mains, "word/document.xml")), {}, _Word)
        apart = re.findall(
            r"word/(footnotes|endnotes|comments|header|footer)", " ".join(package.parts)
        )
        for name in dict.fromkeys(apart):
            job.left_out(f"Word's {name}")


def read_odt(job: Job) -> Pieces:
    with _package(job, "OpenDocument") as package:
        yield package.start("meta.xml")
        yield from walk(package.part("content.xml"), {}, _OpenText)


def read_epub(job: Job) -> Pieces:
    with _package(job, "EPUB") as package:
        roots = (a.get("full-path") for _, a, _ in package.elements("META-INF/container.xml"))
        elements = package.elements(root := next(filter(None, roots), "content.opf"))
        items = {a.get("id"): a for tag, a, _ in elements if tag == "item"}
        yield package.start(root)
        for key in dict.fromkeys(a.get("idref") for tag, a, _ in elements if tag == "itemref"):
            item = items.get(key, {"href": str(key)})
            if "html" not in item.get("media-type", "html") or "nav" in item.get("properties", ""):
                job.left_out("a page of pictures or contents")
                continue
            path = posixpath.join(posixpath.dirname(root), unquote(item.get("href", "")))
            chapter = read_html(package.part(posixpath.normpath(path)))
            yield from (piece for piece in chapter if isinstance(piece, str))


@contextmanager
def _flaws() -> Iterator[list[str]]:
    """What pypdf says meanwhile of the damage that it works round."""
    found, log = list[str](), logging.getLogger("pypdf")

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            found.extend(own for own in [record.getMessage()] if _FLAWED.search(own))

    log.addHandler(listener := Listener(logging.WARNING))
    try:
        yield found
    finally:
        log.removeHandler(listener)


def read_pdf(job: Job) -> Pieces:
    import pypdf

    name, pages, size = job.entry.name, list[str](), 0
    content = job.entry.whole()
    try:
        with _flaws() as flaws:
            reader = pypdf.PdfReader(content)
            for page in reader.pages:
                stream = page.get_contents()
                size += len(stream.get_data()) if stream is not None else 0
                job.entry.allowance.claim(f"{name}/", size)
                pages.append(page.extract_text().encode(errors="ignore").decode().strip())
            cells = {n: str(getattr(reader.metadata, n, "") or "") for n in ("title", "author")}
    except (RobustgramError, MemoryError):
        raise
    except Exception as error:  # a damaged file can raise nearly anything in pypdf
        place = f", page {len(pages) + 1}" if pages else ""
        raise NoText(
            f"{name}{place} is no readable PDF ({error}). Save it again, without a password."
        ) from None
    if not any(pages):
        raise NoText(f"{name} has no text layer, as a scan has none. Run OCR on it first.")
    if blank := pages.count(""):
        job.left_out("a page with no text layer", blank)
    if 5 * blank > len(pages):
        job.warn(f"found no text layer on {counted(blank, 'page')}. Run OCR if they are scans.")
    if flaws:
        job.warn("it is damaged, so some text may be missing. Copy it again, or check the text.")
    yield Start(cells)
    cut = "-", "\xad", "¬", "⸗"  # the word goes on overleaf
    ended = (page + ("\n" if page.endswith(cut) else "\n\n") for page in pages if page)
    yield from Hyphenation().blocks(ended)
