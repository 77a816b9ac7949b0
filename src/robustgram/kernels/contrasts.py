"""Loops over one word's units: split and centre them, regress them on a side, and shuffle them.

Units come in the order of their strata, as rows of a flat matrix. Even the small loops are here,
since threads that make many small NumPy calls mostly wait for one another.
"""

from numpy import float32, uint64

from ..runtime.arrays import Doubles, Floats, Ids, Longs
from .compiler import inline, kernel
from .rows import add_scaled_row, clear_row, dot_rows, scale_row
from .sampling import random_bits

_LOW = (1 << 32) - 1


@kernel
def fit_splits(
    groups: Longs,
    uses: Doubles,
    documents: Longs,
    ordered: bool,
    least: tuple[int, int, int],
    sizes: Doubles,
    fit: Longs,
) -> int:
    """List in `fit` the groups that leave the `least` uses, documents and units on both sides.

    The first side is the group, or if `ordered` all up to it. `sizes` comes as zeros, with three
    columns and a row for each group. The number listed is returned.
    """
    for i in range(len(groups)):
        sizes[groups[i], 0] += uses[i]
        sizes[groups[i], 1] += documents[i]
        sizes[groups[i], 2] += 1
    for group in range(len(sizes)):
        fit[group] = sizes[group, 2] > 0
    for k in range(3):
        total = first = 0.0
        for group in range(len(sizes)):
            total += sizes[group, k]
        for group in range(len(sizes)):
            first = first * ordered + sizes[group, k]
            fit[group] &= min(first, total - first) >= least[k]
    listed = 0
    for group in range(len(sizes)):
        if fit[group]:
            fit[listed] = group
            listed += 1
    return listed


@kernel
def weigh_rows(rows: Floats, width: int, weights: Doubles, squares: Doubles) -> None:
    """Scale each row by its weight, and give its squared length."""
    for i in range(len(weights)):
        scale_row(rows, i * width, rows, i * width, weights[i], width)
        squares[i] = dot_rows(rows, i * width, rows, i * width, width)


@kernel
def moments(values: Doubles) -> tuple[float, float]:
    """The mean, and the variance about it."""
    mean = variance = 0.0
    for value in values:
        mean += value / len(values)
    for value in values:
        variance += (value - mean) ** 2 / len(values)
    return mean, variance


@kernel
def centre_rows(
    rows: Floats, stride: int, strata: Longs, weights: Doubles, centred: Floats, width: int
) -> None:
    """Give the first `width` columns of each row, less their weighted mean in its stratum."""
    start = 0
    while start < len(strata):
        stop, total, mean = start, 0.0, start * width
        clear_row(centred, mean, width)
        while stop < len(strata) and strata[stop] == strata[start]:
            add_scaled_row(centred, mean, rows, stop * stride, weights[stop], width)
            stop, total = stop + 1, total + weights[stop]
        for i in range(stop - 1, start - 1, -1):  # the sum's own row comes last
            scale_row(centred, i * width, centred, mean, -1 / total, width)
            add_scaled_row(centred, i * width, rows, i * stride, float32(1), width)
        start = stop


@inline
def _find_shares(first: Doubles, weights: Doubles, strata: Longs, parts: Doubles) -> None:
    """Fill in each unit's share of the two sides' means, its side less its stratum's mean, and its
    leverage, as the columns of `parts`.
    """
    start, spread, everything, of_first = 0, 0.0, 0.0, 0.0
    while start < len(strata):
        stop, total, on_first = start, 0.0, 0.0
        while stop < len(strata) and strata[stop] == strata[start]:
            total, on_first = total + weights[stop], on_first + weights[stop] * first[stop]
            stop += 1
        for i in range(start, stop):
            parts[i, 2], parts[i, 3] = first[i] - on_first / total, weights[i] / total
            spread += weights[i] * parts[i, 2] ** 2
        start, everything, of_first = stop, everything + total, of_first + on_first
    for i in range(len(strata)):
        slope = weights[i] * parts[i, 2] / spread
        parts[i, 1] = (weights[i] - of_first * slope) / everything
        parts[i, 0] = parts[i, 1] + slope
        parts[i, 3] += slope * parts[i, 2]


@kernel
def regress(
    rows: Floats,
    centred: Floats,
    stride: int,
    skip: int,
    first: Doubles,
    weights: Doubles,
    strata: Longs,
    parts: Doubles,
    means: Floats,
    products: Doubles,
) -> None:
    """Give the sides' `means` a and b of the columns past `skip`, and their `products`.

    A row of those has a·a, b·b and a·b: first as they are, then without the noise, and then so
    without each unit in turn. `centred` comes from `centre_rows`, and is used up. The results come
    as zeros.
    """
    _find_shares(first, weights, strata, parts)
    width = stride - skip
    for i in range(len(first)):
        for side in range(2):
            add_scaled_row(means, side * width, rows, i * stride + skip, parts[i, side], width)
    for k in range(3):
        products[0, k] = products[1, k] = dot_rows(
            means, (k & 1) * width, means, min(k, 1) * width, width
        )
    for i in range(len(first)):
        at, grown = i * stride + skip, 1 / max(1 - parts[i, 3], 1e-3)
        for side in range(2):  # grown times this is the error of a fit without the unit
            add_scaled_row(centred, at, means, side * width, (2 * side - 1) * parts[i, 2], width)
        noise = grown * dot_rows(rows, at, centred, at, width)
        square = grown**2 * dot_rows(centred, at, centred, at, width)
        for k in range(3):
            a, b = parts[i, k & 1], parts[i, min(k, 1)]
            along = a * dot_rows(centred, at, means, min(k, 1) * width, width)
            along += b * dot_rows(centred, at, means, (k & 1) * width, width)
            products[1, k] -= a * b * noise
            products[2 + i, k] = a * b * (square + noise) - grown * along
    for i in range(len(first)):
        for k in range(3):
            products[2 + i, k] += products[1, k]


@kernel
def distances(products: Doubles, steady: float, found: Doubles) -> None:
    """One less the cosine, from rows of a·a, b·b and a·b with `steady` added to each."""
    for i in range(len(found)):
        squares = (max(products[i, 0], 0.0) + steady) * (max(products[i, 1], 0.0) + steady)
        found[i] = 1 - max((products[i, 2] + steady) / squares**0.5, -1.0)


@kernel
def along_drift(
    groups: Longs, parts: Doubles, styles: Floats, means: Floats, drift: Floats
) -> tuple[float, float]:
    """Give the gap between the sides if each unit had its group's style, from `regress`'s parts.

    Its products with the real gap and with itself are returned. `drift` comes as zeros.
    """
    width = len(drift)
    for i in range(len(groups)):
        add_scaled_row(drift, 0, styles, groups[i] * width, parts[i, 0] - parts[i, 1], width)
    along = dot_rows(means, 0, drift, 0, width) - dot_rows(means, width, drift, 0, width)
    return along, dot_rows(drift, 0, drift, 0, width)


@kernel
def shuffle_groups(
    vectors: Floats,
    squares: Doubles,
    width: int,
    groups: Ids,
    firsts: Longs,
    terms: Doubles,
    ordered: bool,
    seed: int,
    sums: Floats,
    owns: Doubles,
    spreads: Doubles,
) -> None:
    """Give the groups' spread as they are, and then after each of a run of shuffles.

    A group's term is scale · (‖Σ x‖² − discount · Σ ‖x‖²), over its vectors x or, if `ordered`,
    those of all groups up to it. `terms` has the scales and discounts, and later groups have none.
    Item i is shuffled among those from firsts[i] on, which is where its stratum starts.
    """
    for number in range(len(spreads)):
        for i in range(len(groups) if number else 0):
            bits = random_bits(seed, number * len(groups) + i) & _LOW
            other = uint64(firsts[i] + ((bits * (i + 1 - firsts[i])) >> 32))
            groups[i], groups[other] = groups[other], groups[i]
        for group in range(len(terms)):
            clear_row(sums, group * width, width)
            owns[group] = 0
        for i in range(len(groups)):
            if groups[i] < len(terms):
                add_scaled_row(sums, groups[i] * width, vectors, i * width, float32(1), width)
                owns[uint64(groups[i])] += squares[i]
        spread = 0.0
        for group in range(len(terms)):
            if ordered and group:
                add_scaled_row(sums, group * width, sums, (group - 1) * width, float32(1), width)
                owns[group] += owns[group - 1]
            square = dot_rows(sums, group * width, sums, group * width, width)
            spread += terms[group, 0] * (square - terms[group, 1] * owns[group])
        spreads[number] = spread
