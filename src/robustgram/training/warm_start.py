"""Start training from earlier vectors, as --init does.

The *window methods* are rg, sg and cbow. Their models keep the matrices that were trained, "inputs"
and "outputs", as well as the *served* vectors that are made from those for queries.
"""

import numpy as np

from ..corpus.vocabulary import Vocabulary
from ..methods.fit import InitialVectors
from ..model.model import Model, contents_of, model_without_added_words
from ..options import WINDOW_METHODS
from ..runtime.arrays import Floats, Longs
from ..runtime.errors import RobustgramError, list_some
from .serving import altered_words

_TYPICAL_LENGTH = 2.5  # of a trained input vector


def trained_rows(model: Model, word_ids: Longs, loss: str) -> dict[str, np.ndarray]:
    """The rows for `word_ids` (n,) of each trained matrix that a run with this `loss` can reuse.

    The outputs suit only the loss that trained them. Under the hierarchical loss they never do,
    since they belong to the nodes of the old vocabulary's tree.
    """
    names = ["inputs"]
    if model.options["loss"] == loss and loss != "hierarchical":
        names += ["outputs", "output_biases"]
    tensors = contents_of(model).tensors
    return {name: tensors[name][word_ids] for name in names if name in tensors}


def _scale_to_typical_length(vectors: Floats) -> Floats:
    """Vectors (n, dim) on the scale of ours, since other tools' scales differ a hundredfold."""
    mean_square = np.mean(np.square(vectors, dtype=np.float64))
    length = float(np.sqrt(mean_square * vectors.shape[1]))
    if length == 0:
        length = 1
    return vectors * np.float32(_TYPICAL_LENGTH / length)


class WarmStart:
    """A model to start from.

    A window method's model gives its trained matrices, unless its vectors have been changed since.
    Any other model gives its served vectors.
    """

    def __init__(self, model: Model) -> None:
        is_window_method = model.options.get("method") in WINDOW_METHODS
        self._uses_matrices = is_window_method and not altered_words(model)
        if self._uses_matrices:
            self._model = model_without_added_words(model)
            self.dim = int(model.options["dim"])
        else:
            self._model = model
            self.dim = model.vector_size

    def _match_words(self, vocabulary: Vocabulary) -> dict[int, int]:
        """For each word id of the vocabulary, the model's id for that word, if it has the word.

        The very same key is preferred to another spelling of it, such as Cat for cat.
        """
        model_id_by_word_id: dict[int, int] = {}
        for model_id, key in enumerate(self._model.index_to_key):
            word_id = vocabulary.find_text(key)
            if word_id is None:
                continue
            if word_id not in model_id_by_word_id or vocabulary.keys[word_id] == key:
                model_id_by_word_id[word_id] = model_id
        return model_id_by_word_id

    def initial_vectors(self, vocabulary: Vocabulary, loss: str, name: str) -> InitialVectors:
        """The model's vectors for the words of a corpus. `name` is the model's, for an error."""
        model = self._model
        matches = self._match_words(vocabulary)
        if not matches:
            raise RobustgramError(
                f"{name} and the corpus have no word in common, so training cannot start from "
                f"those vectors. {name} has {list_some(model.index_to_key)}, and the corpus has "
                f"{list_some(vocabulary.keys)}. Give --init vectors of the same language."
            )
        word_ids = np.array(list(matches))
        model_ids = np.array(list(matches.values()))
        if self._uses_matrices:
            return InitialVectors(word_ids, trained_rows(model, model_ids, loss))
        inputs = _scale_to_typical_length(model.vectors[model_ids])
        return InitialVectors(word_ids, {"inputs": inputs})
