"""Read HTML with libxml2, and XHTML as the XML that it is."""

import re
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from ...runtime.errors import RobustgramError
from .job import Account, Job, Pieces
from .markup import LINE, PARAGRAPH, Flow, check_markup, declared_encoding, marks, walk

_END = "robustgram-end"  # an element that follows the file, and shows what was left open
_CONTROLS = re.compile("[\x01-\x08]")  # which HTML allows, and which are our marks
_CLOSED_BREAK = re.compile("</br", re.IGNORECASE)  # browsers take it for <br>, and libxml2 does not
_NO_TEXT = re.compile(r"\b(?:pagebreak|noteref)\b")
_BLOCKS = (
    "p div h1 h2 h3 h4 h5 h6 blockquote pre ul ol dl table section article aside header footer "
    "main figure figcaption address hr form fieldset details center body"
)
_LINES = "li dt dd tr td th caption summary legend option button"


class Page(Flow):
    MARKS: ClassVar = marks(PARAGRAPH, _BLOCKS) | marks(LINE, _LINES) | marks(" ", "img input")
    MARKS |= {"nav": PARAGRAPH}
    SKIPPED = frozenset({"script", "style", "noscript", "template", "svg", "nav", "rt", "rp"})
    SKIPPED |= {"iframe", "xml", "annotation", "annotation-xml"}

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._cells: dict[str, str] = {}
        self._broken = self._verbatim = False
        self._asides: list[bool] = []  # whether each open element is a page's number or its like
        self.data = self._data
        self.begin(self._cells)

    def _data(self, text: str) -> None:
        self._broken = self._broken and text.isspace()
        if self._verbatim:
            text = text.replace("\n\n", PARAGRAPH).replace("\n", LINE)
        self.pieces.append(text)

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if name == "meta" and (column := attributes.get("name") or attributes.get("property")):
            self._cells.setdefault(column, attributes.get("content", ""))
        elif name == "br":  # two in a row part paragraphs
            self.pieces.append(PARAGRAPH if self._broken else LINE)
            self._broken = True
        self._verbatim |= name == "pre"
        told = f"{attributes.get('epub:type')} {attributes.get('role')}" if attributes else ""
        self._asides.append(bool(told and _NO_TEXT.search(told)))
        if self._asides[-1]:
            self.hold()
        super().start(name, attributes)
        if name == "title":
            self.hold()

    def end(self, name: str) -> None:
        if name == "title":
            self._cells.setdefault("title", " ".join(self.take().split()))
        self._verbatim &= name != "pre"
        super().end(name)
        if self._asides.pop():
            self.job.left_out("a page's or note's number", bool(self.take().strip()))


class _Target:
    """What the parser calls. It keeps count of the text that has come with no event."""

    def __init__(self, page: Page) -> None:
        self._page, self.moved = page, False
        self.unclosed: list[str] | None = None  # at the end, the open elements that are no text
        self._open: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.moved = True
        if tag == _END:
            self.unclosed = [name for name in self._open if name in self._page.skipped]
        self._open.append(tag)
        self._page.start(tag, attributes)

    def end(self, tag: str) -> None:
        self.moved = True
        self._page.end(self._open.pop())

    def data(self, text: str) -> None:
        self.moved |= not self._page.held
        self._page.data(_CONTROLS.sub(" ", text))

    def close(self) -> None:
        pass


def _is_xml(job: Job) -> bool:
    """Whether a file says that it is XHTML, and is well-formed, as not all such files are."""
    if not job.entry.size or not (
        job.entry.suffix == ".xhtml" or b"<?xml" in job.entry.head()[:50]
    ):
        return False
    try:
        deque(walk(replace(job, account=Account(), seen=None), {}, Flow), 0)
    except RobustgramError:
        return False
    return True


def read_html(job: Job) -> Pieces:
    from lxml import etree

    if _is_xml(job):
        yield from walk(job, {}, Page)
        return
    parser = etree.HTMLParser(target=(target := _Target(page := Page(job))), huge_tree=True)
    rest, start, tail, line, waiting = "", "", "", 1, 0
    try:
        for block in job.text(declared_encoding(job)):
            text, target.moved = rest + block, False
            cut = at if (at := text.find("<", max(len(text) - 3, 0))) >= 0 else len(text)
            parser.feed(_CLOSED_BREAK.sub("<br", text[:cut]))
            start, tail, rest = (
                start + block[: 4096 - len(start)],
                (tail + block)[-4096:],
                text[cut:],
            )
            check_markup(job, line, waiting := 0 if target.moved else waiting + len(block))
            line += block.count("\n") if target.moved else 0
            yield from page.drain()
        parser.feed(f"{rest}<{_END}>")
        parser.close()
    except etree.LxmlError as error:
        raise job.broken(line, f"this is no HTML ({error})") from None
    if target.unclosed is None or target.unclosed:
        what = f"<{target.unclosed[0]}>" if target.unclosed else "a tag, comment or script"
        raise job.broken(0, f"{what} is never closed, and would take the rest of the text with it")
    if re.search("<(html|body)", start, re.I) and not re.search("</(html|body)", tail, re.I):
        job.warn("it ends without </html>, so it may have been cut short. Check its end.")
    yield from page.drain(final=True)
