"""The vectors that a model serves, from the matrices that its method left."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ..corpus import item_cooccurrence
from ..corpus.encoded import Corpus
from ..formats.tensor_file import Tensors
from ..methods.fit import InitialVectors
from ..methods.ranking import ranked
from ..model.model import Model, as_trained, contents_of
from ..options import Options
from ..runtime.arrays import Floats, Key
from ..runtime.progress import Progress


def _whitened(vectors: Floats, degree: float) -> Floats:
    """The vectors with each singular value to the power 1 − degree, on the same axes and scale."""
    with threadpool_limits(1):  # so that the result is the same on any number of threads
        squares, axes = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
        squares = np.maximum(squares, 1e-6 * squares[-1] + 1e-30)  # empty directions stay empty
        scales = squares ** (-degree / 2)
        scales *= np.sqrt(squares.sum() / (squares @ scales**2))
        whitened: Floats = vectors @ ((axes * scales) @ axes.T).astype(np.float32)
    return whitened


def served(tensors: Mapping[str, Floats], options: Mapping[str, Any]) -> Floats:
    if "ranked" in tensors:
        return tensors["ranked"]
    vectors = tensors["outputs" if options["vectors"] == "output" else "inputs"]
    if options["vectors"] == "concat":
        vectors = np.hstack([vectors, tensors["outputs"]])
    elif options["vectors"] == "sum":
        vectors = vectors + tensors["outputs"]
    if options["center"]:
        vectors = vectors - vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    return _whitened(vectors, options["whiten"]) if options.get("whiten") else vectors


def only_first(tensors: Tensors, words: int) -> Tensors:
    """The tensors without the rarest words, which were only learnt from."""
    cut = ("inputs", "outputs") if words < len(tensors["inputs"]) else ()
    return tensors | {name: tensors[name][:words].copy() for name in cut}


def ranking_tensors(
    tensors: Tensors,
    corpus: Corpus,
    options: Options,
    progress: Progress,
    start: InitialVectors | None,
) -> Tensors:
    """A log's ranked vectors and its co-occurrence counts, which include those of any `start`."""
    items = len(tensors["inputs"])
    counts, seen = item_cooccurrence.count(corpus, options)[:items, :items], corpus.counts.copy()
    if start and start.cooccurrence is not None:
        counts = item_cooccurrence.strongest(counts + start.cooccurrence)
    if start and start.counts is not None:
        seen[start.rows] += start.counts
    kept = item_cooccurrence.as_tensors(counts)
    if options.window <= item_cooccurrence.NARROW:  # order says much, so a direct step counts twice
        counts = (
            counts + item_cooccurrence.count(corpus, replace(options, window=1))[:items, :items]
        )
    vectors = ranked(served(tensors, vars(options)), counts, seen[:items], options, progress)
    return kept | {"ranked": vectors}


def altered_words(model: Model) -> list[Key]:
    """A window method's words whose vectors are no longer those that its matrices give."""
    trained, options = as_trained(model), model.options
    expected = served(contents_of(trained).tensors, options)
    gaps = trained.vectors - expected
    rounding = 1e-4 * max(expected.max(), -expected.min())
    return [trained.index_to_key[row] for row in np.flatnonzero(abs(gaps).max(axis=1) > rounding)]
