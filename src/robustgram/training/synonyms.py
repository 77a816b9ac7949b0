"""Read a user's synonyms, and find them in a corpus's vocabulary."""

from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

import numpy as np

from ..corpus.vocabulary import Vocabulary
from ..runtime.arrays import Longs
from ..runtime.errors import RobustgramError, counted, some, warn
from ..runtime.progress import Progress
from ..text.word_lists import read_groups

_LAYOUT = "Each line needs from 2 to 1,000 synonyms, parted by tabs, commas, semicolons or spaces."


def read_synonyms(path: Path) -> list[list[str]]:
    return list(read_groups(path, _LAYOUT, range(2, 1001)).values())


def synonym_pairs(
    groups: Iterable[list[str]], vocabulary: Vocabulary, name: str, progress: Progress
) -> Longs:
    rows = [{word: vocabulary.find_text(word) for word in group} for group in groups]
    missing = list({word: None for group in rows for word, row in group.items() if row is None})
    found = (sorted({row for row in group.values() if row is not None}) for group in rows)
    pairs = sorted({pair for group in found for pair in combinations(group, 2)})
    if not pairs:
        raise RobustgramError(
            f"No line of {name} has two words of the vocabulary. It lacks {some(missing) or 'none'}"
            ". Check the spelling, or lower --min-count."
        )
    if missing:
        warn(
            f"The vocabulary lacks {counted(len(missing), 'word')} of {name}: {some(missing, 20)}."
        )
    progress.say(f"Pulling together {counted(len(pairs), 'pair')} of synonyms.")
    return np.array(pairs)
