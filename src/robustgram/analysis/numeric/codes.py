"""Work with codes: whole numbers that say which word, group or cluster each item belongs to."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...runtime.arrays import Bools, Longs


def run_starts(codes: Longs) -> Longs:
    """The index at which each run of equal codes starts. [7, 7, 2, 7] gives [0, 2, 3]."""
    starts_run = np.ones(len(codes), bool)
    np.not_equal(codes[1:], codes[:-1], out=starts_run[1:])
    return starts_run.nonzero()[0]


def run_numbers(*columns: Longs) -> Longs:
    """The number, from 0, of the run that each item is in. [7, 7, 2, 7] gives [0, 0, 1, 2].

    With several columns of codes, a new run starts wherever any of the columns changes.
    """
    changes = [column[1:] != column[:-1] for column in columns]
    numbers = np.zeros(len(columns[0]), np.int64)
    np.cumsum(np.any(changes, axis=0), out=numbers[1:])
    return numbers


def positions_in_runs(numbers: Longs) -> Longs:
    """Each item's position in its run, given `run_numbers`. [0, 0, 1, 2] gives [0, 1, 0, 0]."""
    positions: Longs = np.arange(len(numbers)) - run_starts(numbers)[numbers]
    return positions


def first_occurrences(codes: Longs) -> Longs:
    """The index of the first item of each distinct code, by rising code. [7, 7, 2] gives [2, 0]."""
    _, indices = np.unique(codes, return_index=True)
    return indices


def compact_codes(codes: Longs) -> Longs:
    """Renumber codes of 0 or more so that none is skipped. [7, 7, 2] gives [1, 1, 0]."""
    if len(codes) and codes.max() < len(codes):  # counting is then cheaper than sorting
        is_used = np.bincount(codes) > 0
        new_codes: Longs = np.cumsum(is_used) - 1
        return new_codes[codes]
    _, compact = np.unique(codes, return_inverse=True)
    return compact


def combine_codes(columns: Sequence[Longs], n_items: int) -> Longs:
    """One code (n_items,), from 0, for each combination of the codes in several columns.

    The columns may hold −1. The new codes rise with the first column, then with the second, and so
    on. The columns [5, 5, 2] and [1, 0, 1] give [2, 1, 0]. `n_items` is the length of a column.
    It is needed where there are no columns, and every item then gets 0.
    """
    codes = np.zeros(n_items, np.int64)
    for column in columns:
        n_values = column.max() + 2  # from −1 to the largest
        codes = compact_codes(codes * n_values + column + 1)
    return codes


def varies_within(owners: Longs, codes: Longs) -> Bools:
    """For each item, whether the items that have the same owner differ in their codes.

    The owners [0, 0, 1, 1] with the codes [4, 5, 4, 4] give [True, True, False, False].
    """
    _, first_items, owner_numbers = np.unique(owners, return_index=True, return_inverse=True)
    differs_from_first = codes != codes[first_items][owner_numbers]
    n_differing = np.bincount(owner_numbers, differs_from_first)
    varies: Bools = n_differing[owner_numbers] > 0
    return varies


def batch_slices(n_items: int, batch_size: int) -> Iterator[slice]:
    """Slices that cover `n_items` in order, each with `batch_size` items at most."""
    for start in range(0, n_items, batch_size):
        yield slice(start, min(start + batch_size, n_items))
