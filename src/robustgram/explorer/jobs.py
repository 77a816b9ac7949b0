"""Work that runs on a thread of its own, shows its progress, and can be cancelled."""

import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from ..analysis.views.wording import for_the_page
from ..runtime.errors import RobustgramError, logging_warnings
from ..runtime.progress import Advance, Progress
from .refusals import ConflictError, FieldError

_Result = TypeVar("_Result")

_SECONDS_BETWEEN_LOOKS = 0.1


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
        self.share_done: float | None = None  # None if the present step has no measure
        self.outcome: dict[str, Any] = {}  # its "result", or else its "error"
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[["Job"], Any]) -> None:
        with logging_warnings(show=False):  # an answer has its own, and the terminal needs none
            self.outcome = self._outcome_of(work)
        self.done.set()

    def _outcome_of(self, work: Callable[["Job"], Any]) -> dict[str, Any]:
        try:
            return {"result": work(self)}
        except CancelledError:
            return {"error": "The work was cancelled before it finished.", "cancelled": True}
        except FieldError as error:
            return {"error": for_the_page(error.args[0]), "field": error.field}
        except ConflictError as error:
            return {"error": error.args[0], "present": error.present}
        except RobustgramError as error:
            return {"error": for_the_page(error.args[0])}
        except Exception as error:
            # The server must go on after a fault, since other questions may still be answered.
            traceback.print_exc()
            message = (
                f"robustgram failed with an unexpected error: {error!r}. The terminal in which "
                "you started robustgram shows the details."
            )
            return {"error": message}

    def state(self) -> dict[str, Any]:
        """What the page is told of the job: its outcome if it is done, or else its progress."""
        if self.done.is_set():
            return {"done": True, **self.outcome}
        return {"done": False, "share": self.share_done}

    def stop_if_cancelled(self) -> None:
        if self.cancelled:
            raise CancelledError

    def mirror(self, other: "Job") -> None:
        """Show the progress of another job, which this one is waiting for."""
        self.share_done = other.share_done

    def say(self, text: str) -> None:
        self.stop_if_cancelled()
        self.share_done = None

    @contextmanager
    def bar(self, label: str, total: int, unit: str, *, keep: bool = True) -> Iterator[Advance]:
        def advance(n_units: int, _state: str) -> None:
            self.stop_if_cancelled()
            share_done = (self.share_done or 0) + n_units / max(total, 1)
            self.share_done = min(share_done, 1)

        self.say(label)
        yield advance


class SharedWork(Generic[_Result]):
    """Long work that several jobs need, such as training. It is done once, as a job of its own."""

    def __init__(self, work: Callable[[Job], _Result]) -> None:
        self._work = work
        self._job: Job | None = None
        self._lock = threading.Lock()

    def start(self) -> Job:
        """Start the work, unless it is under way or done. Work that was cancelled starts again."""
        with self._lock:
            if self._job is None or self._job.outcome.get("cancelled"):
                self._job = Job(self._work)
            return self._job

    def cancel(self) -> None:
        if self._job:
            self._job.cancelled = True

    def result(self, waiting: Job) -> _Result:
        """Wait for the work, and show its progress. To cancel the waiting job cancels the work."""
        job = self.start()
        while not job.done.wait(_SECONDS_BETWEEN_LOOKS) or job.outcome.get("cancelled"):
            if waiting.cancelled:
                job.cancelled = True
                raise CancelledError
            job = self.start()  # another waiting job may have cancelled it
            waiting.mirror(job)
        if "error" in job.outcome:
            raise RobustgramError(job.outcome["error"])
        result: _Result = job.outcome["result"]
        return result
