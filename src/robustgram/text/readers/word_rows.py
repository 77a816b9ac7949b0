"""What the formats with a row for each word share: CoNLL-U, vertical text and COCA's files."""

from collections.abc import Sequence

from ...runtime.errors import RobustgramError, list_some
from ..tables import plain
from .job import ReadJob

WORDS_PER_BLOCK = 50_000  # words that a reader gathers before it yields them


def chosen_column(job: ReadJob, columns: Sequence[str], form_column: str) -> int:
    """The index, from 0, of the column that --column gives by its name or by its number from 1.

    The default is the word as written, which this format calls `form_column`. The index of a
    column that is given by number may lie beyond the `columns`.
    """
    name = plain(job.options.column)
    if name in ("", "form", "word"):
        name = form_column
    if name in columns:
        return columns.index(name)
    if name.isdecimal() and int(name) > 0:
        return int(name) - 1
    raise RobustgramError(
        f"{job.entry.name} has no column named {name!r}. Give --column the column's number, or one "
        f"of {list_some(columns, most=30)}."
    )


def take_text(words: list[str]) -> str:
    """Empty a list of words and line feeds, and return them as running text.

    A space inside a word becomes an underscore, so that "10 000" stays one word.
    """
    text = "\t".join(words).replace(" ", "_").replace("\t", " ")
    words.clear()
    if not text:
        return ""
    text += " "  # which parts the last word from the first word of the next block
    return text.replace(" \n", "\n").replace("\n ", "\n")
