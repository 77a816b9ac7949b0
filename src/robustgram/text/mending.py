"""Undo what printing and publishing did to a text: hyphens, entities, links and licences."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from html.entities import html5
from itertools import chain

import regex

from .files import lines_of

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z]\w{1,31};)")
_TAG = re.compile(
    r"<(/?)(br|p|div|li|ul|ol|h[1-6]|blockquote|pre|tr|td|table|hr"
    r"|(a|b|i|u|em|strong|span|font|code|img|sub|sup))"
    r"""(?:\s+[\w-]+=(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))*\s*/?>""",
    re.IGNORECASE,
)
_HYPHENS = "-¬⸗‐\xad"
# Unicode's tag characters, which the tokenizer passes over, can stand for those of a break.
_HIDE = {ord(character): 0xE0020 + at for at, character in enumerate("\n \t" + _HYPHENS)}
_SHOW = {hidden: character for character, hidden in _HIDE.items()}
HIDDEN_NEWLINE = chr(_HIDE[ord("\n")])
# These start with one plain character, which is found quickly.
_BREAK = re.compile(rf"\n(?:(?<=[{_HYPHENS}]\n)|(?<=[{_HYPHENS}] \n))[ \t]*(?=[^\W\d_])")
_INNER_HYPHEN = re.compile(r"-(?=[^\W\d_])")
_BEFORE = regex.compile(r"(?r)[\p{L}\p{M}]+")
_AFTER = regex.compile(r"([\p{L}\p{M}]+)(\S*)( (?=\S))?")
# An address ends before the punctuation that follows it.
_LINK = re.compile(
    r"(?:(?:https?|ftp)://|\bwww\.(?=\w)|\bpic\.twitter\.com/)[^\s<>\"“”\]]*[^\s<>\"“”\].,;:!?)'’]"
    r"|(?<![\w.+-])(?:mailto:)?[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}",
    re.IGNORECASE,
)
_ESCAPE = re.compile(r"\x1b\[[\d;:?]{0,36}[A-Za-z]")
_MAY_LINK = re.compile(r"://|@|[wW]{3}\.|twitter\.com/")
_GUTENBERG = re.compile(r"\*\*\* ?(START|END) OF (?:THE|THIS) PROJECT GUTENBERG", re.IGNORECASE)


def _character(found: re.Match[str]) -> str:
    return html.unescape(f"&{found[1]}") if found[1][0] == "#" else html5.get(found[1], found[0])


def decode_entities(text: str) -> str:
    """Only entities that end in a semicolon, so that an address with &copy=1 stays whole."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def without_html(cell: str) -> str:
    """A post or review as its readers saw it: with entities decoded, and common tags gone."""
    cell = decode_entities(cell)
    return _TAG.sub(lambda tag: "" if tag[3] else "\n", cell) if "<" in cell else cell


def without_colours(blocks: Iterable[str], found: Callable[[int], None]) -> Iterator[str]:
    """The text without a terminal's escape codes. One that a block cuts waits for the next."""
    waiting = ""
    for block in blocks:
        if "\x1b" in block or waiting:
            block, times = _ESCAPE.subn("", waiting + block)
            cut = at if (at := block.find("\x1b", max(len(block) - 40, 0))) >= 0 else len(block)
            block, waiting = block[:cut], block[cut:]
            found(times)
        yield block
    yield waiting


def count_links(text: str) -> int:
    return len(_LINK.findall(text)) if "://" in text or "www." in text else 0


def without_links(blocks: Iterable[str], found: Callable[[int], None]) -> Iterator[str]:
    """The text without web and e-mail addresses. A block's last word waits for the next."""

    def cleared(text: str) -> str:
        lines = text.split("\n")
        for at, line in enumerate(lines):
            if _MAY_LINK.search(line):
                lines[at], times = _LINK.subn("", line)
                found(times)
                lines[at] = lines[at] if lines[at].strip() else "."  # a blank would end a paragraph
        return "\n".join(lines)

    text = ""
    for block in blocks:
        if cut := text.rfind("\n") + 1 or text.rfind(" ") + 1:
            yield cleared(text[:cut])
            text = text[cut:]
        text += block
    yield cleared(text)


def unhidden(text: str) -> str:
    """A text as it was before a reversible `Hyphenation`, and of the same length."""
    return text.translate(_SHOW) if HIDDEN_NEWLINE in text else text


class Hyphenation:
    """Joins the words that lines' ends cut in two.

    The hyphen stays before a capital, in a word that has another, and in a compound that the text
    so far has had more often with a hyphen than without.
    """

    def __init__(self, reversible: bool = False) -> None:
        """If `reversible`, a break is only hidden from the tokenizer, and `unhidden` shows it."""
        self._compounds, self._reversible = Counter[tuple[str, str]](), reversible

    def _learn(self, text: str) -> None:
        for found in _INNER_HYPHEN.finditer(text):
            left = _BEFORE.match(text, max(found.start() - 60, 0), found.start())
            right = _AFTER.match(text, found.end(), found.end() + 60)
            if left and right:
                self._compounds[left[0].casefold(), right[1].casefold()] += 1

    def mend(self, text: str) -> str:
        """The text with its cut words whole. The line's end moves to after the word."""
        if not (breaks := list(_BREAK.finditer(text))):
            return text
        self._learn(text.replace("⸗", "-"))
        parts, done, folded, whole = [], 0, text.casefold(), dict[str, int]()
        for found in breaks:
            at = found.start() - 1 - (text[found.start() - 1] == " ")
            left = _BEFORE.match(text, max(at - 60, 0), at)
            right = _AFTER.match(text, found.end(), found.end() + 200)
            if not (left and right) or right[1] in ("und", "oder"):  # as in Ein- und Ausgang
                continue
            pair = left[0].casefold(), right[1].casefold()
            if (seen := self._compounds[pair]) and (joined := "".join(pair)) not in whole:
                whole[joined] = folded.count(joined)
            compound = (
                (right[1][0].isupper() and not left[0].isupper())
                or text[left.start() - 1 : left.start()] == "-"
                or (right[2][:1] == "-" and right[2][1:2].isalpha())
                or seen > whole.get("".join(pair), 0)
            )
            stays = compound and text[at] != "\xad"
            parts += [text[done:at], "-" * stays]
            done = found.end()
            if self._reversible:
                parts.append(text[at + stays : done].translate(_HIDE))
            elif right[3]:
                parts += [right[1], right[2], "\n"]
                done = right.end()
        return "".join([*parts, text[done:]])

    def blocks(self, blocks: Iterable[str]) -> Iterator[str]:
        """Like `mend`, for a text in blocks. A block's last words wait for the next."""
        waiting = ""
        for block in blocks:
            text = waiting + block
            cut = len(text)
            while cut > 0:
                cut = max(text.rfind(" ", 0, cut), text.rfind("\n", 0, cut), 0)
                if text[max(cut - 40, 0) : cut].rstrip(" \t\n")[-1:] not in _HYPHENS:
                    break
                if len(text) - cut > 1000:
                    break
            yield self.mend(text[:cut])
            waiting = text[cut:]
        yield self.mend(waiting)


def without_licence(blocks: Iterable[str], found: Callable[[], None]) -> Iterator[str]:
    """What lies between Project Gutenberg's marks, if there are any. Lines keep their numbers."""
    rest, start = iter(blocks), ""
    while len(start) < 30_000 and (block := next(rest, None)) is not None:
        start += block
    mark = _GUTENBERG.search(start, 0, 30_000) if "*" in start else None
    if not mark or mark[1].upper() != "START":
        yield start
        yield from rest
        return
    found()
    inside, unfinished, kept = False, False, list[str]()
    for line in lines_of(chain([start], rest)):
        if mark := _GUTENBERG.search(line):
            inside = mark[1].upper() == "START"
        title = bool(mark) or (unfinished and "***" in line)  # which may run on to a second line
        unfinished = bool(mark) and not line.rstrip().endswith("***")
        if line.startswith(("End of the Project Gutenberg", "End of Project Gutenberg")):
            inside = False
        kept.append(line if inside and not title else "\n")
        if len(kept) > 5000:
            yield "".join(kept)
            kept.clear()
    yield "".join(kept)
