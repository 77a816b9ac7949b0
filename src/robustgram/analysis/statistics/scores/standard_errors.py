"""How far a document's score would differ if the document went on in the same manner.

Tokens are not independent, so the evidence is how far the quarters of the document differ. That
gives only three degrees of freedom. So each variance is drawn towards what documents of the same
length have, as far as the documents are alike in that (Smyth 2004).
"""

import math

import numpy as np

from ....runtime.arrays import Doubles, Longs
from ..cells.design import TINY
from ..moderation import prior_degrees

N_PARTS = 4


def variances_of_parts(weights: Doubles, sums: Doubles) -> Doubles:
    """The variance of each document's weighted mean. The arguments are (n_documents, N_PARTS)."""
    totals = weights.sum(axis=1, keepdims=True) + TINY
    errors = (sums - weights * sums.sum(axis=1, keepdims=True) / totals) / totals
    variances: Doubles = (errors**2).sum(axis=1) * N_PARTS / (N_PARTS - 1)
    return variances


def moderated_errors(variances: Doubles, lengths: Longs) -> Doubles:
    """The standard errors of documents with these `variances` and `lengths`, all (n_documents,)."""
    _, octaves = np.unique(np.log2(lengths).astype(int), return_inverse=True)
    per_token = np.bincount(octaves, variances * lengths) / np.bincount(octaves)
    usual = per_token[octaves] / lengths

    degrees = N_PARTS - 1
    relative = variances / (usual + TINY)
    prior = prior_degrees(relative[:, None], np.full(len(lengths), degrees))
    own_share = 0.0 if math.isinf(prior) else degrees / (degrees + prior)
    errors: Doubles = np.sqrt(own_share * variances + (1 - own_share) * usual)
    return errors
