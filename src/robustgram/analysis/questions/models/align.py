"""Turn one model's space to lie on another's (orthogonal Procrustes)."""

from typing import Any

import numpy as np

from ....model.model import Model, contents_of, with_replaced_contents
from ....options import WINDOW_METHODS
from ....runtime.arrays import Floats, unit
from ....runtime.errors import RobustgramError, UsageError, counted, list_some, warn


def align(a: Model, b: Model) -> Model:
    """Return a copy of the model `b` whose vectors can be compared with those of the model `a`.

    The vectors of two models that were trained apart cannot be compared directly. The copy is
    therefore rotated, so that each word that both models have lies as near as possible to its
    vector in `a`. The similarities between the words of `b` do not change.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> a, b = (robustgram.train(texts, dim=3, sample=0, seed=seed) for seed in (1, 2))
    >>> turned = robustgram.align(a, b)
    >>> bool(turned["cat"] @ a["cat"] > turned["cat"] @ a["king"])
    True
    """
    if not (isinstance(a, Model) and isinstance(b, Model)):
        raise UsageError(
            "align takes two models. If you have their files, open each with robustgram.load first."
        )
    if a.vector_size != b.vector_size:
        raise UsageError(
            f"The models have {a.vector_size} and {b.vector_size} dimensions, so they cannot be "
            "aligned. Train both with the same --dim."
        )
    shared_words = [word for word in b if word in a.key_to_index]
    if not shared_words:
        raise RobustgramError(
            f"The models have no word in common: one has {list_some(a.index_to_key)}, and the "
            f"other {list_some(b.index_to_key)}. Align models of the same language."
        )
    if len(shared_words) < 2 * a.vector_size:
        warn(
            f"The models share only {counted(len(shared_words), 'word')} for {a.vector_size} "
            "dimensions, so aligning can make them look more alike than they are. Train them on "
            "more text, or with a smaller --dim."
        )

    # The rotation R that minimises ‖BR − A‖ is UV', where UΣV' is the SVD of B'A.
    cross_products = unit(b[shared_words]).T.astype(np.float64) @ unit(a[shared_words])
    u, _, v_transposed = np.linalg.svd(cross_products)
    rotation = (u @ v_transposed).astype(np.float32)
    return with_replaced_contents(
        b, vectors=b.vectors @ rotation, tensors=_rotated_tensors(b, rotation)
    )


def _rotated_tensors(model: Model, rotation: Floats) -> dict[str, Any]:
    """The model's other matrices, rotated as its vectors are.

    The vectors of unseen words then lie in the new space too. So does any further training by
    `update`, which refuses a model whose weights could not be rotated. These are the matrices:

    - `inputs`, `outputs` and `ngram_vectors` are weights of training: for words, for context words,
      and for runs of letters. Only the methods that slide a window over the text have them.
    - `ngram_map` is an affine map, from the mean of a word's `ngram_vectors` to the word's vector.
    - `fasttext_buckets` has the vectors of runs of letters, in a model that fastText trained.
    """
    tensors = dict(contents_of(model).tensors)
    rotated_names = {"ngram_map", "fasttext_buckets"}  # these give vectors in the model's space

    # If the input and output matrices rotate alike, no prediction changes. That cannot be done
    # where the model's vectors are those two joined end to end.
    options = model.options
    rotates_weights = options.get("method") in WINDOW_METHODS and options["vectors"] != "concat"
    if rotates_weights:
        rotated_names |= {"inputs", "outputs", "ngram_vectors"}
    for name in rotated_names & tensors.keys():
        tensors[name] = tensors[name] @ rotation

    if rotates_weights and "ngram_map" in tensors:
        # The map's output was rotated above, and its input has now rotated too.
        # The last row is the intercept, which has no input.
        tensors["ngram_map"][:-1] = rotation.T @ tensors["ngram_map"][:-1]
    return tensors
