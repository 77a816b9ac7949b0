"""The one test: a wild cluster bootstrap of a squared length.

Under the null, each cluster's score s_g is as likely as −s_g. The statistic is the debiased
‖Σ s_g‖², and its null is Σ_{g≠h} ε_g ε_h s_g·s_h for random signs ε. Draws do not reach the far
tail. But with ε uniform on a sphere the null is a ratio of quadratic forms in normal variables,
whose tail a saddlepoint gives. The p-value is the larger of the two.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...kernels.regression import chances_positive
from ...runtime.arrays import Doubles
from .drift import BLOCKS
from .fit import Fit
from .sums import squares

LEAST_P = 1e-10  # a bound, since no text can show that the tail is right so far out
_CHECKED = 0.15  # the p below which signs are drawn. Above it, the difference decides nothing.
_SIGNS = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), (2000, BLOCKS))


def least_p(clusters: Any) -> Any:
    """The chance that so many clusters all agree in sign."""
    return np.maximum(0.5 ** (np.clip(clusters, 1, BLOCKS) - 1), LEAST_P)


def _gram(vectors: Any) -> Doubles:
    products: Doubles = (vectors @ vectors.transpose(0, 2, 1)).astype(float)
    return products


def _on_sphere(products: Doubles, statistic: Doubles, used: NDArray[np.bool_]) -> Doubles:
    """P(ε'Gε ≥ statistic), for ε on the sphere that gives ε'Gε the variance that signs would."""
    number, diagonal = used.sum(axis=1).clip(1), np.arange(used.shape[1])
    form = products * np.sqrt(1 + 2 / number)[:, None, None]
    form[:, diagonal, diagonal] = np.where(used, -(statistic / number)[:, None], 0)
    chances_positive(np.asarray(np.linalg.eigvalsh(form), float), p := np.empty(len(used)))
    return p


def wild_test(null: Fit, parts: Doubles) -> tuple[Doubles, Doubles]:
    """For each word, the p-value that the estimates with these parts are all 0, and its floor.

    `null` holds all that is not under test, and the parts are at right angles to its columns.
    """
    # A word weighs documents otherwise than the drift does. If long ones differ from short ones,
    # that leaves a small bias, which would be found if their common noise were allowed to cancel.
    scores, fits = null.scores(parts, cautious=True)
    products, diagonal = _gram(scores.vectors), np.arange(fits.shape[1])
    noise = products[:, diagonal, diagonal]
    statistic = squares(null.estimates(parts)).sum(axis=1) - noise.sum(axis=1)
    # Fitting makes residuals point away from one another, by σ² times their fits' products.
    products += (noise.sum(axis=1) / (scores.sizes.sum(axis=1) + 1e-300))[:, None, None] * _gram(
        fits
    )
    products[:, diagonal, diagonal] = 0
    p = _on_sphere(products, statistic, noise > 0)
    for at in np.flatnonzero(p < _CHECKED).tolist():
        signs = _SIGNS[:, : len(diagonal)]
        flipped = np.einsum("ij,ij->i", signs @ products[at].astype("f"), signs)
        p[at] = max(p[at], np.mean(flipped >= statistic[at]))
    least = least_p(((scores.scales > 0) & (noise > 0)).sum(axis=1))
    return np.maximum(p, least), least
