"""Sort short texts by their subjects, under a mixture of multinomials.

This is the collapsed Dirichlet multinomial mixture of Yin & Wang (2014), with components that are
equally likely. Each text goes to its likeliest component, where their sampler would draw one.
"""

from math import inf, lgamma, log

from ..runtime.arrays import Longs
from .compiler import kernel

PRIOR_COUNT = 0.1  # that each component has of each word, as in Yin & Wang


@kernel
def reassign_texts(
    row_starts: Longs,
    words: Longs,
    mixtures: Longs,
    n_components: Longs,
    n_words: Longs,
    components: Longs,
    word_counts: Longs,
    totals: Longs,
) -> None:
    """Move each text in turn to the component that makes its words likeliest.

    Text t has the distinct words `words[row_starts[t] : row_starts[t + 1]]`. It belongs to the
    mixture `mixtures[t]`, which has its own `n_components` and `n_words`, both (n_mixtures,).

    The last three arrays are kept up to date. `components` (n_texts,) has each text's component.
    `word_counts` (n_all_words, most_components) has the number of texts that have each word, and
    `totals` (n_mixtures, most_components) has the sums of those counts.
    """
    for text in range(len(components)):
        start = row_starts[text]
        stop = row_starts[text + 1]
        length = stop - start
        mixture = mixtures[text]
        best = components[text]
        if length == 0 or length == totals[mixture, best]:  # no component may be left empty
            continue

        for entry in range(start, stop):
            word_counts[words[entry], best] -= 1
        totals[mixture, best] -= length

        best_log_likelihood = -inf
        for component in range(n_components[mixture]):
            total = totals[mixture, component] + PRIOR_COUNT * n_words[mixture]
            log_likelihood = lgamma(total) - lgamma(total + length)
            for entry in range(start, stop):
                log_likelihood += log(word_counts[words[entry], component] + PRIOR_COUNT)
            if log_likelihood > best_log_likelihood:
                best_log_likelihood = log_likelihood
                best = component

        for entry in range(start, stop):
            word_counts[words[entry], best] += 1
        totals[mixture, best] += length
        components[text] = best
