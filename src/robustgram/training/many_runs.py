"""Do many runs of training on one corpus: side by side on this machine, or spread over Ray."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from ..backends import cluster
from ..options import Options
from ..runtime.parallel import Team

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Place:
    """Where one run is done."""

    threads: int
    stopped: Callable[[object], bool] = lambda _: False  # for `on_epoch`: the caller has left

    def options(self, options: Options) -> Options:
        return replace(options, threads=self.threads, ray_workers=0, ray_address="")


@dataclass(frozen=True)
class Runs(Generic[_Job, _Result]):
    width: int  # the most jobs that `do` takes
    do: Callable[[Sequence[_Job]], list[_Result]]


@contextmanager
def spread(
    run: Callable[[_Job, Place], _Result], options: Options, abreast: int = 1
) -> Iterator[Runs[_Job, _Result]]:
    """A way to do jobs: on Ray's workers, or here with `abreast` runs sharing the threads."""
    if options.on_ray:

        def worker(threads: int) -> Callable[..., _Result]:
            return lambda job: run(job, Place(threads))

        with cluster.hired(options, worker) as crew:
            yield Runs(crew.size, crew.round)
    elif abreast == 1:
        yield Runs(1, lambda jobs: [run(job, Place(options.threads)) for job in jobs])
    else:
        with Team(abreast) as team:
            place = Place(options.threads // abreast, lambda _: bool(team.stop[0]))

            def do(jobs: Sequence[Any]) -> list[_Result]:
                return list(team.map(lambda job: run(job, place), jobs))

            yield Runs(abreast, do)
