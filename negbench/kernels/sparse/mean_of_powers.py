"""LightGCN's mean of X, AX, ..., A^L X, for A = D^-1/2 (adjacency) D^-1/2.

It is X + A(X + A(X + ...)), and since A is symmetric the backward pass is the same again. The time
goes into reading rows from the cache, so the CPU kernel reads little else: it scales nodes in place
of edges, and passes over the rows of a gradient that the batch left at zero.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import (
    Array,
    array,
    first_order,
    is_cpu_float,
    kernel,
    prange,
    threads_for,
)
from negbench.kernels.compiler.simd import LANES, add_scaled, load, store, zeros
from negbench.kernels.graph import PairSet
from negbench.kernels.memory import empty_like
from negbench.kernels.sparse.propagate import normalised

_SKIP_ZEROS_BELOW = 0.7  # the share of entries that lead to other rows


class MeanOfPowers:
    def __init__(self, adjacency: PairSet, highest: int) -> None:
        self.matrix, self.highest = normalised(adjacency), highest
        self.starts, self.columns = adjacency.starts, adjacency.columns.int()
        self.scales = adjacency.lengths.clamp(min=1).float().rsqrt()

    def __call__(self, dense: Tensor) -> Tensor:
        mean: Tensor = _Symmetric.apply(dense, self) if self.highest else dense
        return mean

    def compute(self, dense: Tensor) -> Tensor:
        if len(dense) != len(self.scales):
            raise ValueError("the table needs a row for each node")
        if not is_cpu_float(dense) or dense.shape[1] % LANES:
            return self.compute_plain(dense)
        starts, scales, rows = array(self.starts), array(self.scales), array(dense)
        columns = array(self.columns).view(np.uint32)
        # Between hops, a row is kept multiplied by its node's scale.
        source, spare = empty_like(dense), empty_like(dense)
        nonzero, reached = _scale(starts, scales, rows, array(source))
        skipping = reached < _SKIP_ZEROS_BELOW * len(columns)
        parts = threads_for(len(columns) * dense.shape[1])
        for hop in range(1, self.highest + 1):
            factors = scales if hop < self.highest else np.full_like(scales, 1 / (hop + 1))
            wanted = nonzero if skipping and hop == 1 else nonzero[:0]
            _hop(starts, columns, wanted, scales, factors, array(source), rows, array(spare), parts)
            source, spare = spare, source
        return source

    def compute_plain(self, dense: Tensor) -> Tensor:
        total = dense
        for _ in range(self.highest):
            total = self.matrix.times(total).add_(dense)
        return total.div_(self.highest + 1)


class _Symmetric(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, dense: Tensor, operator: MeanOfPowers) -> Tensor:
        ctx.operator = operator
        return operator.compute(dense)

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None]:
        return ctx.operator.compute(upstream), None


@kernel("Tuple((u1[::1], i8))(i8[::1], f4[::1], f4[:, ::1], f4[:, ::1])")
def _scale(starts: Array, scales: Array, rows: Array, scaled: Array) -> tuple[Array, int]:
    """Also gives which rows are not zero, and how many entries lead to them."""
    nonzero, reached = np.empty(len(rows), np.uint8), 0
    for row in range(len(rows)):
        size = np.float32(0)
        for d in range(rows.shape[1]):
            scaled[row, d] = scales[row] * rows[row, d]
            size += abs(rows[row, d])
        nonzero[row] = size != 0
        reached += (size != 0) * (starts[row + 1] - starts[row])
    return nonzero, reached


_OPERANDS = "i8[::1], u4[::1], u1[::1], f4[::1], f4[::1], f4[:, ::1], f4[:, ::1], f4[:, ::1]"


@kernel(f"void({_OPERANDS}, i8, i8)")
def _hop_rows(
    starts: Array,
    columns: Array,
    wanted: Array,
    scales: Array,
    factors: Array,
    source: Array,
    plus: Array,
    result: Array,
    first: int,
    last: int,
) -> None:
    """result = factors * (plus + scales * the sum over the neighbours, or the `wanted` ones)."""
    kept = np.empty(len(wanted) + 1, np.uint32)
    for column in range(0, source.shape[1], LANES):
        for row in range(first, last):
            total, begin, end = zeros(), np.uint64(starts[row]), np.uint64(starts[row + 1])
            if len(wanted):
                count = np.uint64(0)
                for entry in range(begin, end):  # without a branch, which would be mispredicted
                    kept[count] = columns[entry]
                    count += wanted[columns[entry]]
                for entry in range(count):
                    total = add_scaled(total, 1, load(source, kept[entry], column))
            else:
                for entry in range(begin, end):
                    total = add_scaled(total, 1, load(source, columns[entry], column))
            total = add_scaled(load(plus, row, column), scales[row], total)
            store(result, row, column, add_scaled(zeros(), factors[row], total))


@kernel(f"void({_OPERANDS}, i8)", threaded=True)
def _hop(
    starts: Array,
    columns: Array,
    wanted: Array,
    scales: Array,
    factors: Array,
    source: Array,
    plus: Array,
    result: Array,
    parts: int,
) -> None:
    for part in prange(parts):  # each with as many entries as the others
        first = np.searchsorted(starts, len(columns) * part // parts)
        next_first = np.searchsorted(starts, len(columns) * (part + 1) // parts)
        last = len(result) if part + 1 == parts else next_first
        _hop_rows(starts, columns, wanted, scales, factors, source, plus, result, first, last)
