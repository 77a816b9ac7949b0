"""The operations on codes and the compiled loops that the statistics are built from."""

import numpy as np
import pytest

from robustgram.analysis.numeric import codes as coding
from robustgram.analysis.numeric.sums import cross_products_by_code, multiply_by_code
from robustgram.kernels.regression import sum_rows_with_squares


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_sums_and_products_by_code(dtype):
    random = np.random.default_rng(0)
    codes = random.integers(4, size=30)
    columns = random.normal(size=(30, 3)) * (random.random((30, 3)) < 0.7)
    vectors = random.random((30, 21), dtype)
    matrices = random.random((5, 3, 21), dtype)

    expected = [columns[codes == code].T @ vectors[codes == code] for code in range(5)]
    products = cross_products_by_code(codes, columns, vectors, 5)
    np.testing.assert_allclose(products, expected, atol=1e-5)

    expected = np.einsum("ij,ijk->ik", columns, matrices[codes])
    np.testing.assert_allclose(multiply_by_code(columns, codes, matrices), expected, atol=1e-5)

    squares = np.empty(30)
    sums = np.zeros((5, 21), dtype)
    sum_rows_with_squares(vectors, codes, squares, sums)
    np.testing.assert_allclose(sums, np.eye(5)[codes].T @ vectors, atol=1e-5)
    np.testing.assert_allclose(squares, (vectors**2).sum(axis=1), atol=1e-5)


def test_runs_of_codes():
    codes = np.array([7, 7, 2, 7])
    assert coding.run_starts(codes).tolist() == [0, 2, 3]
    assert coding.run_numbers(codes).tolist() == [0, 0, 1, 2]
    assert coding.run_numbers(codes, np.array([0, 1, 1, 1])).tolist() == [0, 1, 2, 3]
    assert coding.positions_in_runs(np.array([0, 0, 1, 2, 2])).tolist() == [0, 1, 0, 0, 1]
    assert coding.first_occurrences(codes).tolist() == [2, 0]
    assert coding.varies_within(codes, np.array([1, 1, 5, 0])).tolist() == [True, True, False, True]
    assert list(coding.batch_slices(5, 3)) == [slice(0, 3), slice(3, 5)]


@pytest.mark.parametrize("step", [2, 1000])
def test_combined_codes_number_the_distinct_rows_in_order(step):
    """Small codes are counted, and large ones are sorted."""
    random = np.random.default_rng(0)
    columns = step * random.integers(3, size=(3, 200)) - 1
    _, expected = np.unique(columns.T, axis=0, return_inverse=True)
    assert coding.combine_codes(list(columns), 200).tolist() == expected.ravel().tolist()
