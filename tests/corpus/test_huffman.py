import numpy as np
import pytest

from robustgram.corpus.huffman import Tree, huffman


def codes(counts):
    tree = Tree.of(huffman(np.array(counts)))
    steps = [np.arange(start, stop)[tree.weights[start:stop] > 0] for start, stop in tree.spans]
    return ["".join(str(int(turn)) for turn in tree.turns[path[::-1]]) for path in steps]


def test_a_known_tree():
    assert [len(code) for code in codes([45, 16, 13, 12, 9, 5])] == [1, 3, 3, 3, 4, 4]


@pytest.mark.parametrize("seed", range(10))
def test_codes_are_complete_prefix_free_and_short(seed):
    counts = np.sort(np.random.default_rng(seed).zipf(1.4, 2 + 9 * seed))[::-1]
    found, shares = codes(counts), counts / counts.sum()
    assert sum(2.0 ** -len(code) for code in found) == 1
    assert not any(a.startswith(b) for i, a in enumerate(found) for b in found[:i] + found[i + 1 :])
    assert shares @ [len(code) for code in found] <= 1 - shares @ np.log2(shares)
