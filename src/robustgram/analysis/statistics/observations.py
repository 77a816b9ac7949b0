"""The observations of a regression: a word's mean vector in each unit of text, with a weight.

A unit is a document, or a passage that stands in for one. A batch of words is held in one set of
arrays, and each word is fitted on its own observations only.

A cluster is a set of units that is independent of the others. Clusters are merged into at most
N_BLOCKS blocks, between which noise is measured. The baseline is how the uses of all words differ
between the groups.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ...runtime.arrays import Bools, Doubles, Floats, Longs
from ..numeric.codes import run_numbers, run_starts
from ..numeric.sums import Reals, count_by_code, squared_norms, sum_by_code, sum_vectors_by_code
from .baseline import Baseline
from .random_effects import relative_precisions


@dataclass(frozen=True)
class Observations:
    """The observations of a batch of words, sorted by word, then by block, then by cluster."""

    # These have a row for each observation.
    vectors: Floats  # (n_observations, dim): the mean of the word's uses in one unit
    weights: Doubles  # inversely proportional to the variance of that mean
    n_uses: Doubles  # the uses that went into the mean
    scatters: Doubles  # the sum of the squared distances of those uses from their mean
    documents: Longs  # the unit's first document, by which its values in the design are looked up
    clusters: Longs  # what is independent: the unit itself, or a cluster such as its author
    blocks: Longs  # the block that the cluster is merged into, from 0 to N_BLOCKS − 1
    words: Longs  # the word, numbered from 0 among the words that have observations

    # These have a row for each word.
    batch_indices: Longs  # the word's index in the batch that was asked for
    mean_squares: Doubles  # the mean squared length of the vector of a single use

    baseline: Baseline | None = None  # the baseline that has been subtracted from `vectors`

    def __len__(self) -> int:
        return len(self.words)

    @property
    def n_words(self) -> int:
        return len(self.batch_indices)

    @cached_property
    def word_blocks(self) -> Longs:
        """For each observation, a number from 0 for its combination of word and block."""
        return run_numbers(self.words, self.blocks)

    def count_by_word(self) -> Doubles:
        """Each word's number of observations (n_words,)."""
        return count_by_code(self.words, self.n_words)

    def sum_by_word(self, values: Reals) -> Doubles:
        """Each word's sum (n_words,) of `values` (n_observations,)."""
        return sum_by_code(self.words, values, self.n_words)

    def select(self, selection: Bools | Longs | slice) -> Self:
        """Only these observations. Words that keep none are dropped, and the rest renumbered."""
        old_words = self.words[selection]
        kept_words = old_words[run_starts(old_words)]
        return replace(
            self,
            vectors=self.vectors[selection],
            weights=self.weights[selection],
            n_uses=self.n_uses[selection],
            scatters=self.scatters[selection],
            documents=self.documents[selection],
            clusters=self.clusters[selection],
            blocks=self.blocks[selection],
            words=run_numbers(old_words),
            batch_indices=self.batch_indices[kept_words],
            mean_squares=self.mean_squares[kept_words],
        )

    def of_word(self, word: int) -> Self:
        """The observations of one word, given by its number in `words`."""
        start, stop = self.words.searchsorted([word, word + 1])
        return self.select(slice(start, stop))


def weighted_by_unit(
    observations: Observations, use_squares: Doubles, use_counts: Doubles
) -> Observations:
    """Weigh each unit's mean by its precision, which allows for uses in one unit being alike.

    `use_squares` (n_words,) has each word's sum of the squared lengths of its single uses, and
    `use_counts` (n_words,) has the number of those uses.
    """
    precisions = relative_precisions(
        means=observations.vectors,
        weights=observations.n_uses,
        words=observations.words,
        item_squares=use_squares,
        item_counts=use_counts,
    )
    return replace(observations, weights=observations.n_uses * precisions)


def weighted_by_cluster(observations: Observations) -> Observations:
    """Lower the weights further, to allow for the units of one cluster being alike."""
    weights = observations.weights
    word_clusters = run_numbers(observations.words, observations.clusters)
    cluster_weights = sum_by_code(word_clusters, weights)
    shares = weights / cluster_weights[word_clusters]
    cluster_means = sum_vectors_by_code(
        word_clusters, shares, observations.vectors, len(cluster_weights)
    )
    precisions = relative_precisions(
        means=cluster_means,
        weights=cluster_weights,
        words=observations.words[run_starts(word_clusters)],
        item_squares=observations.sum_by_word(weights * squared_norms(observations.vectors)),
        item_counts=observations.count_by_word(),
    )
    return replace(observations, weights=weights * precisions[word_clusters])


def without_baseline(observations: Observations, baseline: Baseline) -> Observations:
    """Subtract the baseline. The vectors are changed in place, which saves a copy."""
    baseline.subtract_from(observations.vectors, observations.documents)
    return replace(observations, baseline=baseline)


def unweighted(observations: Observations) -> Observations:
    """Let every use count alike, as conText does."""
    return replace(observations, weights=observations.n_uses)
