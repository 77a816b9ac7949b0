"""The mean vector of a word's uses in each unit of text, for a batch of words.

A unit is a document or a passage. Units lie in clusters, and clusters in blocks: see `Frame`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...kernels.regression import sum_rows_with_squares
from ...runtime.arrays import Doubles, Floats, Longs
from ..frame.frame import Frame
from ..numeric.codes import run_numbers, run_starts
from ..numeric.sums import sum_by_code
from ..queries.query import Query
from .protocol import Embedder


@dataclass(frozen=True)
class UnitMeans:
    """A row for each query and unit that has a use of it, sorted by query, block and cluster.

    Uses that have no context are not counted, so a row may have 0 uses and a vector of zeros.
    """

    vectors: Floats  # (n_rows, dim)
    n_uses: Doubles  # (n_rows,)
    square_sums: Doubles  # (n_rows,): the sum of the squared lengths of the row's uses
    units: Longs  # (n_rows,)
    queries: Longs  # (n_rows,): the query's index in the batch
    use_squares: Doubles  # (n_queries,): the sum of the squared lengths of a query's single uses
    use_counts: Doubles  # (n_queries,): the number of those uses


def measure_unit_means(
    frame: Frame, embedder: Embedder, queries: Sequence[Query], offsets_by_query: Sequence[Longs]
) -> UnitMeans:
    """Embed the uses of each query, which must all count in the frame, and average them by unit."""
    if frame.units.are_scattered:  # the uses of each unit must be next to one another
        offsets_by_query = [
            offsets[frame.units.at(offsets).argsort(kind="stable")] for offsets in offsets_by_query
        ]
    all_offsets = np.concatenate(offsets_by_query)
    query_numbers = np.repeat(np.arange(len(queries)), list(map(len, offsets_by_query)))

    if all(len(query.word_ids) == 1 and not query.is_phrase for query in queries):
        use_vectors = embedder.embed(all_offsets)  # one call is much faster than one for each word
    else:
        use_vectors = np.vstack(list(map(embedder.embed, offsets_by_query, queries)))
    return average_by_unit(frame, use_vectors, frame.units.at(all_offsets), query_numbers)


def average_by_unit(frame: Frame, use_vectors: Floats, units: Longs, queries: Longs) -> UnitMeans:
    """Average `use_vectors` (n_uses, dim) over the uses that have the same query and unit.

    `units` and `queries` are (n_uses,). Uses that agree in both must be next to one another.
    """
    runs = run_numbers(queries, units)
    first_uses = run_starts(runs)
    run_units = units[first_uses]
    run_queries = queries[first_uses]
    order = np.lexsort((frame.unit_clusters[run_units], frame.unit_blocks[run_units], run_queries))
    row_of_run = order.argsort()
    row_of_use = row_of_run[runs]

    means = np.zeros((len(order), use_vectors.shape[1]), np.float32)
    squared_lengths = np.empty(len(units))
    # This fills in `squared_lengths`, and sums the vectors into `means`, which is divided below.
    sum_rows_with_squares(use_vectors, row_of_use, squared_lengths, means)
    has_context = squared_lengths > 0
    n_uses = sum_by_code(row_of_use, has_context, len(order))
    means *= (1 / n_uses.clip(1)).astype(np.float32)[:, None]

    n_queries = queries.max(initial=-1) + 1
    return UnitMeans(
        vectors=means,
        n_uses=n_uses,
        square_sums=sum_by_code(row_of_use, squared_lengths, len(order)),
        units=run_units[order],
        queries=run_queries[order],
        use_squares=sum_by_code(queries, squared_lengths, n_queries),
        use_counts=sum_by_code(queries, has_context, n_queries),
    )
