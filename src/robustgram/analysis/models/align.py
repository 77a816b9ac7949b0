"""Turn one model's space to lie on another's (orthogonal Procrustes)."""

from typing import Any

import numpy as np

from ...model.model import Model, changed, contents_of
from ...options import WINDOW_METHODS
from ...runtime.arrays import Floats, unit
from ...runtime.errors import RobustgramError, UsageError, counted, some, warn


def _turned(model: Model, rotation: Floats) -> dict[str, Any]:
    """The model's tensors, turned so that unseen words and `update` follow the vectors."""
    tensors, options = dict(contents_of(model).tensors), model.options
    # Both matrices turn alike, so no prediction changes. Joined end to end, they cannot.
    whole = options.get("method") in WINDOW_METHODS and options["vectors"] != "concat"
    names = {"ngram_map", "fasttext_buckets", *("inputs", "outputs", "ngram_vectors") * whole}
    tensors |= {name: tensors[name] @ rotation for name in names & tensors.keys()}
    if whole and "ngram_map" in tensors:  # its input has turned too
        tensors["ngram_map"][:-1] = rotation.T @ tensors["ngram_map"][:-1]
    return tensors


def align(a: Model, b: Model) -> Model:
    """A copy of `b`, rotated so that the words it shares with `a` lie as near as can be to a's.

    Similarities within `b` do not change, and `a[word]` can then be compared with its vectors.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> a, b = (robustgram.train(texts, dim=3, sample=0, seed=seed) for seed in (1, 2))
    >>> turned = robustgram.align(a, b)
    >>> bool(turned["cat"] @ a["cat"] > turned["cat"] @ a["king"])
    True
    """
    if not (isinstance(a, Model) and isinstance(b, Model)):
        raise UsageError("align takes two models. Open files with robustgram.load.")
    if a.vector_size != b.vector_size:
        raise UsageError(
            f"The models have {a.vector_size} and {b.vector_size} dimensions. "
            "Train both with the same --dim."
        )
    if not (shared := [key for key in b if key in a.key_to_index]):
        raise RobustgramError(
            f"The models have no word in common: one has {some(a.index_to_key)}, and the other "
            f"{some(b.index_to_key)}. Align models of the same language."
        )
    if len(shared) < 2 * a.vector_size:
        warn(
            f"The models share only {counted(len(shared), 'word')} for {a.vector_size} dimensions, "
            "so a rotation can make them look more alike than they are."
        )
    left, _, right = np.linalg.svd(unit(b[shared]).T.astype(np.float64) @ unit(a[shared]))
    rotation = (left @ right).astype(np.float32)
    return changed(b, vectors=b.vectors @ rotation, tensors=_turned(b, rotation))
