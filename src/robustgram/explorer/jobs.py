"""Work that runs on a thread of its own, shows its progress, and can be cancelled."""

import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..runtime.errors import RobustgramError
from ..runtime.progress import Advance, Progress

_current = threading.local()


class CancelledError(Exception):
    pass


class Job(Progress):
    """It stops at the next step that it reports after it has been cancelled."""

    def __init__(self, work: Callable[["Job"], Any]) -> None:
        super().__init__(False)
        self.doing, self.notices = "", list[str]()
        self.share: float | None = None
        self.done, self.cancelled = threading.Event(), False
        self._outcome: dict[str, Any] = {}
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[["Job"], Any]) -> None:
        _current.job = self
        try:
            self._outcome = {"result": work(self)}
        except CancelledError:
            self._outcome = {"error": "It was cancelled.", "cancelled": True}
        except RobustgramError as error:
            self._outcome = {"error": error.args[0]}
        except Exception as error:  # the other questions, and the user's names, must go on
            traceback.print_exc()
            self._outcome = {"error": f"robustgram failed with {error!r}. The terminal has more."}
        self.done.set()

    def check(self) -> None:
        if self.cancelled:
            raise CancelledError

    def say(self, text: str) -> None:
        self.check()
        self.doing, self.share = text, None

    @contextmanager
    def bar(self, label: str, total: int, unit: str, *, keep: bool = True) -> Iterator[Advance]:
        def advance(units: int, _: str) -> None:
            self.check()
            self.share = min((self.share or 0) + units / max(total, 1), 1)

        self.say(label)
        yield advance

    def state(self) -> dict[str, Any]:
        if self.done.is_set():
            return {"done": True, "notices": list(dict.fromkeys(self.notices)), **self._outcome}
        return {"done": False, "doing": self.doing, "share": self.share}


def keep_notice(message: object) -> bool:
    """Keep a warning for the page, if this thread is a job's."""
    if job := getattr(_current, "job", None):
        job.notices.append(str(message))
    return job is not None
