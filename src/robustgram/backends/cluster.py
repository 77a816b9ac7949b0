"""Workers on Ray, which do their work in synchronous rounds and are replaced when they die."""

import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any, TypeAlias

from ..options import Options
from ..runtime.errors import RobustgramError, counted, extra, warn

Make: TypeAlias = Callable[[int], Callable[..., Any]]  # from its threads to a worker

_DEATHS = 5  # of one worker in one round, before the run is given up
_JOBS = 16  # for each thread in a round of `mapped`
_QUIET: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.CRITICAL}


def ray() -> Any:
    return extra("ray", "ray", "Workers on Ray")


@contextmanager
def on_loopback() -> Iterator[None]:
    """A Ray that starts here listens on this machine only, and contacts no other.

    Its dashboard process is left out. Even with the dashboard and usage reports turned off, that
    asks the cloud providers' metadata addresses where it runs.
    """
    from unittest import mock  # slow to import

    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    settings["RAY_worker_niceness"] = "0"  # or any other program would starve the workers
    ray()
    with ExitStack() as stack:
        stack.enter_context(mock.patch.dict(os.environ, settings))
        try:
            stack.enter_context(mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
            stack.enter_context(mock.patch("ray._private.node.Node.start_api_server"))
        except (ImportError, AttributeError):
            raise RobustgramError(
                f"Ray {ray().__version__} cannot be kept to this machine by this release. Upgrade "
                "robustgram, or start Ray yourself with `ray start --head` and give --ray-address."
            ) from None
        yield


@contextmanager
def _connected(options: Options) -> Iterator[None]:
    """A context in which Ray is connected. A program's own connection is used and kept."""
    with ExitStack() as stack:
        if not ray().is_initialized():
            try:
                if options.ray_address not in ("", "local"):
                    ray().init(options.ray_address, **_QUIET)
                else:
                    with on_loopback():
                        local = ray().init("local", num_cpus=options.threads, **_QUIET)
                    stack.callback(
                        shutil.rmtree, local.address_info["session_dir"], ignore_errors=True
                    )
            except (OSError, ValueError, RuntimeError) as error:
                ray().shutdown()
                cure = "Set RAY_TMPDIR to a writable folder with a short name."
                if options.ray_address:
                    cure = f"Check {options.ray_address} with `ray status`, on a machine of it."
                raise RobustgramError(f"Cannot connect to Ray: {_gist(error)} {cure}") from None
            stack.callback(ray().shutdown)
        yield


def _gist(error: BaseException) -> str:
    return str(error).strip().rpartition("\n")[2][:300].rstrip(".") + "."


def hold(value: Any) -> Any:
    """A reference to a value that stays on this node until another fetches it."""
    return ray().put(value)


def fetch(references: list[Any]) -> list[Any] | None:
    """The values, or None if one was lost with the worker that held it."""
    try:
        return list(ray().get(references))
    except ray().exceptions.ObjectLostError:
        return None


class _Host:
    def __init__(self, make: Make, threads: int) -> None:
        self._worker = make(threads)

    def do(self, job: Any) -> Any:
        return self._worker(job)


class Crew:
    def __init__(self, options: Options, make: Make) -> None:
        cores = [n["Resources"].get("CPU", 0) for n in ray().nodes() if n["Alive"]]
        if not (cores := [int(number) for number in cores if number >= 1]):
            raise RobustgramError("The Ray cluster has no processor free for workers. Add a node.")
        self.size = options.ray_workers or len(cores)
        self.threads = max(1, min(sum(cores) // self.size, min(cores), options.threads))
        self._make = ray().put(make)
        # A whole reservation could wait for ever, once a node is lost.
        self._kind = ray().remote(num_cpus=0.001, scheduling_strategy="SPREAD")(_Host)
        self._actors = [self._hire() for _ in range(self.size)]

    def __str__(self) -> str:
        return f"{counted(self.size, 'Ray worker')} of {counted(self.threads, 'thread')}"

    def _hire(self) -> Any:
        return self._kind.remote(self._make, self.threads)

    def round(self, jobs: Sequence[Any]) -> list[Any]:
        """Worker i is called with job i. If it dies, a new one is."""
        pending = [actor.do.remote(job) for actor, job in zip(self._actors, jobs, strict=False)]
        errors = ray().exceptions

        def result(number: int) -> Any:
            for _ in range(_DEATHS):
                try:
                    return ray().get(pending[number])
                except errors.RayTaskError as error:
                    if isinstance(error.cause, RobustgramError):
                        raise error.cause from None
                    cause = error
                    break
                except errors.RayError as error:
                    cause = error
                    if getattr(error, "actor_init_failed", False):
                        break
                    warn(f"Ray worker {number + 1} was lost. A new one repeats its round.")
                    ray().kill(self._actors[number])
                    self._actors[number] = self._hire()
                    pending[number] = self._actors[number].do.remote(jobs[number])
            raise RobustgramError(
                f"Ray worker {number + 1} cannot do its work: {_gist(cause)} Check that each "
                "machine has this version of robustgram, and enough memory."
            )

        return [result(number) for number in range(len(jobs))]

    def dismiss(self) -> None:
        for actor in self._actors:
            ray().kill(actor)


def mapped(
    options: Options, do: Callable[[int, Iterable[Any]], Iterable[Any]], jobs: Iterable[Any]
) -> Iterator[Any]:
    """The results of the jobs in order. `do` gives those of some jobs, on so many threads."""
    waiting = iter(jobs)
    with hired(options, lambda threads: lambda own: list(do(threads, own))) as crew:
        while some := list(islice(waiting, _JOBS * crew.threads * crew.size)):
            shares = [some[first :: crew.size] for first in range(crew.size)]
            results = crew.round(shares)
            yield from (results[at % crew.size][at // crew.size] for at in range(len(some)))


@contextmanager
def hired(options: Options, make: Make) -> Iterator[Crew]:
    with _connected(options):
        crew = Crew(options, make)
        try:
            yield crew
        finally:
            crew.dismiss()
