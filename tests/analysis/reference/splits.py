"""One word's best split of the groups, and the range of its change point.

Wherever `sides` is an argument, it is a list with an entry for each split. That entry (n,) is True
for the observations on the split's first side.
"""

import numpy as np

from .noise import in_block


def first_sides(groups, n_groups, ordered):
    """The `sides`, given each observation's group (n,). "The choice of split"."""
    if ordered:
        return [groups <= k for k in range(n_groups)]
    return [groups == k for k in range(n_groups)]


def is_eligible(word, side, n_uses, min_count):
    """Whether both sides have enough, given each observation's uses (n,). "The choice of split"."""
    for rows in (side, ~side):
        n_blocks = len(set(word.blocks[rows]))
        if n_uses[rows].sum() < min_count or rows.sum() < 3 or n_blocks < 2:
            return False
    return True


def partialled_side(word, H_Z, side):
    """x̃ (n,). "The choice of split", steps 1 and 2."""
    x = np.sqrt(word.w) * side
    return x - H_Z @ x


def gain(word, H_Z, side):
    """The gain of one split, or −∞ if it has none. "The choice of split", steps 3 and 4."""
    x_tilde = partialled_side(word, H_Z, side)
    if x_tilde @ x_tilde <= 1e-9 * word.w.sum():
        return -np.inf
    R = word.Y - H_Z @ word.Y
    explained = np.sum((R.T @ x_tilde) ** 2) / (x_tilde @ x_tilde)
    o = np.sqrt(word.w) * (side - np.average(side, weights=word.w))
    noise = o**2 @ np.sum(R**2, axis=1) / (o @ o)
    return explained - noise


def best_split(sides, gains, eligible_splits, ordered):
    """k*, which is one of the `eligible_splits` or has the same sides. "The choice of split"."""
    best = max(eligible_splits, key=lambda k: gains[k])
    if ordered:
        return max(k for k, side in enumerate(sides) if np.array_equal(side, sides[best]))
    return best


def splits_to_test(word, sides, eligible_splits, ordered):
    """The splits whose columns go into the test. "The choice of split"."""
    if not ordered:
        return eligible_splits
    shares = np.array([np.average(sides[k], weights=word.w) for k in eligible_splits])
    nearest = {np.argmin(abs(shares - step / 12)) for step in range(1, 12)}
    return [eligible_splits[index] for index in sorted(nearest)]


def unit_columns(word, H_Z, sides):
    """The test's C (n, n_sides), with x̃ / ‖x̃‖ for each side. "The choice of split"."""
    X_tilde = np.column_stack([partialled_side(word, H_Z, side) for side in sides])
    return X_tilde / np.linalg.norm(X_tilde, axis=0)


def unpicked_size(word, effect, C, evidence):
    """e, without the luck of the choice among the test's columns C. "The luck of picking"."""
    c = effect.contrast_weights @ [1, -1] / np.sqrt(2)  # two levels have this one contrast
    loadings = np.array([in_block(word, C, g).T @ c for g in np.unique(word.blocks)])
    taken_for_noise = evidence.a**2 @ np.sum(loadings**2, axis=1)
    M = (np.sum((C.T @ c) ** 2) - taken_for_noise) / (c @ c) ** 2
    if M <= 0:
        return effect.unclipped_size
    return min(effect.unclipped_size, evidence.S / (M * effect.divisor))


def change_point_posterior(word, H_Z, sides, gains, best):
    """The posterior (n_splits,) of the splits. "The change point", steps 1 to 7."""
    has_gain = np.isfinite(gains)
    if gains[best] <= 0:
        return has_gain / has_gain.sum()

    R = word.Y - H_Z @ word.Y
    x_tilde = partialled_side(word, H_Z, sides[best])
    c = x_tilde / np.linalg.norm(x_tilde)
    delta = R.T @ c
    z = (R - np.outer(c, delta)) @ delta
    block_sums = np.array([z[word.blocks == g].sum() for g in np.unique(word.blocks)])
    Q = max(z @ z, block_sums @ block_sums)
    nu = max(len(z) - np.trace(H_Z) - 1, 1)
    sigma2 = Q / (nu * gains[best])

    likelihoods = np.exp((gains - gains.max()) / (2 * sigma2))
    return likelihoods / likelihoods.sum()


def change_point_range(posterior, best):
    """The lowest and the highest group that may follow the change. "The change point"."""
    cumulative = np.cumsum(posterior)
    low = np.flatnonzero(cumulative >= 0.025)[0]
    high = np.flatnonzero(cumulative >= 0.975)[0]
    return min(low, best) + 1, max(high, best) + 1
