"""Read HTML."""

from collections.abc import Mapping
from html.parser import HTMLParser
from typing import ClassVar

from .job import Job, Pieces
from .markup import LINE, PARAGRAPH, Flow, check_markup, declared_encoding, marks

_BLOCKS = (
    "p div h1 h2 h3 h4 h5 h6 blockquote pre ul ol dl table section article aside header footer "
    "main figure figcaption address hr form fieldset details center body"
)
_LINES = "li dt dd tr td th caption summary legend option button"


class Page(Flow):
    MARKS: ClassVar = marks(PARAGRAPH, _BLOCKS) | marks(LINE, _LINES) | marks(" ", "img input")
    SKIPPED = frozenset({"script", "style", "noscript", "template", "svg", "nav", "rt", "rp"})
    SKIPPED |= {"iframe", "xml"}

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._cells: dict[str, str] = {}
        self._broken = self._verbatim = False
        self.data = self._data
        self.begin(self._cells)

    def _data(self, text: str) -> None:
        self._broken = self._broken and text.isspace()
        if self._verbatim:
            text = text.replace("\n\n", PARAGRAPH).replace("\n", LINE)
        self.pieces.append(text)

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if name == "title":
            self.hold()
        elif name == "meta" and (column := attributes.get("name") or attributes.get("property")):
            self._cells.setdefault(column, attributes.get("content", ""))
        elif name == "br":  # two in a row part paragraphs
            self.pieces.append(PARAGRAPH if self._broken else LINE)
            self._broken = True
        self._verbatim |= name == "pre"
        super().start(name, attributes)

    def end(self, name: str) -> None:
        if name == "title":
            self._cells.setdefault("title", " ".join(self.take().split()))
        self._verbatim &= name != "pre"
        super().end(name)


class _Parser(HTMLParser):
    """Gives a page the end of each element that is no text, since HTML may leave ends out."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self.unclosed = page, list[tuple[str, int]]()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("rt", "rp"):
            self.handle_endtag("ruby")
        if tag in Page.SKIPPED or tag == "title":
            self.unclosed.append((tag, self.getpos()[0]))
        self._page.start(tag, {name: value or "" for name, value in attrs})

    def handle_endtag(self, tag: str) -> None:
        if tag == "ruby" and self.unclosed and self.unclosed[-1][0] in ("rt", "rp"):
            tag = self.unclosed[-1][0]
        if tag not in Page.SKIPPED and tag != "title":
            self._page.end(tag)
        elif any(name == tag for name, _ in self.unclosed[-10:]):
            while (name := self.unclosed.pop()[0]) != tag:
                self._page.end(name)
            self._page.end(tag)

    def handle_data(self, data: str) -> None:
        self._page.data(data)


def read_html(job: Job) -> Pieces:
    parser = _Parser(page := Page(job))
    try:
        for block in job.text(declared_encoding(job)):
            parser.feed(block)
            check_markup(job, parser.getpos()[0], len(parser.rawdata))
            yield from page.drain()
        if parser.unclosed:
            tag, line = parser.unclosed[0]
            raise job.broken(line, f"<{tag}> is never closed")
        if parser.rawdata.startswith("<") and parser.rawdata[1:].strip():
            raise job.broken(parser.getpos()[0], f"{parser.rawdata[:30]!r} is never closed")
        parser.close()
    except AssertionError as error:  # how the parser refuses a declaration
        raise job.broken(parser.getpos()[0], f"this is no HTML ({error})") from None
    yield from page.drain(final=True)
