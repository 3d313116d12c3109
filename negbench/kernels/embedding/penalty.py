"""The L2 penalty on the rows of a table that a batch uses."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import (
    Array,
    array,
    check_index,
    first_order,
    is_cpu_float,
    kernel,
)
from negbench.kernels.embedding.gather import gather_plain
from negbench.kernels.embedding.gradients import gradient_table


def squared_norm(table: Tensor, nodes: Tensor, weights: Tensor, read: bool = True) -> Tensor:
    """The sum of `weights * |table[nodes]| ** 2`. The weights are constants, and broadcast.

    Unless it is `read`, only its gradient is right, which saves a pass over the table.
    """
    if not is_cpu_float(table):
        return squared_norm_plain(table, nodes, weights)
    total: Tensor = _SquaredNorm.apply(table, nodes, weights, read)
    return total


def squared_norm_plain(table: Tensor, nodes: Tensor, weights: Tensor) -> Tensor:
    return (gather_plain(table, nodes).square().sum(-1) * weights).sum()


class _SquaredNorm(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, nodes: Tensor, weights: Tensor, read: bool) -> Tensor:
        ctx.save_for_backward(table)
        flat = (array(tensor).reshape(-1) for tensor in (nodes, weights.expand_as(nodes)))
        ctx.rows = _each_once(len(table), *flat)
        return torch.scalar_tensor(float(_total(array(table), *ctx.rows)) if read else torch.nan)

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        (table,) = ctx.saved_tensors
        gradient, for_autograd = gradient_table(table, ctx.rows[0])
        _add_gradient(array(table), *ctx.rows, 2 * upstream.item(), array(gradient))
        return for_autograd, None, None, None


@kernel("Tuple((i8[::1], f4[::1]))(i8, i8[::1], f4[::1])")
def _each_once(size: int, nodes: Array, weights: Array) -> tuple[Array, Array]:
    """The rows in use, in the order of memory, and their total weights."""
    totals = np.zeros(size, np.float32)
    for n in range(len(nodes)):
        check_index(nodes[n], size)
        totals[nodes[n]] += weights[n]
    rows, count = np.empty(size, np.int64), 0
    for row in range(size):
        rows[count] = row
        count += totals[row] != 0
    return rows[:count], totals


@kernel("f4(f4[:, ::1], i8[::1], f4[::1])")
def _total(table: Array, rows: Array, weights: Array) -> np.float32:
    total = np.float32(0)
    for row in rows:
        own = np.float32(0)
        for d in range(table.shape[1]):
            own += table[np.uint64(row), d] * table[np.uint64(row), d]
        total += weights[row] * own
    return total


@kernel("void(f4[:, ::1], i8[::1], f4[::1], f4, f4[:, ::1])")
def _add_gradient(table: Array, rows: Array, weights: Array, scale: float, gradient: Array) -> None:
    for row in rows:
        weight = scale * weights[row]
        for d in range(table.shape[1]):
            gradient[np.uint64(row), d] += weight * table[np.uint64(row), d]
