"""Match synonyms and earlier vectors to a corpus's vocabulary."""

from collections.abc import Callable, Iterable
from itertools import combinations
from pathlib import Path

import numpy as np

from .arrays import Key, Longs
from .errors import RobustgramError, counted, some, warn
from .methods.fit import Start
from .model import Model
from .options import WINDOW_METHODS
from .progress import Progress
from .text.word_lists import read_groups

_LAYOUT = "Each line needs from 2 to 1,000 synonyms, parted by tabs, commas, semicolons or spaces."
_LENGTH = 2.5  # of a typical trained input vector


def read_synonyms(path: Path) -> list[list[str]]:
    return list(read_groups(path, _LAYOUT, range(2, 1001)).values())


def synonym_pairs(
    groups: Iterable[list[str]], find: Callable[[str], int | None], name: str, progress: Progress
) -> Longs:
    rows = [{word: find(word) for word in group} for group in groups]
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


def raw_vectors(model: Model, theirs: Longs, loss: str) -> dict[str, np.ndarray]:
    """What a window method of ours left, as far as it means the same under this loss."""
    same = model.options["loss"] == loss != "hierarchical"
    names = ("inputs", "outputs", "output_biases") if same else ("inputs",)
    tensors = model._contents.tensors
    return {name: tensors[name][theirs] for name in names if name in tensors}


def width(model: Model) -> int:
    ours = model.options.get("method") in WINDOW_METHODS
    return int(model.options["dim"]) if ours else model.vector_size


def start_from(
    model: Model, keys: list[Key], find: Callable[[Key], int | None], loss: str, name: str
) -> Start:
    """A word takes the vector of its exact key, or else of the first key that folds to it."""
    matches: dict[int, int] = {}
    for theirs, key in enumerate(model.index_to_key):
        row = find(key)
        if row is not None and (row not in matches or keys[row] == key):
            matches[row] = theirs
    if not matches:
        raise RobustgramError(
            f"{name} and the corpus have no word in common. It has {some(model.index_to_key)}, and "
            f"the corpus {some(keys)}. Give --init vectors of the same language."
        )
    rows, places = np.array(list(matches)), np.array(list(matches.values()))
    if model.options.get("method") in WINDOW_METHODS:
        return Start(rows, raw_vectors(model, places, loss))
    vectors = model.vectors[places]  # other tools' scales differ a hundredfold
    typical = float(np.sqrt(np.mean(np.square(vectors, dtype=np.float64)) * vectors.shape[1]))
    return Start(rows, {"inputs": vectors * np.float32(_LENGTH / (typical or 1))})
