"""A constant feature matrix, multiplied as a sparse one when it is mostly zeros."""

from torch import Tensor

from negbench.kernels.dense import linear
from negbench.kernels.graph import PairSet
from negbench.kernels.sparse.propagate import SparseMatrix, propagate

_SPARSE_BELOW = 0.1


class Features:
    def __init__(self, matrix: Tensor) -> None:
        self.matrix = matrix
        self.sparse = None
        if matrix.count_nonzero() < _SPARSE_BELOW * matrix.numel():
            self.sparse = _sparse(matrix), _sparse(matrix.T)

    def times(self, dense: Tensor) -> Tensor:
        if self.sparse is None:
            return linear(self.matrix, dense.T)
        return propagate(self.sparse[0], dense, transpose=self.sparse[1])


def _sparse(matrix: Tensor) -> SparseMatrix:
    pattern = PairSet.of(matrix.nonzero(), *matrix.shape)
    return SparseMatrix(pattern, matrix[pattern.rows, pattern.columns])
