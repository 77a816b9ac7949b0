"""What the page shows of a model: how it was made, its words and vectors, and their map."""

import base64
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..model.model import Model, contents_of
from ..options import METHODS, OPTIONS, flag
from ..runtime.arrays import Floats, unit
from ..runtime.progress import Progress
from .page_data import name_texts
from .projection import faithfulness, project

_MEASURED_WORDS = 10_000  # the most frequent, among which typical cosines are measured
_SAMPLED_WORDS = 200  # of the measured words, taken at even steps
_MAP_SIDE = 10_000  # places on the map are whole numbers up to this
_LARGEST_BYTE = 127


def describe_model(model: Model) -> dict[str, Any]:
    """The facts about a model, which `ModelInfo` in `page/types.d.ts` explains one by one."""
    info = model.info()
    corpus = info["corpus"]
    options = info["options"]
    return {
        "texts": name_texts(corpus["name"], options.get("where", [])),
        "method": METHODS.get(options.get("method", "")),
        "tokens": corpus.get("tokens"),
        "documents": corpus.get("documents"),
        "least": options.get("min_count"),
        "dropped": options.get("drop_top"),
        "spelling": bool(options.get("spelling")),
        "yardsticks": _typical_cosines(model.vectors),
        "total": len(model),
        "dim": model.vector_size,
        "losses": [_finite_or_none(loss) for loss in model.history],
        "options": _shown_options(options),
    }


def describe_words(
    model: Model, n_words: int, n_mapped: int, progress: Progress | None = None
) -> dict[str, Any]:
    """The model's first `n_words` with their counts, and the places of `n_mapped` on the map."""
    mapped_vectors = model.vectors[: min(n_words, n_mapped)]
    places = project(mapped_vectors, progress)
    counts = contents_of(model).counts[:n_words]
    return {
        "model": describe_model(model),
        "words": [str(key) for key in model.index_to_key[:n_words]],
        "counts": counts.tolist() if counts.any() else None,
        "places": np.rint(places * _MAP_SIDE).astype(int).ravel().tolist(),
        "faithfulness": faithfulness(mapped_vectors, places),
    }


def encode_vectors(model: Model, n_words: int) -> str:
    """The first vectors (n_words, dim) as signed bytes in Base64.

    Each vector is scaled so that its largest entry is ±127, which does not change its cosines.
    """
    vectors = model.vectors[:n_words]
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-30)
    rounded = np.rint(_LARGEST_BYTE * vectors / largest).astype(np.int8)
    return base64.b64encode(rounded.tobytes()).decode()


def _finite_or_none(loss: float | None) -> float | None:
    return loss if loss is not None and math.isfinite(loss) else None


def _shown_options(options: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The flags that trained a model. Files lose their folders, which may name their owner."""
    shown = []
    for name, value in options.items():
        if value in ("", []):
            continue
        if isinstance(value, list):
            text = ", ".join(value)
        elif name in OPTIONS and OPTIONS[name].file:
            text = Path(value).name
        else:
            text = str(value)
        shown.append((flag(name), text))
    return shown


def _typical_cosines(vectors: Floats) -> list[float]:
    """The cosine that 19 in 20 random pairs stay under, and that of a typical nearest neighbour."""
    unit_vectors = unit(np.array(vectors[:_MEASURED_WORDS]))
    sampled = np.arange(0, len(unit_vectors), 1 + len(unit_vectors) // _SAMPLED_WORDS)
    cosines = unit_vectors[sampled] @ unit_vectors.T
    cosines[np.arange(len(sampled)), sampled] = -1  # a word is not its own neighbour
    of_random_pairs = np.quantile(cosines, 0.95)
    of_nearest_neighbours = np.median(cosines.max(axis=1))
    return [round(float(of_random_pairs), 2), round(float(of_nearest_neighbours), 2)]
