"""Start training from earlier vectors."""

import numpy as np

from ..corpus.vocabulary import Vocabulary
from ..methods.fit import Start
from ..model.model import Model, contents_of
from ..options import WINDOW_METHODS
from ..runtime.arrays import Longs
from ..runtime.errors import RobustgramError, some

_LENGTH = 2.5  # of a typical trained input vector


def raw_vectors(model: Model, theirs: Longs, loss: str) -> dict[str, np.ndarray]:
    """These rows of a window method's matrices, as far as they suit training under this loss."""
    same = model.options["loss"] == loss != "hierarchical"
    names = ("inputs", "outputs", "output_biases") if same else ("inputs",)
    tensors = contents_of(model).tensors
    return {name: tensors[name][theirs] for name in names if name in tensors}


def width(model: Model) -> int:
    ours = model.options.get("method") in WINDOW_METHODS
    return int(model.options["dim"]) if ours else model.vector_size


def start_from(model: Model, vocabulary: Vocabulary, loss: str, name: str) -> Start:
    """Give each word the model's vector for that very key, or else for another spelling of it."""
    matches: dict[int, int] = {}
    for theirs, key in enumerate(model.index_to_key):
        row = vocabulary.find_text(key)
        if row is not None and (row not in matches or vocabulary.keys[row] == key):
            matches[row] = theirs
    if not matches:
        raise RobustgramError(
            f"{name} and the corpus have no word in common. It has {some(model.index_to_key)}, and "
            f"the corpus {some(vocabulary.keys)}. Give --init vectors of the same language."
        )
    rows, places = np.array(list(matches)), np.array(list(matches.values()))
    if model.options.get("method") in WINDOW_METHODS:
        return Start(rows, raw_vectors(model, places, loss))
    vectors = model.vectors[places]  # other tools' scales differ a hundredfold
    typical = float(np.sqrt(np.mean(np.square(vectors, dtype=np.float64)) * vectors.shape[1]))
    return Start(rows, {"inputs": vectors * np.float32(_LENGTH / (typical or 1))})
