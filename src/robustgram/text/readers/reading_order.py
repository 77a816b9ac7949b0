"""What ALTO and PAGE share: a list of IDs that gives the order in which a page is read."""

from collections.abc import Iterable, Mapping
from math import inf


def reading_rank(ids: Iterable[str], rank_by_id: Mapping[str, int]) -> float:
    """The rank of a block, given its ID and then those of the blocks around it.

    The first ID that has a rank decides. A block with none is read after all the others.
    """
    for block_id in ids:
        if block_id in rank_by_id:
            return rank_by_id[block_id]
    return inf
