"""Rows of a table, with a backward pass several times quicker than PyTorch's on a CPU."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding, normalize

from negbench.kernels.compiler.jit import (
    Array,
    array,
    check_index,
    first_order,
    is_cpu_float,
    kernel,
)
from negbench.kernels.embedding.gradients import gradient_table

_SORTED_ABOVE = 3072  # rows, by the backward pass of `embedding` on a GPU, which is slow
_SHORTEST = 1e-12  # as in `normalize`


def gather(table: Tensor, nodes: Tensor) -> Tensor:
    """`table[nodes]`"""
    if not is_cpu_float(table):
        return gather_plain(table, nodes)
    rows: Tensor = _Gather.apply(table, nodes.flatten().long())
    return rows.view(*nodes.shape, table.shape[1])


def gather_plain(table: Tensor, nodes: Tensor) -> Tensor:
    if nodes.numel() <= _SORTED_ABOVE:
        return embedding(nodes, table)
    return table.index_select(0, nodes.flatten()).view(*nodes.shape, table.shape[1])


def ends_of(pairs: Tensor, rows: Tensor) -> Tensor:
    """`pairs[rows].T`, contiguous."""
    if not (pairs.is_cpu and pairs.dtype == rows.dtype == torch.long):
        return pairs.index_select(0, rows).T.contiguous()
    return torch.from_numpy(_ends(array(pairs), array(rows)))


def unit_rows(table: Tensor, nodes: Tensor | None = None) -> Tensor:
    """The rows `nodes` (n,), or all of them, scaled to a length of 1."""
    if not is_cpu_float(table):
        return normalize(table if nodes is None else gather_plain(table, nodes))
    rows: Tensor = _UnitRows.apply(
        table, np.arange(len(table)) if nodes is None else array(nodes.long())
    )
    return rows


class _Gather(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, nodes: Tensor) -> Tensor:
        ctx.save_for_backward(table, nodes)
        return table.index_select(0, nodes)

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, None]:
        table, nodes = ctx.saved_tensors
        gradient, for_autograd = gradient_table(table, array(nodes))
        _add_rows(*map(array, (nodes, upstream, gradient)))
        return for_autograd, None


class _UnitRows(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, nodes: Array) -> Tensor:
        rows = table.new_empty(len(nodes), table.shape[1])
        ctx.nodes, ctx.scales = nodes, _scale_rows(array(table), nodes, array(rows))
        ctx.save_for_backward(table, rows)
        return rows

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, None]:
        table, rows = ctx.saved_tensors
        gradient, for_autograd = gradient_table(table, ctx.nodes)
        _add_tangents(ctx.nodes, ctx.scales, *map(array, (rows, upstream, gradient)))
        return for_autograd, None


@kernel("f4[::1](f4[:, ::1], i8[::1], f4[:, ::1])")
def _scale_rows(table: Array, nodes: Array, rows: Array) -> Array:
    scales = np.empty(len(nodes), np.float32)
    for n in range(len(nodes)):
        check_index(nodes[n], len(table))
        row, squares = np.uint64(nodes[n]), np.float32(0)
        for d in range(table.shape[1]):
            squares += table[row, d] * table[row, d]
        scales[n] = scale = np.float32(1) / max(np.sqrt(squares), np.float32(_SHORTEST))
        for d in range(table.shape[1]):
            rows[n, d] = scale * table[row, d]
    return scales


@kernel("void(i8[::1], f4[::1], f4[:, ::1], f4[:, ::1], f4[:, ::1])")
def _add_tangents(
    nodes: Array, scales: Array, rows: Array, upstream: Array, gradient: Array
) -> None:
    for n in range(len(nodes)):
        row, scale, along = np.uint64(nodes[n]), scales[n], np.float32(0)
        for d in range(rows.shape[1]):
            along += upstream[n, d] * rows[n, d]
        for d in range(rows.shape[1]):
            gradient[row, d] += scale * (upstream[n, d] - along * rows[n, d])


@kernel("void(i8[::1], f4[:, ::1], f4[:, ::1])")
def _add_rows(nodes: Array, upstream: Array, gradient: Array) -> None:
    for n in range(len(nodes)):
        for d in range(gradient.shape[1]):
            gradient[np.uint64(nodes[n]), d] += upstream[n, d]


@kernel("i8[:, ::1](i8[:, ::1], i8[::1])")
def _ends(pairs: Array, rows: Array) -> Array:
    if pairs.shape[1] != 2:
        raise ValueError("a pair has two ends")
    ends = np.empty((2, len(rows)), np.int64)
    for n in range(len(rows)):
        check_index(rows[n], len(pairs))
        ends[0, n], ends[1, n] = pairs[np.uint64(rows[n]), 0], pairs[np.uint64(rows[n]), 1]
    return ends
