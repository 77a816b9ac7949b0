"""Workers on Ray, a library that runs Python processes on one machine or on several (its nodes).

In a round, each worker gets one job, and the caller waits for all the results. A worker that dies
is replaced, and the new one repeats the job.
"""

import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any, TypeAlias

from ..options import Options
from ..runtime.errors import RobustgramError, counted, import_extra, warn

# A worker is a function from a job to its result. A factory makes one, given a number of threads.
WorkerFactory: TypeAlias = Callable[[int], Callable[..., Any]]

_MOST_DEATHS = 5  # of one worker in one round, before the run is given up
_JOBS_PER_THREAD = 16  # in a round of `map_on_workers`
_LONGEST_QUOTE = 300  # characters of Ray's message
_QUIET: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.CRITICAL}
_LOCAL_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_worker_niceness": "0",  # or any other program would starve the workers
}


def ray() -> Any:
    """The Ray module. If it is missing, the error says how to install it."""
    return import_extra("ray", "ray", "Workers on Ray")


@contextmanager
def on_loopback() -> Iterator[None]:
    """A Ray that starts in this context listens on this machine only, and contacts no other.

    Ray's dashboard process is left out. Even with the dashboard and usage reports turned off, that
    process asks the cloud providers' metadata addresses where it runs.
    """
    from unittest import mock  # slow to import

    version = ray().__version__
    with ExitStack() as stack:
        stack.enter_context(mock.patch.dict(os.environ, _LOCAL_ENVIRONMENT))
        try:
            stack.enter_context(mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
            stack.enter_context(mock.patch("ray._private.node.Node.start_api_server"))
        except (ImportError, AttributeError):
            raise RobustgramError(
                f"This release of robustgram cannot start Ray {version} so that only this machine "
                "can reach it. Upgrade robustgram, or start Ray yourself with `ray start --head` "
                "and give --ray-address."
            ) from None
        yield


def _last_line(error: BaseException) -> str:
    """The last line of an error's message as a sentence. Ray's messages start with a traceback."""
    _, _, line = str(error).strip().rpartition("\n")
    return line[:_LONGEST_QUOTE].rstrip(".") + "."


def _connect(options: Options, cleanup: ExitStack) -> None:
    """Join the cluster at --ray-address, or start a local Ray. `cleanup` will disconnect."""
    try:
        if options.ray_address in ("", "local"):
            with on_loopback():
                local_ray = ray().init("local", num_cpus=options.threads, **_QUIET)
            session_folder = local_ray.address_info["session_dir"]
            cleanup.callback(shutil.rmtree, session_folder, ignore_errors=True)
        else:
            ray().init(options.ray_address, **_QUIET)
    except (OSError, ValueError, RuntimeError) as error:
        ray().shutdown()
        if options.ray_address:
            advice = (
                f"Check {options.ray_address} by running `ray status` on one of the cluster's "
                "machines."
            )
        else:
            advice = "Set RAY_TMPDIR to a writable folder with a short name."
        raise RobustgramError(f"Cannot connect to Ray: {_last_line(error)} {advice}") from None
    cleanup.callback(ray().shutdown)


def hold(value: Any) -> Any:
    """A reference to a value, which stays on this node until another node fetches it."""
    return ray().put(value)


def fetch(references: list[Any]) -> list[Any] | None:
    """The values of references from `hold`, or None if one was lost with its worker."""
    try:
        return list(ray().get(references))
    except ray().exceptions.ObjectLostError:
        return None


class _Host:
    """The Ray actor in which one worker lives."""

    def __init__(self, make_worker: WorkerFactory, threads: int) -> None:
        self._worker = make_worker(threads)

    def do(self, job: Any) -> Any:
        return self._worker(job)


def _cores_per_node() -> list[int]:
    """The number of cores of each live node that has at least one."""
    cores = [node["Resources"].get("CPU", 0) for node in ray().nodes() if node["Alive"]]
    return [int(n_cores) for n_cores in cores if n_cores >= 1]


class Crew:
    """`size` workers of `threads` threads each. By default there is one worker for each node."""

    def __init__(self, options: Options, make_worker: WorkerFactory) -> None:
        cores = _cores_per_node()
        if not cores:
            raise RobustgramError(
                "The Ray cluster has no processor free for workers, so training cannot start. Add "
                "a node that has processors to the cluster."
            )
        self.size = options.ray_workers if options.ray_workers else len(cores)
        self.threads = max(1, min(sum(cores) // self.size, min(cores), options.threads))
        self._make_worker = ray().put(make_worker)
        # An actor that reserved whole cores could wait for ever, once a node is lost.
        self._actor_class = ray().remote(num_cpus=0.001, scheduling_strategy="SPREAD")(_Host)
        self._actors = [self._start_actor() for _ in range(self.size)]

    def __str__(self) -> str:
        return f"{counted(self.size, 'Ray worker')} of {counted(self.threads, 'thread')}"

    def _start_actor(self) -> Any:
        return self._actor_class.remote(self._make_worker, self.threads)

    def _await_result(self, worker: int, job: Any, future: Any) -> Any:
        """Wait for the `future` of a worker's job. If the worker dies, a new one repeats it."""
        exceptions = ray().exceptions
        for _ in range(_MOST_DEATHS):
            try:
                return ray().get(future)
            except exceptions.RayTaskError as error:  # the job itself raised an error
                if isinstance(error.cause, RobustgramError):
                    raise error.cause from None
                cause = error
                break
            except exceptions.RayError as error:
                cause = error
                if getattr(error, "actor_init_failed", False):
                    break
                warn(
                    f"Ray worker {worker + 1} was lost. A new worker repeats its round, so "
                    "training goes on and no text is skipped."
                )
                ray().kill(self._actors[worker])
                self._actors[worker] = self._start_actor()
                future = self._actors[worker].do.remote(job)
        raise RobustgramError(
            f"Ray worker {worker + 1} cannot do its work: {_last_line(cause)} Check that each "
            "machine has this version of robustgram, and enough memory."
        )

    def round(self, jobs: Sequence[Any]) -> list[Any]:
        """Give job i to worker i, and return the results. There may be fewer jobs than workers."""
        futures = [actor.do.remote(job) for actor, job in zip(self._actors, jobs, strict=False)]
        return [self._await_result(i, job, futures[i]) for i, job in enumerate(jobs)]

    def dismiss(self) -> None:
        for actor in self._actors:
            ray().kill(actor)


@contextmanager
def start_crew(options: Options, make: WorkerFactory) -> Iterator[Crew]:
    """A crew of workers from `make`. A program's own connection to Ray is used, and left open."""
    with ExitStack() as cleanup:
        if not ray().is_initialized():
            _connect(options, cleanup)
        crew = Crew(options, make)
        cleanup.callback(crew.dismiss)
        yield crew


def map_on_workers(
    options: Options, do: Callable[[int, Iterable[Any]], Iterable[Any]], jobs: Iterable[Any]
) -> Iterator[Any]:
    """Share the jobs round-robin among Ray's workers, and give the results in the jobs' order.

    A worker calls `do(threads, some_jobs)`, which gives a result for each of those jobs.
    """

    def make_worker(threads: int) -> Callable[[list[Any]], list[Any]]:
        return lambda some_jobs: list(do(threads, some_jobs))

    remaining = iter(jobs)
    with start_crew(options, make_worker) as crew:
        jobs_per_round = _JOBS_PER_THREAD * crew.threads * crew.size
        while True:
            round_jobs = list(islice(remaining, jobs_per_round))
            if not round_jobs:
                return
            results = crew.round([round_jobs[worker :: crew.size] for worker in range(crew.size)])
            for i in range(len(round_jobs)):  # job i went to worker i mod `crew.size`
                position, worker = divmod(i, crew.size)
                yield results[worker][position]
