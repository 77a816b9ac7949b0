"""Work that runs on a thread of its own, shows its progress, and can be cancelled."""

import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..runtime.errors import RobustgramError, logging_warnings
from ..runtime.progress import Advance, Progress


class CancelledError(Exception):
    pass


class Job(Progress):
    """Runs a function on a new thread, and keeps its progress and its outcome for the page.

    The function is given the job as its `Progress`. Once `cancelled` is set, the function's next
    report of progress raises `CancelledError`, which is how the work is stopped.
    """

    def __init__(self, work: Callable[["Job"], Any]) -> None:
        """The work starts at once."""
        super().__init__(shown=False)
        self.done = threading.Event()
        self.cancelled = False
        self.notices: list[str] = []  # its warnings, which go to the page and not to the terminal
        self.activity = ""
        self.share_done: float | None = None  # None if the activity has no measure
        self._outcome: dict[str, Any] = {}
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[["Job"], Any]) -> None:
        with logging_warnings(show=False) as warnings:
            self._outcome = self._outcome_of(work)
        self.notices = warnings
        self.done.set()

    def _outcome_of(self, work: Callable[["Job"], Any]) -> dict[str, Any]:
        try:
            return {"result": work(self)}
        except CancelledError:
            return {"error": "The work was cancelled before it finished.", "cancelled": True}
        except RobustgramError as error:
            return {"error": error.args[0]}
        except Exception as error:
            # The server must go on after a fault, since it holds the user's names for senses.
            traceback.print_exc()
            message = (
                f"robustgram failed with an unexpected error: {error!r}. The terminal in which "
                "you started robustgram shows the details."
            )
            return {"error": message}

    def state(self) -> dict[str, Any]:
        """What the page is told of the job: its outcome if it is done, or else its progress."""
        if self.done.is_set():
            return {"done": True, "notices": self.notices, **self._outcome}
        return {"done": False, "doing": self.activity, "share": self.share_done}

    def stop_if_cancelled(self) -> None:
        if self.cancelled:
            raise CancelledError

    def mirror(self, other: "Job") -> None:
        """Show the progress of another job, which this one is waiting for."""
        self.activity = other.activity
        self.share_done = other.share_done

    def say(self, text: str) -> None:
        self.stop_if_cancelled()
        self.activity = text
        self.share_done = None

    @contextmanager
    def bar(self, label: str, total: int, unit: str, *, keep: bool = True) -> Iterator[Advance]:
        def advance(n_units: int, _state: str) -> None:
            self.stop_if_cancelled()
            share_done = (self.share_done or 0) + n_units / max(total, 1)
            self.share_done = min(share_done, 1)

        self.say(label)
        yield advance
