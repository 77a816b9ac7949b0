"""Read JSON and JSON Lines as a table, a value at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, TypeAlias

from ..tables import TEXT_COLUMNS, Row, Table, names, plain
from .job import Job

LONGEST_VALUE = 200_000_000  # characters
TWITTER_ARCHIVE = re.compile(r"\s*window\.YTD\.[\w.]+\s*=")  # which comes before its JSON
_ROWS_LOOKED_AT = 1000  # for their columns, unless all columns are needed
_GAP = re.compile(r"[\s,]*")
_CURE = "Save it as JSON Lines, with one whole object on each line"

Record: TypeAlias = dict[str, Any]


def _values(job: Job, lines: bool) -> Iterator[tuple[int, Any]]:
    """Each value that follows another or lies in the outer array, with the line it starts on."""
    decode, blocks = json.JSONDecoder(parse_float=str, strict=False).raw_decode, job.text()
    text, at, counted_to, line = "", 0, 0, 1
    inside, ended = None, False  # of the outer array, and of the file
    fresh = False  # more has been read since lines were last tried

    def more() -> None:
        """Double what is held, so that a long value is decoded only a few times."""
        nonlocal text, at, counted_to, ended, fresh
        parts, wanted = [text[at:]], len(text) - at + 100
        if wanted > LONGEST_VALUE:
            raise job.broken(line, f"a value has over {LONGEST_VALUE:,} characters", _CURE)
        while wanted > 0 and not (ended := (block := next(blocks, None)) is None):
            parts.append(block or "")
            wanted -= len(parts[-1])
        text, at, counted_to, fresh = "".join(parts), 0, 0, True

    while True:
        at = _GAP.match(text, at).end()  # type: ignore[union-attr]
        line, counted_to = line + text.count("\n", counted_to, at), at
        if len(text) - at < 100 and not ended:
            more()
        elif at == len(text):
            break
        elif inside is None:
            assignment = TWITTER_ARCHIVE.match(text, at)
            if assignment:
                at = assignment.end()
                continue
            of_objects = text[at + 1 : at + 100].lstrip()[:1] == "{"
            several = re.match(r"\[[^\n]*\]\s*\n\s*\[", text[at : at + 100_000])
            inside = text[at] == "[" and (of_objects or not (lines or several))
            at += inside
        elif inside and text[at] == "]":
            inside, at = None, at + 1
        elif fresh and not inside:  # whole objects on their own lines are read more quickly
            fresh = False
            with suppress(ValueError, RecursionError):
                for whole in text[at:].split("\n")[:-1]:
                    value, end = decode(whole)
                    if end != len(whole) or type(value) is not dict:
                        break
                    yield line, value
                    line, at = line + 1, at + end + 1
            counted_to = at
        else:
            try:
                value, end = decode(text, at)
            except (ValueError, RecursionError) as error:
                place, fault = getattr(error, "pos", at), getattr(error, "msg", "too deep or long")
                if not ended and (len(text) - place < 20 or fault.startswith("Unterminated")):
                    more()
                    continue
                start = text[at : at + 40].partition("\n")[0].strip()
                later = text.count("\n", at, place)
                fault = fault.removesuffix(" at") + f", by line {line + later:,}" * bool(later)
                raise job.broken(line, f"{start!r} is no JSON object ({fault})") from None
            if not isinstance(value, dict | list | str | None):
                raise job.broken(line, f"{value!r} is no JSON object", _CURE)
            yield line, value
            at = end
    if inside:
        raise job.broken(line, "the array is never closed", "Copy the file again")


def _unwrapped(whole: dict[str, Any], hint: str) -> list[dict[str, Any]]:
    """The rows of a file that is one object: a list in it, its values, its columns, or itself."""
    sought = {plain(hint)} if hint else TEXT_COLUMNS
    named, values = bool(sought & {*names([*whole])}), list(whole.values())
    if values and all(isinstance(value, dict) for value in values):
        if named:  # as pandas saves a frame
            return [{name: cells.get(row) for name, cells in whole.items()} for row in values[0]]
        if any(sought & {*names([*value])} for value in values):
            return [{"id": key} | value for key, value in whole.items()]
        if all(value.keys() == {"meta", "vectors"} for value in values):  # as ConvoKit has speakers
            return [value["meta"] | {"id": key} for key, value in whole.items()]
    texts = next((whole[name] for name in whole if plain(name) in sought), None)
    if isinstance(texts, list) and any(" " in str(text) for text in texts if type(text) is str):
        columns = {n: v for n, v in whole.items() if isinstance(v, list) and len(v) == len(texts)}
        return [whole | {n: v[row] for n, v in columns.items()} for row in range(len(texts))]
    lists = [v for v in values if v and isinstance(v, list) and all(type(r) is dict for r in v)]
    lists = [rows for rows in lists if len(lists) == 1 or sought & {*names([*rows[0]])}]
    return lists[0] if len(lists) == 1 and not named and "." not in hint else [whole]


def _with_plain_text(message: Record) -> Record:
    """Telegram gives a message that has a link or a bold word as a list of parts."""
    parts = message.get("text")
    if message.get("type") not in ("message", "service") or not isinstance(parts, list):
        return message
    texts = (part.get("text", "") if isinstance(part, dict) else part for part in parts)
    return message | {"text": "".join(map(str, texts))}


def _list_of_rows(page: Record, hint: str) -> str:
    """The name of the one list in a record whose items have the text, if the record has none."""
    sought = {plain(hint)} if hint else TEXT_COLUMNS
    if sought & {plain(".".join(path)) for path in _paths(page)}:
        return ""
    found = []
    for name, items in page.items():
        if items and isinstance(items, list) and isinstance(items[0], dict):
            columns = [*items[0], *(f"{name}.{column}" for column in items[0])]
            if sought & set(names(columns)):
                found.append(name)
    return found[0] if len(found) == 1 else ""


def _rows_of_pages(
    pages: Iterable[tuple[int, Record]], name: str, hint: str
) -> Iterator[tuple[int, Record]]:
    """The items of each page's list, as twarc saves tweets, with what the page says of them all."""
    is_dotted = plain(hint).startswith(plain(name) + ".")
    for line, page in pages:
        shared = {key: value for key, value in page.items() if not isinstance(value, dict | list)}
        items = page.get(name)
        for item in items if isinstance(items, list) else ():
            if isinstance(item, dict):
                yield line, shared | ({name: item} if is_dotted else item)


def _records(job: Job, lines: bool) -> Iterator[tuple[int, Record]]:
    """Each row of the file, out of any wrapping, with the line that it starts on."""
    values = _values(job, lines)
    rest = ((line, value if type(value) is dict else {"text": value}) for line, value in values)
    first_two = list(islice(rest, 2))
    if not first_two:
        return iter(())
    line, first = first_two[0]
    chats = _cell(first, ("chats", "list"))
    if len(first_two) == 1 and isinstance(chats, list):  # all of an account at Telegram
        pages = (
            (line, {"chat": c.get("name"), "rows": c.get("messages")})
            for c in chats
            if isinstance(c, dict)
        )
        return ((line, _with_plain_text(row)) for _, row in _rows_of_pages(pages, "rows", ""))
    if len(first_two) == 1:
        rows = _unwrapped(first, job.hint)
        if rows != [first]:
            return ((line, _with_plain_text(row)) for row in rows)
    records = chain(first_two, rest)
    if first.keys() == {"tweet"} and isinstance(first["tweet"], dict) and "." not in job.hint:
        return ((line, _unwrapped_tweet(record)) for line, record in records)
    if "truncated" in first:
        return ((line, _with_whole_tweet(record)) for line, record in records)
    name = _list_of_rows(first, job.hint)
    return _rows_of_pages(records, name, job.hint) if name else records


def _with_whole_tweet(tweet: Record) -> Record:
    """Twitter's stream cut a long tweet short, and gave all of it in another place."""
    whole = _cell(tweet, ("extended_tweet", "full_text"))
    return tweet | {"text": whole} if whole and "text" in tweet else tweet


def _unwrapped_tweet(record: Record) -> Record:
    tweet = record.get("tweet")
    return tweet if isinstance(tweet, dict) else record


def _paths(record: dict[str, Any], above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for key, value in record.items():
        if isinstance(value, dict) and len(above) < 3:
            yield from _paths(value, (*above, key))
        else:
            yield *above, key


def _cell(value: Any, path: tuple[str, ...]) -> Any:
    for key in path:
        value = value.get(key) if type(value) is dict else None
    return _whole_characters(value)


def _whole_characters(value: Any) -> Any:
    """A post that was cut off may end in half a surrogate pair, which is dropped."""
    if type(value) is str:
        return value if value.isascii() else value.encode(errors="ignore").decode()
    return list(map(_whole_characters, value)) if type(value) is list else value


def _table(job: Job, lines: bool, every_column: bool = False) -> Table:
    rest = _records(job, lines)
    top = list(islice(rest, _ROWS_LOOKED_AT))
    looked_at = _records(replace(job, seen=None), lines) if every_column else top
    paths = list({path: None for _, record in looked_at for path in _paths(record)})
    one_line = len({line for line, _ in top}) < len(top)  # so lines would not tell rows apart

    def picked(places: list[int]) -> Iterator[Row]:
        wanted = [paths[at] for at in places]
        only = wanted[0][0] if len(wanted) == 1 == len(wanted[0]) else ""
        for row, (line, record) in enumerate(chain(top, rest), 1):
            cells = (
                [_whole_characters(record.get(only))]
                if only
                else [_cell(record, path) for path in wanted]
            )
            yield row if one_line else line, cells

    if not paths:
        raise job.broken(0, "it is empty", "Give a table with rows")
    columns = [_whole_characters(".".join(path)) for path in paths]
    table = Table(job.entry.name, columns, picked)
    if every_column or len(top) < _ROWS_LOOKED_AT or not job.entry.size:  # a pipe is read once
        return table
    return replace(table, with_later_columns=partial(_table, job, lines, every_column=True))


def read_json(job: Job) -> Table:
    return _table(job, False)


def read_lines(job: Job) -> Table:
    return _table(job, True)
