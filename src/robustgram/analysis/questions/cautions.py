"""Say where a few documents or authors have most of a word's uses."""

import numpy as np
from numpy.typing import NDArray

from ..regression.rows import Observations
from ..regression.sums import runs
from ..sample import Sample

_FEW = 5  # clusters with equal shares, below which a side's uses are those of a few


def dominant(sample: Sample, rows: Observations, members: NDArray[np.bool_]) -> str:
    """The document that has most of these rows' uses, or nothing."""
    uses = rows.uses * members
    most = int(uses.argmax())
    return sample.study.place(int(rows.documents[most])) if 2 * uses[most] > uses.sum() else ""


def narrow_base(
    sample: Sample, rows: Observations, first: NDArray[np.bool_], names: tuple[str, str]
) -> str:
    """A flag if one document, or a few documents or clusters, have one side's uses."""
    for side in (first, ~first):
        if place := dominant(sample, rows, side):
            return f"document: {place}"
    for side, name in zip((first, ~first), names, strict=True):
        uses = np.bincount(runs(rows.units), rows.uses * side)
        if uses.sum() ** 2 < _FEW * (uses @ uses):
            most = 1 + np.count_nonzero(2 * np.sort(uses)[::-1].cumsum() <= uses.sum())
            noun = f"by {clusters.name}" if (clusters := sample.design.clusters) else "documents"
            return f"few sources: {most} ({noun}) for most uses in {name}"
    return ""
