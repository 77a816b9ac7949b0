"""Read ALTO, in which libraries give the text that OCR found in their scans.

A <Page> has blocks, a <TextBlock> has lines, and a <TextLine> has a <String> for each word, with
<SP> for a space and <HYP> for a hyphen at its end. Where a line's end cuts a word, the halves have
the SUBS_TYPE HypPart1 and HypPart2, and may give the whole word as SUBS_CONTENT.
"""

from typing import ClassVar, NamedTuple

from .job import ReadJob
from .marks import PARAGRAPH, WRAP
from .markup_reader import Attributes, MarkupReader
from .reading_order import reading_rank

_SOFT_HYPHEN = "\N{SOFT HYPHEN}"
_MAYBE_SPACE = "\x0e"  # stands between two strings with no <SP>, until the line is whole
_NARROWEST_SPACE = 0.5  # in widths of a letter. Strings with a smaller gap touch.


class _Block(NamedTuple):
    """A <TextBlock> of the page that is being read."""

    ids: list[str]  # the block's ID, and then the IDs of the <ComposedBlock> elements around it
    next_id: str  # the ID of the block that is to be read next, if the file says so
    fragment: int  # the index of the fragment with its text, counted from the page's start


class AltoReader(MarkupReader):
    """Reads each block as a paragraph. The words are in attributes, and no other text counts.

    Each block is captured (see `MarkupReader`) so that its text can be joined into one fragment.
    Each page is captured so that nothing is yielded before its blocks have been put in order.
    """

    MARKS: ClassVar = {"TextBlock": PARAGRAPH}
    SKIPPED = frozenset({"TopMargin", "BottomMargin", "LeftMargin", "RightMargin"})

    def __init__(self, job: ReadJob) -> None:
        super().__init__(job)
        self.add_text = lambda _: None
        self._line: list[str] = []
        self._line_has_spaces = False
        self._last_string: Attributes = {}
        # The last string was the first half of a word, and the whole word was added in its place.
        self._last_was_completed = False
        self._rank_by_id: dict[str, int] = {}  # the order of reading, if the file lists one
        self._open_blocks: list[Attributes] = []
        self._in_page = False  # the outermost capture is that of a <Page>
        self._page_blocks: list[_Block] = []

    def start_element(self, name: str, attributes: Attributes) -> None:
        if name == "String":
            self._add_string(attributes)
        elif name == "SP":
            self._line.append(" ")
            self._line_has_spaces = True
        elif name == "HYP" and not self._last_was_completed:
            self._line.append(_SOFT_HYPHEN)
        elif name == "ElementRef":
            for block_id in attributes.get("REF", "").split():
                self._rank_by_id.setdefault(block_id, len(self._rank_by_id))
        if name in ("TextBlock", "ComposedBlock"):
            self._open_blocks.append(attributes)
        if name == "Page" and not self.capture_starts:
            self._in_page = True
        if name in ("TextBlock", "Page"):
            self.begin_capture()
        super().start_element(name, attributes)

    def end_element(self, name: str) -> None:
        if name in ("TextLine", "TextBlock") and self._line:
            self._end_line()
        super().end_element(name)
        if name == "TextBlock":
            self._end_block()
        elif name == "Page":
            self._end_page()
        if name in ("TextBlock", "ComposedBlock"):
            self._open_blocks.pop()

    def _add_string(self, string: Attributes) -> None:
        """Add a word to the line. A cut word is added at its first half, if it is given whole."""
        half = string.get("SUBS_TYPE")
        whole_word = string.get("SUBS_CONTENT", "")
        if half != "HypPart2":
            is_already_added = False
        elif self._last_string.get("SUBS_TYPE") == "HypPart1":
            is_already_added = self._last_was_completed
        else:  # the first half is in the file of the page before
            is_already_added = bool(whole_word)
        gap = _gap_between(self._last_string, string)
        self._last_string = string
        self._last_was_completed = half == "HypPart1" and bool(whole_word)
        if is_already_added:
            return

        word = whole_word if self._last_was_completed else string.get("CONTENT", "")
        touches_last = gap is not None and gap < _NARROWEST_SPACE
        if touches_last and word in ("-", "¬", "⸗"):  # a hyphen, since a dash stands apart
            if self._line[-1:] == [" "]:
                self._line.pop()
            self._line.append(word)
        elif touches_last or gap is None:
            self._line += [_MAYBE_SPACE, word]
        else:
            self._line += [" ", word]

    def _end_line(self) -> None:
        """Add the finished line to the text.

        If the line has any <SP>, two strings with no <SP> between them are parts of one word.
        """
        between_strings = "" if self._line_has_spaces else " "
        text = "".join(self._line).replace(_MAYBE_SPACE, between_strings)
        text = text.replace(" " + _SOFT_HYPHEN, _SOFT_HYPHEN)
        self.fragments += [text, WRAP]
        self._line.clear()
        self._line_has_spaces = False

    def _end_block(self) -> None:
        """Make the block's text one fragment, so that it can be moved at the page's end."""
        text = self.take_capture()
        self.fragments.append(text)
        is_in_inner_capture = len(self.capture_starts) > 1  # as a block in a skipped margin is
        if not self._in_page or is_in_inner_capture:
            return
        page_start = self.capture_starts[0]
        block = _Block(
            ids=[attributes.get("ID", "") for attributes in reversed(self._open_blocks)],
            next_id=self._open_blocks[-1].get("IDNEXT", ""),
            fragment=len(self.fragments) - 1 - page_start,
        )
        self._page_blocks.append(block)

    def _end_page(self) -> None:
        """Swap the texts of the page's blocks into the order of reading."""
        page_start = self.capture_starts[-1]
        self.keep_capture()
        if self.capture_starts:  # a page inside a block or another page stays as it is
            return
        self._in_page = False
        blocks = self._page_blocks
        if self._rank_by_id:
            ordered = sorted(blocks, key=lambda block: reading_rank(block.ids, self._rank_by_id))
        else:
            ordered = _in_linked_order(blocks)
        texts = [self.fragments[page_start + block.fragment] for block in ordered]
        for block, text in zip(blocks, texts, strict=True):
            self.fragments[page_start + block.fragment] = text
        self._page_blocks.clear()


def _gap_between(before: Attributes, string: Attributes) -> float | None:
    """The gap between two strings in widths of the second's letters, if their boxes are given."""
    try:
        gap = float(string["HPOS"]) - float(before["HPOS"]) - float(before["WIDTH"])
        return gap * len(string["CONTENT"]) / float(string["WIDTH"])
    except (KeyError, ValueError, ZeroDivisionError):
        return None


def _in_linked_order(blocks: list[_Block]) -> list[_Block]:
    """The blocks, with each one followed by the block that its `next_id` names."""
    blocks_by_id = {block.ids[0]: block for block in blocks if block.ids[0]}
    follower_ids = {block.next_id for block in blocks if block.next_id}
    chain_starts = [block for block in blocks if block.ids[0] not in follower_ids]
    ordered: dict[int, _Block] = {}  # by fragment, since a block may lack an ID
    for first in [*chain_starts, *blocks]:  # a chain that is a ring has no start
        block: _Block | None = first
        while block and block.fragment not in ordered:
            ordered[block.fragment] = block
            block = blocks_by_id.get(block.next_id)
    return list(ordered.values())
