"""Find phrases in an encoded corpus, and join their words into one token."""

import numpy as np

from ..arrays import Ids, Key, Longs

FEWEST = 10  # times that a pair must occur
TIGHTNESS = 0.55  # its least normalised PMI (Bouma 2009), which is 1 if its words never part
COMMON, COMMON_TIGHTNESS = 0.002, 0.75  # for words above this share, lest "has been" be a phrase


def _continues(size: int, lines: Longs) -> np.ndarray:
    """Whether each position, and one past the last, is on the same line as the one before."""
    same = np.ones(size + 1, bool)
    same[lines] = False
    return same


def discover(keys: list[Key], ids: Ids, lines: Longs, min_count: int) -> list[list[str]]:
    counts, least = np.bincount(ids, minlength=len(keys)), max(FEWEST, min_count)
    frequent = (counts >= least)[ids]
    at = np.flatnonzero(frequent[:-1] & frequent[1:] & _continues(len(ids), lines)[1:-1])
    codes, together = np.unique(ids[at] * np.int64(len(keys)) + ids[at + 1], return_counts=True)
    (first, second), share = np.divmod(codes, len(keys)), together / max(len(ids), 1)
    pmi = np.log(share * len(ids) ** 2 / counts[first] / counts[second])
    common = np.maximum(counts[first], counts[second]) > COMMON * len(ids)
    needed = -np.where(common, COMMON_TIGHTNESS, TIGHTNESS) * np.log(share)
    tight = (together >= least) & (first != second) & (pmi >= needed)
    return [[str(keys[a]), str(keys[b])] for a, b in zip(first[tight], second[tight], strict=True)]


def join(
    keys: list[Key], ids: Ids, lines: Longs, phrases: list[list[str]]
) -> tuple[list[Key], Ids, np.ndarray]:
    """The keys with the phrases added, the ids with each in its first word's place, and what stays.

    Phrases are taken from the left, and the longest first.
    """
    numbers, size = {key: number for number, key in enumerate(keys)}, len(keys)
    edges: dict[int, int] = {}  # of a trie, from node × size + word. Node w has read the word w.
    ends: dict[int, int] = {}
    for words in (words for words in phrases if all(numbers.get(w, size) < size for w in words)):
        node = numbers[words[0]]
        for word in words[1:]:
            node = edges.setdefault(node * size + numbers[word], size + len(edges))
        ends[node] = numbers.setdefault("_".join(words), len(numbers))
    joined, stays = ids.copy(), np.ones(len(ids), bool)
    if not edges:
        return keys, joined, stays

    codes, targets = np.array(sorted(edges.items())).T
    tokens = np.full(size + len(edges), -1, np.int32)
    tokens[list(ends)] = list(ends.values())
    same, lengths = _continues(len(ids), lines), np.zeros(len(ids), np.int8)
    starts = np.flatnonzero(np.isin(np.arange(size), codes // size)[ids])
    nodes, length, found = ids[starts].astype(np.int64), 1, np.empty_like(ids)
    while len(starts := starts[going := same[starts + length]]):
        wanted = nodes[going] * size + ids[starts + length]
        places = np.minimum(np.searchsorted(codes, wanted), len(codes) - 1)
        hit, length = codes[places] == wanted, length + 1
        starts, nodes = starts[hit], targets[places[hit]]
        whole = tokens[nodes] >= 0
        lengths[starts[whole]], found[starts[whole]] = length, tokens[nodes[whole]]

    free = 0
    for start in np.flatnonzero(lengths).tolist():
        if start >= free:
            free, joined[start] = start + int(lengths[start]), found[start]
            stays[start + 1 : free] = False
    return list(numbers), joined, stays
