"""Undo what printing and publishing did to a text: hyphens, entities, links and licences.

A long text comes in *blocks*, which are strings that may end anywhere. So the end of a block may
have to *wait*, and be handled together with the start of the next block.
"""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from html.entities import html5
from itertools import chain

import regex

from .files import lines_of

# HTML

# "&eacute;", "&#233;" or "&#xE9;", perhaps escaped again as in "&amp;eacute;".
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z]\w{1,31};)")
# A common tag with any attributes, such as "<br />" or '<a href="x">'.
_TAG = re.compile(
    r"</?(?:br|p|div|li|ul|ol|h[1-6]|blockquote|pre|tr|td|table|hr"
    r"|(?P<inline>a|b|i|u|em|strong|span|font|code|img|sub|sup))"
    r"""(?:\s+[\w-]+=(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))*\s*/?>""",
    re.IGNORECASE,
)


def _entity_replacement(entity: re.Match[str]) -> str:
    """The character that an entity stands for. An unknown name stays as it is."""
    name = entity[1]
    if name[0] == "#":
        return html.unescape(f"&{name}")
    return html5.get(name, entity[0])


def _tag_replacement(tag: re.Match[str]) -> str:
    return "" if tag["inline"] else "\n"


def decode_entities(text: str) -> str:
    """The text with HTML's entities decoded.

    Only entities that end in a semicolon count, so that an address with &copy=1 stays whole.
    """
    return _ENTITY.sub(_entity_replacement, text) if "&" in text else text


def without_html(cell: str) -> str:
    """A post or review as its readers saw it: with entities decoded, and common tags gone."""
    text = decode_entities(cell)
    return _TAG.sub(_tag_replacement, text) if "<" in text else text


# A terminal's colours

_ESCAPE = "\x1b"
_ESCAPE_CODE = re.compile(r"\x1b\[[\d;:?]{0,36}[A-Za-z]")  # such as "\x1b[1;31m", for bold red
_LONGEST_ESCAPE_CODE = 40  # characters


def without_colours(blocks: Iterable[str], report: Callable[[int], None]) -> Iterator[str]:
    """The text without a terminal's escape codes. `report` is told how many are removed.

    What may be the start of a code at a block's end waits for the next block.
    """
    waiting = ""
    for block in blocks:
        if _ESCAPE not in block and not waiting:
            yield block
            continue
        text, n_codes = _ESCAPE_CODE.subn("", waiting + block)
        report(n_codes)
        cut = text.find(_ESCAPE, max(len(text) - _LONGEST_ESCAPE_CODE, 0))
        if cut < 0:
            cut = len(text)
        waiting = text[cut:]
        yield text[:cut]
    yield waiting


# Links

_LINK = re.compile(
    # A web address, such as "www.example.org/a". It ends before any punctuation that follows it.
    r"(?:(?:https?|ftp)://|\bwww\.(?=\w)|\bpic\.twitter\.com/)[^\s<>\"“”\]]*[^\s<>\"“”\].,;:!?)'’]"
    # An e-mail address, such as "ada@example.org".
    r"|(?<![\w.+-])(?:mailto:)?[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}",
    re.IGNORECASE,
)
_SIGN_OF_LINK = re.compile(r"://|@|[wW]{3}\.|twitter\.com/")  # far quicker to seek than `_LINK`


def count_links(text: str) -> int:
    """How many web and e-mail addresses a text has, or 0 if it shows no sign of a web address."""
    return len(_LINK.findall(text)) if "://" in text or "www." in text else 0


def _remove_links(text: str, report: Callable[[int], None]) -> str:
    """The text without links. A line that had nothing else becomes a full stop."""
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if _SIGN_OF_LINK.search(line):
            rest, n_links = _LINK.subn("", line)
            report(n_links)
            lines[index] = rest if rest.strip() else "."  # A blank line would end a paragraph.
    return "\n".join(lines)


def without_links(blocks: Iterable[str], report: Callable[[int], None]) -> Iterator[str]:
    """The text without web and e-mail addresses. `report` is told how many are removed.

    A block's last line, or failing that its last word, waits for the next block.
    """
    waiting = ""
    for block in blocks:
        last_gap = waiting.rfind("\n")
        if last_gap < 0:
            last_gap = waiting.rfind(" ")
        if last_gap >= 0:
            yield _remove_links(waiting[: last_gap + 1], report)
            waiting = waiting[last_gap + 1 :]
        waiting += block
    yield _remove_links(waiting, report)


# Words that lines cut

_SOFT_HYPHEN = "\xad"
_FRAKTUR_HYPHEN = "⸗"
_HYPHENS = "-¬" + _FRAKTUR_HYPHEN + "‐" + _SOFT_HYPHEN
# A reversible `Hyphenation` swaps each character of a break, such as the "-\n" of "wa-\nter", for
# one of Unicode's invisible tag characters. The tokenizer drops those, and so sees "water", while
# every other character keeps its offset.
_FIRST_TAG_CHARACTER = 0xE0020
_HIDE = {
    ord(character): _FIRST_TAG_CHARACTER + index
    for index, character in enumerate("\n \t" + _HYPHENS)
}
_SHOW = {hidden: character for character, hidden in _HIDE.items()}
HIDDEN_NEWLINE = chr(_HIDE[ord("\n")])

# The next two patterns start with one plain character, which is found quickly.
# A newline and any indent, between a hyphen and a letter: the "\n  " of "wa-\n  ter".
_BREAK = re.compile(rf"\n(?:(?<=[{_HYPHENS}]\n)|(?<=[{_HYPHENS}] \n))[ \t]*(?=[^\W\d_])")
_INNER_HYPHEN = re.compile(r"-(?=[^\W\d_])")  # a hyphen before a letter, as in "well-known"
_LETTERS_BEFORE = regex.compile(r"(?r)[\p{L}\p{M}]+")  # matches backwards from its end position
# Letters, the rest up to a space, and any one space before a further word: "ter", "," and " ".
_LETTERS_AFTER = regex.compile(r"([\p{L}\p{M}]+)(\S*)( (?=\S))?")
_LONGEST_HALF = 60  # characters of a word that are looked at on each side of a hyphen
_LONGEST_MOVE = 200  # characters that may move up from the start of the next line
_CONJUNCTIONS = "und", "oder"  # A hyphen before these cuts no word, as in "Ein- und Ausgang".
_LONGEST_GAP = 40  # characters of white space behind which a hyphen is sought
_LONGEST_WAIT = 1000  # characters that wait for the next block, though they end in a hyphen


def unhidden(text: str) -> str:
    """A text as it was before a reversible `Hyphenation`, and of the same length."""
    return text.translate(_SHOW) if HIDDEN_NEWLINE in text else text


def _last_safe_cut(text: str) -> int:
    """The offset of the last space or newline that follows no hyphen, or 0 if there is none."""
    cut = len(text)
    while cut > 0:
        cut = max(text.rfind(" ", 0, cut), text.rfind("\n", 0, cut), 0)
        before = text[max(cut - _LONGEST_GAP, 0) : cut].rstrip(" \t\n")
        may_follow_hyphen = not before or before[-1] in _HYPHENS
        if not may_follow_hyphen or len(text) - cut > _LONGEST_WAIT:
            break
    return cut


class Hyphenation:
    """Joins the words that lines' ends cut in two.

    The hyphen stays before a capital, in a word that has another, and in a compound that the text
    so far has had more often with a hyphen than without.
    """

    def __init__(self, reversible: bool = False) -> None:
        """If `reversible`, a break is only hidden from the tokenizer, and `unhidden` shows it."""
        self._reversible = reversible
        self._compound_counts: Counter[tuple[str, str]] = Counter()  # by their halves

    def _count_compounds(self, text: str) -> None:
        """Count the words that have a hyphen within a line."""
        for hyphen in _INNER_HYPHEN.finditer(text):
            start, end = hyphen.span()
            left = _LETTERS_BEFORE.match(text, max(start - _LONGEST_HALF, 0), start)
            right = _LETTERS_AFTER.match(text, end, end + _LONGEST_HALF)
            if left and right:
                self._compound_counts[left[0].casefold(), right[1].casefold()] += 1

    def mend(self, text: str) -> str:
        """The text with its cut words whole. The line's end moves to after the word.

        For example, the lines "wa-" and "ter is" become "water" and "is".
        """
        breaks = list(_BREAK.finditer(text))
        if not breaks:
            return text
        self._count_compounds(text.replace(_FRAKTUR_HYPHEN, "-"))
        folded_text = text.casefold()
        solid_counts: dict[str, int] = {}  # how often the text has a compound without its hyphen
        pieces = []
        n_copied = 0  # characters of the text that `pieces` account for

        for line_break in breaks:
            newline, next_line = line_break.span()
            hyphen = newline - 2 if text[newline - 1] == " " else newline - 1
            left_match = _LETTERS_BEFORE.match(text, max(hyphen - _LONGEST_HALF, 0), hyphen)
            right_match = _LETTERS_AFTER.match(text, next_line, next_line + _LONGEST_MOVE)
            if not left_match or not right_match:
                continue
            left = left_match[0]
            right, rest_of_word, space_after = right_match.groups()
            if right in _CONJUNCTIONS:
                continue

            halves = left.casefold(), right.casefold()
            solid_word = "".join(halves)
            n_hyphenated = self._compound_counts[halves]
            if n_hyphenated and solid_word not in solid_counts:
                solid_counts[solid_word] = folded_text.count(solid_word)
            word_start = left_match.start()
            is_compound = (
                (right[0].isupper() and not left.isupper())  # Anglo-/Saxon
                or text[word_start - 1 : word_start] == "-"  # mother-in-/law
                or (rest_of_word[:1] == "-" and rest_of_word[1:2].isalpha())  # mother-/in-law
                or n_hyphenated > solid_counts.get(solid_word, 0)
            )

            pieces.append(text[n_copied:hyphen])
            gap_start = hyphen
            if is_compound and text[hyphen] != _SOFT_HYPHEN:
                pieces.append("-")
                gap_start += 1
            n_copied = next_line
            if self._reversible:
                pieces.append(text[gap_start:next_line].translate(_HIDE))
            elif space_after:  # Otherwise the break is just dropped.
                pieces += [right, rest_of_word, "\n"]
                n_copied = right_match.end()
        pieces.append(text[n_copied:])
        return "".join(pieces)

    def blocks(self, blocks: Iterable[str]) -> Iterator[str]:
        """Like `mend`, for a text in blocks. A block's last words wait for the next."""
        waiting = ""
        for block in blocks:
            text = waiting + block
            cut = _last_safe_cut(text)
            yield self.mend(text[:cut])
            waiting = text[cut:]
        yield self.mend(waiting)


# Project Gutenberg's licence

# The start of a line such as "*** START OF THE PROJECT GUTENBERG EBOOK EMMA ***".
_GUTENBERG_MARK = re.compile(
    r"\*\*\* ?(START|END) OF (?:THE|THIS) PROJECT GUTENBERG", re.IGNORECASE
)
_GUTENBERG_CLOSINGS = "End of the Project Gutenberg", "End of Project Gutenberg"
_LONGEST_HEADER = 30_000  # characters before the first mark
_LINES_IN_A_BLOCK = 5000


def without_licence(blocks: Iterable[str], report: Callable[[], None]) -> Iterator[str]:
    """What lies between Project Gutenberg's marks, or the whole text if it has none.

    `report` is called if there are such marks.
    """
    rest = iter(blocks)
    start = ""
    for block in rest:
        start += block
        if len(start) >= _LONGEST_HEADER:
            break
    mark = _GUTENBERG_MARK.search(start, 0, _LONGEST_HEADER) if "*" in start else None
    if mark and mark[1].upper() == "START":
        report()
        yield from _between_marks(lines_of(chain([start], rest)))
    else:
        yield start
        yield from rest


def _between_marks(lines: Iterable[str]) -> Iterator[str]:
    """A book's text in blocks. Lines outside the book are blanked, so that line numbers stay."""
    is_in_book = False
    mark_is_unfinished = False  # A mark with a long title may run on to a second line.
    block = []
    for line in lines:
        mark = _GUTENBERG_MARK.search(line)
        if mark:
            is_in_book = mark[1].upper() == "START"
            is_mark = True
            mark_is_unfinished = not line.rstrip().endswith("***")
        else:
            is_mark = mark_is_unfinished and "***" in line
            mark_is_unfinished = False
        if line.startswith(_GUTENBERG_CLOSINGS):
            is_in_book = False
        block.append(line if is_in_book and not is_mark else "\n")
        if len(block) > _LINES_IN_A_BLOCK:
            yield "".join(block)
            block.clear()
    yield "".join(block)
