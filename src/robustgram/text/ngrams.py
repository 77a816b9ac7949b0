"""Words' character n-grams, as 64-bit codes. Saved models hold the codes, so they cannot change."""

from collections.abc import Sequence

import numpy as np

from ..runtime.arrays import Longs

# The sizes of each kind of n-gram. A mark at each end of a word counts as a character.
KINDS = {"starts": range(3, 10), "ends": range(3, 10), "anywhere": range(3, 6)}
_EDGE = 0x110000  # that mark, which is no character
_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def ngrams(words: Sequence[str], kind: str) -> tuple[Longs, Longs]:
    """Each word's distinct n-grams of a kind, as the word's number and the code, by code."""
    lengths = np.array([len(word) + 2 for word in words])
    text = "".join(f" {word} " for word in words).encode("utf-32-le", "surrogatepass")
    letters, ends = np.frombuffer(text, "<u4").astype(np.uint64), np.cumsum(lengths)
    letters[ends - 1] = letters[ends - lengths] = _EDGE
    owners = np.repeat(np.arange(len(words)), lengths)

    running, found = np.ones(len(letters), np.uint64), []
    for size in range(1, min(max(KINDS[kind]), len(letters)) + 1):
        running = (running[: len(letters) - size + 1] + letters[size - 1 :]) * _FACTOR
        running ^= running >> np.uint64(32)
        if size in KINDS[kind]:
            wanted = owners[: len(running)] == owners[size - 1 :]
            if kind != "anywhere":
                wanted &= letters[0 if kind == "starts" else size - 1 :][: len(running)] == _EDGE
            found.append((owners[: len(running)][wanted], running[wanted].view(np.int64)))
    if not found:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    numbers, codes = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(codes, kind="stable")  # within a size, the words are already in order
    numbers, codes = numbers[order], codes[order]
    fresh = np.append(True, (codes[1:] != codes[:-1]) | (numbers[1:] != numbers[:-1]))
    return numbers[fresh[: len(codes)]], codes[fresh[: len(codes)]]
