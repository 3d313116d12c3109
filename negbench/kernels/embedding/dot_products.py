"""Dot products of chosen rows, without building a (batch, k, dim) tensor on the CPU."""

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
from negbench.kernels.compiler.simd import LANES, add_scaled, dot, load, store, zeros
from negbench.kernels.embedding.gather import gather_plain
from negbench.kernels.embedding.gradients import gradient_table


def score_pairs(left: Tensor, right: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
    """`left[anchors[b]] . right[targets[b, j]]`, for anchors (batch,) and targets (batch, k)."""
    if is_cpu_float(left):
        scores: Tensor = _ScorePairs.apply(left, right, anchors, targets)
        return scores
    return score_pairs_plain(left, right, anchors, targets)


def score_pairs_plain(left: Tensor, right: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
    return (gather_plain(left, anchors)[:, None] * gather_plain(right, targets)).sum(-1)


class _ScorePairs(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, left: Tensor, right: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
        if len(anchors) != len(targets) or left.shape[1] != right.shape[1]:
            raise ValueError("score_pairs needs a row of targets per anchor, and equal widths")
        ctx.save_for_backward(left, right, anchors, targets)
        ctx.one_table = left is right
        return torch.from_numpy(_dots(array(left), array(right), array(anchors), array(targets)))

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


@kernel("f4[:, ::1](f4[:, ::1], f4[:, ::1], i8[::1], i8[:, ::1])")
def _dots(left: Array, right: Array, anchors: Array, targets: Array) -> Array:
    scores = np.zeros(targets.shape, np.float32)
    width = left.shape[1]
    whole = width - width % LANES
    for b in range(len(anchors)):
        check_index(anchors[b], len(left))
        for j in range(targets.shape[1]):
            check_index(targets[b, j], len(right))
        for column in range(0, whole, LANES):
            anchor = load(left, anchors[b], column)
            for j in range(targets.shape[1]):
                scores[b, j] += dot(anchor, load(right, targets[b, j], column))
        for j in range(targets.shape[1] if whole < width else 0):
            first, second, total = np.uint64(anchors[b]), np.uint64(targets[b, j]), np.float32(0)
            for d in range(np.uint64(whole), np.uint64(width)):
                total += left[first, d] * right[second, d]
            scores[b, j] += total
    return scores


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
    for b in range(len(anchors)):
        for column in range(0, whole, LANES):
            anchor, total = load(left, anchors[b], column), zeros()
            for j in range(targets.shape[1]):
                target, weight = targets[b, j], upstream[b, j]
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
