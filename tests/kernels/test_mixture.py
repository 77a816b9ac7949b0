"""The mixture of multinomials, against the probability of a whole assignment."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import gammaln

from robustgram.kernels.mixture import PRIOR_COUNT, reassign_texts


def count_words(has_word, components, n_components):
    """The number of texts (n_words, n_components) that have each word, in each component."""
    return has_word.T @ np.eye(n_components, dtype=np.int64)[components]


def log_probability(counts):
    """The log of the Dirichlet-multinomial probability of these counts, less a constant."""
    smoothed = counts + PRIOR_COUNT
    return gammaln(smoothed).sum() - gammaln(smoothed.sum(axis=0)).sum()


def plain_sweep(has_word, components, n_components):
    components = components.copy()
    for text in np.flatnonzero(has_word.any(axis=1)):
        if has_word[components == components[text]].sum() == has_word[text].sum():
            continue
        scores = []
        for component in range(n_components):
            components[text] = component
            scores.append(log_probability(count_words(has_word, components, n_components)))
        components[text] = np.argmax(np.round(scores, 9))
    return components


@pytest.mark.parametrize("seed", range(5))
def test_each_text_goes_where_it_makes_all_the_words_likeliest(seed):
    """Two mixtures, of 3 and 5 components, share the arrays."""
    random = np.random.default_rng(seed)
    n_components = np.array([3, 5])
    tables = [(random.random((20, 30)) < 0.2).astype(np.int64) for _ in n_components]
    tables[0][4] = 0  # a text with no word
    starts = [np.arange(20) % n for n in n_components]
    expected = np.concatenate(list(map(plain_sweep, tables, starts, n_components)))

    has_word = sparse.csr_array(sparse.block_diag(tables).toarray())
    components = np.concatenate(starts)
    counts = count_words(has_word, components, 5)
    totals = counts.reshape(2, 30, 5).sum(axis=1)
    reassign_texts(
        has_word.indptr.astype(np.int64),
        has_word.indices.astype(np.int64),
        np.repeat([0, 1], 20),
        n_components,
        np.array([30, 30]),
        components,
        counts,
        totals,
    )
    assert components.tolist() == expected.tolist() != np.concatenate(starts).tolist()
    assert np.array_equal(counts, count_words(has_word, components, 5))
    assert np.array_equal(totals, counts.reshape(2, 30, 5).sum(axis=1))
