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

_STATUS_FAILED = 1
_STATUS_BAD_USAGE = 2
_STATUS_INTERRUPTED = 130  # by Ctrl-C, as shells and Typer report it


def main() -> None:
    """Run the command line, and turn each expected error into one line and an exit status."""
    _tune_interpreter()
    # Results are always UTF-8. Messages on a terminal keep that terminal's encoding.
    stdout = streams.guard("stdout", encoding="utf-8")
    stderr_is_terminal = sys.stderr is not None and sys.stderr.isatty()
    streams.guard("stderr", encoding=None if stderr_is_terminal else "utf-8")
    sys.unraisablehook = _handle_unraisable
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {harmless(str(message))}\n"
    warnings.simplefilter("always", RobustgramWarning)
    try:
        from .app import app

        # On Windows, Typer would expand patterns in --words too. We expand them in paths alone.
        app(prog_name="robustgram", windows_expand_args=False)
    except UsageError as error:
        _fail(error.args[0], _STATUS_BAD_USAGE)
    except RobustgramError as error:
        _fail(error.args[0])
    except MemoryError:
        _fail(
            "The computer ran out of memory, so the command stopped. Lower --dim, raise "
            "--min-count, or use less text."
        )
    except KeyboardInterrupt:
        _exit_interrupted()
    except SystemExit as exit_request:  # Typer ends every run with this
        if exit_request.code == _STATUS_INTERRUPTED:
            _exit_interrupted()
        sys.stdout.flush()
        if stdout.loss_reason:
            _fail(
                f"Cannot print the results: {stdout.loss_reason}. Run the command again, and send "
                "its output to another file or disk."
            )
        raise


def _tune_interpreter() -> None:
    """Speed up the start, the exit, and the threads of training."""
    # Imports make many objects that live until the end. So first look for garbage only once
    # there are more than they make, and have the last collection, at exit, skip all objects.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
    # A thread that returns from compiled code needs Python's lock, for which the default is to wait
    # up to 5 ms.
    sys.setswitchinterval(2e-4)


def _fail(message: object, status: int = _STATUS_FAILED) -> NoReturn:
    sys.stdout.flush()
    print(f"Error: {harmless(str(message))}", file=sys.stderr)
    sys.exit(status)


def _exit_interrupted() -> NoReturn:
    """Leave at once: an ordinary exit would wait for a thread that is compiling."""
    print("Interrupted.", file=sys.stderr, flush=True)
    os._exit(_STATUS_INTERRUPTED)


def _handle_unraisable(error: "sys.UnraisableHookArgs") -> None:
    """Obey Ctrl-C even if it comes in a finaliser, where Python would pass over it."""
    if error.exc_type is KeyboardInterrupt:
        _exit_interrupted()
    sys.__unraisablehook__(error)
