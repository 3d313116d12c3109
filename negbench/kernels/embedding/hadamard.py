"""Elementwise products of chosen rows, without first gathering each side."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding

from negbench.kernels.compiler.jit import (
    Array,
    array,
    check_index,
    first_order,
    is_cpu_float,
    kernel,
)


def hadamard(table: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
    """`table[anchors[b]] * table[targets[b, j]]`, of shape (batch, k, dim)."""
    compiled = is_cpu_float(table)
    products: Tensor = (_Hadamard.apply if compiled else hadamard_plain)(table, anchors, targets)
    return products


def hadamard_plain(table: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
    return embedding(anchors, table)[:, None] * embedding(targets, table)


class _Hadamard(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, anchors: Tensor, targets: Tensor) -> Tensor:
        if len(anchors) != len(targets):
            raise ValueError("hadamard needs a row of targets per anchor")
        ctx.save_for_backward(table, anchors, targets)
        products = table.new_empty(*targets.shape, table.shape[1])
        _multiply(*map(array, (table, anchors, targets, products)))
        return products

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        gradient = upstream.new_zeros(ctx.saved_tensors[0].shape)
        _add_gradients(*map(array, (*ctx.saved_tensors, upstream, gradient)))
        return gradient, None, None


@kernel("void(f4[:, ::1], i8[::1], i8[:, ::1], f4[:, :, ::1])")
def _multiply(table: Array, anchors: Array, targets: Array, products: Array) -> None:
    for b in range(len(anchors)):
        check_index(anchors[b], len(table))
        for j in range(targets.shape[1]):
            check_index(targets[b, j], len(table))
            anchor, target = np.uint64(anchors[b]), np.uint64(targets[b, j])
            for d in range(table.shape[1]):
                products[b, j, d] = table[anchor, d] * table[target, d]


@kernel("void(f4[:, ::1], i8[::1], i8[:, ::1], f4[:, :, ::1], f4[:, ::1])")
def _add_gradients(
    table: Array, anchors: Array, targets: Array, upstream: Array, gradient: Array
) -> None:
    for b in range(len(anchors)):
        for j in range(targets.shape[1]):
            anchor, target = np.uint64(anchors[b]), np.uint64(targets[b, j])
            for d in range(table.shape[1]):
                gradient[anchor, d] += upstream[b, j, d] * table[target, d]
            for d in range(table.shape[1]):
                gradient[target, d] += upstream[b, j, d] * table[anchor, d]
