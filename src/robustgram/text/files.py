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
LONGEST_RUN = 10_000_000  # characters with no white space
_CHARACTERS_QUOTED = 30  # before an undecodable byte, in the message about it
# What the web means by these names has more characters than Python's codecs of the same names.
_WIDER_CODECS = {"gbk": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949", "big5": "big5hkscs"}


def _web_encoding(name: str) -> Any:
    """The `webencodings.Encoding` that browsers know by this name, or None.

    Browsers refuse a few encodings, such as ISO-2022-KR, by a stand-in that reads nothing. Such
    an encoding counts as unknown here.
    """
    encoding = webencodings.lookup(name)
    if encoding and encoding.name != "replacement":
        return encoding
    return None


@lru_cache
def encoding_named(name: str) -> Any:
    """The `webencodings.Encoding` that the web or Python knows by this name, or None."""
    encoding = _web_encoding(name)
    if encoding:
        if encoding.name in _WIDER_CODECS:
            wider_codec = codecs.lookup(_WIDER_CODECS[encoding.name])
            return webencodings.Encoding(encoding.name, wider_codec)
        return encoding
    try:
        "a".encode(name)  # This refuses codecs that are not for text, such as base64.
    except (LookupError, ValueError):
        return None
    codec = codecs.lookup(name)
    return _web_encoding(codec.name) or webencodings.Encoding(codec.name, codec)


def _binary_data_error(file_name: str, line: int) -> RobustgramError:
    return RobustgramError(
        f"{file_name}, line {line:,}: this is binary data, not plain text, so it cannot be read as "
        "words. Give the file's name its usual ending, such as .docx or .gz, or save the file as "
        "plain text in UTF-8."
    )


@dataclass(frozen=True)
class Decoding:
    """How a file's bytes become text."""

    encoding: str = "utf-8"  # A byte-order mark overrides this.
    errors: str = "strict"  # as for `bytes.decode`
    advice: str = "Save it as UTF-8."  # this ends a message about undecodable bytes

    def __post_init__(self) -> None:
        if encoding_named(self.encoding) is None:
            raise UsageError(
                f"--encoding {self.encoding} is not known. Use a name such as utf-8, windows-1252, "
                "iso-8859-2, macintosh, koi8-r, shift_jis, gbk or utf-16le."
            )

    def read(self, entry: Entry, on_progress: Callable[[int], None] | None = None) -> Iterator[str]:
        """The file's text in blocks. `on_progress` is told how many stored bytes have been read."""
        encoding = encoding_named(self.encoding)
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        line = 1  # on which the next block starts
        unspaced_length = 0  # of the latest blocks that had no white space
        try:
            with entry.open(on_progress) as file:
                byte_blocks = iter(partial(file.read, BLOCK), b"")
                text_blocks, _ = webencodings.iter_decode(byte_blocks, encoding, self.errors)
                for block in text_blocks:
                    text = newlines.decode(block)
                    if "\0" in text:
                        lines_before = text.count("\n", 0, text.index("\0"))
                        raise _binary_data_error(entry.name, line + lines_before)
                    if any(space in text for space in " \n\t"):
                        unspaced_length = 0
                    else:
                        unspaced_length += len(text)
                    if unspaced_length > LONGEST_RUN:
                        raise RobustgramError(
                            f"{entry.name}, line {line:,}: over {LONGEST_RUN:,} characters follow "
                            "with no white space, which is too long to split into words. Remove "
                            "those characters, or break the text into lines."
                        )
                    line += text.count("\n")
                    yield text
                yield newlines.decode("", final=True)
        except UnicodeDecodeError as error:
            text_before = error.object[: error.start].decode(error.encoding, "replace")
            text_before = newlines.decode(text_before, final=True)
            line += text_before.count("\n")
            raise self._bad_byte_error(error, entry.name, line, text_before) from None
        except UnicodeError as error:  # Some of Python's codecs do not say where the byte is.
            raise RobustgramError(f"{entry.name}: {error}. {self.advice}") from None

    def _bad_byte_error(
        self, error: UnicodeDecodeError, file_name: str, line: int, text_before: str
    ) -> RobustgramError:
        """The error that shows the user an undecodable byte, and the text that leads up to it."""
        if b"\0" in error.object and error.encoding == "utf-8":
            return _binary_data_error(file_name, line)
        line_before = text_before.rpartition("\n")[2]
        byte = f"0x{error.object[error.start]:02X}"
        if line_before:
            byte += f" after {line_before[-_CHARACTERS_QUOTED:]!r}"
        return RobustgramError(
            f"{file_name}, line {line:,}: byte {byte} is not valid {error.encoding}. The file was "
            "probably saved in another encoding, which is another way of storing letters. "
            f"{self.advice}"
        )


def read_text(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """A file's text in blocks, unpacked if the file is compressed."""
    return Decoding(encoding).read(Entry.of(path))


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """The lines of a text that comes in blocks, each with its end. Only \\n ends a line."""
    unfinished_line: list[str] = []
    for block in blocks:
        whole_lines, newline, rest = block.rpartition("\n")
        if newline:
            text = "".join([*unfinished_line, whole_lines, newline])
            yield from io.StringIO(text, newline="\n")
            unfinished_line = []
        unfinished_line.append(rest)
    last_line = "".join(unfinished_line)
    if last_line:
        yield last_line
