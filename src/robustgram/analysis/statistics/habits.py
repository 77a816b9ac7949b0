"""Test whether texts choose between two forms by a habit that they show in other words too.

A text that writes "bey" and "seyn" also writes "freyheit". But a text that has "kings" for "king"
is hardly more likely to have "dogs" for "dog". So several pairs with the same change of letters,
the *witnesses*, vote on whether each text leans to the first or the second form. A pair *follows
the habit* if the second form's share is higher by over a half in the texts that lean to it.

Each text counts once for a pair, however often it has the words. No pair votes on itself.
docs/methods/spelling-variants.md has the formulas.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Bools, Doubles, Longs

_LEAST_CONTRAST = 0.5  # between the second form's shares in the two kinds of text
_CHANCE_OF_HABIT = 0.01  # that a change of letters is a habit of spelling, before any evidence
_N_ROUNDS = 3  # in which the witnesses are weighed anew
_N_STEPS = 24  # of the grids on which shares are integrated out
_ROUNDING_ERROR = 1e-9  # a smaller leaning is what remains of votes that cancel
_TINY = 1e-300  # keeps a Bayes factor finite


class Choices(NamedTuple):
    """Which form of one pair each text uses."""

    texts: Longs  # (n_texts,), rising: the texts that have either form
    shares: Doubles  # (n_texts,): the second form's share of the pair's uses in each


def choices_of(first_texts: Longs, second_texts: Longs) -> Choices:
    """A pair's choices, from the text (n_uses,) of each use of its first and its second form."""
    texts, positions = np.unique(np.append(first_texts, second_texts), return_inverse=True)
    n_second = np.bincount(positions[len(first_texts) :], minlength=len(texts))
    return Choices(texts, n_second / np.bincount(positions))


def _make_grid() -> tuple[Doubles, Doubles, Doubles]:
    """The grid of the second form's shares in the two kinds of text, and both priors on it.

    This gives the logarithms (4, n_points) of the chances of a table's cells, and the weights
    (n_points,) under the hypothesis that the pair follows the habit and under its rival.
    """
    midpoints = (np.arange(_N_STEPS) + 0.5) / _N_STEPS
    shares = np.sin(midpoints * np.pi / 2) ** 2  # the quantiles of the Jeffreys prior
    in_first = np.repeat(shares, _N_STEPS)
    in_second = np.tile(shares, _N_STEPS)
    log_chances = np.log([1 - in_first, in_first, 1 - in_second, in_second])

    contrasts = in_second - in_first
    follows = contrasts > _LEAST_CONTRAST
    is_weak = np.abs(contrasts) <= _LEAST_CONTRAST
    is_equal = contrasts == 0
    rival = (is_weak / is_weak.sum() + is_equal / is_equal.sum()) / 2
    return log_chances, follows / follows.sum(), rival


_LOG_CHANCES, _PRIOR_IF_FOLLOWING, _PRIOR_IF_NOT = _make_grid()


def bayes_factors(tables: Doubles) -> Doubles:
    """How much likelier (n_pairs,) each table is if its pair follows the habit than if not.

    `tables` (n_pairs, 4) counts texts: those that lean to the first form and use the first and the
    second, and then those that lean to the second form and use the first and the second.
    """
    log_likelihoods = tables @ _LOG_CHANCES
    likelihoods = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
    if_following = likelihoods @ _PRIOR_IF_FOLLOWING + _TINY
    if_not = likelihoods @ _PRIOR_IF_NOT + _TINY
    factors: Doubles = if_following / if_not
    return factors


def _tables(pairs: Longs, shares: Doubles, leanings: Doubles, n_pairs: int) -> Doubles:
    """The tables (n_pairs, 4) of `bayes_factors`. The arrays have an entry for each pair and text.

    A text that has both forms is divided between them, and one with no leaning is left out.
    """
    columns = []
    for leans in (leanings < -_ROUNDING_ERROR, leanings > _ROUNDING_ERROR):
        columns.append(np.bincount(pairs, leans * (1 - shares), n_pairs))
        columns.append(np.bincount(pairs, leans * shares, n_pairs))
    return np.column_stack(columns)


def _pool(factors: Doubles) -> tuple[float, Doubles]:
    """The share of a change's pairs that follow the habit, and each witness's chance (n,) of it.

    `factors` (n,) are the witnesses' Bayes factors. Most changes are no habit, and then hardly any
    pair follows. For a habit, any share of the pairs is as likely as any other.
    """
    shares = np.append(1e-6, (np.arange(_N_STEPS) + 0.5) / _N_STEPS)
    prior = np.append(1 - _CHANCE_OF_HABIT, np.full(_N_STEPS, _CHANCE_OF_HABIT / _N_STEPS))
    if_following = shares[:, None] * factors  # (n_shares, n)
    likelihoods = if_following + (1 - shares[:, None])
    log_posterior = np.log(prior) + np.log(likelihoods).sum(axis=1)
    posterior = np.exp(log_posterior - log_posterior.max())
    posterior /= posterior.sum()
    return float(posterior @ shares), posterior @ (if_following / likelihoods)


@dataclass(frozen=True, eq=False)
class Habit:
    """What the witnesses of one change of letters say of the texts."""

    share_following: float  # of the pairs that have this change
    witness_chances: Doubles  # (n_witnesses,): that each follows the habit
    # These three have an entry (n_votes,) for each witness and each text that has it.
    vote_witnesses: Longs
    vote_texts: Longs
    votes: Doubles  # above 0 for the second form

    def chance_of_following(self, choices: Choices, may_vote: Bools) -> float:
        """The chance that a pair follows the habit of the witnesses that `may_vote` marks."""
        positions = choices.texts.searchsorted(self.vote_texts).clip(max=len(choices.texts) - 1)
        is_counted = (choices.texts[positions] == self.vote_texts) & may_vote[self.vote_witnesses]
        leanings = np.zeros(len(choices.texts))
        np.add.at(leanings, positions[is_counted], self.votes[is_counted])
        table = _tables(np.zeros_like(choices.texts), choices.shares, leanings, n_pairs=1)
        if_following = self.share_following * bayes_factors(table)[0]
        return float(if_following / (if_following + 1 - self.share_following))


def fit_habit(witnesses: Sequence[Choices]) -> Habit:
    """Find out together how each text leans, and which of the witnesses follow that."""
    n_witnesses = len(witnesses)
    n_texts = [len(witness.texts) for witness in witnesses]
    vote_witnesses = np.repeat(np.arange(n_witnesses), n_texts)
    vote_texts = np.concatenate([witness.texts for witness in witnesses])
    shares = np.concatenate([witness.shares for witness in witnesses])
    _, text_numbers = np.unique(vote_texts, return_inverse=True)

    # A vote is how far the text departs from the pair's usual choice. So a pair of different words,
    # one of which is far commoner, does not pull all texts to one side.
    usual_shares = np.bincount(vote_witnesses, shares) / n_texts
    departures = shares - usual_shares[vote_witnesses]

    votes = departures
    share_following = 0.0
    chances = np.zeros(n_witnesses)
    for _ in range(_N_ROUNDS):
        votes_of_all = np.bincount(text_numbers, votes).astype(float)
        votes_of_others = votes_of_all[text_numbers] - votes
        tables = _tables(vote_witnesses, shares, votes_of_others, n_witnesses)
        share_following, chances = _pool(bayes_factors(tables))
        weights = chances / chances.max()
        votes = departures * weights[vote_witnesses]
    return Habit(share_following, chances, vote_witnesses, vote_texts, votes)
