"""Do many runs of training on one corpus: side by side on this machine, or spread over Ray."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from ..backends import cluster
from ..options import Options
from ..runtime.parallel import Team

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def _never_stop(epoch: object) -> bool:
    return False


@dataclass(frozen=True)
class RunSlot:
    """Where one run is done: on so many threads of one machine."""

    threads: int
    # To be given as `on_epoch`. It returns True once nobody waits for the run, as after Ctrl-C.
    stopped: Callable[[object], bool] = _never_stop

    def options(self, options: Options) -> Options:
        """The options for a run here, which must not itself be spread over Ray."""
        return replace(options, threads=self.threads, ray_workers=0, ray_address="")


@dataclass(frozen=True)
class JobRunner(Generic[_Job, _Result]):
    """A way to do several jobs at a time."""

    parallel_jobs: int  # the most jobs that `do` takes at one call
    do: Callable[[Sequence[_Job]], list[_Result]]  # it returns the results in the jobs' order


@contextmanager
def _on_ray(
    run: Callable[[_Job, RunSlot], _Result], options: Options
) -> Iterator[JobRunner[_Job, _Result]]:
    """Jobs are done on Ray, one on each worker at a time."""

    def make_worker(threads: int) -> Callable[..., _Result]:
        return lambda job: run(job, RunSlot(threads))

    with cluster.start_crew(options, make_worker) as crew:
        yield JobRunner(crew.size, crew.round)


@contextmanager
def _one_by_one(
    run: Callable[[_Job, RunSlot], _Result], threads: int
) -> Iterator[JobRunner[_Job, _Result]]:
    def do_jobs(jobs: Sequence[_Job]) -> list[_Result]:
        return [run(job, RunSlot(threads)) for job in jobs]

    yield JobRunner(1, do_jobs)


@contextmanager
def _side_by_side(
    run: Callable[[_Job, RunSlot], _Result], threads: int, n_runs: int
) -> Iterator[JobRunner[_Job, _Result]]:
    """So many jobs at a time are done on this machine, each with its share of the threads."""
    with Team(n_runs) as team:
        slot = RunSlot(threads // n_runs, stopped=lambda epoch: bool(team.stop[0]))

        def do_jobs(jobs: Sequence[_Job]) -> list[_Result]:
            return list(team.map(lambda job: run(job, slot), jobs))

        yield JobRunner(n_runs, do_jobs)


def job_runner(
    run: Callable[[_Job, RunSlot], _Result], options: Options, n_parallel: int = 1
) -> AbstractContextManager[JobRunner[_Job, _Result]]:
    """A context that gives a `JobRunner`, which calls `run(job, slot)` for each job.

    The jobs go to Ray's workers if the options ask for Ray. Otherwise `n_parallel` jobs at a time
    share this machine's threads.
    """
    if options.on_ray:
        return _on_ray(run, options)
    if n_parallel == 1:
        return _one_by_one(run, options.threads)
    return _side_by_side(run, options.threads, n_parallel)
