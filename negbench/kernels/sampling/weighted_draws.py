"""Draws whose weights differ from anchor to anchor, a block of anchors at a time."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, check_index, is_cpu_float, kernel
from negbench.kernels.graph import Graph
from negbench.kernels.sampling.masks import outside
from negbench.kernels.sampling.non_neighbours import random_fractions
from negbench.kernels.sampling.search import add_counts

_CELLS_AT_ONCE = 2**22


def blocks(nodes: Tensor, width: int) -> tuple[Tensor, ...]:
    """Pieces of `nodes` small enough for a dense (piece, width) matrix."""
    return tuple(nodes.split(max(1, _CELLS_AT_ONCE // width)))


def allowed_targets(graph: Graph, anchors: Tensor) -> Tensor:
    """A mask (anchors, targets) of the non-neighbours."""
    targets = torch.arange(graph.first_target, graph.n_nodes, device=anchors.device)
    return outside(graph.forbidden, anchors, targets)


def strike_out(graph: Graph, anchors: Tensor, cells: Tensor, value: float) -> Tensor:
    """Writes `value` in the cells (anchors, targets) of the pairs that are no negatives."""
    owners, targets = graph.forbidden.entries(anchors)
    places = targets.add_(owners, alpha=graph.n_targets).sub_(graph.first_target)
    cells.view(-1).index_fill_(0, places, value)
    return cells


def draw_columns(weights: Tensor, rows: Tensor, k: int, generator: torch.Generator) -> Tensor:
    """k columns (rows, k) for each entry of `rows`, in proportion to that row of `weights`.

    Weights become whole numbers, so that no rounding can draw one that is zero.
    """
    fractions = random_fractions(len(rows), k, generator)
    if not is_cpu_float(weights):
        return columns_at_plain(weights, rows, fractions)
    return torch.from_numpy(_columns_at(*map(array, (weights, weights.amax(1), rows, fractions))))


def columns_at_plain(weights: Tensor, rows: Tensor, fractions: Tensor) -> Tensor:
    lengths = (weights / weights.amax(1, keepdim=True).clamp(min=1e-30) * 2**28).ceil_().long()
    totals = lengths.sum(1)
    points = (totals.cumsum(0) - totals)[rows, None] + (fractions * totals[rows, None]).long()
    return torch.searchsorted(lengths.flatten().cumsum(0), points, right=True) % weights.shape[1]


@kernel("i8[:, ::1](f4[:, ::1], f4[::1], i8[::1], f8[:, ::1])")
def _columns_at(weights: Array, largest: Array, rows: Array, fractions: Array) -> Array:
    """Quickest when equal rows are adjacent."""
    k, first = fractions.shape[1], 0
    columns, ends = np.zeros(fractions.size, np.int64), np.empty(weights.shape[1], np.int64)
    for b in range(len(rows)):
        if b + 1 < len(rows) and rows[b + 1] == rows[b]:
            continue
        check_index(rows[b], len(weights))
        row, unit, total = weights[rows[b]], max(largest[rows[b]], np.float32(1e-30)), 0
        for j in range(len(ends)):
            ends[j] = np.int32(np.ceil(row[j] / unit * np.float32(2**28)))
        for j in range(len(ends)):
            ends[j] = total = total + ends[j]
        points = (fractions[first : b + 1].ravel() * total).astype(np.int64)
        add_counts(ends[:-1], points, columns[first * k : (b + 1) * k])
        first = b + 1
    return columns.reshape(fractions.shape)


def draw_weighted(
    graph: Graph,
    anchors: Tensor,
    k: int,
    weights_of: Callable[[Tensor], Tensor],
    generator: torch.Generator,
) -> tuple[Tensor, Tensor]:
    """Non-neighbours (anchors, k) in proportion to `weights_of(block)`, and a validity mask.

    An anchor whose non-neighbours all weigh nothing draws among them uniformly. The weights are
    overwritten.
    """
    by_anchor = anchors.int().argsort(stable=True)
    distinct, counts = anchors.take(by_anchor).unique_consecutive(return_counts=True)
    drawn = []
    pieces = (blocks(whole, graph.n_targets) for whole in (distinct, counts))
    for block, repeats in zip(*pieces, strict=True):
        weights = strike_out(graph, block, weights_of(block).contiguous(), 0)
        (empty,) = (weights.amax(1) == 0).nonzero().T
        weights[empty] = allowed_targets(graph, block[empty]).to(weights.dtype)
        drawn.append(draw_columns(weights, torch.repeat_interleave(repeats), k, generator))
    targets = anchors.new_empty(len(anchors), k).index_copy_(0, by_anchor, torch.cat(drawn))
    valid = graph.forbidden.lengths.take(anchors) < graph.n_targets
    return targets.add_(graph.first_target), valid[:, None].expand(-1, k)
