from collections import defaultdict

import numpy as np
import pytest

from robustgram.text.ngrams import ngrams


@pytest.mark.parametrize("kind", ["starts", "ends", "anywhere"])
@pytest.mark.parametrize("seed", range(20))
def test_codes_group_words_as_their_ngrams_do(seed, kind):
    random = np.random.default_rng(seed)
    letters = ["a", "b", "<", " ", "é", "\0", "𐍈"]
    sizes = random.integers(0, 11, random.integers(1, 30))
    words = ["".join(letters[i] for i in random.integers(7, size=size)) for size in sizes]
    expected, found = defaultdict(set), defaultdict(list)
    for number, word in enumerate(words):
        marked = (None, *word, None)
        for size in (3, 4, 5) if kind == "anywhere" else range(3, 10):
            places = range(len(marked) - size + 1)
            for at in {"starts": places[:1], "ends": places[-1:], "anywhere": places}[kind]:
                expected[marked[at : at + size]].add(number)
    for number, code in zip(*ngrams(words, kind), strict=True):
        found[code].append(number)
    assert sorted(map(sorted, found.values())) == sorted(map(sorted, expected.values()))


def test_the_codes_that_models_store_stay_the_same():
    def code(*letters):
        running = 1
        for letter in letters:
            running = (running + letter) * 0x9E3779B97F4A7C15 % 2**64
            running ^= running >> 32
        return running - 2**64 * (running >= 2**63)

    assert ngrams(["é"], "anywhere")[1].tolist() == [code(0x110000, 0xE9, 0x110000)]
