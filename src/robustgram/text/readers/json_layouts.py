"""Find a table's rows among a JSON file's values, however the program that saved it wraps them.

Throughout, `hint` is the column that the user expects, or "". A hint with a dot, such as
`data.text`, is a path through the objects that wrap a row, so those must then not be taken off.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeAlias

from ..headers import expected_columns, has_text_column
from ..tables import plain
from .json_fields import Record, field_paths, field_value

NumberedRecord: TypeAlias = tuple[int, Record]  # with the number of the line on which it starts


def find_rows(values: Iterable[tuple[int, Any]], hint: str) -> Iterator[NumberedRecord]:
    """The rows among a file's values, each with its line. The first value shows the layout."""
    # A value that is no object, such as a string or a list of tokens, is the text of a row.
    remaining = (
        (line, value if type(value) is dict else {"text": value}) for line, value in values
    )
    first_two = list(islice(remaining, 2))
    if not first_two:
        return iter(())
    first_line, first = first_two[0]

    if len(first_two) == 1:
        chats = field_value(first, ("chats", "list"))
        if isinstance(chats, list):
            return _telegram_account_rows(chats, first_line)
        rows = _rows_of_only_object(first, hint)
        if rows != [first]:  # the object holds rows, and is not itself the only row
            return ((first_line, _with_plain_telegram_text(row)) for row in rows)

    records = chain(first_two, remaining)
    if first.keys() == {"tweet"} and isinstance(first["tweet"], dict) and "." not in hint:
        return ((line, _archived_tweet(record)) for line, record in records)
    if "truncated" in first:  # a field that every tweet from Twitter's stream has
        return ((line, _with_whole_tweet(record)) for line, record in records)
    list_key = _key_of_row_list(first, hint)
    if list_key:
        return _rows_of_pages(records, list_key, hint)
    return records


# A file that is one object


def _rows_of_only_object(whole: Record, hint: str) -> list[Record]:
    """The rows of a file that is one object. If it has no known layout, it is the only row."""
    for rows_of_layout in (_rows_of_nested_objects, _rows_of_parallel_lists, _rows_of_inner_list):
        rows = rows_of_layout(whole, hint)
        if rows is not None:
            return rows
    return [whole]


def _rows_of_nested_objects(whole: Record, hint: str) -> list[Record] | None:
    """The rows of an object whose values are all objects, or None."""
    members = list(whole.values())
    if not members or not all(isinstance(member, dict) for member in members):
        return None
    # {"text": {"0": "a", "1": "b"}}, as pandas saves a frame
    if has_text_column(whole, hint):
        rows = []
        for row_label in members[0]:
            rows.append({column: cells.get(row_label) for column, cells in whole.items()})
        return rows
    # {"id1": {"text": "a"}, "id2": {"text": "b"}}
    if any(has_text_column(member, hint) for member in members):
        return [{"id": key} | member for key, member in whole.items()]
    # {"ann": {"meta": {"age": 30}, "vectors": []}}, as ConvoKit saves speakers
    if all(_is_convokit_speaker(member) for member in members):
        return [member["meta"] | {"id": key} for key, member in whole.items()]
    return None


def _is_convokit_speaker(member: Record) -> bool:
    return member.keys() == {"meta", "vectors"} and isinstance(member["meta"], dict)


def _rows_of_parallel_lists(whole: Record, hint: str) -> list[Record] | None:
    """The rows of {"text": ["a b", "c d"], "year": [1, 2]}, or None.

    A value that is not a list of the same length as the texts is repeated in every row.
    """
    expected = expected_columns(hint)
    texts = next((value for key, value in whole.items() if plain(key) in expected), None)
    if not isinstance(texts, list):
        return None
    if not any(type(text) is str and " " in text for text in texts):
        return None  # the list holds one text's tokens
    columns = {
        key: value
        for key, value in whole.items()
        if isinstance(value, list) and len(value) == len(texts)
    }
    rows = []
    for index in range(len(texts)):
        row_cells = {key: cells[index] for key, cells in columns.items()}
        rows.append(whole | row_cells)
    return rows


def _rows_of_inner_list(whole: Record, hint: str) -> list[Record] | None:
    """The rows of {"data": [{"text": "a"}]}, or None. Of several lists, one must have the text."""
    if "." in hint or has_text_column(whole, hint):
        return None
    lists: list[list[Record]] = [value for value in whole.values() if _is_list_of_objects(value)]
    if len(lists) > 1:
        lists = [rows for rows in lists if has_text_column(rows[0], hint)]
    return lists[0] if len(lists) == 1 else None


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(type(item) is dict for item in value)


# Pages: records that each hold a list of rows, as twarc saves tweets


def _key_of_row_list(page: Record, hint: str) -> str:
    """The key of a page's list of rows, such as "data" in {"data": [{"text": "a"}]}.

    The result is "" if the record has a text column itself, or unless exactly one list has one.
    """
    page_columns = [".".join(path) for path in field_paths(page)]
    if has_text_column(page_columns, hint):
        return ""
    list_keys = []
    for key, items in page.items():
        if items and isinstance(items, list) and isinstance(items[0], dict):
            columns = list(items[0])
            dotted_columns = [f"{key}.{column}" for column in columns]
            if has_text_column(columns + dotted_columns, hint):
                list_keys.append(key)
    return list_keys[0] if len(list_keys) == 1 else ""


def _rows_of_pages(
    pages: Iterable[NumberedRecord], list_key: str, hint: str
) -> Iterator[NumberedRecord]:
    """The items of each page's list. Each also gets the page's values, but no list or object."""
    keeps_wrapping = plain(hint).startswith(plain(list_key) + ".")
    for line, page in pages:
        shared = {key: value for key, value in page.items() if not isinstance(value, dict | list)}
        items = page.get(list_key)
        if not isinstance(items, list):
            continue
        for item in items:
            if isinstance(item, dict):
                fields = {list_key: item} if keeps_wrapping else item
                yield line, shared | fields


# Telegram and Twitter


def _telegram_account_rows(chats: list[Any], line: int) -> Iterator[NumberedRecord]:
    """The messages in an export of a whole Telegram account, each with the name of its `chat`."""
    for chat in chats:
        if isinstance(chat, dict):
            page = {"chat": chat.get("name"), "rows": chat.get("messages")}
            for _, message in _rows_of_pages([(line, page)], "rows", hint=""):
                yield line, _with_plain_telegram_text(message)


def _with_plain_telegram_text(message: Record) -> Record:
    """Join the list of parts that Telegram gives for a text with a link or a bold word."""
    parts = message.get("text")
    if message.get("type") not in ("message", "service") or not isinstance(parts, list):
        return message
    texts = (part.get("text", "") if isinstance(part, dict) else part for part in parts)
    return message | {"text": "".join(map(str, texts))}


def _archived_tweet(record: Record) -> Record:
    """The tweet in a record of a Twitter archive, which is {"tweet": {...}}."""
    tweet = record.get("tweet")
    return tweet if isinstance(tweet, dict) else record


def _with_whole_tweet(tweet: Record) -> Record:
    """Restore a long tweet, which Twitter's stream cut short and gave whole in another field."""
    full_text = field_value(tweet, ("extended_tweet", "full_text"))
    if full_text and "text" in tweet:
        return tweet | {"text": full_text}
    return tweet
