"""Read the full-text files of COCA, COHA and the other corpora of english-corpora.org.

Each text follows its ID, as in @@3000101. A file has either running text, or a row for each word
with its lemma and part of speech.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ..mending import decode_entities
from .annotated import place_of
from .job import Job, Pieces, Start

OPENING = re.compile(r"\s*(?:\d+\t){0,2}(?:@@|##)\d+\s")
_ID = re.compile(r"(?:@@|##)(\d+)(?!\S)")
# A paragraph, a heading, a change of speaker, or the ten words taken out for copyright's sake.
_BREAK = re.compile(r"(?i)</?[ph]>|@!\S+|@(?:\s@){4,}")
_COLUMNS = ["word", "lemma", "pos"]  # the last three of a row
_WORDS_AT_ONCE = 50_000


def _running_text(job: Job, rows: Iterable[str]) -> Iterator[str]:
    """The words or lemmas of the rows, in stretches. A text's ID always starts a stretch."""
    place = place_of(job, _COLUMNS, "word")
    words: list[str] = []
    for row in rows:
        cells = row.rstrip("\n").split("\t")[-len(_COLUMNS) :]
        word = cells[0].strip()
        is_mark = word.startswith(("@", "<", "##"))
        is_full = len(words) > _WORDS_AT_ONCE and not is_mark  # a run of marks stays whole
        if words and (is_full or _ID.match(word)):
            yield " ".join(words) + " "
            words.clear()
        chosen = cells[place].strip() if place < len(cells) else ""
        words.append(word if is_mark else chosen or word)
    yield " ".join(words)


def read_coca(job: Job) -> Pieces:
    """A document for each text, with its `id`."""
    lines: Iterator[str] = filter(str.strip, job.lines())
    first = next(lines, "")
    lines = chain([first], lines)
    if first.count("\t") >= len(_COLUMNS) - 1:
        lines = _running_text(job, lines)
    else:
        place_of(job, ["word"], "word")  # which refuses --column lemma
    for line in lines:
        text = line.lstrip()
        opening = _ID.match(text)
        if opening:
            yield Start({"id": opening[1]})
            text = text[opening.end() :]
        yield decode_entities(_BREAK.sub("\n\n", text))
