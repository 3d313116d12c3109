"""LightGCN's mean of X, AX, ..., A^L X, for A = D^-1/2 (adjacency) D^-1/2.

It is X + A(X + A(X + ...)), and since A is symmetric the backward pass is the same again. The time
goes into reading rows from the cache, so the CPU kernel reads little else: it scales nodes in place
of edges, and passes over the rows of a gradient that the batch left at zero. In training
it reads the neighbours' rows rounded to bfloat16. Sums, and all that is evaluated, stay in float32.
"""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from negbench.kernels.compiler.jit import (
    Array,
    array,
    first_order,
    is_cpu_float,
    kernel,
    prange,
    threads_for,
)
from negbench.kernels.compiler.simd import LANES, above, add_scaled, load, prefetch, store, zeros
from negbench.kernels.embedding.gradients import gradient_table
from negbench.kernels.graph import PairSet
from negbench.kernels.sparse.propagate import normalised, rows_of_part

_SKIP_ZEROS_BELOW = 0.35  # the share of entries that lead to other rows
_AHEAD = 24  # entries, whose rows are asked for before they are read
_ROUNDED_FROM = 2**16  # entries; fewer take too little of a step to matter


class MeanOfPowers:
    def __init__(self, adjacency: PairSet, highest: int) -> None:
        self.matrix, self.highest = normalised(adjacency), highest
        self.starts, self.columns = adjacency.starts, pad(adjacency.columns.int(), (0, _AHEAD))
        self.scales = adjacency.lengths.clamp(min=1).float().rsqrt()

    def __call__(self, dense: Tensor) -> Tensor:
        training = torch.is_grad_enabled() and dense.requires_grad
        rounded = training and len(self.columns) >= _ROUNDED_FROM
        mean: Tensor = _Symmetric.apply(dense, self, rounded) if self.highest else dense
        return mean

    def has_kernel(self, dense: Tensor) -> bool:
        if len(dense) != len(self.scales):
            raise ValueError("the table needs a row for each node")
        return is_cpu_float(dense) and not dense.shape[1] % LANES

    def compute(self, dense: Tensor, rounded: bool, total: Tensor | None = None) -> Tensor:
        """Added to `total`, if there is one."""
        (starts, columns, scales, last_factors), rows = self._arrays, array(dense)
        parts = threads_for(len(columns) * dense.shape[1])

        def passed_on() -> Array:
            """For the rows between hops, which are kept multiplied by their nodes' scales."""
            return array(dense.new_empty(dense.shape, dtype=torch.uint16 if rounded else None))

        source, mean = passed_on(), dense.new_empty(dense.shape) if total is None else total
        nonzero, reached = _scale(starts, scales, rows, source, parts)
        skipping = reached < _SKIP_ZEROS_BELOW * len(columns)
        for hop in range(1, self.highest + 1):
            last = hop == self.highest
            wanted = nonzero if skipping and hop == 1 else nonzero[:0]
            factors, result = (last_factors, array(mean)) if last else (scales, passed_on())
            adding = last and total is not None
            _hop(starts, columns, wanted, scales, factors, source, rows, result, adding, parts)
            source = result
        return mean

    @cached_property
    def _arrays(self) -> tuple[Array, Array, Array, Array]:
        starts, columns, scales = map(array, (self.starts, self.columns, self.scales))
        return starts, columns.view(np.uint32), scales, np.full_like(scales, 1 / (self.highest + 1))

    def compute_plain(self, dense: Tensor) -> Tensor:
        total = dense
        for _ in range(self.highest):
            total = self.matrix.times(total).add_(dense)
        return total.div_(self.highest + 1)


class _Symmetric(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, dense: Tensor, operator: MeanOfPowers, rounded: bool) -> Tensor:
        ctx.operator, ctx.rounded = operator, rounded
        if not operator.has_kernel(dense):
            return operator.compute_plain(dense)
        ctx.save_for_backward(dense)
        return operator.compute(dense, rounded)

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, None, None]:
        if not ctx.saved_tensors:
            return ctx.operator.compute_plain(upstream), None, None
        gradient, for_autograd = gradient_table(*ctx.saved_tensors)
        ctx.operator.compute(upstream, ctx.rounded, gradient)
        return for_autograd, None, None


_SCALED = [f"i8[::1], f4[::1], f4[:, ::1], {kind}[:, ::1]" for kind in ("f4", "u2")]


@kernel([f"i8({operands}, u1[::1], i8, i8)" for operands in _SCALED])
def _scale_rows(
    starts: Array, scales: Array, rows: Array, scaled: Array, nonzero: Array, first: int, last: int
) -> int:
    reached = 0
    for row in range(first, last):
        marks = np.uint64(0)
        for column in range(0, rows.shape[1], LANES):
            values = add_scaled(zeros(), scales[row], load(rows, row, column))
            store(scaled, row, column, values)
            marks |= above(values, zeros()) | above(zeros(), values)
        nonzero[row] = marks != 0
        reached += (marks != 0) * (starts[row + 1] - starts[row])
    return reached


@kernel([f"Tuple((u1[::1], i8))({operands}, i8)" for operands in _SCALED], threaded=True)
def _scale(
    starts: Array, scales: Array, rows: Array, scaled: Array, parts: int
) -> tuple[Array, int]:
    """Also gives which rows are not zero, and how many entries lead to them."""
    nonzero, reached = np.empty(len(rows), np.uint8), 0
    for part in prange(parts):
        first, last = rows_of_part(starts, np.int64(part), parts)
        reached += _scale_rows(starts, scales, rows, scaled, nonzero, first, last)
    return nonzero, reached


_OPERANDS = [
    f"i8[::1], u4[::1], u1[::1], f4[::1], f4[::1], {source}[:, ::1], f4[:, ::1], {result}[:, ::1]"
    for source, result in (("f4", "f4"), ("u2", "u2"), ("u2", "f4"))
]


@kernel([f"void({operands}, b1, i8, i8)" for operands in _OPERANDS])
def _hop_rows(
    starts: Array,
    columns: Array,
    wanted: Array,
    scales: Array,
    factors: Array,
    source: Array,
    plus: Array,
    result: Array,
    adding: bool,
    first: int,
    last: int,
) -> None:
    """result (+)= factors * (plus + scales * the sum over the neighbours, or the `wanted` ones)."""
    kept = np.empty(len(wanted) + 1, np.uint32)
    for column in range(0, source.shape[1], LANES):
        for row in range(first, last):
            total, begin, end = zeros(), np.uint64(starts[row]), np.uint64(starts[row + 1])
            prefetch(plus, row + 2, column)
            prefetch(result, row + 2, column)
            if len(wanted):
                count = np.uint64(0)
                for entry in range(begin, end):  # without a branch, which would be mispredicted
                    kept[count] = columns[entry]
                    count += wanted[columns[entry]]
                for entry in range(count):
                    total = add_scaled(total, 1, load(source, kept[entry], column))
            else:
                for entry in range(begin, end):
                    if source.itemsize == 2:  # for wider rows it costs more than it saves
                        prefetch(source, columns[entry + np.uint64(_AHEAD)], column)
                    total = add_scaled(total, 1, load(source, columns[entry], column))
            total = add_scaled(load(plus, row, column), scales[row], total)
            before = load(result, row, column) if adding else zeros()
            store(result, row, column, add_scaled(before, factors[row], total))


@kernel([f"void({operands}, b1, i8)" for operands in _OPERANDS], threaded=True)
def _hop(
    starts: Array,
    columns: Array,
    wanted: Array,
    scales: Array,
    factors: Array,
    source: Array,
    plus: Array,
    result: Array,
    adding: bool,
    parts: int,
) -> None:
    for part in prange(parts):
        first, last = rows_of_part(starts, np.int64(part), parts)
        _hop_rows(
            starts, columns, wanted, scales, factors, source, plus, result, adding, first, last
        )
