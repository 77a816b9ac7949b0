"""The `robustgram` command. Each command imports its heavy parts only when it runs."""

import atexit
import gc
import os
import sys
import warnings
from typing import NoReturn

from ..runtime.errors import RobustgramError, RobustgramWarning, UsageError
from ..runtime.terminal import harmless
from . import streams


def _fail(message: object, status: int = 1) -> NoReturn:
    sys.stdout.flush()
    print(f"Error: {harmless(str(message))}", file=sys.stderr)
    sys.exit(status)


def _interrupted() -> NoReturn:
    """Leave at once: an ordinary exit would wait for a thread that is compiling."""
    print("Interrupted.", file=sys.stderr, flush=True)
    os._exit(130)


def _unraisable(error: "sys.UnraisableHookArgs") -> None:
    """Ctrl-C counts even if it comes in a finaliser, where Python would pass over it."""
    if error.exc_type is KeyboardInterrupt:
        _interrupted()
    sys.__unraisablehook__(error)


def main() -> None:
    gc.set_threshold(100_000)  # imports make many objects that stay, which need no searching
    atexit.register(gc.freeze)  # nor do they at the end
    sys.setswitchinterval(2e-4)  # a thread that leaves a kernel should not wait 5 ms to go on
    results = streams.guard("stdout", "utf-8")
    streams.guard("stderr", None if sys.stderr and sys.stderr.isatty() else "utf-8")
    sys.unraisablehook = _unraisable
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {harmless(str(message))}\n"
    warnings.simplefilter("always", RobustgramWarning)
    try:
        from .app import app

        app(prog_name="robustgram", windows_expand_args=False)  # it would expand --words too
    except RobustgramError as error:
        _fail(error.args[0], 2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        _fail("Out of memory. Lower --dim, raise --min-count, or use less text.")
    except KeyboardInterrupt:
        _interrupted()
    except SystemExit as leaving:
        if leaving.code == 130:  # Typer's answer to Ctrl-C
            _interrupted()
        sys.stdout.flush()
        if results.lost:
            _fail(f"Cannot print the results: {results.lost}. Send them to another place.")
        raise
