"""Threads that live within one call, so that Ctrl-C, errors and fork all behave.

They run kernels that release the interpreter's lock. Numba's `prange` is avoided, since its usual
threading layers are not safe under fork or concurrent calls. The main thread only waits, so Ctrl-C
works even during compilation.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import partial
from itertools import chain, islice
from typing import Self, TypeVar

import numpy as np

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_POLL_SECONDS = 0.1
_JOBS_AHEAD = 4  # jobs for each thread that `Team.map` submits before it waits for a result


def result_of(future: Future[_Result]) -> _Result:
    """Wait for the result of a future.

    The waits are short, since on Windows Ctrl-C does not end a wait that has no limit.
    """
    while not future.done():
        wait([future], _POLL_SECONDS)
    return future.result()


class Team:
    """Threads on which kernels compile and run, so that the calling thread can be interrupted."""

    def __init__(self, threads: int) -> None:
        self.size = threads
        self.stop = np.zeros(1, np.uint8)  # becomes 1 on exit. Kernels that may run long watch it.
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="robustgram")
        self._backlog = _JOBS_AHEAD * threads

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.stop[0] = 1
        # A compilation cannot be stopped, and Ctrl-C should not wait for one.
        self._pool.shutdown(wait=kind is not KeyboardInterrupt, cancel_futures=True)

    def map(self, work: Callable[[_Job], _Result], jobs: Iterable[_Job]) -> Iterator[_Result]:
        """Do the jobs on the threads, and yield their results in the order of the jobs.

        Only a few jobs are started ahead of the result that is awaited, so `jobs` may be long.
        """
        later_jobs = iter(jobs)
        first_jobs = list(islice(later_jobs, 2))
        if len(first_jobs) == 1 and threading.current_thread() is not threading.main_thread():
            # Ctrl-C does not reach this thread anyway, and to start another takes a millisecond.
            yield work(first_jobs[0])
            return
        pending: deque[Future[_Result]] = deque()
        for job in chain(first_jobs, later_jobs):
            pending.append(self.start(partial(work, job)))
            if len(pending) > self._backlog:
                yield result_of(pending.popleft())
        while pending:
            yield result_of(pending.popleft())

    def start(self, work: Callable[[], _Result]) -> Future[_Result]:
        """Begin the work on a thread, without waiting for it.

        The work gets the caller's context, so that its warnings reach the caller's logs.
        """
        return self._pool.submit(copy_context().run, work)

    def run(self, work: Callable[[], _Result]) -> _Result:
        """Do the work on a thread, and wait for its result."""
        return result_of(self.start(work))
