"""Draws whose weights differ from anchor to anchor, a block of anchors at a time."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, check_index, is_cpu_float, kernel
from negbench.kernels.graph import Graph
from negbench.kernels.sampling.masks import outside
from negbench.kernels.sampling.non_neighbours import random_fractions

_CELLS_AT_ONCE = 2**22


def blocks(nodes: Tensor, width: int) -> tuple[Tensor, ...]:
    """Pieces of `nodes` small enough for a dense (piece, width) matrix."""
    return tuple(nodes.split(max(1, _CELLS_AT_ONCE // width)))


def allowed_targets(graph: Graph, anchors: Tensor) -> Tensor:
    """A mask (anchors, targets) of the non-neighbours."""
    targets = torch.arange(graph.first_target, graph.n_nodes, device=anchors.device)
    return outside(graph.forbidden, anchors, targets)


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
    columns, ends = np.empty(fractions.shape, np.int64), np.empty(weights.shape[1], np.int64)
    for b in range(len(rows)):
        row = rows[b]
        if b == 0 or row != rows[b - 1]:
            check_index(row, len(weights))
            unit = max(largest[row], np.float32(1e-30))
            for j in range(len(ends)):
                ends[j] = np.int32(np.ceil(weights[row, j] / unit * np.float32(2**28)))
            for j in range(1, len(ends)):
                ends[j] += ends[j - 1]
        for j in range(fractions.shape[1]):
            point, place, remaining = np.int64(fractions[b, j] * ends[-1]), 0, len(ends) - 1
            while remaining > 0:
                step = (remaining + 1) // 2
                place += step * (ends[np.uint64(place + step - 1)] <= point)
                remaining -= step
            columns[b, j] = place
    return columns


def draw_weighted(
    graph: Graph,
    anchors: Tensor,
    k: int,
    weights_of: Callable[[Tensor], Tensor],
    generator: torch.Generator,
) -> tuple[Tensor, Tensor]:
    """Non-neighbours (anchors, k) in proportion to `weights_of(block)`, and a validity mask.

    An anchor whose non-neighbours all weigh nothing draws among them uniformly.
    """
    distinct, counts = anchors.unique(return_counts=True)
    by_anchor = anchors.argsort(stable=True)
    targets = anchors.new_empty(len(anchors), k)
    valid = torch.empty_like(targets, dtype=torch.bool)
    done = 0
    pieces = (blocks(whole, graph.n_targets) for whole in (distinct, counts))
    for block, repeats in zip(*pieces, strict=True):
        allowed = allowed_targets(graph, block)
        weights = weights_of(block) * allowed
        weights += allowed * (weights.amax(1, keepdim=True) == 0)
        rows = torch.repeat_interleave(repeats)
        places = by_anchor[done : done + len(rows)]
        targets[places] = graph.first_target + draw_columns(weights, rows, k, generator)
        valid[places] = allowed.any(1, keepdim=True)[rows]
        done += len(rows)
    return targets, valid
