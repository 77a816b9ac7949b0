"""Read the formats of linguists: CoNLL-U, vertical text, and words with tags after a slash."""

import re
from collections.abc import Iterator, Sequence

from ...runtime.errors import RobustgramError, some
from ..mending import decode_entities
from ..tables import plain
from .job import Job, Pieces, Start

CONLLU = "id form lemma upos xpos feats head deprel deps misc"
_WAITING = 50_000  # words that are gathered before they are handed on
_TAG = re.compile(
    r"""<(/?)([\w.:-]+)((?:\s+[\w.:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+))*)\s*/?>\s*"""
)
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_SLASHED = re.compile(r"/[^\s/]+(?!\S)")


def attributes_of(tag: str) -> dict[str, str]:
    return {name: decode_entities("".join(value)) for name, *value in _ATTRIBUTE.findall(tag)}


def _place(job: Job, columns: Sequence[str], usual: str) -> int:
    wanted = plain(job.options.column)
    wanted = usual if wanted in ("", "form", "word") else wanted
    if wanted not in columns and not (wanted.isdecimal() and int(wanted) > 0):
        raise RobustgramError(
            f"{job.entry.name} has no column named {wanted!r}. "
            f"Give --column its number, or one of {some(columns, 30)}."
        )
    return columns.index(wanted) if wanted in columns else int(wanted) - 1


def _joined(words: list[str]) -> str:
    """The words and line ends as text, in which a word that holds a space stays one."""
    text = "\t".join(words).replace(" ", "_").replace("\t", " ")
    words.clear()
    return (text + " ").replace(" \n", "\n").replace("\n ", "\n") if text else ""


def _split_lines(job: Job) -> Iterator[list[str]]:
    """The lines without their ends, many at a time, which is quicker than one by one."""
    rest = ""
    for block in job.text():
        *lines, rest = (rest + block).split("\n")
        yield lines
    yield [rest]


def read_conllu(job: Job) -> Pieces:
    """A sentence on each line. `# newdoc` starts a document, and the comments there describe it."""
    columns, words, number = CONLLU.split(), list[str](), 0
    at, width, key, form = 1, 10, 0, 1
    cells: dict[str, str] | None = {}  # of a document whose first word has not come yet
    lacking = others = 0
    for lines in _split_lines(job):
        for line in lines:
            number += 1
            fields = line.split("\t")
            if len(fields) == width and line[0] != "#":
                if cells is not None:
                    at = _place(job, columns, "form")
                    if at >= width:
                        raise job.broken(number, f"there is no column {at + 1}", "Check --column")
                    yield from filter(None, [_joined(words), Start(cells)])
                    cells = None
                if key >= 0 and not fields[key].isdecimal():  # such as 1-2 or 5.1
                    others += 1
                elif (word := fields[at]) != "_" or fields[form] == "_":
                    words.append(word)
                else:
                    words.append(fields[form])
                    lacking += 1
            elif not line.strip():
                words += ["\n"] * (cells is None and words[-1:] != ["\n"])
            elif line[0] == "#":
                name, _, value = (part.strip() for part in line[1:].partition("="))
                if name == "global.columns":
                    columns = value.lower().split()
                    width, form = len(columns), columns.index("form") if "form" in columns else 0
                    key = columns.index("id") if "id" in columns else -1
                elif name.startswith("newdoc"):
                    cells = {} if cells is None else cells
                    cells[name[7:].strip() or "id"] = value
                elif name.startswith("newpar"):
                    words += ["\n"] * (cells is None)
                elif cells is not None and value and name not in ("text", "sent_id"):
                    cells[name.removeprefix("meta::")] = value
            else:
                raise job.broken(number, f"found {len(fields)} fields between tabs, not {width}")
        if len(words) > _WAITING:
            last = words.pop()  # which shows whether a sentence has ended
            yield _joined(words)
            words.append(last)
    yield from filter(None, [_joined(words)])
    job.left_out("a multiword token or empty node", others)
    if lacking:
        job.warn(f"some words have no {columns[at]}, and their forms stand in.")


def read_vrt(job: Job) -> Pieces:
    """A sentence on each line. Each <text> or <doc> is a document, and has its attributes."""
    columns, words, number = ["word", "pos", "lemma"], list[str](), 0
    at, declared, outer = -1, False, ""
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
                    at = _place(job, columns if declared else _guessed(job, sample), "word")
                try:
                    words.append(line.split("\t", at + 1)[at].strip())
                except IndexError:
                    raise job.broken(number, f"there is no column {at + 1}") from None
            elif (name := tag[2]) in ("s", "sentence"):
                words += ["\n"] * (words[-1:] != ["\n"])
            elif name in ("p", "paragraph", "head", "u"):
                words += ["\n"] * (2 - words[-2:].count("\n") if words[-1:] == ["\n"] else 2)
            elif name in ("text", "doc") and not tag[1] and (outer := outer or name) == name:
                if (text := _joined(words)).strip():
                    yield decode_entities(text)
                yield Start(attributes_of(tag[3]))
        if len(words) > _WAITING:
            last = words.pop()
            yield decode_entities(_joined(words))
            words.append(last)
    yield decode_entities(_joined(words))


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
    for lines in _split_lines(job):
        if lines:
            yield _SLASHED.sub("", "\n".join(lines)) + "\n"
