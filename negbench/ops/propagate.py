"""One step of message passing: a sparse matrix times a dense one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from negbench.ops.compiled import Array, array, kernel, prange, threads_for
from negbench.ops.graph import Rows
from negbench.ops.lanes import LANES, add_scaled, load, store, zeros


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    """A constant matrix, with a value for each pair of `pattern`."""

    pattern: Rows
    values: Tensor

    def times(self, dense: Tensor, plus: Tensor | None = None, scale: float = 1.0) -> Tensor:
        """`scale * (self @ dense + plus)`, without gradients."""
        if len(dense) != self.pattern.width:
            raise ValueError("the two matrices do not fit")
        if not (dense.is_cpu and dense.dtype == self.values.dtype == torch.float32):
            return self.times_plain(dense, plus, scale)
        pattern = self.pattern
        product = dense.new_empty(len(pattern.starts) - 1, dense.shape[1])
        added = product[:0] if plus is None else plus.expand_as(product)
        arrays = map(array, (pattern.starts, pattern.narrow_columns, self.values, dense, added))
        parts = threads_for(len(self.values) * dense.shape[1])
        _times(*arrays, scale, array(product), parts)
        return product

    def times_plain(self, dense: Tensor, plus: Tensor | None = None, scale: float = 1.0) -> Tensor:
        # A weighted embedding bag is this product, several times faster than torch.sparse.
        product = embedding_bag(
            self.pattern.columns,
            dense.detach().contiguous(),
            self.pattern.starts,
            mode="sum",
            per_sample_weights=self.values,
            include_last_offset=True,
        )
        if plus is not None:
            product += plus.detach()
        return product if scale == 1 else product.mul_(scale)


def normalised(adjacency: Rows) -> SparseMatrix:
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
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        return ctx.transpose.times(upstream), None, None


def mean_of_powers(matrix: SparseMatrix, dense: Tensor, highest: int) -> Tensor:
    """The mean of X, AX, ..., A^highest X for a symmetric A, as X + A(X + A(X + ...))."""
    mean: Tensor = _MeanOfPowers.apply(dense, matrix, highest) if highest else dense
    return mean


class _MeanOfPowers(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, dense: Tensor, matrix: SparseMatrix, highest: int) -> Tensor:
        ctx.constants = matrix, highest
        return _horner(dense, matrix, highest)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        return _horner(upstream.contiguous(), *ctx.constants), None, None


def _horner(dense: Tensor, matrix: SparseMatrix, highest: int) -> Tensor:
    total = dense
    for _ in range(highest - 1):
        total = matrix.times(total, plus=dense)
    return matrix.times(total, plus=dense, scale=1 / (highest + 1))


_OPERANDS = "i8[::1], u4[::1], f4[::1], f4[:, ::1], f4[:, ::1], f4, f4[:, ::1]"


@kernel(f"void({_OPERANDS}, i8, i8)")
def _times_rows(
    starts: Array,
    columns: Array,
    values: Array,
    dense: Array,
    plus: Array,
    scale: float,
    product: Array,
    first: int,
    last: int,
) -> None:
    width = dense.shape[1]
    whole = width - width % LANES
    for column in range(0, whole, LANES):  # outermost, so that this part of `dense` stays cached
        for row in range(first, last):
            total = load(plus, row, column) if len(plus) else zeros()
            for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                total = add_scaled(total, values[entry], load(dense, columns[entry], column))
            store(product, row, column, add_scaled(zeros(), scale, total))
    for row in range(first, last if whole < width else first):
        rest = product[row, whole:]
        for d in range(len(rest)):
            rest[d] = scale * plus[row, whole + d] if len(plus) else 0
        for entry in range(starts[row], starts[row + 1]):
            weight, source = scale * values[entry], dense[columns[entry], whole:]
            for d in range(len(rest)):
                rest[d] += weight * source[d]


@kernel(f"void({_OPERANDS}, i8)", threaded=True)
def _times(
    starts: Array,
    columns: Array,
    values: Array,
    dense: Array,
    plus: Array,
    scale: float,
    product: Array,
    parts: int,
) -> None:
    for part in prange(parts):  # each with as many entries as the others
        first = np.searchsorted(starts, len(values) * part // parts)
        next_first = np.searchsorted(starts, len(values) * (part + 1) // parts)
        last = len(product) if part + 1 == parts else next_first
        _times_rows(starts, columns, values, dense, plus, scale, product, first, last)
