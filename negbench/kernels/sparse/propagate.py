"""One step of message passing: a sparse matrix times a dense one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from negbench.kernels.compiler.jit import Array, first_order, kernel
from negbench.kernels.graph import PairSet


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    """A constant matrix, with a value for each pair of `pattern`."""

    pattern: PairSet
    values: Tensor

    def times(self, dense: Tensor) -> Tensor:
        # A weighted embedding bag is this product, several times faster than torch.sparse.
        return embedding_bag(
            self.pattern.columns,
            dense.detach().contiguous(),
            self.pattern.starts,
            mode="sum",
            per_sample_weights=self.values,
            include_last_offset=True,
        )


def normalised(adjacency: PairSet) -> SparseMatrix:
    """D^-1/2 A D^-1/2, which is symmetric."""
    scale = adjacency.lengths.clamp(min=1).float().rsqrt()
    return SparseMatrix(adjacency, scale[adjacency.rows] * scale[adjacency.columns])


def propagate(matrix: SparseMatrix, dense: Tensor, transpose: SparseMatrix | None = None) -> Tensor:
    """`matrix @ dense`. The backward pass needs the `transpose`, unless the matrix is symmetric."""
    product: Tensor = _Propagate.apply(dense, matrix, transpose or matrix)
    return product


class _Propagate(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, dense: Tensor, matrix: SparseMatrix, transpose: SparseMatrix) -> Tensor:
        ctx.transpose = transpose
        return matrix.times(dense)

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        return ctx.transpose.times(upstream), None, None


@kernel("UniTuple(i8, 2)(i8[::1], i8, i8)")
def rows_of_part(starts: Array, part: int, parts: int) -> tuple[int, int]:
    """A thread's range of sparse rows, which has as many entries as the others'."""
    first = np.searchsorted(starts, starts[-1] * part // parts)
    next_first = np.searchsorted(starts, starts[-1] * (part + 1) // parts)
    return int(first), len(starts) - 1 if part + 1 == parts else int(next_first)
