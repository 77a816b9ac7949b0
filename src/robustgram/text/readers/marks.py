"""Control characters that stand for a document's structure, and how they become plain text.

In XML and HTML, white space says nothing about lines and paragraphs: the elements do. So a reader
puts these marks into the text that it gathers, and `Layout` resolves them once it has collapsed
the white space. XML allows none of these characters in a text.
"""

import re

import regex

from ..mending import Hyphenation
from .job import ReadJob

PARAGRAPH = "\x01"  # becomes a blank line
LINE = "\x02"  # becomes a line feed
WRAP = "\x03"  # the end of a printed line. It becomes a space, unless a hyphen cuts a word there.
JOIN = "\x04"  # the end of a printed line that is known to lie inside a word
GLUE = "\x05"  # removes the spaces that follow it
LOST = "\x06"  # illegible letters, whose whole word is left out
# Text is left out wherever more HIDE marks than SHOW marks have come before it.
HIDE = "\x07"
SHOW = "\x08"

VISIBILITY_MARK = re.compile(f"([{HIDE}{SHOW}])")
_SEVERAL_SPACES = re.compile("  +")
_GLUE_AND_SPACES = re.compile(f"{GLUE}[ {GLUE}]*")
# What lies between the halves of a word: "- " JOIN " " in "bar- " JOIN " ley".
_JOIN_AND_HYPHEN = re.compile(rf"(?:[-¬⸗‐\xad] ?)?[ {WRAP}]{{0,9}}{JOIN}[ {WRAP}{JOIN}]*")
_LETTER = r"[\p{L}\p{M}\p{N}'’]"
# A whole word with one gap or more, such as "he" LOST "on".
_WORD_WITH_LOST_LETTERS = regex.compile(rf"(?<!{_LETTER}){_LETTER}*+(?:{LOST}{_LETTER}*+)+")
_WRAP_AND_SPACES = re.compile(rf"{WRAP}[ {WRAP}]*")
_LINE_AND_SPACES = re.compile(f" ?{LINE}[ {LINE}]*")


def mark_elements(mark: str, names: str) -> dict[str, str]:
    """Give one mark to each of the elements whose `names` are listed with spaces between them."""
    return dict.fromkeys(names.split(), mark)


class Layout:
    """Turns one file's marked text into plain lines and paragraphs, a stretch at a time."""

    def __init__(self, job: ReadJob, starts_hidden: bool) -> None:
        """`starts_hidden` is for a file of which --elements picks only some elements.

        The reader then puts a `SHOW` before each of those elements, and a `HIDE` after it.
        """
        self._job = job
        self._starts_hidden = starts_hidden
        self._hidden_depth = 1 if starts_hidden else 0  # the HIDE marks so far, less the SHOW marks
        self._hyphenation = Hyphenation()

    def plain_text(self, text: str) -> str:
        """The next stretch of text, with its white space collapsed and every mark resolved."""
        if self._hidden_depth or HIDE in text or SHOW in text:
            text = self._without_hidden_text(text)
        text = text.replace("\n", " ").replace("\t", " ").replace("\r", " ")
        text = _SEVERAL_SPACES.sub(" ", text)
        if GLUE in text:
            text = _GLUE_AND_SPACES.sub("", text)
        if JOIN in text:
            text = _JOIN_AND_HYPHEN.sub("", text)
        if LOST in text:
            text, n_words = _WORD_WITH_LOST_LETTERS.subn("", text)
            self._job.left_out("a word with lost letters", n_words)
        if WRAP in text:
            text = self._hyphenation.mend(_WRAP_AND_SPACES.sub("\n", text))
            text = text.replace("\n", " ").replace("  ", " ")
        paragraphs = (paragraph.strip(" " + LINE) for paragraph in text.split(PARAGRAPH))
        text = "\n\n".join(filter(None, paragraphs))
        if LINE in text:
            text = _LINE_AND_SPACES.sub("\n", text)
        return text

    def _without_hidden_text(self, text: str) -> str:
        """Remove the HIDE and SHOW marks and what they hide, but keep a break of paragraphs."""
        filler = " " if self._starts_hidden else ""  # the words of two picked elements stay apart
        parts = []
        for part in VISIBILITY_MARK.split(text):
            if part == HIDE:
                self._hidden_depth += 1
                parts.append(filler)
            elif part == SHOW:
                self._hidden_depth -= 1
                parts.append(filler)
            elif self._hidden_depth > 0:
                parts.append(PARAGRAPH if PARAGRAPH in part else filler)
            else:
                parts.append(part)
        return "".join(parts)
