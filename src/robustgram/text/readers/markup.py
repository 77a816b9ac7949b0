"""Walk through XML or HTML as it streams by, and lay its text out in lines and paragraphs."""

import re
from collections.abc import Mapping
from html.entities import html5
from typing import ClassVar
from xml.parsers import expat

import regex

from ..mending import Hyphenation
from .job import Job, Pieces, Start

# What stands for a break until white space has been collapsed. XML allows none of these in a text.
PARAGRAPH, LINE, WRAP, JOIN = "\x01", "\x02", "\x03", "\x04"
GLUE, LOST, HIDE, SHOW = "\x05", "\x06", "\x07", "\x08"  # no space, lost letters, and what is read
DEEPEST = 1000  # elements within each other
LONGEST_MARKUP = 16_000_000  # characters of one tag, comment or script
_WAITING = 1 << 20  # characters of one paragraph that are held back
_UNSETTLED = 1 << 24  # characters that may wait for a document's cells
_JOINED = re.compile(rf"(?:[-¬⸗‐\xad] ?)?[ {WRAP}]{{0,9}}{JOIN}[ {WRAP}{JOIN}]*")
_GLUED = re.compile(f"{GLUE}[ {GLUE}]*")
_LETTER = r"[\p{L}\p{M}\p{N}'’]"
_MAIMED = regex.compile(rf"(?<!{_LETTER}){_LETTER}*+(?:{LOST}{_LETTER}*+)+")
_TOGGLES = re.compile(f"([{HIDE}{SHOW}])")
_COMMENT = re.compile(rb"<!--.*?(?:-->|$)", re.S)
_SPACES = re.compile("  +")
_WRAPPED = re.compile(rf"{WRAP}[ {WRAP}]*")
_DECLARED = re.compile(rb"""(?:<\?xml[^>]*encoding|<meta[^>]*charset)\s*=\s*["']?([\w-]+)""", re.I)


def marks(mark: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), mark)


def declared_encoding(job: Job) -> str:
    """A declaration of UTF-16 that can be read as ASCII is wrong, and is passed over."""
    head = job.entry.head()
    found = _DECLARED.search(_COMMENT.sub(b"", head))
    return found[1].decode() if found and b"16" not in found[1][:6] else ""


def check_markup(job: Job, line: int, size: int) -> None:
    """Refuse a huge piece of markup, which a parser would go over again with each block."""
    if size > LONGEST_MARKUP:
        raise job.broken(line, f"a tag, comment or script has over {LONGEST_MARKUP:,} characters")


class Flow:
    """Gathers the text of elements. A format says which part words, and which are no text."""

    MARKS: ClassVar[Mapping[str, str]] = {}  # what stands before and after an element
    SKIPPED: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, job: Job) -> None:
        self.job, self.pieces = job, list[str]()
        self.held: list[int] = []  # where the open elements start whose text may yet be taken back
        self._ready: list[Start | str] = []
        self._provisional: Start | None = None
        self._hyphenation = Hyphenation()
        self.data = self.pieces.append
        self.depth, self.local = 0, _LocalNames()
        self._unsettled: Start | None = None
        told = job.options.elements.replace(",", " ").split()
        self.only = {name for name in told if name[0] not in "+-"}
        more, less = ({name[1:] for name in told if name[0] == sign} for sign in "+-")
        self.wanted = more | self.only  # these are read even where they would be left out
        self.skipped = (self.SKIPPED - self.wanted) | less
        self._hidden = int(bool(self.only))
        self._length = 0  # of the text that has been laid out

    def opened(self, tag: str, attributes: Mapping[str, str]) -> None:
        """What the XML parser calls at a start tag, whose name may have a prefix."""
        self.depth += 1
        if self.depth > DEEPEST:
            raise RecursionError
        self.start(self.local[tag], attributes)

    def closed(self, tag: str) -> None:
        self.end(self.local[tag])
        self.depth -= 1

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if name in self.skipped:
            self.hold()
        else:
            self.pieces.append(SHOW * (name in self.only) + self.MARKS.get(name, ""))

    def end(self, name: str) -> None:
        if name in self.skipped:
            self.skip(name)
        else:
            self.pieces.append(self.MARKS.get(name, "") + HIDE * (name in self.only))

    def finish(self) -> None:
        """It is called at the end of the file."""

    def skip(self, name: str) -> None:
        """Leave out the text since the last `hold`. The element still parts what it parted."""
        text, mark = self.take(), self.MARKS.get(name, "")
        self.pieces += [*_TOGGLES.findall(text), mark]
        self.job.left_out(f"<{name}>", bool(text.strip(f" \n\t\r{PARAGRAPH}{LINE}{WRAP}")))

    def shown(self, text: str) -> str:
        """A text that is read whichever elements are picked."""
        return f"{SHOW}{text}{HIDE}" if self.only else text

    def hold(self) -> None:
        self.held.append(len(self.pieces))

    def take(self) -> str:
        """Take back the text since the last `hold`."""
        start = self.held.pop()
        text = "".join(self.pieces[start:])
        del self.pieces[start:]
        return text

    def begin(
        self,
        cells: Mapping[str, str],
        provisional: bool = False,
        part: bool = False,
        unsettled: bool = False,
    ) -> None:
        """Start a document. A `provisional` one counts only if it gets text.

        One that is `unsettled` waits for the next text, since its cells may be added to until then.
        """
        self._lay_out(final=True)
        if (part or unsettled) and self._ready and isinstance(self._ready[-1], Start):
            self._provisional = self._ready[-1]  # nothing came before the first part
            del self._ready[-1]
        start = Start(cells, part and (self._provisional is None or self._provisional.part))
        self._provisional = start if provisional else None
        self._ready += [] if provisional else [start]
        if unsettled or (self._unsettled and part and not start.part):
            self._unsettled = start
        elif not part:
            self._unsettled = None

    def _visible(self, text: str) -> str:
        parts = _TOGGLES.split(text)
        for at, part in enumerate(parts):
            if at % 2:
                self._hidden += 1 if part == HIDE else -1
            if at % 2 or self._hidden > 0:
                parts[at] = PARAGRAPH if PARAGRAPH in part else " " if self.only else ""
        return "".join(parts)

    def laid_out(self, text: str) -> str:
        text = self._visible(text) if self._hidden or HIDE in text or SHOW in text else text
        text = _SPACES.sub(" ", text.replace("\n", " ").replace("\t", " ").replace("\r", " "))
        text = _GLUED.sub("", text) if GLUE in text else text
        text = _JOINED.sub("", text) if JOIN in text else text
        if LOST in text:
            text, words = _MAIMED.subn("", text)
            self.job.left_out("a word with lost letters", words)
        if WRAP in text:
            text = self._hyphenation.mend(_WRAPPED.sub("\n", text)).replace("\n", " ")
            text = text.replace("  ", " ")
        parts = (part.strip(" " + LINE) for part in text.split(PARAGRAPH))
        text = "\n\n".join(filter(None, parts))
        return re.sub(f" ?{LINE}[ {LINE}]*", "\n", text) if LINE in text else text

    def _lay_out(self, final: bool) -> None:
        """Lay out all that is sure to stay, up to the last break."""
        free = self.held[0] if self.held else len(self.pieces)
        text = "".join(self.pieces[:free])
        cuts = [(text.rfind(PARAGRAPH), "\n\n"), (text.rfind(LINE), "\n")]
        if len(text) > _WAITING:
            cuts.append((max(text.rfind(" "), text.rfind("\n")), " "))
        cut, end = (len(text), "\n\n") if final else next((c for c in cuts if c[0] > 0), (0, ""))
        if done := self.laid_out(text[:cut]):
            self._ready += [*filter(None, [self._provisional]), done + end]
            self._provisional = None
            self._length += len(done)
        self.pieces[:free] = [text[cut:]]
        self.held[:] = [start - free + 1 for start in self.held]

    def length(self) -> int:
        """The characters of text so far. The paragraph that is open ends here."""
        self._lay_out(final=True)
        return self._length

    def drain(self, final: bool = False) -> Pieces:
        """What is ready. A start waits for its text, since its cells may be filled until then."""
        self._lay_out(final)
        size = len(self._ready) if final or isinstance([0, *self._ready[-1:]][-1], str) else 0
        if not final and self._unsettled and sum(map(len, self._ready)) < _UNSETTLED:
            size = next((at for at in range(size) if self._ready[at] is self._unsettled), size)
        yield from self._ready[:size]
        del self._ready[:size]


class _LocalNames(dict[str, str]):
    def __missing__(self, tag: str) -> str:
        self[tag] = tag.rpartition(":")[2]
        return self[tag]


def walk(job: Job, kinds: Mapping[str, type[Flow]], usual: type[Flow]) -> Pieces:
    """Read XML with the kind of flow that its root names. No other file is ever opened."""
    parser, flow = expat.ParserCreate("utf-8"), Flow(job)

    def root(tag: str, attributes: dict[str, str]) -> None:
        nonlocal flow
        flow = kinds.get(tag.rpartition(":")[2], usual)(job)
        parser.StartElementHandler, parser.EndElementHandler = flow.opened, flow.closed
        parser.CharacterDataHandler = flow.data
        flow.opened(tag, attributes)

    def entity(name: str, of_declarations: bool = False) -> int:
        """An entity that another file defines. Those with HTML's names are known anyway."""
        if f"{name};" in html5:
            flow.data(html5[f"{name};"])
        elif not of_declarations:
            fault = f"&{name}; is defined in another file or nowhere, and other files are not read"
            raise job.broken(parser.CurrentLineNumber, fault, "Put its text in its place")
        return 1

    parser.buffer_text, parser.buffer_size = True, 1 << 16
    parser.UseForeignDTD(True)  # so that an unknown entity comes to `entity`
    parser.StartElementHandler = root
    parser.SkippedEntityHandler = entity
    parser.ExternalEntityRefHandler = lambda name, *_: entity(str(name).rpartition("\f")[2])
    try:
        place = waiting = 0
        for number, block in enumerate(job.text(declared_encoding(job))):
            parser.Parse(block if number else block.lstrip())
            waiting = waiting + len(block) if parser.CurrentByteIndex == place else 0
            place = parser.CurrentByteIndex
            check_markup(job, parser.CurrentLineNumber, waiting)
            yield from flow.drain()
        parser.Parse("", True)
        flow.finish()
    except RecursionError:
        raise job.broken(parser.CurrentLineNumber, f"elements lie over {DEEPEST:,} deep") from None
    except expat.ExpatError as error:
        fault = f"this is no well-formed XML ({expat.ErrorString(error.code)})"
        raise job.broken(error.lineno, fault, "Mend it, name its format with --format") from None
    yield from flow.drain(final=True)
