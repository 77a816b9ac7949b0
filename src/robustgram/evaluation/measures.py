"""The measure of a model on each kind of test file, in a form that the bootstrap can resample.

A line of a test is a pair of words or an analogy question. A line is covered if the model has all
of its words. The bootstrap draws many samples of the covered lines, with replacement.
"""

from collections.abc import Callable
from itertools import chain, compress
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..corpus.vocabulary import Vocabulary
from ..model.analogies import accepted_ids, batches, is_answered_right
from ..model.vectors import Vectors, vocabulary_of
from ..runtime.arrays import Doubles, Floats, Longs, unit
from ..text.word_pairs import Judgements

# From how often each line is drawn in each sample (n_samples, n_lines), to the samples' scores
# (n_samples,). Each sample has n_lines draws, and a row of ones is the test as it stands.
Statistic: TypeAlias = Callable[[Longs], Doubles]

_ANSWER = 3  # the position of the answer among the four words of an analogy


def find_test_words(vocabulary: Vocabulary, test: Judgements) -> Longs:
    """The ids (n_lines, words_per_line) of the test's words, with −1 for an unknown word.

    Where an analogy accepts several answers, as in "her/hers", the most frequent stands for them.
    """
    word_ids = vocabulary.find_texts(chain(*test.rows)).reshape(len(test.rows), -1)
    if test.kind == "analogy":
        answers = _accepted_answers(vocabulary, test)
        # Ids go by falling frequency, so the lowest id is the most frequent word.
        word_ids[:, _ANSWER] = [min(answer_ids, default=-1) for answer_ids in answers]
    return word_ids


def _accepted_answers(vocabulary: Vocabulary, test: Judgements) -> list[list[int]]:
    """For each analogy question, the ids of the words that count as its answer."""
    return [accepted_ids(question[_ANSWER], vocabulary.find_text) for question in test.rows]


def make_statistic(
    model: Vectors, test: Judgements, word_ids: Longs, is_covered: NDArray[np.bool_]
) -> Statistic:
    """The model's score on the covered lines, as a function of how often each of them is drawn.

    `word_ids` (n_lines, words_per_line) are from `find_test_words`, and `is_covered` is (n_lines,).
    The score is Spearman's rho for pairs with scores, the share of right answers for analogies,
    and the mean of `_share_further_away` for pairs without scores.
    """
    covered_ids = word_ids[is_covered]
    if test.scores is not None:
        pair_vectors = unit(model.vectors[covered_ids])  # (n_covered, 2, dim)
        # Multiply each pair's two unit vectors, and sum over the dimensions.
        cosines = pair_vectors.prod(axis=1).sum(axis=1, dtype=np.float64)
        return _spearman(cosines, np.array(test.scores)[is_covered])
    if test.kind == "analogy":
        answers = list(compress(_accepted_answers(vocabulary_of(model), test), is_covered))
        is_right = is_answered_right(model.vectors, covered_ids, answers)
        return _mean(is_right.astype(float))
    return _mean(_share_further_away(model.vectors, covered_ids))


def _mean(line_scores: Doubles) -> Statistic:
    """The mean of `line_scores` (n_lines,) over the lines that are drawn."""
    return lambda times_drawn: times_drawn @ line_scores / len(line_scores)


def _spearman(first: Doubles, second: Doubles) -> Statistic:
    """Spearman's rho between `first` and `second` (n_lines,), over the lines that are drawn.

    It is NaN if there are under three lines, or if one side's values are all the same.
    """

    def statistic(times_drawn: Longs) -> Doubles:
        if len(first) < 3:
            return np.full(len(times_drawn), np.nan)
        first_ranks = _centred_ranks(first, times_drawn)
        second_ranks = _centred_ranks(second, times_drawn)
        first_squares = (times_drawn * first_ranks * first_ranks).sum(axis=1)
        second_squares = (times_drawn * second_ranks * second_ranks).sum(axis=1)
        cross_products = (times_drawn * first_ranks * second_ranks).sum(axis=1)
        norms = np.sqrt(first_squares * second_squares)
        rho: Doubles = cross_products / np.where(norms > 0, norms, np.nan)
        return rho

    return statistic


def _centred_ranks(values: Doubles, times_drawn: Longs) -> Doubles:
    """The rank (n_samples, n_lines) of each of `values` (n_lines,) in each sample, less the mean.

    `times_drawn` is (n_samples, n_lines). Equal values, and the copies of a line, are a tie, whose
    members share their mean rank.
    """
    order = np.argsort(values)
    _, tie_starts, tie_of_sorted = np.unique(values[order], return_index=True, return_inverse=True)
    tie_sizes = np.add.reduceat(times_drawn[:, order], tie_starts, axis=1)  # (n_samples, n_ties)
    # A tie's mean rank is its last rank − (size − 1) / 2, and the mean of all is (n_lines + 1) / 2.
    last_ranks = tie_sizes.cumsum(axis=1)
    tie_ranks: Doubles = last_ranks - (tie_sizes + len(values)) / 2
    tie_of_line = tie_of_sorted[np.argsort(order)]  # argsort of an order undoes the sorting
    return tie_ranks[:, tie_of_line]


def _share_further_away(vectors: Floats, pairs: Longs) -> Doubles:
    """The share (n_pairs,) of other words that are further from a pair's first than its second is.

    So the share is 1 if the second word is the first word's nearest neighbour, and about 0.5 by
    chance. `vectors` is (n_words, dim), and `pairs` (n_pairs, 2) has word ids. A word that is
    exactly as far as the second counts as a half.
    """
    unit_vectors = unit(vectors)
    n_other_words = max(len(unit_vectors) - 2, 1)
    batch_shares = []
    for batch in batches(pairs, len(unit_vectors)):
        cosines = unit_vectors[batch[:, 0]] @ unit_vectors.T  # (batch_size, n_words)
        pair_cosines = np.take_along_axis(cosines, batch[:, 1:], axis=1)
        np.put_along_axis(cosines, batch, np.inf, axis=1)  # the pair's own words do not count
        n_further = (cosines < pair_cosines).sum(axis=1)
        n_tied = (cosines == pair_cosines).sum(axis=1)
        batch_shares.append((n_further + n_tied / 2) / n_other_words)
    # A pair of one word with itself leaves one more other word, and could score above 1.
    shares: Doubles = np.minimum(np.concatenate(batch_shares), 1)
    return shares
