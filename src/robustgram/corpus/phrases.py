"""Find phrases in an encoded corpus, and join their words into one token."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from ..runtime.arrays import Ids, Key, Longs
from .encoded import Corpus

FEWEST = 10  # times that a pair must occur
TIGHTNESS = 0.55  # its least normalised PMI (Bouma 2009), which is 1 if its words never part
COMMON, COMMON_TIGHTNESS = 0.002, 0.75  # for words above this share, lest "has been" be a phrase


def _continues(size: int, lines: Longs) -> np.ndarray:
    """Whether each position, and one past the last, is on the same line as the one before."""
    same = np.ones(size + 1, bool)
    same[0] = same[lines] = False
    return same


def discover(corpus: Corpus, min_count: int) -> list[list[str]]:
    keys, counts, size = corpus.keys, corpus.counts, len(corpus.ids)
    least, pairs = max(FEWEST, min_count), csr_array((len(keys),) * 2)
    for _, ids, ends in corpus.stretches(by_lines=True):
        frequent = (counts >= least)[ids]
        at = np.flatnonzero(frequent[:-1] & frequent[1:] & _continues(len(ids), ends)[1:-1])
        pairs += csr_array((np.ones(len(at)), (ids[at], ids[at + 1])), pairs.shape)
    pairs.sort_indices()
    (first, second), together = pairs.tocoo().coords, pairs.data
    share = together / max(size, 1)
    pmi = np.log(share * size**2 / counts[first] / counts[second])
    common = np.maximum(counts[first], counts[second]) > COMMON * size
    needed = -np.where(common, COMMON_TIGHTNESS, TIGHTNESS) * np.log(share)
    tight = (together >= least) & (first != second) & (pmi >= needed)
    return [[str(keys[a]), str(keys[b])] for a, b in zip(first[tight], second[tight], strict=True)]


def joiner(
    keys: list[Key], phrases: list[list[str]]
) -> tuple[list[Key], Callable[[Ids, Longs], Ids]]:
    """The keys with the phrases added, and the change for `Corpus.rewritten`.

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
    if not edges:
        return keys, lambda ids, _: ids

    codes, targets = np.array(sorted(edges.items())).T
    tokens = np.full(size + len(edges), -1, np.int32)
    tokens[list(ends)] = list(ends.values())
    opens = np.isin(np.arange(size), codes // size)

    def join(ids: Ids, lines: Longs) -> Ids:
        same, lengths = _continues(len(ids), lines), np.zeros(len(ids), np.int8)
        starts = np.flatnonzero(opens[ids])
        nodes, length, found = ids[starts].astype(np.int64), 1, np.empty_like(ids)
        while len(starts := starts[going := same[starts + length]]):
            wanted = nodes[going] * size + ids[starts + length]
            places = np.minimum(np.searchsorted(codes, wanted), len(codes) - 1)
            hit, length = codes[places] == wanted, length + 1
            starts, nodes = starts[hit], targets[places[hit]]
            whole = tokens[nodes] >= 0
            lengths[starts[whole]], found[starts[whole]] = length, tokens[nodes[whole]]

        joined, free = ids.copy(), 0
        for start in np.flatnonzero(lengths).tolist():
            if start >= free:
                free, joined[start] = start + int(lengths[start]), found[start]
                joined[start + 1 : free] = -1
        return joined

    return list(numbers), join
