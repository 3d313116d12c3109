"""BPR on dot products as one operation: in a small batch, each costs more than its arithmetic."""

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
from negbench.kernels.compiler.simd import LANES, add_scaled, dot, load, prefetch, store, zeros
from negbench.kernels.embedding.gradients import gradient_table


def has_kernel(table: Tensor) -> bool:
    return is_cpu_float(table) and not table.shape[1] % LANES


def bpr_of_triples(table: Tensor, anchors: Tensor, positives: Tensor, negatives: Tensor) -> Tensor:
    """softplus(u . j - u . i) (batch,), for rows u, i (batch,) and j (batch, 1) of the table."""
    if not (has_kernel(table) and len(anchors) == len(positives) == len(negatives)):
        raise ValueError("bpr_of_triples needs a table with a kernel, and whole triples")
    triples = array(anchors), array(positives), array(negatives).reshape(len(anchors))
    losses: Tensor = _Bpr.apply(table, triples)
    return losses


class _Bpr(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, triples: tuple[Array, ...]) -> Tensor:
        ctx.save_for_backward(table)
        ctx.triples = triples
        losses, ctx.slopes = _losses(array(table), *triples)
        return torch.from_numpy(losses)

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, None]:
        (table,) = ctx.saved_tensors
        gradient, for_autograd = gradient_table(table, *ctx.triples)
        _add_gradient(array(table), *ctx.triples, ctx.slopes, array(upstream), array(gradient))
        return for_autograd, None


_TRIPLES = "f4[:, ::1], i8[::1], i8[::1], i8[::1]"
_AHEAD = 6  # triples, whose rows the cache is asked for early


@kernel(f"UniTuple(f4[::1], 2)({_TRIPLES})")
def _losses(
    table: Array, anchors: Array, positives: Array, negatives: Array
) -> tuple[Array, Array]:
    gaps, slopes = np.zeros(len(anchors), np.float32), np.empty(len(anchors), np.float32)
    for b in range(len(anchors)):
        u, i, j = anchors[b], positives[b], negatives[b]
        check_index(min(u, i, j), len(table))
        check_index(max(u, i, j), len(table))
        soon = min(b + _AHEAD, len(anchors) - 1)
        for column in range(0, table.shape[1], LANES):
            for row in anchors[soon], positives[soon], negatives[soon]:
                prefetch(table, row, column)
            difference = add_scaled(load(table, j, column), -1, load(table, i, column))
            gaps[b] += dot(load(table, u, column), difference)
    for b in range(len(gaps)):
        small = np.exp(-abs(gaps[b]))
        slopes[b] = (np.float32(1) if gaps[b] > 0 else small) / (np.float32(1) + small)
        gaps[b] = max(gaps[b], np.float32(0)) + np.log(np.float32(1) + small)
    return gaps, slopes


@kernel(f"void({_TRIPLES}, f4[::1], f4[::1], f4[:, ::1])")
def _add_gradient(
    table: Array,
    anchors: Array,
    positives: Array,
    negatives: Array,
    slopes: Array,
    upstream: Array,
    gradient: Array,
) -> None:
    for b in range(len(anchors)):
        u, i, j, weight = anchors[b], positives[b], negatives[b], slopes[b] * upstream[b]
        soon = min(b + _AHEAD, len(anchors) - 1)
        for column in range(0, table.shape[1], LANES):
            for row in anchors[soon], positives[soon], negatives[soon]:
                prefetch(table, row, column)
                prefetch(gradient, row, column)
            anchor = add_scaled(zeros(), weight, load(table, u, column))
            difference = add_scaled(load(table, j, column), -1, load(table, i, column))
            store(gradient, u, column, add_scaled(load(gradient, u, column), weight, difference))
            store(gradient, i, column, add_scaled(load(gradient, i, column), -1, anchor))
            store(gradient, j, column, add_scaled(load(gradient, j, column), 1, anchor))
