"""CBOW's means for a whole group of windows that slide along a line with one reach.

Such windows have most of their words in common, so each word's row is read, and changed, once.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from .lanes import FLOATS, IDS, INT, Code, Lanes, Pointer, Scalar, emitted
from .rows import STEP
from .tile import GROUP

LONGEST_REACH = 5  # beyond it, the rows' addresses do not fit in registers
_PARAMETERS = FLOATS, IDS, INT, INT, INT, INT, FLOATS


def _shapes(
    code: Code, matrix: Pointer, words: Pointer, reach: Scalar, stride: Scalar
) -> Iterator[tuple[int, dict[tuple[int, ...], list[Pointer]]]]:
    """A case for each reach, with the group's rows by the windows that hold them."""
    for size in code.cases(reach, range(1, LONGEST_REACH + 1)):
        rows = defaultdict(list)
        for at in range(2 * size + GROUP):
            holders = tuple(j for j in range(GROUP) if 0 < abs(at - size - j) <= size)
            rows[holders].append(matrix.row(words.item(at), stride))
        yield size, rows


def _sum(terms: Sequence[Lanes]) -> Lanes:
    return sum(terms[1:], terms[0])


@emitted(None, *_PARAMETERS, lanes=STEP)
def gather_group(
    code: Code,
    matrix: Pointer,
    words: Pointer,
    start: Scalar,
    reach: Scalar,
    stride: Scalar,
    width: Scalar,
    means: Pointer,
) -> None:
    """Set a row of `means` for each window."""
    for size, rows in _shapes(code, matrix, words + start, reach, stride):
        with code.loop(width, STEP) as d:
            sums = {holders: _sum([row[d] for row in own]) for holders, own in rows.items()}
            mean = means + d
            for j in range(GROUP):
                mean[0] = _sum([sums[holders] for holders in sums if j in holders]) * (0.5 / size)
                mean += stride


@emitted(None, *_PARAMETERS, lanes=STEP)
def scatter_group(
    code: Code,
    matrix: Pointer,
    words: Pointer,
    start: Scalar,
    reach: Scalar,
    stride: Scalar,
    width: Scalar,
    changes: Pointer,
) -> None:
    """Add each window's row of `changes` to its words' rows, and clear it."""
    for _, rows in _shapes(code, matrix, words + start, reach, stride):
        with code.loop(width, STEP) as d:
            columns, change = [], changes + d
            for _ in range(GROUP):
                columns.append(change[0])
                change[0] = code.broadcast(0.0)
                change += stride
            for holders, own in rows.items():
                total = _sum([columns[j] for j in holders])
                for row in own:
                    row[d] += total
