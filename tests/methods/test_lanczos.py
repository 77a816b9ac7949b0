"""The truncated SVD against NumPy's, on matrices that are too large for it to be exact."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from robustgram.corpus.row_blocks import in_blocks
from robustgram.methods import lanczos, panel_products
from robustgram.methods.factorisation import truncated_svd
from robustgram.options import resolve
from robustgram.runtime.progress import Progress


def factors_of(dense, dim, seed=1, threads=2, **limits):
    options = resolve({"method": "svd", "dim": dim, "seed": seed, "threads": threads})
    blocks = in_blocks(csr_array(dense.astype(np.float32)))
    return truncated_svd(blocks, options, Progress(False), **limits)


def counts(seed, shape=(900, 700)):
    """Counts whose rows and columns differ in size as words do."""
    sizes = np.outer(1 / np.arange(1, shape[0] + 1), 1 / np.arange(1, shape[1] + 1))
    return np.random.default_rng(seed).poisson(3e4 * sizes).astype(float)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "weigh", [lambda x: x, np.log1p, np.sign], ids=["steep", "usual", "nearly flat"]
)
def test_the_factors_fit_as_well_as_the_exact_ones(seed, weigh):
    dense = weigh(counts(seed))
    exact_values = np.linalg.svd(dense, compute_uv=False)
    found = factors_of(dense, 40, seed)
    np.testing.assert_allclose(found.values, exact_values[:40], rtol=2e-3)
    left_over = dense - found.row_vectors(1) @ found.right.T
    assert np.square(left_over).sum() == pytest.approx(np.square(exact_values[40:]).sum(), rel=1e-3)
    np.testing.assert_allclose(found.right.T @ found.right, np.eye(40), atol=1e-4)
    np.testing.assert_allclose(found.left.T @ found.left, np.eye(40), atol=5e-3)


@pytest.mark.parametrize("rank", [1, 5, 33, 70])
@pytest.mark.parametrize("shape", [(80, 500), (500, 75), (400, 400)])
def test_a_low_rank_is_found_exactly(rank, shape):
    random = np.random.default_rng(rank)
    dense = random.integers(-3, 4, (shape[0], rank)) @ random.integers(-3, 4, (rank, shape[1]))
    found = factors_of(dense, 80)
    assert np.flatnonzero(found.values).tolist() == list(range(np.linalg.matrix_rank(dense)))
    np.testing.assert_allclose(found.row_vectors(1) @ found.right.T, dense, atol=1e-2)


def test_a_value_that_repeats_more_often_than_a_panel_is_wide():
    found = factors_of(np.diag([2.0] * 50 + [1.0] * 350), 60)
    np.testing.assert_allclose(found.values, [2] * 50 + [1] * 10, rtol=1e-3)


def test_later_rows_are_put_on_the_axes_of_the_fitted_ones():
    dense = np.log1p(counts(0))
    found = factors_of(dense, 5, most_fitted_rows=100)
    axes = np.linalg.svd(dense[:100])[2][:5].T
    np.testing.assert_allclose(abs(found.row_vectors(1)), abs(dense @ axes), atol=1e-2)


def test_any_number_of_threads_gives_the_same_bits(monkeypatch):
    monkeypatch.setattr(lanczos, "_SLICE_ROWS", 100)
    monkeypatch.setattr(panel_products, "_ENTRIES_PER_COLUMN", 1)
    monkeypatch.setattr(panel_products, "_FEWEST_PART_ENTRIES", 1)
    one, five = (factors_of(np.log1p(counts(0)), 20, threads=threads) for threads in (1, 5))
    assert np.array_equal(one.left, five.left)
    assert np.array_equal(one.right, five.right)
