"""Decode the values in a JSON or JSON Lines file one by one, without holding the whole file."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...runtime.errors import RobustgramError
from .job import ReadJob

_LONGEST_VALUE = 200_000_000  # characters
_LOOKAHEAD = 100  # characters that the buffer holds past the offset, until the file ends
_NEAR_BUFFER_END = 20  # characters within which an error may only mean that a value is cut off
_LONGEST_FIRST_LINE = 100_000  # characters that are searched for `_ARRAY_ON_EACH_LINE`
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_ARRAY_ON_EACH_LINE = re.compile(r"\[[^\n]*\]\s*\n\s*\[")  # ["a", "b"], and [ on the next line
# What comes before the JSON in a Twitter archive: window.YTD.tweets.part0 =
TWITTER_ARCHIVE = re.compile(r"\s*window\.YTD\.[\w.]+\s*=")
_SAVE_AS_LINES = "Save it as JSON Lines, with one whole object on each line"


class JsonScanner:
    """Reads the values that follow one another in a file, or that lie in its outer arrays."""

    def __init__(self, job: ReadJob, is_json_lines: bool) -> None:
        self._job = job
        self._is_json_lines = is_json_lines
        # A fraction stays text, as it was written. `strict=False` allows a line feed in a string.
        self._decode = json.JSONDecoder(parse_float=str, strict=False).raw_decode
        self._blocks = job.text()
        self._file_ended = False

        self._buffer = ""
        self._offset = 0  # in the buffer, of the first character that has not been decoded
        self._was_refilled = False  # since `_objects_on_whole_lines` was last tried
        self._line_number = 1
        self._lines_counted_to = 0  # the offset in the buffer that `_line_number` is true of
        # Whether the values lie in an outer array. None means that the next character decides.
        self._in_array: bool | None = None

    def values(self) -> Iterator[tuple[int, Any]]:
        """Yield the number of the line on which each value starts, and the value."""
        while True:
            buffer = self._buffer
            offset = _BETWEEN_VALUES.match(buffer, self._offset).end()  # type: ignore[union-attr]
            self._offset = offset
            self._line_number += buffer.count("\n", self._lines_counted_to, offset)
            self._lines_counted_to = offset

            if len(buffer) - offset < _LOOKAHEAD and not self._file_ended:
                self._refill()
            elif offset == len(buffer):
                break
            elif self._in_array is None:
                self._read_opening()
            elif self._in_array and buffer[offset] == "]":
                self._in_array = None
                self._offset += 1
            elif self._was_refilled and not self._in_array:
                # The quick way is tried once for each buffer.
                yield from self._objects_on_whole_lines()
            else:
                try:
                    value, self._offset = self._decode(buffer, offset)
                except (ValueError, RecursionError) as error:
                    self._refill_or_raise(error)
                    continue
                if not isinstance(value, dict | list | str | None):
                    raise self._error(f"{value!r} is not a JSON object", _SAVE_AS_LINES)
                yield self._line_number, value
        if self._in_array:
            raise self._error(
                "the array is never closed, so the file seems cut short", "Copy the file again"
            )

    def _refill(self) -> None:
        """Drop what has been decoded, and read on until the rest of the buffer has doubled.

        A value that the buffer's end cuts off is decoded again from its start after each refill.
        Doubling keeps the number of those attempts small.
        """
        parts = [self._buffer[self._offset :]]
        n_wanted = len(parts[0]) + _LOOKAHEAD
        if n_wanted > _LONGEST_VALUE:
            raise self._error(f"a value has over {_LONGEST_VALUE:,} characters", _SAVE_AS_LINES)
        while n_wanted > 0:
            block = next(self._blocks, None)
            if block is None:
                self._file_ended = True
                break
            parts.append(block)
            n_wanted -= len(block)
        self._buffer = "".join(parts)
        self._offset = 0
        self._lines_counted_to = 0
        self._was_refilled = True

    def _read_opening(self) -> None:
        """Pass over a Twitter archive's preamble, or else settle whether an outer array opens."""
        preamble = TWITTER_ARCHIVE.match(self._buffer, self._offset)
        if preamble:
            self._offset = preamble.end()
            return
        self._in_array = self._opens_outer_array()
        if self._in_array:
            self._offset += 1

    def _opens_outer_array(self) -> bool:
        """Whether an array of rows starts at the offset, and not one that is a row of tokens."""
        ahead = self._buffer[self._offset : self._offset + _LONGEST_FIRST_LINE]
        if ahead[0] != "[":
            return False
        holds_objects = ahead[1:_LOOKAHEAD].lstrip().startswith("{")
        if holds_objects:
            return True
        return not self._is_json_lines and not _ARRAY_ON_EACH_LINE.match(ahead)

    def _objects_on_whole_lines(self) -> Iterator[tuple[int, Any]]:
        """Yield objects for as long as each fills a line of the buffer, which is the quick way.

        Any other line is left to `values`, which also reports the errors.
        """
        decode = self._decode
        whole_lines = self._buffer[self._offset :].split("\n")[:-1]
        with suppress(ValueError, RecursionError):
            for line in whole_lines:
                value, end = decode(line)
                if end != len(line) or type(value) is not dict:
                    break
                yield self._line_number, value
                self._line_number += 1
                self._offset += end + 1
        self._lines_counted_to = self._offset
        self._was_refilled = False

    def _refill_or_raise(self, error: ValueError | RecursionError) -> None:
        """Read on if the buffer's end may have caused a decoding error, or else report it."""
        if isinstance(error, json.JSONDecodeError):
            error_offset = error.pos
            reason = error.msg
        else:
            error_offset = self._offset
            reason = "too deep or long"
        is_near_end = len(self._buffer) - error_offset < _NEAR_BUFFER_END
        if not self._file_ended and (is_near_end or reason.startswith("Unterminated")):
            self._refill()
            return

        reason = reason.removesuffix(" at")
        n_lines_later = self._buffer.count("\n", self._offset, error_offset)
        if n_lines_later:
            reason += f", by line {self._line_number + n_lines_later:,}"
        excerpt = self._buffer[self._offset : self._offset + 40].partition("\n")[0].strip()
        fault = f"{excerpt!r} is not a JSON object ({reason})"
        raise self._job.error(self._line_number, fault) from None

    def _error(self, fault: str, advice: str) -> RobustgramError:
        return self._job.error(self._line_number, fault, advice)
