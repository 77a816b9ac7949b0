"""Read a text file as a stream of strings whose lines end in \\n."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import webencodings

from ..runtime.errors import RobustgramError, UsageError
from .entries import Entry

BLOCK = 1 << 19  # bytes read at a time
# What the web means by these names has more characters than Python's codecs of those names.
_WIDER = {"gbk": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949", "big5": "big5hkscs"}
LONGEST_RUN = 10_000_000  # characters with no white space


def _binary(name: str, line: int) -> RobustgramError:
    return RobustgramError(
        f"{name}, line {line:,}: this is binary data, not plain text. Give the file its usual "
        "ending, such as .docx or .gz, or save it as plain text in UTF-8."
    )


def _of_the_web(name: str) -> Any:
    """Browsers refuse a few encodings, such as ISO-2022-KR, by a stand-in that reads nothing."""
    found = webencodings.lookup(name)
    return found if found and found.name != "replacement" else None


@lru_cache
def encoding_named(name: str) -> Any:
    """The encoding that the web or Python knows by this name, or None."""
    found = _of_the_web(name)
    if found:
        wider = _WIDER.get(found.name)
        return webencodings.Encoding(found.name, codecs.lookup(wider)) if wider else found
    try:
        "a".encode(name)  # which refuses codecs that are not for text, such as base64
    except (LookupError, ValueError):
        return None
    codec = codecs.lookup(name)
    return _of_the_web(codec.name) or webencodings.Encoding(codec.name, codec)


@dataclass(frozen=True)
class Decoding:
    encoding: str = "utf-8"  # a byte-order mark overrides it
    errors: str = "strict"
    cure: str = "Save it as UTF-8."  # ends the message about undecodable bytes

    def __post_init__(self) -> None:
        if encoding_named(self.encoding) is None:
            raise UsageError(
                f"--encoding {self.encoding} is not known. Use a name such as utf-8, windows-1252, "
                "iso-8859-2, macintosh, koi8-r, shift_jis, gbk or utf-16le."
            )

    def read(self, entry: Entry, seen: Callable[[int], None] | None = None) -> Iterator[str]:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        line, run, encoding = 1, 0, encoding_named(self.encoding)
        try:
            with entry.open(seen) as file:
                blocks = iter(partial(file.read, BLOCK), b"")
                for decoded in webencodings.iter_decode(blocks, encoding, self.errors)[0]:
                    text = newlines.decode(decoded)
                    if "\0" in text:
                        raise _binary(entry.name, line + text.count("\n", 0, text.index("\0")))
                    run = 0 if any(space in text for space in " \n\t") else run + len(text)
                    if run > LONGEST_RUN:
                        raise RobustgramError(
                            f"{entry.name}, line {line:,}: over {LONGEST_RUN:,} characters follow "
                            "with no white space. Remove them, or break the text into lines."
                        )
                    line += text.count("\n")
                    yield text
                yield newlines.decode("", final=True)
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(error.encoding, "replace")
            before = newlines.decode(before, final=True)
            line += before.count("\n")
            if b"\0" in error.object and error.encoding == "utf-8":
                raise _binary(entry.name, line) from None
            start = before.rpartition("\n")[2][-30:]
            raise RobustgramError(
                f"{entry.name}, line {line:,}: byte 0x{error.object[error.start]:02X}"
                f"{f' after {start!r}' if start else ''} is not valid {error.encoding}. {self.cure}"
            ) from None
        except UnicodeError as error:  # some of Python's codecs name no place
            raise RobustgramError(f"{entry.name}: {error}. {self.cure}") from None


def read_text(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    return Decoding(encoding).read(Entry.of(path))


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """The lines of a text that comes in blocks, each with its end. Only \\n ends a line."""
    waiting: list[str] = []
    for block in blocks:
        whole, end, rest = block.rpartition("\n")
        if end:
            yield from io.StringIO("".join([*waiting, whole, end]), "\n")
            waiting = []
        waiting.append(rest)
    if last := "".join(waiting):
        yield last
