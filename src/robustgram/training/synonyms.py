"""Read a user's synonyms, and find them in a corpus's vocabulary."""

from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

import numpy as np

from ..corpus.vocabulary import Vocabulary
from ..runtime.arrays import Longs
from ..runtime.errors import RobustgramError, counted, list_some, warn
from ..runtime.progress import Progress
from ..text.word_lists import read_groups

_GROUP_SIZES = range(2, 1001)
_LAYOUT = "Each line needs from 2 to 1,000 synonyms, parted by tabs, commas, semicolons or spaces."
_MISSING_SHOWN = 20  # words in a warning


def read_synonyms(path: Path) -> list[list[str]]:
    """The group of synonyms on each line of a file."""
    return list(read_groups(path, _LAYOUT, _GROUP_SIZES).values())


def synonym_pairs(
    groups: Iterable[list[str]], vocabulary: Vocabulary, file_name: str, progress: Progress
) -> Longs:
    """The word ids (n_pairs, 2) of each two synonyms in the vocabulary, sorted and listed once."""
    pairs: set[tuple[int, int]] = set()
    missing_words = []
    for group in groups:
        word_ids = set()
        for word in group:
            word_id = vocabulary.find_text(word)
            if word_id is None:
                missing_words.append(word)
            else:
                word_ids.add(word_id)
        pairs.update(combinations(sorted(word_ids), 2))
    missing_words = list(dict.fromkeys(missing_words))

    if not pairs:
        listing = list_some(missing_words) if missing_words else "none"
        raise RobustgramError(
            f"No line of {file_name} has two words of the vocabulary, so there are no synonyms to "
            f"pull together. The vocabulary lacks {listing}. Check the spelling, or lower "
            "--min-count."
        )
    if missing_words:
        warn(
            f"The vocabulary lacks {counted(len(missing_words), 'word')} of {file_name}: "
            f"{list_some(missing_words, _MISSING_SHOWN)}. Only the other synonyms are pulled "
            "together. Check the spelling, or lower --min-count."
        )
    progress.say(f"Pulling together {counted(len(pairs), 'pair')} of synonyms.")
    return np.array(sorted(pairs))
