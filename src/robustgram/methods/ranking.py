"""Train items' vectors further, so that cosines rank the items as their co-occurrence counts do.

This is for a log of events, such as purchases, whose words are called items. A window method learns
how much more often than by chance two items meet, as the product of one's input vector and the
other's output vector. But a query asks which item is likeliest, and is answered by the cosines of
one vector u for each item. So this minimises, for unit vectors,

    − Σ_ab C_ab log( w_b exp(T u_a·u_b) / Σ_{c ≠ a} w_c exp(T u_a·u_c) )

by AdaGrad on the sphere, where C_ab is the co-occurrence count of the items a and b.

A rare item's cosines are the noisiest, so such an item comes first too often by luck. To offset
that, the weight w_c is lower for a popular item c, which then needs higher cosines to explain its
counts. T is the sharpness. With few events for each item it is lower, which smooths more.
"""

import math

import numpy as np

from ..corpus.row_blocks import Sparse
from ..options import Options
from ..runtime.arrays import Floats, Longs, unit
from ..runtime.blas import one_blas_thread
from ..runtime.progress import Progress

# Between these two points, T is linear in the logarithm of the mean number of events per item.
_EVENTS_PER_ITEM = (5, 100)
_SHARPNESS = (6, 11)

_POPULARITY_POWER = 0.3  # w_c is c's count to minus this power
_FIRST_RATE = 1.5  # the rate falls linearly from this to zero
_BATCH_ITEMS = 256  # one step takes the terms of so many values of a
_MOST_EXACT_ITEMS = 4096  # with more items, the sum over c is sampled
_SAMPLED_ITEMS = 1024  # these then stand for all the items that never co-occur with the batch


def rank_vectors(
    vectors: Floats, counts: Sparse, item_counts: Longs, options: Options, progress: Progress
) -> Floats:
    """The unit vectors u (n_items, dim) after --ranking passes from `vectors` (n_items, dim).

    `counts` is C (n_items, n_items), and `item_counts` (n_items,) says how often each item
    occurred.
    """
    n_items = len(vectors)
    sharpness = float(np.interp(np.log(item_counts.mean()), np.log(_EVENTS_PER_ITEM), _SHARPNESS))
    w = np.maximum(item_counts, 1).astype(np.float32) ** -_POPULARITY_POWER
    u = unit(vectors)
    squared_gradient_sums = np.full(n_items, 1e-6, np.float32)  # AdaGrad's, one for each item
    random = np.random.default_rng(options.seed)
    n_batches = math.ceil(n_items / _BATCH_ITEMS)
    total_work = options.ranking * n_items
    work_done = 0
    # One thread, so that the result is the same on any number of them.
    with one_blas_thread(), progress.bar("Ranking", total_work, "items") as advance:
        for _ in range(options.ranking):
            for batch in np.array_split(random.permutation(n_items), n_batches):
                batch_counts = counts[batch]
                items, multiplicities = _draw_items_of_step(batch, batch_counts, random)
                step_u = u[items]
                step = descent_direction(
                    step_u,
                    batch_rows=np.searchsorted(items, batch),
                    counts=batch_counts[:, items],
                    w=multiplicities * w[items],
                    sharpness=sharpness,
                )
                squared_gradient_sums[items] += np.einsum("ij,ij->i", step, step)
                rate = np.float32(_FIRST_RATE * (1 - work_done / total_work))
                step *= (rate / np.sqrt(squared_gradient_sums[items]))[:, None]
                u[items] = unit(step_u + step)
                work_done += len(batch)
                advance(len(batch), "")
    return u


def descent_direction(
    u: Floats, batch_rows: Longs, counts: Sparse, w: Floats, sharpness: float
) -> Floats:
    """The direction (n_items, dim) in which to move `u`, for the terms whose a is in one batch.

    It is minus the gradient along the sphere, divided by T, which is the `sharpness`.
    `u` (n_items, dim) and `w` (n_items,) are for all the items that take part, and `batch_rows`
    (n_batch,) says which of them are the batch. `counts` (n_batch, n_items) has the batch's C_ab.
    """
    batch_u = u[batch_rows]
    # The counts that the model expects: each row's softmax, times the row's total.
    expected = np.exp((np.float32(sharpness) * batch_u) @ u.T)
    expected *= w
    expected[np.arange(len(batch_rows)), batch_rows] = 0  # c ≠ a
    expected *= (counts.sum(axis=1) / expected.sum(axis=1))[:, None]
    residuals = counts.toarray() - expected

    direction: Floats = residuals.T @ batch_u  # through each u_b
    direction[batch_rows] += residuals @ u  # through each u_a
    radial_parts = np.einsum("ij,ij->i", direction, u)
    direction -= u * radial_parts[:, None]  # which leaves the part along the sphere
    return direction


def _draw_items_of_step(
    batch: Longs, batch_counts: Sparse, random: np.random.Generator
) -> tuple[Longs, Floats]:
    """The ids (n_taken,) of the items c in one step's sum, rising, and how many each stands for.

    `batch` (n_batch,) has the ids of the items a, and `batch_counts` (n_batch, n_items) their rows
    of C. The batch and the items that co-occur with it always take part, each for itself alone.
    """
    n_items = batch_counts.shape[1]
    if n_items <= _MOST_EXACT_ITEMS:
        return np.arange(n_items), np.ones(n_items, np.float32)
    multiplicities = np.zeros(n_items, np.float32)
    multiplicities[batch] = 1
    multiplicities[batch_counts.indices] = 1
    others = np.flatnonzero(multiplicities == 0)
    if len(others):
        sampled_items = random.choice(others, min(_SAMPLED_ITEMS, len(others)), replace=False)
        multiplicities[sampled_items] = len(others) / len(sampled_items)
    items = np.flatnonzero(multiplicities)
    return items, multiplicities[items]
