"""Distances between chosen rows, without building a (batch, k, dim) tensor on the CPU."""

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
from negbench.kernels.compiler.simd import HALF, add_scaled, dot, load_half, store
from negbench.kernels.embedding.gather import gather_plain
from negbench.kernels.thin import in_halves

_LEAST_SQUARE = 1e-6  # keeps the gradient of its root finite


def distances(points: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
    """`|points[anchors[b]] - points[targets[b, j]]|`, for anchors (batch,), targets (batch, k)."""
    if not is_cpu_float(points):
        return distances_plain(points, anchors, targets)
    lengths: Tensor = _Distances.apply(in_halves(points), anchors, targets)
    return lengths


def distances_plain(points: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
    gaps = gather_plain(points, anchors)[:, None] - gather_plain(points, targets)
    return (gaps.square().sum(-1) + _LEAST_SQUARE).sqrt()


class _Distances(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *inputs: Tensor) -> Tensor:
        lengths = torch.from_numpy(_squares(*map(array, inputs))).sqrt_()
        ctx.save_for_backward(*inputs, lengths)
        return lengths

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        *inputs, lengths = ctx.saved_tensors
        gradient = inputs[0].new_zeros(inputs[0].shape)
        _add_gradient(*map(array, (*inputs, upstream / lengths, gradient)))
        return gradient, None, None


@kernel("f4[:, ::1](f4[:, ::1], i8[::1], i8[:, ::1])")
def _squares(points: Array, anchors: Array, targets: Array) -> Array:
    squares = np.full((len(anchors), targets.shape[1]), _LEAST_SQUARE, np.float32)
    for column in range(0, points.shape[1], HALF):
        for b in range(len(anchors)):
            check_index(anchors[b], len(points))
            anchor = load_half(points, anchors[b], column)
            for j in range(targets.shape[1]):
                check_index(targets[b, j], len(points))
                gap = add_scaled(anchor, -1, load_half(points, targets[b, j], column))
                squares[b, j] += dot(gap, gap)
    return squares


@kernel("void(f4[:, ::1], i8[::1], i8[:, ::1], f4[:, ::1], f4[:, ::1])")
def _add_gradient(
    points: Array, anchors: Array, targets: Array, weights: Array, gradient: Array
) -> None:
    for column in range(0, points.shape[1], HALF):
        for b in range(len(anchors)):
            anchor = load_half(points, anchors[b], column)
            for j in range(targets.shape[1]):
                gap = add_scaled(anchor, -1, load_half(points, targets[b, j], column))
                for row, weight in ((anchors[b], weights[b, j]), (targets[b, j], -weights[b, j])):
                    added = add_scaled(load_half(gradient, row, column), weight, gap)
                    store(gradient, row, column, added)
