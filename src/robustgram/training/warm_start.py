"""Start training from earlier vectors."""

import numpy as np

from ..corpus.vocabulary import Vocabulary
from ..methods.fit import InitialVectors
from ..model.model import Model, as_trained, contents_of
from ..options import WINDOW_METHODS
from ..runtime.arrays import Longs
from ..runtime.errors import RobustgramError, some
from .serving import altered_words

_LENGTH = 2.5  # of a typical trained input vector


def raw_vectors(model: Model, theirs: Longs, loss: str) -> dict[str, np.ndarray]:
    """These rows of a window method's matrices, as far as they suit training under this loss."""
    same = model.options["loss"] == loss != "hierarchical"
    names = ("inputs", "outputs", "output_biases") if same else ("inputs",)
    tensors = contents_of(model).tensors
    return {name: tensors[name][theirs] for name in names if name in tensors}


class WarmStart:
    """A model to start from: by its trained matrices, unless its vectors were changed since."""

    def __init__(self, model: Model) -> None:
        self._raw = model.options.get("method") in WINDOW_METHODS and not altered_words(model)
        self._model = as_trained(model) if self._raw else model
        self.width = int(model.options["dim"]) if self._raw else model.vector_size

    def start(self, vocabulary: Vocabulary, loss: str, name: str) -> InitialVectors:
        """Give each word the model's vector for that very key, or for another spelling of it."""
        model, matches = self._model, dict[int, int]()
        for theirs, key in enumerate(model.index_to_key):
            row = vocabulary.find_text(key)
            if row is not None and (row not in matches or vocabulary.keys[row] == key):
                matches[row] = theirs
        if not matches:
            raise RobustgramError(
                f"{name} and the corpus have no word in common. It has {some(model.index_to_key)}, "
                f"and the corpus {some(vocabulary.keys)}. Give --init vectors of the same language."
            )
        rows, places = np.array(list(matches)), np.array(list(matches.values()))
        if self._raw:
            return InitialVectors(rows, raw_vectors(model, places, loss))
        vectors = model.vectors[places]  # other tools' scales differ a hundredfold
        typical = float(np.sqrt(np.mean(np.square(vectors, dtype=np.float64)) * vectors.shape[1]))
        return InitialVectors(rows, {"inputs": vectors * np.float32(_LENGTH / (typical or 1))})
