"""The base class of the readers of XML and HTML, to which a parser passes tags and text.

Text goes through three stages. First it is gathered in the list `fragments`, along with marks,
which are control characters that stand for the ends of paragraphs and the like (see `marks.py`).
Then `Layout` turns the fragments into plain text, which is called laying them out. Last, the plain
text waits in a `PieceQueue` until the parser asks for it with `drain`.
"""

from collections.abc import Callable, Mapping
from typing import ClassVar, TypeAlias

from .job import Pieces, ReadJob
from .marks import HIDE, LINE, PARAGRAPH, SHOW, VISIBILITY_MARK, WRAP, Layout
from .piece_queue import PieceQueue

Attributes: TypeAlias = Mapping[str, str]

DEEPEST = 1000  # elements within each other
_LONGEST_UNBROKEN = 1 << 20  # characters that wait for the end of their line or paragraph
_BLANK = f" \n\t\r{PARAGRAPH}{LINE}{WRAP}"


class MarkupReader:
    """Gathers the text of elements. A subclass says which elements make breaks or are not text.

    Text that may have to be left out, moved or used as metadata is captured: `begin_capture` notes
    where it starts, and `take_capture`, `drop_capture` or `keep_capture` settles it. Captures nest.
    Nothing that follows the start of an open capture is laid out.
    """

    MARKS: ClassVar[Mapping[str, str]] = {}  # what is put before and after an element, by its name
    SKIPPED: ClassVar[frozenset[str]] = frozenset()  # the elements that are left out by default

    def __init__(self, job: ReadJob) -> None:
        self.job = job
        self.fragments: list[str] = []  # changed only in place, since `add_text` is bound to it
        self.capture_starts: list[int] = []  # the index in `fragments` of each open capture
        # What the parser calls with text. A subclass may replace it.
        self.add_text: Callable[[str], None] = self.fragments.append
        self.depth = 0  # the number of open elements, which is counted only in XML
        self.local_names = _LocalNames()

        # --elements has `name` to read only such elements, `+name` to add, and `-name` to skip.
        choices = job.options.elements.replace(",", " ").split()
        added = {choice[1:] for choice in choices if choice.startswith("+")}
        removed = {choice[1:] for choice in choices if choice.startswith("-")}
        self.picked = {choice for choice in choices if not choice.startswith(("+", "-"))}
        self.requested = added | self.picked  # these are read even where they would be left out
        self.skipped = (self.SKIPPED - self.requested) | removed

        self._layout = Layout(job, starts_hidden=bool(self.picked))
        self._queue = PieceQueue()
        self._text_length = 0  # of all that has been laid out

    # Events of the parser

    def on_start_tag(self, tag: str, attributes: Attributes) -> None:
        """What the XML parser calls at a start tag, whose name may have a prefix."""
        self.depth += 1
        if self.depth > DEEPEST:
            raise RecursionError
        self.start_element(self.local_names[tag], attributes)

    def on_end_tag(self, tag: str) -> None:
        self.end_element(self.local_names[tag])
        self.depth -= 1

    def start_element(self, name: str, attributes: Attributes) -> None:
        """Act on the start of an element, whose name has no prefix."""
        if name in self.skipped:
            self.begin_capture()
        elif name in self.picked:
            self.fragments.append(SHOW + self.MARKS.get(name, ""))
        else:
            self.fragments.append(self.MARKS.get(name, ""))

    def end_element(self, name: str) -> None:
        """Act on the end of an element, whose name has no prefix."""
        if name in self.skipped:
            self.drop_capture(name)
        elif name in self.picked:
            self.fragments.append(self.MARKS.get(name, "") + HIDE)
        else:
            self.fragments.append(self.MARKS.get(name, ""))

    def end_file(self) -> None:
        """A subclass may check here what the file has left unfinished."""

    # Captures

    def begin_capture(self) -> None:
        self.capture_starts.append(len(self.fragments))

    def take_capture(self) -> str:
        """End the innermost capture, remove its text from the fragments, and return that text."""
        start = self.capture_starts.pop()
        text = "".join(self.fragments[start:])
        del self.fragments[start:]
        return text

    def keep_capture(self) -> None:
        """End the innermost capture, and leave its text where it is."""
        self.capture_starts.pop()

    def drop_capture(self, name: str) -> None:
        """End the innermost capture, and count its text as a `name` element that is left out.

        The element's own mark stays, and so do the HIDE and SHOW marks in it, which come in pairs
        that may reach beyond it.
        """
        text = self.take_capture()
        self.fragments += VISIBILITY_MARK.findall(text)
        self.fragments.append(self.MARKS.get(name, ""))
        if text.strip(_BLANK):
            self.job.left_out(f"<{name}>")

    # Output

    def start_document(
        self,
        cells: Mapping[str, str],
        *,
        provisional: bool = False,
        part: bool = False,
        unsettled: bool = False,
    ) -> None:
        """Start a document that has these cells as its metadata.

        A `provisional` document is forgotten if the next one starts before it has had any text.
        A `part` belongs to the same work as the document before it, as a speech in a play does.
        An `unsettled` document is held back until the next document that is no part starts, so
        that the reader can go on adding to its cells.
        """
        self._lay_out(final=True)
        self._queue.add_start(cells, provisional=provisional, part=part, unsettled=unsettled)

    def flush_and_measure(self) -> int:
        """End the open paragraph, and return the number of characters of text so far."""
        self._lay_out(final=True)
        return self._text_length

    def drain(self, final: bool = False) -> Pieces:
        """The pieces that are ready, or with `final` all that are left."""
        self._lay_out(final)
        return self._queue.drain(final)

    def plain_text(self, marked_text: str) -> str:
        """Resolve the marks in a stretch of text. A subclass may add steps of its own."""
        return self._layout.plain_text(marked_text)

    def _lay_out(self, final: bool) -> None:
        """Queue the text before any open capture: all if `final`, or else up to its last break."""
        # The free fragments are those before the first open capture.
        n_free = self.capture_starts[0] if self.capture_starts else len(self.fragments)
        marked_text = "".join(self.fragments[:n_free])
        if final:
            cut = len(marked_text)
            ending = "\n\n"
        else:
            cut, ending = _last_break(marked_text)
        text = self.plain_text(marked_text[:cut])
        if text:
            self._queue.add_text(text + ending)
            self._text_length += len(text)
        # What was not laid out becomes a single fragment, so the captures' indices shift.
        self.fragments[:n_free] = [marked_text[cut:]]
        self.capture_starts[:] = [start - n_free + 1 for start in self.capture_starts]


def _last_break(marked_text: str) -> tuple[int, str]:
    """The offset up to which a text can be laid out, and the white space that is due there.

    The break is at the last paragraph's end, or else the last line's, or in a very long line at the
    last space. The offset is 0 if there is no break.
    """
    paragraph_end = marked_text.rfind(PARAGRAPH)
    if paragraph_end > 0:
        return paragraph_end, "\n\n"
    line_end = marked_text.rfind(LINE)
    if line_end > 0:
        return line_end, "\n"
    if len(marked_text) > _LONGEST_UNBROKEN:
        word_end = max(marked_text.rfind(" "), marked_text.rfind("\n"))
        if word_end > 0:
            return word_end, " "
    return 0, ""


def local_name(tag: str) -> str:
    """A name without its namespace's prefix: "p" for "w:p"."""
    return tag.rpartition(":")[2]


class _LocalNames(dict[str, str]):
    """A cache of `local_name`, since a look-up for each tag is quicker than a call."""

    def __missing__(self, tag: str) -> str:
        self[tag] = local_name(tag)
        return self[tag]
