"""Work through many queries in batches, on this machine's threads or on the workers of Ray.

A query is a word, or a set, phrase or sense that stands for one. A batch is some queries whose
arithmetic is done together, in one set of arrays. Ray is a library that runs work on other
machines.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from ....backends import cluster
from ....runtime.arrays import Longs
from ....runtime.blas import one_blas_thread
from ....runtime.parallel import Team
from ....runtime.progress import Progress
from ...numeric.codes import run_starts
from ...queries.query import Query
from ...queries.uses import offsets_of
from ...statistics.observations import Observations
from ...study.data import StudyData
from .observer import Observer

_Outcome = TypeVar("_Outcome")

_BATCH_USES = 12_000  # about so many uses make a batch
# Each batch reads from all over the corpus, so a large corpus gets fewer and larger batches. They
# grow by _BATCH_USES for every _TOKENS_PER_GROWTH tokens, up to _MOST_GROWTH times that size.
_TOKENS_PER_GROWTH = 2 * 10**8
_MOST_GROWTH = 4
# A word's scores take memory for each group, so even a rare word costs as much as some uses do.
_USES_PER_GROUP = 40
_MOST_COSTED_GROUPS = 12


class QueryUses(NamedTuple):
    number: int  # the query's index in the list that is worked through
    query: Query
    offsets: Longs  # the token offsets of its uses, with those in copies and in left-out documents


Batch: TypeAlias = list[QueryUses]


def observe_batch(observer: Observer, batch: Batch) -> Observations:
    return observer.observe([uses.query for uses in batch], [uses.offsets for uses in batch])


def map_in_batches(
    study: StudyData,
    observer: Observer,
    queries: Sequence[Query],
    work: Callable[[Batch], list[_Outcome]],
    progress: Progress | None = None,
    offset_limit: int | None = None,
    may_use_ray: bool = False,
) -> list[_Outcome]:
    """Call `work` on batches of the queries, and return each query's outcome in their order.

    `work` must return one outcome for each query of its batch. With an `offset_limit`, only about
    so many uses of each word are looked up. With `may_use_ray`, `work` may be sent to other
    machines, so it must hold no study.
    """
    if not queries:
        return []
    batches, costs = _plan_batches(observer, queries)
    # A job is a batch whose uses have not been looked up yet, so it is cheap to send.
    jobs = ([(number, queries[number]) for number in batch.tolist()] for batch in batches)
    index = study.index  # `do_job` must not refer to the study, which would be sent along with it

    def do_job(job: list[tuple[int, Query]]) -> list[_Outcome]:
        batch = [QueryUses(n, query, offsets_of(query, index, offset_limit)) for n, query in job]
        return work(batch)

    def do_jobs(
        n_threads: int, jobs: Iterable[list[tuple[int, Query]]]
    ) -> Iterator[list[_Outcome]]:
        # With one BLAS thread, sums come in the same order on every machine.
        with Team(n_threads) as team, one_blas_thread():
            yield from team.map(do_job, jobs)

    options = study.options
    if may_use_ray and options.on_ray:
        outcomes_by_batch = cluster.map_on_workers(options, do_jobs, jobs)
    else:
        outcomes_by_batch = do_jobs(options.threads, jobs)

    outcomes: list[_Outcome] = []
    with (progress or Progress()).bar("Testing", costs.sum(), "uses", keep=False) as advance:
        for batch_outcomes, cost in zip(outcomes_by_batch, costs.tolist(), strict=True):
            outcomes += batch_outcomes
            advance(cost, "")
    position_of_query = np.concatenate(batches).argsort()  # undoes the sorting by frequency
    return [outcomes[position] for position in position_of_query]


def _plan_batches(observer: Observer, queries: Sequence[Query]) -> tuple[list[Longs], Longs]:
    """The numbers of the queries in each batch, and each batch's cost in uses.

    The arrays of a batch are padded to its largest word, so words of like frequency go together.
    """
    corpus = observer.frame.corpus
    n_groups = observer.frame.n_groups
    n_uses = np.array([query.count_uses(corpus.counts) for query in queries], int)
    order = np.argsort(n_uses, kind="stable")

    least_cost = max(n_groups, _USES_PER_GROUP * np.clip(n_groups, 2, _MOST_COSTED_GROUPS))
    costs = np.maximum(np.minimum(n_uses[order], observer.most_uses), least_cost)

    # A new batch starts whenever the running total of the costs passes a multiple of its size.
    growth = min(1 + len(corpus.ids) // _TOKENS_PER_GROWTH, _MOST_GROWTH)
    batch_starts = run_starts(np.cumsum(costs) // (_BATCH_USES * growth))
    return np.split(order, batch_starts[1:]), np.add.reduceat(costs, batch_starts)
