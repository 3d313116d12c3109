"""A constant feature matrix, multiplied as a sparse one when it is mostly zeros."""

from copy import copy
from dataclasses import replace
from functools import cached_property

from torch import Tensor

from negbench.kernels.dense import linear
from negbench.kernels.dropout import dropout
from negbench.kernels.graph import PairSet
from negbench.kernels.sparse.propagate import SparseMatrix, propagate

_SPARSE_BELOW = 0.1


class Features:
    def __init__(self, matrix: Tensor) -> None:
        self.matrix = matrix
        self.sparse: tuple[SparseMatrix, SparseMatrix] | None = None
        if matrix.count_nonzero() < _SPARSE_BELOW * matrix.numel():
            self.sparse = _sparse(matrix), _sparse(matrix.T)

    def times(self, dense: Tensor) -> Tensor:
        if self.sparse is None:
            return linear(self.matrix, dense.T)
        return propagate(self.sparse[0], dense, transpose=self.sparse[1])

    def dropped(self, rate: float) -> "Features":
        """After dropout. If they are sparse, it reaches `times` and not `matrix`."""
        other = copy(self)
        if self.sparse is None:
            other.matrix = dropout(self.matrix, rate)
        elif rate:
            (matrix, transpose), values = self.sparse, dropout(self.sparse[0].values, rate)
            by_column = values[self._by_column]
            other.sparse = replace(matrix, values=values), replace(transpose, values=by_column)
        return other

    @cached_property
    def _by_column(self) -> Tensor:
        assert self.sparse
        return self.sparse[0].pattern.columns.argsort(stable=True)


def _sparse(matrix: Tensor) -> SparseMatrix:
    pattern = PairSet.of(matrix.nonzero(), *matrix.shape)
    return SparseMatrix(pattern, matrix[pattern.rows, pattern.columns])
