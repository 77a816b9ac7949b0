"""The sparse kernels, and the products that are made of them, against dense NumPy."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from robustgram.corpus.row_blocks import first_rows, joined, row_blocks
from robustgram.methods import panel_products
from robustgram.methods.weighting import scale, take_positive_log
from robustgram.runtime.parallel import Team


def random_matrix(random, kind=np.float32):
    """A dense matrix with some rows and columns of zeros, and the same as a sparse one."""
    shape = random.integers(1, 90, size=2)
    dense = (3 * random.random(shape) * (random.random(shape) < 0.3)).astype(kind)
    dense[random.random(shape[0]) < 0.2] = 0
    return dense, csr_array(dense)


@pytest.mark.parametrize("seed", range(30))
def test_products_match_numpy_however_the_rows_are_cut(seed, monkeypatch):
    monkeypatch.setattr(panel_products, "_ENTRIES_PER_COLUMN", seed % 4)
    monkeypatch.setattr(panel_products, "_FEWEST_PART_ENTRIES", 1)
    random = np.random.default_rng(seed)
    dense, sparse = random_matrix(random)
    blocks = [block for _, block in row_blocks(sparse, size=int(random.integers(1, 400)))]
    mean = random.random(dense.shape[1]) if seed % 2 else None
    centred = dense if mean is None else dense - mean
    vectors = random.normal(size=(dense.shape[1], 70)).astype(np.float32)
    few_vectors = vectors[:, : random.integers(1, 33)]
    with Team(2) as team:
        matrix = panel_products.CentredMatrix(blocks, mean, team)
        np.testing.assert_allclose(matrix.times(vectors), centred @ vectors, atol=1e-4)
        expected = centred.T @ centred @ few_vectors
        np.testing.assert_allclose(matrix.gram_times(few_vectors), expected, atol=5e-3)


@pytest.mark.parametrize("seed", range(20))
def test_weighting_matches_numpy(seed):
    random = np.random.default_rng(seed)
    dense, sparse = random_matrix(random, [np.float32, np.float64][seed % 2])
    rows = 2 * random.random(dense.shape[0])
    columns = 2 * random.random(dense.shape[1])
    scale(sparse, rows, columns)
    take_positive_log(sparse)
    expected = np.log(np.maximum(rows[:, None] * dense * columns, 1))
    np.testing.assert_allclose(sparse.toarray(), expected, atol=1e-6)
    assert sparse.nnz == np.count_nonzero(expected)


@pytest.mark.parametrize("seed", range(20))
def test_the_first_rows_of_blocks(seed):
    random = np.random.default_rng(seed)
    dense, sparse = random_matrix(random)
    blocks = [block for _, block in row_blocks(sparse, size=50)]
    n_rows = int(random.integers(1, 100))
    assert np.array_equal(joined(list(first_rows(blocks, n_rows))).toarray(), dense[:n_rows])
