"""Dot products of chosen rows, without building a (batch, k, dim) tensor on the CPU."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import (
    Array,
    array,
    check_indices,
    first_order,
    is_cpu_float,
    kernel,
    prange,
    threads_for,
)
from negbench.kernels.compiler.simd import LANES, add_scaled, dot, load, prefetch, store, zeros
from negbench.kernels.embedding.gather import gather_plain
from negbench.kernels.embedding.gradients import gradient_table

_ROWS_AHEAD, _PAIRS_AHEAD = 8, 16  # whose vectors the cache is asked for early


def score_pairs(left: Tensor, right: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
    """`left[anchors[b]] . right[targets[b, j]]`, for anchors (batch,) and targets (batch, k)."""
    if not is_cpu_float(left):
        return score_pairs_plain(left, right, anchors, targets)
    if anchors.shape[0] != targets.shape[0] or left.shape[1] != right.shape[1]:
        raise ValueError("score_pairs needs a row of targets per anchor, and equal widths")
    compute = _ScorePairs.apply if torch.is_grad_enabled() else _scores
    scores: Tensor = compute(left, right, anchors, targets)
    return scores


def score_pairs_plain(left: Tensor, right: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
    return (gather_plain(left, anchors)[:, None] * gather_plain(right, targets)).sum(-1)


def _scores(*operands: Tensor) -> Tensor:
    left, right, anchors, targets = map(array, operands)
    check_indices(anchors, len(left))
    check_indices(targets.ravel(), len(right))
    scores, parts = np.zeros(targets.shape, np.float32), threads_for(2 * targets.size)
    if parts == 1:
        _dots(left, right, anchors, targets, scores)
    else:
        _dots_in_parts(left, right, anchors, targets, scores, parts)
    return torch.from_numpy(scores)


class _ScorePairs(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, left: Tensor, right: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
        ctx.save_for_backward(left, right, anchors, targets)
        ctx.one_table = left is right
        return _scores(left, right, anchors, targets)

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        left, right, anchors, targets = ctx.saved_tensors
        left_rows = [array(anchors), *[array(targets)] * ctx.one_table]
        left_grad, for_left = gradient_table(left, *left_rows)
        right_grad, for_right = (
            (left_grad, None) if ctx.one_table else gradient_table(right, array(targets))
        )
        _add_gradients(*map(array, (*ctx.saved_tensors, upstream, left_grad, right_grad)))
        return for_left, for_right, None, None


_PAIRS = "f4[:, ::1], f4[:, ::1], i8[::1], i8[:, ::1], f4[:, ::1]"


@kernel(f"void({_PAIRS})")
def _dots(left: Array, right: Array, anchors: Array, targets: Array, scores: Array) -> None:
    flat, k, width = targets.ravel(), targets.shape[1], left.shape[1]
    whole = width - width % LANES
    for b in range(len(anchors)):
        for column in range(0, whole, LANES):
            prefetch(left, anchors[min(b + _ROWS_AHEAD, len(anchors) - 1)], column)
            anchor = load(left, anchors[b], column)
            for j in range(k):
                soon = flat[np.uint64(min(b * k + j + _PAIRS_AHEAD, len(flat) - 1))]
                prefetch(right, soon, column)
                scores[b, j] += dot(anchor, load(right, targets[b, j], column))
        for j in range(targets.shape[1] if whole < width else 0):
            first, second, total = np.uint64(anchors[b]), np.uint64(targets[b, j]), np.float32(0)
            for d in range(np.uint64(whole), np.uint64(width)):
                total += left[first, d] * right[second, d]
            scores[b, j] += total


@kernel(f"void({_PAIRS}, i8)", threaded=True)
def _dots_in_parts(
    left: Array, right: Array, anchors: Array, targets: Array, scores: Array, parts: int
) -> None:
    size = len(anchors) // parts + 1
    for part in prange(parts):
        a, b = size * part, size * (part + 1)
        _dots(left, right, anchors[a:b], targets[a:b], scores[a:b])


@kernel("Tuple((u8[::1], u8[::1]))(f4[:, ::1])")
def _nonzero(upstream: Array) -> tuple[Array, Array]:
    """Their flat places, and where each row's start. Under a hinge they are few."""
    (rows, k), count = upstream.shape, np.uint64(0)
    if np.count_nonzero(upstream) > upstream.size // 2:
        return np.arange(rows * k).view(np.uint64), (np.arange(rows + 1) * k).view(np.uint64)
    places, starts = np.empty(rows * k + 1, np.uint64), np.zeros(rows + 1, np.uint64)
    for b in range(rows):
        for j in range(k):
            places[count] = b * k + j
            count += np.uint64(upstream[b, j] != 0)
        starts[b + 1] = count
    return places[:count], starts


@kernel("void(f4[:, ::1], f4[:, ::1], i8[::1], i8[:, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1])")
def _add_gradients(
    left: Array,
    right: Array,
    anchors: Array,
    targets: Array,
    upstream: Array,
    left_grad: Array,
    right_grad: Array,
) -> None:
    width = left.shape[1]
    whole = width - width % LANES
    (places, starts), flat, weights = _nonzero(upstream), targets.ravel(), upstream.ravel()
    for b in range(len(anchors)):
        for column in range(0, whole, LANES):
            soon = anchors[min(b + _ROWS_AHEAD, len(anchors) - 1)]
            prefetch(left, soon, column)
            prefetch(left_grad, soon, column)
            anchor, total = load(left, anchors[b], column), zeros()
            for n in range(starts[b], starts[b + 1]):
                soon = flat[places[min(n + np.uint64(_PAIRS_AHEAD), np.uint64(len(places) - 1))]]
                prefetch(right, soon, column)
                prefetch(right_grad, soon, column)
                target, weight = flat[places[n]], weights[places[n]]
                total = add_scaled(total, weight, load(right, target, column))
                added = add_scaled(load(right_grad, target, column), weight, anchor)
                store(right_grad, target, column, added)
            added = add_scaled(load(left_grad, anchors[b], column), 1, total)
            store(left_grad, anchors[b], column, added)
        for j in range(targets.shape[1] if whole < width else 0):
            first, second, weight = np.uint64(anchors[b]), np.uint64(targets[b, j]), upstream[b, j]
            # Two loops, since the two gradients may be one array and then would not vectorise.
            for d in range(np.uint64(whole), np.uint64(width)):
                left_grad[first, d] += weight * right[second, d]
            for d in range(np.uint64(whole), np.uint64(width)):
                right_grad[second, d] += weight * left[first, d]
