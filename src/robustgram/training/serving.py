"""The vectors that a model serves, from the matrices that its method left."""

from collections.abc import Mapping

import numpy as np

from ..model.model import Model, as_trained, contents_of
from ..runtime.arrays import Floats, Key


def served(tensors: Mapping[str, Floats], which: str, center: bool) -> Floats:
    vectors = tensors["outputs" if which == "output" else "inputs"]
    if which == "concat":
        vectors = np.hstack([vectors, tensors["outputs"]])
    elif which == "sum":
        vectors = vectors + tensors["outputs"]
    if center:
        vectors = vectors - vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    return vectors


def altered_words(model: Model) -> list[Key]:
    """A window method's words whose vectors are no longer those that its matrices give."""
    trained, options = as_trained(model), model.options
    expected = served(contents_of(trained).tensors, options["vectors"], options["center"])
    gaps = trained.vectors - expected
    rounding = 1e-4 * max(expected.max(), -expected.min())
    return [trained.index_to_key[row] for row in np.flatnonzero(abs(gaps).max(axis=1) > rounding)]
