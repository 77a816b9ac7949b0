"""The vectors that uses are sorted by: a wide context, and a little of a narrow one."""

import numpy as np

from ...corpus.encoded import keep_chances
from ...kernels.regression import gather
from ...model.model import contents_of
from ...runtime.arrays import Floats, Longs, unit
from ...runtime.parallel import Team
from ..embedders.protocol import around
from ..study.data import StudyData

# These were chosen on CoarseWSD-20 and on merged words.
WIDE, _NARROW, _NARROW_WEIGHT = 25, 3, 0.25
_SAMPLE = 1e-5  # frequent context words count as little as under this subsampling
_CENTRAL, _BATCH = 20_000, 4096  # words that give the centre, and uses that are embedded at a time
_DISTANCES = abs(np.arange(-WIDE, WIDE + 1)).clip(1)


def _weights(study: StudyData) -> tuple[Floats, Floats]:
    """Each word's weight by its row in the model, and the weighted mean of their unit vectors.

    They go by the model's counts if it has any. In texts that were picked for having a word, its
    most telling company is frequent too.
    """
    known, vectors = study.rows >= 0, study.model.vectors
    if not (counts := contents_of(study.model).counts).any():
        counts = np.bincount(study.rows[known], study.corpus.counts[known], len(vectors))
    weights = keep_chances(counts, _SAMPLE).astype("f")
    central = np.argsort(-counts, kind="stable")[:_CENTRAL]
    shares = (weights * counts)[central].astype("f")
    return weights, shares @ unit(vectors[central]) / shares.sum()


def embedded(study: StudyData, places: Longs, forms: Longs, team: Team) -> Floats:
    """A unit vector for the use at each place, or zeros if it has no context."""
    parts = [places[at : at + _BATCH] for at in range(0, len(places), _BATCH)]
    if study.function:
        uses = unit(np.vstack([study.embedder.embed(own, forms) for own in parts]))
        if (filled := uses.any(axis=1)).any():  # a transformer's vectors all point much one way
            uses[filled] -= uses[filled].mean(axis=0)
        return unit(uses)
    if "senses" not in study.of_model:
        study.of_model["senses"] = _weights(study)
    (weights, centre), vectors = study.of_model["senses"], study.model.vectors
    rows = np.append(study.rows, -1)
    rows[forms] = -1

    def batch(own: Longs) -> Floats:
        near = rows[around(study.corpus, own, WIDE)]
        seen = np.flatnonzero(np.bincount(near.ravel() + 1)[1:])
        table, at = unit(vectors[seen]) - centre, np.zeros(len(vectors) + 1, np.int64)
        at[seen] = np.arange(len(seen))
        factors = np.where(near >= 0, weights[near] / np.sqrt(_DISTANCES), 0).astype("f")
        wide, narrow = np.zeros((2, len(own), len(centre)), np.float32)
        for found, reach in ((wide, WIDE), (narrow, _NARROW)) if len(seen) else ():
            inside = reach >= _DISTANCES
            gather(table, at[near.compress(inside, 1)], factors.compress(inside, 1), found)
        return unit(unit(wide) + np.float32(_NARROW_WEIGHT) * unit(narrow))

    return np.vstack(list(team.map(batch, parts)))
