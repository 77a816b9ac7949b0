"""Say how far one group's variance may be judged by those of the others (Smyth 2004).

The groups' true variances are taken to be drawn from one scaled inverse χ² distribution. Its
degrees of freedom are many if the groups are about equally noisy, and few if they truly differ.
"""

import math

import numpy as np
from scipy.special import digamma, polygamma

from ...runtime.arrays import Doubles, Longs


def prior_degrees(variances: Doubles, degrees: Longs) -> float:
    """The degrees of freedom of that distribution, or ∞ if nothing shows that the groups differ.

    `variances` (n_groups, dim) are estimates with the `degrees` (n_groups,) of freedom. Each
    dimension says how far they scatter, so a few groups are enough.
    """
    is_measured = (degrees > 0) & variances.any(axis=1)
    variances = variances[is_measured]
    variances = variances[:, variances.all(axis=0)]
    n_groups, dim = variances.shape
    if n_groups < 2 or dim == 0:
        return math.inf

    # The logarithm of an estimated variance has a known bias, and a known variance of its own.
    half_degrees = degrees[is_measured] / 2
    biases = digamma(half_degrees) - np.log(half_degrees)
    logarithms = np.log(variances) - biases[:, None]
    weights = 1 / polygamma(1, half_degrees)

    # The scatter beyond that is the variance of the true logarithms (DerSimonian & Laird 1986).
    deviations = logarithms - np.average(logarithms, axis=0, weights=weights)
    excess = (weights @ deviations**2).mean() - (n_groups - 1)
    true_variance = float(excess / (weights.sum() - weights @ weights / weights.sum()))
    if true_variance <= 0:
        return math.inf
    # With d degrees of freedom, that variance is trigamma(d / 2), which is close to 2/d + 2/d².
    return (1 + math.sqrt(1 + 2 * true_variance)) / true_variance
