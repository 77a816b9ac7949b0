"""Words that a user adds to a model. They have a vector, but no rows in the trained matrices."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..formats.model_file import Contents
from ..runtime.errors import UsageError


def with_added_words(
    contents: Contents, keys: list[Any], vectors: Any, overwrite: bool
) -> Contents:
    """A copy of the contents with these keys at the end, and their `vectors` (n_keys, dim).

    A key that is there already keeps its word id. It keeps its vector too, unless `overwrite`.
    """
    keys = [int(key) if isinstance(key, np.integer) else key for key in keys]
    new_vectors = np.atleast_2d(np.asarray(vectors, np.float32))
    n_old_words, dim = contents.vectors.shape
    if new_vectors.shape != (len(keys), dim) or not np.isfinite(new_vectors).all():
        raise UsageError(
            f"add_vectors needs one vector for each key. Give {dim} finite numbers for each of the "
            "keys."
        )
    example_key = contents.keys[0]
    if not all(isinstance(key, type(example_key)) for key in keys):
        raise UsageError(
            f"This model's keys are like {example_key!r}, but some of the new keys are of another "
            "type. Convert the new keys to match."
        )

    id_by_key = {key: word_id for word_id, key in enumerate(contents.keys)}
    for key in keys:
        if key not in id_by_key:
            id_by_key[key] = len(id_by_key)
    n_new_words = len(id_by_key) - n_old_words
    all_vectors = np.pad(contents.vectors, ((0, n_new_words), (0, 0)))
    all_counts = np.pad(contents.counts, (0, n_new_words))

    word_ids = np.array([id_by_key[key] for key in keys], np.int64)
    if overwrite:
        all_vectors[word_ids] = new_vectors
    else:
        is_new = word_ids >= n_old_words
        all_vectors[word_ids[is_new]] = new_vectors[is_new]
    return replace(contents, keys=list(id_by_key), vectors=all_vectors, counts=all_counts)


def without_added_words(contents: Contents) -> Contents:
    """The contents with only the words that were trained, or the same object if all were."""
    if "inputs" not in contents.tensors:  # the vectors were imported
        return contents
    n_trained = len(contents.tensors["inputs"])
    if n_trained == len(contents.keys):
        return contents
    return replace(
        contents,
        keys=contents.keys[:n_trained],
        counts=contents.counts[:n_trained],
        vectors=contents.vectors[:n_trained],
    )
