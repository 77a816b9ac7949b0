"""CBOW's means for a whole group of windows that slide along a line with one reach.

CBOW predicts a window's centre word from the mean of the other words' rows. A group is GROUP
windows with neighbouring centres, and their reach is the number of words on each side of a centre.
Such windows have most of their words in common, so each word's row is read, and changed, once.
Window j of the group has its centre at position reach + j, counted from the first window's start.

The functions here run at compile time, and write instructions as `lanes` explains.
"""

from collections import defaultdict

from .lanes import Code, FloatArray, IdArray, Int, Pointer, Scalar, add_up, emitted
from .rows import ROW_LANES
from .tile import GROUP

LONGEST_REACH = 5  # beyond this, the rows' addresses do not fit in registers


def _rows_by_windows(
    matrix: Pointer, words: Pointer, reach: int, stride: Scalar
) -> dict[tuple[int, ...], list[Pointer]]:
    """The rows of the group's words, keyed by the windows in whose context each word is.

    For example, the key (0, 1) has the words that the first two windows hold and the third lacks.
    """
    rows = defaultdict(list)
    for position in range(2 * reach + GROUP):
        windows = tuple(j for j in range(GROUP) if 0 < abs(position - (reach + j)) <= reach)
        rows[windows].append(matrix.row(words.item(position), stride))
    return rows


@emitted(ROW_LANES)
def gather_group(
    code: Code,
    matrix: FloatArray,
    words: IdArray,
    start: Int,
    reach: Int,
    stride: Int,
    width: Int,
    means: FloatArray,
) -> None:
    """Set each row of `means` (GROUP · stride,) to the mean of one window's context words.

    The group's words are those of `words` from `start` on, and name rows of the flat `matrix`.
    """
    group_words = words + start
    for known_reach in code.cases(reach, range(1, LONGEST_REACH + 1)):
        rows_by_windows = _rows_by_windows(matrix, group_words, known_reach, stride)
        with code.loop(width, ROW_LANES) as d:
            sums = {}
            for windows, rows in rows_by_windows.items():
                sums[windows] = add_up([row[d] for row in rows])
            mean = means + d
            for j in range(GROUP):
                total = add_up(sums[windows] for windows in sums if j in windows)
                mean[0] = total * (0.5 / known_reach)  # a context has 2 · reach words
                mean += stride


@emitted(ROW_LANES)
def scatter_group(
    code: Code,
    matrix: FloatArray,
    words: IdArray,
    start: Int,
    reach: Int,
    stride: Int,
    width: Int,
    changes: FloatArray,
) -> None:
    """Add each row of `changes` (GROUP · stride,) to one window's context words, and clear the row.

    The other arguments are those of `gather_group`.
    """
    group_words = words + start
    for known_reach in code.cases(reach, range(1, LONGEST_REACH + 1)):
        rows_by_windows = _rows_by_windows(matrix, group_words, known_reach, stride)
        with code.loop(width, ROW_LANES) as d:
            window_changes = []
            change = changes + d
            for _ in range(GROUP):
                window_changes.append(change[0])
                change[0] = code.broadcast(0.0)
                change += stride
            for windows, rows in rows_by_windows.items():
                total = add_up(window_changes[j] for j in windows)
                for row in rows:
                    row[d] += total
