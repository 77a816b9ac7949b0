"""Read Word, OpenDocument, EPUB, RTF and PDF files."""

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

LARGEST_RTF = 200 * 10**6  # bytes, since it is read whole


class _Word(Flow):
    MARKS: ClassVar = {"p": PARAGRAPH, "br": LINE, "cr": LINE} | marks(" ", "tab ptab sym")
    SKIPPED = frozenset({"del", "moveFrom", "Fallback", "rt"})  # a fallback repeats a text box

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._inside = False
        self.data = lambda text: self.pieces.append(text) if self._inside else None

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        self._inside = name in ("t", "delText")
        if name == "noBreakHyphen":
            self.pieces.append("-")
        super().start(name, attributes)

    def end(self, name: str) -> None:
        self._inside = False
        super().end(name)


class _OpenText(Flow):
    MARKS: ClassVar = marks(PARAGRAPH, "p h") | marks(" ", "s tab") | {"line-break": LINE}
    SKIPPED = frozenset({"note", "annotation", "tracked-changes", "binary-data", "ruby-text"})
    SKIPPED |= {"desc", "automatic-styles", "table-of-content"}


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
        mains = (name for name in package.parts if re.fullmatch(r"word/document\d*\.xml", name))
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


def read_rtf(job: Job) -> Pieces:
    from striprtf.striprtf import rtf_to_text

    with job.entry.open(job.seen) as file:
        content = b"".join(file.read(LARGEST_RTF // 100 + 1) for _ in range(100)).strip(b"\0 \r\n")
    if len(content) > LARGEST_RTF:
        raise job.broken(0, f"it has over {LARGEST_RTF:,} bytes", "Save it as plain text")
    if not (content.removeprefix(b"\xef\xbb\xbf").startswith(b"{\\rtf") and content[-1:] == b"}"):
        raise job.broken(0, "this is no whole RTF file", "Save it again")
    errors = "ignore" if job.options.skip_bad_bytes else "strict"
    try:
        # As escapes, bytes past ASCII are read in the code page that the file declares.
        source = re.sub(
            rb"[\x80-\xff]", lambda byte: b"\\'%x" % byte[0][0], content[content.index(b"{") :]
        )
        text: str = rtf_to_text(source.decode(), errors=errors)  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, TypeError) as error:
        raise job.broken(0, f"this RTF cannot be read ({error})", "Save it again") from None
    # RTF spells a character past U+FFFF as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    yield "".join(f"{line}\n\n" for line in text.split("\n") if line.strip())


def read_pdf(job: Job) -> Pieces:
    import pypdf

    if not (log := logging.getLogger("pypdf")).handlers:
        log.addHandler(logging.NullHandler())  # it tells of every flaw that it works round
    name, pages, size = job.entry.name, list[str](), 0
    content = job.entry.whole()
    try:
        reader = pypdf.PdfReader(content)
        for page in reader.pages:
            stream = page.get_contents()
            size += len(stream.get_data()) if stream is not None else 0
            job.entry.allowance.claim(f"{name}/", size)
            pages.append(page.extract_text().encode(errors="ignore").decode().strip())
        cells = {key: str(getattr(reader.metadata, key, "") or "") for key in ("title", "author")}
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
    yield Start(cells)
    yield from Hyphenation().blocks(f"{page}\n\n" for page in pages if page)
