"""Read CSV and TSV."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ...runtime.errors import RobustgramError
from ..tables import TEXT_COLUMNS, TOP, Row, Table, gridded, header_place, names, plain
from .job import Job


def _quoted(name: str, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    reader, number = csv.reader(lines, delimiter=delimiter, strict=True), 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise RobustgramError(
            f"{name}, line {number:,}: {error}. Put quotes around the cell, and double any in it."
        ) from None


def _perhaps_quoted(lines: Iterable[str], delimiter: str, width: int) -> Iterator[Row]:
    """Most tab-separated files do not quote, so a quote counts only where it closes a cell."""
    source, number = iter(lines), 1
    returned: list[str] = []  # lines that were looked at in vain, with the next one last

    def record(taken: list[str]) -> Iterator[str]:
        yield taken[0]
        while line := returned.pop() if returned else next(source, ""):
            taken.append(line)
            if delimiter == "\t" and line.count("\t") == taken[0].count("\t") == width - 1 > 0:
                return  # both are whole rows
            yield line

    while line := returned.pop() if returned else next(source, ""):
        taken, cells = [line], line.rstrip("\n").split(delimiter)
        if '"' in line:
            try:
                cells = next(csv.reader(record(taken), delimiter=delimiter, strict=True))
            except csv.Error:
                returned += reversed(taken[1:])
                del taken[1:]
        yield number, cells if line != "\n" else []
        number += len(taken)


def _table(job: Job, usual: str) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    sample, hint = list(islice(lines := job.lines(), 200)), job.hint
    sought = set() if hint.isdecimal() else {plain(hint)} if hint else TEXT_COLUMNS

    def fit(delimiter: str) -> tuple[bool, bool, bool, int]:
        quotes = ['"', None] if delimiter == "\t" else ['"']
        return max(fit_of(delimiter, quote) for quote in quotes)

    def fit_of(delimiter: str, quote: str | None) -> tuple[bool, bool, bool, int]:
        rows = csv.reader(sample, delimiter=delimiter, quotechar=quote)
        top = [(0, cells) for cells in islice(rows, TOP)]
        if (at := header_place(top, hint)) is None:
            return False, False, False, 0
        header, below = top[at][1], [len(cells) for _, cells in top[at + 1 :] if cells]
        even = 2 * below.count(len(header)) >= len(below) and len(header) > 1
        named = bool(sought & {*names(header)}) and (even or bool(hint) or len(header) == 1)
        return named, even, even and delimiter == usual, len(header)

    delimiter = max("\x1f,;\t|", key=fit)  # the first is for a table of one column
    name, lines = job.entry.name, chain(sample, lines)
    if delimiter in ",;":
        return gridded(name, _quoted(name, lines, delimiter), hint, job.options.header)
    rows = _perhaps_quoted(lines, delimiter, fit(delimiter)[-1])
    return gridded(name, rows, hint, job.options.header)


def read_csv(job: Job) -> Table:
    return _table(job, "")


def read_tsv(job: Job) -> Table:
    return _table(job, "\t")
