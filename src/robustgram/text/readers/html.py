"""Read HTML with libxml2, and XHTML as the XML that it is."""

import re
from collections import deque
from dataclasses import replace
from typing import ClassVar

from ...runtime.errors import RobustgramError
from .job import Pieces, ReadingLog, ReadJob
from .marks import LINE, PARAGRAPH, mark_elements
from .markup import check_markup_length, declared_encoding, parse_xml
from .markup_reader import Attributes, MarkupReader

_BLOCKS = (
    "p div h1 h2 h3 h4 h5 h6 blockquote pre ul ol dl table section article aside header footer "
    "main figure figcaption address hr form fieldset details center body nav"
)
_LINES = "li dt dd tr td th caption summary legend option button"
_NOT_TEXT = "script style noscript template svg nav rt rp iframe xml annotation annotation-xml"
# The role of a page's or a note's number, as in epub:type="pagebreak" or role="doc-noteref".
_NUMBER_ROLE = re.compile(r"\b(?:pagebreak|noteref)\b")

# A start tag with this name is fed to the parser after the file. If the parser never reports the
# tag, a comment or script was left open and has swallowed it.
_SENTINEL = "robustgram-end"
# If HTML's text had these characters, they would be taken for the marks of `marks.py`.
_MARK_CHARACTERS = re.compile("[\x01-\x08]")
_BR_END_TAG = re.compile("</br", re.IGNORECASE)  # browsers take it for <br>, and libxml2 does not
_PAGE_START = re.compile("<(html|body)", re.IGNORECASE)
_PAGE_END = re.compile("</(html|body)", re.IGNORECASE)
_EDGE_LENGTH = 4096  # characters at each end of a file in which those two are sought


class HtmlReader(MarkupReader):
    """A page is one document, whose <title> and <meta> elements are its metadata."""

    MARKS: ClassVar = {
        **mark_elements(PARAGRAPH, _BLOCKS),
        **mark_elements(LINE, _LINES),
        **mark_elements(" ", "img input"),
    }
    SKIPPED = frozenset(_NOT_TEXT.split())

    def __init__(self, job: ReadJob) -> None:
        super().__init__(job)
        self.add_text = self._add_text
        self._cells: dict[str, str] = {}
        self._after_br = False  # nothing but white space has come since the last <br>
        self._in_pre = False
        self._is_number: list[bool] = []  # whether each open element is a page's or note's number
        self.start_document(self._cells)  # <title> and <meta> fill the cells in later

    def _add_text(self, text: str) -> None:
        if self._after_br and not text.isspace():
            self._after_br = False
        if self._in_pre:
            text = text.replace("\n\n", PARAGRAPH).replace("\n", LINE)
        self.fragments.append(text)

    def start_element(self, name: str, attributes: Attributes) -> None:
        if name == "meta":
            self._read_meta(attributes)
        elif name == "br":  # two <br> in a row end a paragraph
            self.fragments.append(PARAGRAPH if self._after_br else LINE)
            self._after_br = True
        elif name == "pre":
            self._in_pre = True
        is_number = False
        if attributes:
            roles = f"{attributes.get('epub:type')} {attributes.get('role')}"
            is_number = bool(_NUMBER_ROLE.search(roles))
        self._is_number.append(is_number)
        if is_number:
            self.begin_capture()
        super().start_element(name, attributes)
        if name == "title":
            self.begin_capture()

    def end_element(self, name: str) -> None:
        if name == "title":
            title = " ".join(self.take_capture().split())
            self._cells.setdefault("title", title)
        elif name == "pre":
            self._in_pre = False
        super().end_element(name)
        if self._is_number.pop():
            number = self.take_capture()
            if number.strip():
                self.job.left_out("a page's or note's number")

    def _read_meta(self, attributes: Attributes) -> None:
        """Keep the content of a <meta>, under its name or else its property."""
        for key in ("name", "property"):
            column = attributes.get(key)
            if column:
                self._cells.setdefault(column, attributes.get("content", ""))
                return


def read_html(job: ReadJob) -> Pieces:
    """Yield a page as one document."""
    if _is_xhtml(job):
        yield from parse_xml(job, HtmlReader)
    else:
        yield from _parse_html(job)


def _is_xhtml(job: ReadJob) -> bool:
    """Whether a file says that it is XHTML, and is well-formed, as not all such files are."""
    if not job.entry.size:  # a pipe has no size, and cannot be read twice
        return False
    if job.entry.suffix != ".xhtml" and b"<?xml" not in job.entry.head()[:50]:
        return False
    silent_job = replace(job, log=ReadingLog(), on_progress=None)
    try:
        deque(parse_xml(silent_job, MarkupReader), maxlen=0)  # reads all, and keeps nothing
    except RobustgramError:
        return False
    return True


class _ParserTarget:
    """Passes the events of libxml2 to a reader, and watches for markup that is never closed."""

    def __init__(self, reader: HtmlReader) -> None:
        self._reader = reader
        self._open_tags: list[str] = []
        self.has_progressed = False  # a tag, or text outside any capture, came in this block
        # The skipped elements that were open at the sentinel. None until the sentinel is seen.
        self.unclosed: list[str] | None = None

    def start(self, tag: str, attributes: Attributes) -> None:
        self.has_progressed = True
        if tag == _SENTINEL:
            self.unclosed = [name for name in self._open_tags if name in self._reader.skipped]
        self._open_tags.append(tag)
        self._reader.start_element(tag, attributes)

    def end(self, tag: str) -> None:
        self.has_progressed = True
        self._reader.end_element(self._open_tags.pop())

    def data(self, text: str) -> None:
        if not self._reader.capture_starts:
            self.has_progressed = True
        self._reader.add_text(_MARK_CHARACTERS.sub(" ", text))

    def close(self) -> None:
        pass


def _parse_html(job: ReadJob) -> Pieces:
    """Stream a file through libxml2's parser of HTML, which forgives most faults."""
    from lxml import etree

    reader = HtmlReader(job)
    target = _ParserTarget(reader)
    parser = etree.HTMLParser(target=target, huge_tree=True)
    unfed = ""
    file_head = ""
    file_tail = ""
    line_number = 1
    stalled_length = 0  # characters fed since the parser last made progress
    try:
        for block in job.text(declared_encoding(job)):
            text, unfed = _split_off_tag_start(unfed + block)
            target.has_progressed = False
            parser.feed(_BR_END_TAG.sub("<br", text))
            if target.has_progressed:
                stalled_length = 0
                line_number += block.count("\n")
            else:
                stalled_length += len(block)
                check_markup_length(job, line_number, stalled_length)
            file_head += block[: _EDGE_LENGTH - len(file_head)]
            file_tail = (file_tail + block)[-_EDGE_LENGTH:]
            yield from reader.drain()
        parser.feed(f"{unfed}<{_SENTINEL}>")
        parser.close()
    except etree.LxmlError as error:
        raise job.error(line_number, f"the file cannot be read as HTML ({error})") from None
    _check_all_closed(job, target.unclosed)
    if _PAGE_START.search(file_head) and not _PAGE_END.search(file_tail):
        job.warn(
            "the page ends without </html>, so it may have been cut short, and text may be "
            "missing. Check the end of the file, and save the page again if it is incomplete."
        )
    yield from reader.drain(final=True)


def _split_off_tag_start(text: str) -> tuple[str, str]:
    """Split a text into what can be fed to the parser now, and what must wait for the next block.

    What waits starts at a "<" among the last three characters, since it may turn out to be "</br".
    """
    cut = text.find("<", max(len(text) - len("</b"), 0))
    if cut < 0:
        return text, ""
    return text[:cut], text[cut:]


def _check_all_closed(job: ReadJob, unclosed: list[str] | None) -> None:
    """Refuse a file that leaves open some markup whose content is not read as text.

    `unclosed` has the skipped elements, such as <nav>, that were still open at the sentinel. It is
    None if the parser never reported the sentinel.
    """
    if unclosed is None:
        what = "a tag, comment or script"
    elif unclosed:
        what = f"<{unclosed[0]}>"
    else:
        return
    raise job.error(0, f"{what} is never closed, so all the text after it would be lost")
