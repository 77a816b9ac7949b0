"""Read the full-text files of COCA, COHA and the other corpora of english-corpora.org.

Each text follows its ID, as in @@3000101. A file has either running text, or a row for each word
with its lemma and part of speech.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ..mending import decode_entities
from .job import DocumentStart, Pieces, ReadJob
from .word_rows import WORDS_PER_BLOCK, chosen_column

# How such a file starts: with a text's ID, perhaps after one or two columns of numbers.
OPENING = re.compile(r"\s*(?:\d+\t){0,2}(?:@@|##)\d+\s")
_TEXT_ID = re.compile(r"(?:@@|##)(\d+)(?!\S)")  # @@3000101 or ##3000101
# A paragraph <p>, a heading <h>, a change of speaker such as @!SMITH, or the run of @ @ @ @ @
# that stands for the ten words taken out for copyright's sake.
_BREAK = re.compile(r"(?i)</?[ph]>|@!\S+|@(?:\s@){4,}")
_COLUMNS = ["word", "lemma", "pos"]  # the last three of a row


def read_coca(job: ReadJob) -> Pieces:
    """Yield a document for each text, with its `id`."""
    lines: Iterator[str] = filter(str.strip, job.lines())
    first_line = next(lines, "")
    lines = chain([first_line], lines)
    has_word_rows = first_line.count("\t") >= len(_COLUMNS) - 1
    if has_word_rows:
        lines = _running_text(job, lines)
    else:
        # Running text has only words. This call raises an error if --column asks for the lemma.
        chosen_column(job, ["word"], form_column="word")
    for line in lines:
        text = line.lstrip()
        text_id = _TEXT_ID.match(text)
        if text_id:
            yield DocumentStart({"id": text_id[1]})
            text = text[text_id.end() :]
        yield decode_entities(_BREAK.sub("\n\n", text))


def _running_text(job: ReadJob, rows: Iterable[str]) -> Iterator[str]:
    """The words or lemmas of the rows, in blocks. A text's ID always starts a block."""
    column = chosen_column(job, _COLUMNS, form_column="word")
    words: list[str] = []
    for row in rows:
        cells = row.rstrip("\n").split("\t")[-len(_COLUMNS) :]
        word = cells[0].strip()
        is_markup = word.startswith(("@", "<", "##"))
        # A block does not end at markup, since `_BREAK` must see a run of @ whole.
        is_full = len(words) > WORDS_PER_BLOCK and not is_markup
        if words and (is_full or _TEXT_ID.match(word)):
            yield " ".join(words) + " "
            words.clear()
        chosen_cell = cells[column].strip() if column < len(cells) else ""
        words.append(chosen_cell if chosen_cell and not is_markup else word)
    yield " ".join(words)
