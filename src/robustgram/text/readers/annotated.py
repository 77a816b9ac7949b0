"""Read two formats of linguists: vertical text, and words that each have a tag attached."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from ...runtime.errors import RobustgramError, some
from ..mending import decode_entities
from ..tables import plain
from .job import Job, Pieces, Start

_WAITING = 50_000  # words that are gathered before they are handed on
_NO_LEMMA = {"<unknown>", "@card@", "@ord@"}  # as TreeTagger writes. The word stands in.
_TAG = re.compile(
    r"""<(/?)([\w.:-]+)((?:\s+[\w.:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+))*)\s*/?>\s*"""
)
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
# A word's tag, after a slash or an underscore.
_ATTACHED = [re.compile(r"/[^\s/]+(?!\S)"), re.compile(r"_[^\s_]+(?!\S)")]


def attributes_of(tag: str) -> dict[str, str]:
    return {name: decode_entities("".join(value)) for name, *value in _ATTRIBUTE.findall(tag)}


def place_of(job: Job, columns: Sequence[str], usual: str) -> int:
    """The place of the column that --column names, or else of the usual one."""
    wanted = plain(job.options.column)
    wanted = usual if wanted in ("", "form", "word") else wanted
    if wanted not in columns and not (wanted.isdecimal() and int(wanted) > 0):
        raise RobustgramError(
            f"{job.entry.name} has no column named {wanted!r}. "
            f"Give --column its number, or one of {some(columns, 30)}."
        )
    return columns.index(wanted) if wanted in columns else int(wanted) - 1


def joined(words: list[str]) -> str:
    """The words and line ends as text, in which a word that holds a space stays one."""
    text = "\t".join(words).replace(" ", "_").replace("\t", " ")
    words.clear()
    return (text + " ").replace(" \n", "\n").replace("\n ", "\n") if text else ""


def _split_lines(job: Job) -> Iterator[list[str]]:
    """The lines without their ends, many at a time, which is quicker than one by one."""
    rest = ""
    for block in job.short_lined():
        *lines, rest = (rest + block).split("\n")
        yield lines
    yield [rest]


def read_vrt(job: Job) -> Pieces:
    """A sentence on each line. Each <text> or <doc> is a document, and has its attributes."""
    columns, words, number = ["word", "pos", "lemma"], list[str](), 0
    at, declared, outer, unclosed = -1, False, "", False
    sample: list[list[str]] = []
    for lines in _split_lines(job):
        sample = sample or [line.lower().split("\t") for line in lines[:2000] if "\t" in line]
        for line in lines:
            number += 1
            line = line.lstrip()
            tag = _TAG.fullmatch(line) if line[:1] == "<" else None
            if not line:
                words += ["\n"] * (words[-1:] != ["\n"])
            elif line.startswith(("<!", "<?")):
                if "positional-attributes:" in line:
                    listed = line.partition("attributes:")[2].partition("-->")[0].lower()
                    columns, declared = [name.rstrip("/") for name in listed.split()], True
            elif not tag:
                if at < 0:
                    at = place_of(job, columns if declared else _guessed(job, sample), "word")
                try:
                    words.append(word := line.split("\t", at + 1)[at].strip())
                    if word in _NO_LEMMA:
                        words[-1] = line.partition("\t")[0].strip()
                except IndexError:
                    raise job.broken(number, f"there is no column {at + 1}") from None
            elif (name := tag[2]) == outer and tag[1]:
                unclosed = False
            elif name in ("s", "sentence"):
                words += ["\n"] * (words[-1:] != ["\n"])
            elif name in ("p", "paragraph", "head", "u"):
                words += ["\n"] * (2 - words[-2:].count("\n") if words[-1:] == ["\n"] else 2)
            elif name in ("text", "doc") and not tag[1] and (outer := outer or name) == name:
                if (text := joined(words)).strip():
                    yield decode_entities(text)
                yield Start(attributes_of(tag[3]))
                unclosed = True
        if len(words) > _WAITING:
            last = words.pop()
            yield decode_entities(joined(words))
            words.append(last)
    if unclosed:
        job.warn(
            f"its last <{outer}> is never closed, so it may have been cut short. Check its end."
        )
    yield decode_entities(joined(words))


def _guessed(job: Job, rows: list[list[str]]) -> list[str]:
    """Columns that are not declared are the word, and a tag and a lemma in either order."""
    alike = [sum(row[at][:2] == row[0][:2] for row in rows if row[at:]) for at in (1, 2)]
    columns = ["word", "lemma", "pos"] if alike[0] > alike[1] else ["word", "pos", "lemma"]
    if 3 * max(alike) <= len(rows):
        return ["word"]
    if (wanted := plain(job.options.column)) in columns[1:]:
        job.account.note("text_column", f"column {columns.index(wanted) + 1}, as {wanted}")
    return columns


def read_tagged(job: Job) -> Pieces:
    """Text such as The/DT heron/NN or The_DT heron_NN, without the tags."""
    lines = job.lines()
    first_lines = list(islice(lines, 200))
    start = "".join(first_lines)
    tag = max(_ATTACHED, key=lambda pattern: len(pattern.findall(start)))
    if start.strip() and not tag.search(start):
        fault = "no word has a tag after a slash or an underscore, as in heron/NN or heron_NN"
        raise job.broken(0, fault, "Check --format")
    for line in chain(first_lines, lines):
        yield tag.sub("", line)
