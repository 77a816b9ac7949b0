"""Standard output and error that never raise, so that a lost reader costs no finished work."""

import errno
import io
import os
import sys
from typing import Any, BinaryIO, cast


class Outlet(io.RawIOBase):
    """Passes bytes on to a stream until that fails. Then it keeps the error, and drops the rest."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream  # it would close its file if it were dropped
        self._raw = getattr(stream.buffer, "raw", stream.buffer)
        self.error: OSError | None = None

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self._raw.fileno())

    def isatty(self) -> bool:
        return bool(self._raw.isatty())

    def write(self, data: Any) -> int:
        """Takes all of it. A buffer above would send it twice after a Ctrl-C in here."""
        left = memoryview(data)
        try:
            while left and not self.error:
                left = left[self._raw.write(left) or 0 :]
        except OSError as error:
            self.error = error
        return len(data)

    @property
    def lost(self) -> str | None:
        """Why output was lost, unless its reader only left, as `head` does."""
        left = errno.EPIPE, errno.EINVAL  # the second is how Windows says it
        return self.error.strerror if self.error and self.error.errno not in left else None


def guard(name: str, encoding: str | None = None) -> Outlet:
    """Put an outlet under "stdout" or "stderr". One that was closed writes to nowhere."""
    old = getattr(sys, name) or open(os.devnull, "w")  # noqa: PTH123, SIM115
    outlet = Outlet(old)
    new = io.TextIOWrapper(
        cast(BinaryIO, outlet),
        encoding or old.encoding,
        "backslashreplace",
        line_buffering=old.line_buffering or old.write_through,
    )
    setattr(sys, name, new)
    return outlet
