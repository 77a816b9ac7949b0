"""Words that a user adds to a model. They have a vector, but no rows in the trained matrices."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..formats.model_file import Contents
from ..runtime.errors import UsageError


def with_vectors(old: Contents, keys: list[Any], weights: Any, overwrite: bool) -> Contents:
    """A copy with these keys at the end. Old keys keep their vectors, unless `overwrite`."""
    added = [int(key) if isinstance(key, np.integer) else key for key in keys]
    rows, (size, dim) = np.atleast_2d(np.asarray(weights, np.float32)), old.vectors.shape
    if rows.shape != (len(added), dim) or not np.isfinite(rows).all():
        raise UsageError(f"Give {dim} finite numbers for each of the keys.")
    if not all(isinstance(key, type(old.keys[0])) for key in added):
        raise UsageError(f"This model's keys are like {old.keys[0]!r}. Convert the new ones.")
    places = {key: row for row, key in enumerate(old.keys)}
    targets = np.array([places.setdefault(key, len(places)) for key in added], np.int64)
    vectors = np.pad(old.vectors, ((0, len(places) - size), (0, 0)))
    written = (targets >= size) | overwrite
    vectors[targets[written]] = rows[written]
    counts = np.pad(old.counts, (0, len(places) - size))
    return replace(old, keys=list(places), vectors=vectors, counts=counts)


def without_added(old: Contents) -> Contents:
    """The contents with only the words that were trained. It is the same object if that is all."""
    if (size := len(old.tensors.get("inputs", old.keys))) == len(old.keys):
        return old
    return replace(old, keys=old.keys[:size], counts=old.counts[:size], vectors=old.vectors[:size])
