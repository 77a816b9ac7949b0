"""Read CoNLL-U and CoNLL-U Plus, with a sentence on each line."""

import re
from collections.abc import Iterator

import numpy as np

from .annotated import joined, place_of
from .job import Job, Pieces, Start

_COLUMNS = "id form lemma upos xpos feats head deprel deps misc".split()  # noqa: SIM905
_LONGEST = 1 << 22  # characters that wait for a sentence's end
_FEW = 2000  # characters that are read sooner line by line
_NEW_DOCUMENT = re.compile(r"\n(?=# ?newdoc)")
_NEW_PARAGRAPH = np.frombuffer(b"# newpar", np.uint8)


def _parts(job: Job) -> Iterator[str]:
    """The text in runs of whole lines, without the last one's end. A document starts a run."""
    rest = ""
    for block in job.short_lined():
        rest += block
        if cut := rest.rfind("\n\n") + 1 or (len(rest) > _LONGEST and rest.rfind("\n") + 1):
            cut += rest[cut : cut + 1] == "\n"
            run = rest[: cut - 1]
            yield from _NEW_DOCUMENT.split(run) if "newdoc" in run else [run]
            rest = rest[cut:]
    yield from _NEW_DOCUMENT.split(rest)


class _Sentences:
    def __init__(self, job: Job) -> None:
        self._job, self._columns, self._line, self._at = job, _COLUMNS, 0, 1
        self._cells: dict[str, str] | None = {}  # of a document whose first word has not come yet
        self._open = False  # a sentence has words, and has not ended

    def read(self, part: str) -> Pieces:
        if self._cells is not None or _NEW_DOCUMENT.match("\n" + part[:20]):
            first, blank, part = part.partition("\n\n")
            yield from self._line_by_line(first + blank[:1])
            if not blank:
                return
        usual = self._cells is None and self._columns == _COLUMNS and 0 < self._at < 9
        quick = usual and len(part) > _FEW and not self._open
        if quick and (text := self._at_once(f"\n{part}\n")) is not None:
            yield text
        else:
            yield from self._line_by_line(part)

    def _at_once(self, text: str) -> str | None:
        """The words of ordinary sentences, or None if anything in them needs a closer look."""
        data = np.frombuffer(text.encode() + b" " * 8, np.uint8)
        marks = np.flatnonzero(data <= ord("\n"))  # tabs too
        newlines = np.flatnonzero(data[marks] == ord("\n"))
        tabs, before = np.diff(newlines) - 1, newlines[:-1]  # of each line, and the mark before it
        starts = marks[before] + 1
        first = data[starts]
        blank, rows = first == ord("\n"), (first - ord("0") < 10) & (tabs == 9)
        if not (blank | rows | (first == ord("#"))).all() or not blank[-1]:
            return None
        words, widths = rows.copy(), marks[before + 1] - starts
        for at in range(1, 5):  # the number of a word is all digits, unlike 1-2 and 5.1
            words &= (widths <= at) | (data[starts + at] - ord("0") < 10)
        ends, comments = blank & np.append(False, rows[:-1]), np.flatnonzero(first == ord("#"))
        openings = data[starts[comments, None] + np.arange(len(_NEW_PARAGRAPH))]
        ends[comments] = (openings == _NEW_PARAGRAPH).all(axis=1)

        # Each word is taken with the tab after it, and each end as the line feed before it.
        kept = np.flatnonzero(words | ends)
        words, cells = words[kept], before[kept] + words[kept] * self._at
        stops = marks[cells + words] + 1
        sizes = stops - marks[cells] - words
        if self._at != 1 and ((sizes == 2) & (data[stops - 2] == ord("_"))).any():
            return None
        picked = data[np.arange(sizes.sum()) + np.repeat(stops - np.cumsum(sizes), sizes)]
        self._line += len(starts)
        self._job.left_out("a multiword token or empty node", int(rows.sum() - words.sum()))
        found: bytes = picked.tobytes().replace(b" ", b"_")
        return found.replace(b"\t\n", b"\n").replace(b"\t", b" ").decode()

    def _comment(self, line: str) -> str:
        """Take note of a comment, and give the break that it stands for."""
        name, _, value = (part.strip() for part in line[1:].partition("="))
        if name == "global.columns":
            self._columns = value.lower().split()
        elif name.startswith("newdoc"):
            self._cells = {} if self._cells is None else self._cells
            self._cells[name[7:].strip() or "id"] = value
        elif name.startswith("newpar"):
            return "\n" * (self._cells is None)
        elif self._cells is not None and value and name not in ("text", "sent_id"):
            self._cells[name.removeprefix("meta::")] = value
        return ""

    def _line_by_line(self, part: str) -> Pieces:
        job, words = self._job, list[str]()
        for line in part.split("\n"):
            self._line += 1
            fields, columns = line.split("\t"), self._columns
            if not line.strip():
                words += "\n" * self._open
                self._open = False
            elif line[0] == "#" and (
                columns[0] == "id" or len(fields) != len(columns) or " " in fields[0]
            ):
                words += self._comment(line)
            elif len(fields) != len(columns):
                fault = f"found {len(fields)} fields between tabs, not {len(columns)}"
                raise job.broken(self._line, fault)
            else:
                if self._cells is not None:
                    self._at = place_of(job, columns, "form")
                    if self._at >= len(columns):
                        raise job.broken(0, f"there is no column {self._at + 1}", "Check --column")
                    job.account.note("text_column", columns[self._at])
                    yield from filter(None, [joined(words), Start(self._cells)])
                    self._cells = None
                words += self._word(fields)
                self._open = True
        yield from filter(None, [joined(words)])

    def _word(self, fields: list[str]) -> list[str]:
        columns, word = self._columns, fields[self._at]
        if columns[0] == "id" and not fields[0].isdecimal():
            if not re.fullmatch(r"\d+[-.]\d+", fields[0]):
                raise self._job.broken(self._line, f"{fields[0][:40]!r} is no word's number")
            self._job.left_out("a multiword token or empty node")
            return []
        if word == "_" and "form" in columns and (word := fields[columns.index("form")]) != "_":
            self._job.warn(f"some words have no {columns[self._at]}, and their forms stand in.")
        return [word]


def read_conllu(job: Job) -> Pieces:
    """`# newdoc` starts a document, and the comments there describe it."""
    sentences = _Sentences(job)
    for part in _parts(job):
        yield from sentences.read(part)
