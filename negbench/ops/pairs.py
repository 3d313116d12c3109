"""Dot products of chosen rows, without building a (batch, k, dim) tensor on the CPU."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding

from negbench.ops.compiled import Array, array, check_index, kernel


def score_pairs(left: Tensor, right: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
    """`left[anchors[b]] . right[targets[b, j]]`, for anchors (batch,) and targets (batch, k)."""
    if left.is_cpu and left.dtype == torch.float32:
        scores: Tensor = _ScorePairs.apply(left, right, anchors, targets)
        return scores
    return score_pairs_plain(left, right, anchors, targets)


def score_pairs_plain(left: Tensor, right: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
    return (embedding(anchors, left)[:, None] * embedding(targets, right)).sum(-1)


class _ScorePairs(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, left: Tensor, right: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
        if len(anchors) != len(targets) or left.shape[1] != right.shape[1]:
            raise ValueError("score_pairs needs a row of targets per anchor, and equal widths")
        ctx.save_for_backward(left, right, anchors, targets)
        ctx.one_table = left is right
        return torch.from_numpy(_dots(array(left), array(right), array(anchors), array(targets)))

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, Tensor | None, None, None]:
        left, right = ctx.saved_tensors[:2]
        left_grad = left.new_zeros(left.shape)
        right_grad = left_grad if ctx.one_table else right.new_zeros(right.shape)
        _add_gradients(*map(array, (*ctx.saved_tensors, upstream, left_grad, right_grad)))
        return left_grad, None if ctx.one_table else right_grad, None, None


@kernel("f4[:, ::1](f4[:, ::1], f4[:, ::1], i8[::1], i8[:, ::1])")
def _dots(left: Array, right: Array, anchors: Array, targets: Array) -> Array:
    scores = np.empty(targets.shape, np.float32)
    for b in range(len(anchors)):
        check_index(anchors[b], len(left))
        anchor = np.uint64(anchors[b])
        for j in range(targets.shape[1]):
            check_index(targets[b, j], len(right))
            target = np.uint64(targets[b, j])
            total = np.float32(0)
            for d in range(left.shape[1]):
                total += left[anchor, d] * right[target, d]
            scores[b, j] = total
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
    for b in range(len(anchors)):
        anchor = np.uint64(anchors[b])
        for j in range(targets.shape[1]):
            target, weight = np.uint64(targets[b, j]), upstream[b, j]
            # Two loops, since the two gradients may be one array and then would not vectorise.
            for d in range(left.shape[1]):
                left_grad[anchor, d] += weight * right[target, d]
            for d in range(left.shape[1]):
                right_grad[target, d] += weight * left[anchor, d]
