"""Standard output and error that never raise.

Printing fails if a disk is full, or if the program at the other end of a pipe has left. A command
should still save the model that it has trained, so the error is only noted, to be reported last.
"""

import errno
import io
import os
import sys
from typing import Any, BinaryIO, cast

# The errors of a write to a pipe whose reader has left. The second is how Windows says it.
_READER_LEFT = (errno.EPIPE, errno.EINVAL)


class GuardedStream(io.RawIOBase):
    """Passes bytes on to a stream until that fails. Then it keeps the error, and drops the rest."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream  # kept, since a stream closes its file when it is collected
        self._raw = getattr(stream.buffer, "raw", stream.buffer)
        self.error: OSError | None = None

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self._raw.fileno())

    def isatty(self) -> bool:
        return bool(self._raw.isatty())

    def write(self, data: Any) -> int:
        """Write all of `data`, where a raw stream may write only a part.

        So this stream needs no buffer in front of it. A buffer that Ctrl-C interrupted in this
        method would send the same bytes again.
        """
        unwritten = memoryview(data)
        try:
            while unwritten and not self.error:
                n_written = self._raw.write(unwritten)
                if n_written:  # a stream that would block gives None
                    unwritten = unwritten[n_written:]
        except OSError as error:
            self.error = error
        return len(data)

    @property
    def loss_reason(self) -> str | None:
        """Why output was lost. It is None if nothing was, or if the reader left, as `head` does."""
        if self.error is None or self.error.errno in _READER_LEFT:
            return None
        return self.error.strerror


def guard(name: str, encoding: str | None = None) -> GuardedStream:
    """Replace `sys.stdout` or `sys.stderr`, by name, with a text stream that never raises.

    Without `encoding`, the old stream's is kept.
    """
    old_stream = getattr(sys, name)
    if old_stream is None:  # the program was started with this stream closed
        old_stream = open(os.devnull, "w")  # noqa: PTH123, SIM115
    guarded = GuardedStream(old_stream)
    text_stream = io.TextIOWrapper(
        cast(BinaryIO, guarded),
        encoding=encoding or old_stream.encoding,
        errors="backslashreplace",
        line_buffering=old_stream.line_buffering or old_stream.write_through,
    )
    setattr(sys, name, text_stream)
    return guarded
