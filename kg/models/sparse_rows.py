"""Sparse matrices, row by row. A row's result never depends on the other rows."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Numbers = NDArray[np.float64]


def count_matrix(rows: Iterable[list[int]], columns: int) -> sparse.csr_array:
    """How often each row lists each column."""
    indices: list[int] = []
    starts = [0]
    for row in rows:
        indices += row
        starts.append(len(indices))
    parts = (np.ones(len(indices), np.float32), np.array(indices, np.int32), np.array(starts, np.int32))
    counts = sparse.csr_array(parts, shape=(len(starts) - 1, columns))
    counts.sum_duplicates()
    return counts


def with_values(matrix: sparse.csr_array, values: ArrayLike) -> sparse.csr_array:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def spread(matrix: sparse.csr_array, by_row: Numbers) -> Numbers:
    """Its row's number for each stored value."""
    return np.repeat(by_row, np.diff(matrix.indptr))


def times_columns(matrix: sparse.csr_array, factors: Numbers) -> sparse.csr_array:
    return with_values(matrix, matrix.data * factors[matrix.indices])


def over_rows(matrix: sparse.csr_array, divisors: Numbers) -> sparse.csr_array:
    return with_values(matrix, matrix.data / spread(matrix, np.maximum(divisors, 1e-12)))


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return over_rows(matrix, np.sqrt(dots(matrix, matrix)))


def product(first: sparse.csr_array, second: sparse.csr_array) -> sparse.csr_array:
    return (first @ second).tocsr().sorted_indices()


def dots(first: sparse.csr_array, second: sparse.csr_array) -> Numbers:
    """Each row's dot product with the same row of the other matrix."""
    result: Numbers = first.multiply(second) @ np.ones(first.shape[1])
    return result
