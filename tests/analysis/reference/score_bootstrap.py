"""The score bootstrap for one word, and the p-values of words that are tested together."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from .noise import cluster_scores, in_block


@dataclass
class Evidence:
    z: float
    null_z: np.ndarray  # (n_draws,)
    t: float
    P: float
    S: float
    a: np.ndarray  # (n_blocks,)

    @property
    def chance_of_agreement(self):
        """A. "The pooled null", steps 2 and 3."""
        n_effective = (1 + np.sqrt(1 + 8 * self.P)) / 2
        return 2 ** (1 - n_effective)


def couplings(word, H, C, scores):
    """κ (n_blocks, n_blocks). "The products of scores", step 2."""
    C_by_block = [in_block(word, C, g) for g in scores.blocks]
    fitted_by_block = [H @ C_g for C_g in C_by_block]
    kappa = np.zeros((len(C_by_block), len(C_by_block)))
    for g, h in permutations(range(len(kappa)), 2):
        kappa[g, h] = scores.a[g] * scores.a[h] * np.vdot(C_by_block[g], fitted_by_block[h])
    return kappa


def score_products(scores, kappa):
    """G (n_blocks, n_blocks). "The products of scores", steps 1 and 3."""
    sigma2 = np.sum(scores.s**2) / scores.v.sum()
    G = np.einsum("ged,hed->gh", scores.s, scores.s) + sigma2 * kappa
    np.fill_diagonal(G, 0)
    return G


def design_facts(word, C, scores, kappa):
    """K (n_blocks, n_blocks), λ, P₀ and P. "What the design implies"."""
    information = [in_block(word, C, g).T @ in_block(word, C, g) for g in scores.blocks]
    overlaps = np.einsum("gij,hji->gh", information, information)
    own = np.diag(overlaps).copy()
    np.fill_diagonal(overlaps, 0)

    K = np.outer(scores.a, scores.a) * overlaps
    V_signs = np.sum(overlaps * (1 + kappa**2 / (np.outer(scores.v, scores.v) + 1e-30)))
    V_true = V_signs - 2 * np.maximum(scores.a**2 - 1, 0) @ own
    lambda_ = max(V_true / V_signs, 1e-3)
    lost = max(overlaps.sum() - V_true, 0)
    P_0 = overlaps.sum() ** 2 / (2 * np.sum(overlaps**2))
    P = P_0 * (own.sum() / (own.sum() + lost)) ** 2
    return K, lambda_, P_0, P


def ratio(total, G, K):
    """t, for a sum `total` of the products G. "The statistic", steps 1 and 2."""
    Q = np.sum(G**2) - max(np.vdot(G, K), 0) ** 2 / np.sum(K**2)
    return total / np.sqrt(2 * max(Q, 1e-6 * np.sum(G**2)))


def normal_scale(t, P):
    """z. "The statistic", step 3."""
    return np.sign(t) * np.sqrt(max(P - 1, 0) * np.log(1 + t**2 / max(P, 1)))


def score_bootstrap(word, H, C, signs):
    """Test that C'Y has the expectation 0. "The test".

    H (n, n) is the hat matrix without the term, and `signs` (n_draws, 64) has the word's ε.
    """
    scores = cluster_scores(word, H, C)
    S = np.sum((C.T @ word.Y) ** 2) - np.sum(scores.s**2)
    kappa = couplings(word, H, C, scores)
    G = score_products(scores, kappa)
    K, lambda_, P_0, P = design_facts(word, C, scores, kappa)

    t = ratio(S / np.sqrt(lambda_), G, K)
    factor = normal_scale(1.645, P) / normal_scale(1.645, P_0) if P_0 > 1 else 0
    null_z = []
    for epsilon in signs[:, : len(G)]:
        flipped = np.outer(epsilon, epsilon) * G
        null_z.append(factor * normal_scale(ratio(flipped.sum(), flipped, K), P_0))
    return Evidence(normal_scale(t, P), np.array(null_z), t, P, S, scores.a)


def pooled_p_values(z, null_z, chances):
    """Each word's p and least_p. "The pooled null".

    z and the `chances` of agreement are (n_words,), and `null_z` is (n_words, n_draws).
    """
    p = []
    for z_j in z:
        p_draws = (1 + np.sum(null_z >= z_j)) / (1 + null_z.size)
        p_agreement = chances[z >= z_j].sum() / len(z)
        p.append(min(max(p_draws, p_agreement), 1))
    least_p = np.maximum(1 / (1 + null_z.size), chances / len(z))
    return np.array(p), least_p
