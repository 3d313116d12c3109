"""A hidden layer over pairs of nodes, without building a (batch, k, hidden) tensor on the CPU."""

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


def pair_mlp(
    left: Tensor,
    right: Tensor,
    slope: Tensor,
    output: Tensor,
    anchors: Tensor,
    targets: Tensor,
    x: Tensor,
) -> Tensor:
    """`relu(left[anchors[b]] + right[targets[b, j]] + x[b, j] * slope) . output`; x is constant."""
    compute = _PairMlp.apply if is_cpu_float(left) else pair_mlp_plain
    values: Tensor = compute(left, right, slope, output, anchors, targets, x)
    return values


def pair_mlp_plain(
    left: Tensor,
    right: Tensor,
    slope: Tensor,
    output: Tensor,
    anchors: Tensor,
    targets: Tensor,
    x: Tensor,
) -> Tensor:
    hidden = embedding(anchors, left)[:, None] + embedding(targets, right) + x[..., None] * slope
    return hidden.relu() @ output


class _PairMlp(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *inputs: Tensor) -> Tensor:
        ctx.save_for_backward(*inputs)
        return torch.from_numpy(_forward(*map(array, inputs)))

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        grads = [tensor.new_zeros(tensor.shape) for tensor in ctx.saved_tensors[:4]]
        _backward(*map(array, (*ctx.saved_tensors, upstream, *grads)))
        return *grads, None, None, None


_WEIGHTS = "f4[:, ::1], f4[:, ::1], f4[::1], f4[::1]"
_INPUTS = f"{_WEIGHTS}, i8[::1], i8[:, ::1], f4[:, ::1]"


@kernel(f"f4[:, ::1]({_INPUTS})")
def _forward(
    left: Array, right: Array, slope: Array, output: Array, anchors: Array, targets: Array, x: Array
) -> Array:
    values = np.empty(targets.shape, np.float32)
    for b in range(len(anchors)):
        check_index(anchors[b], len(left))
        anchor = np.uint64(anchors[b])
        for j in range(targets.shape[1]):
            check_index(targets[b, j], len(right))
            target, total = np.uint64(targets[b, j]), np.float32(0)
            for h in range(len(output)):
                hidden = left[anchor, h] + right[target, h] + x[b, j] * slope[h]
                total += max(hidden, np.float32(0)) * output[h]
            values[b, j] = total
    return values


@kernel(f"void({_INPUTS}, f4[:, ::1], {_WEIGHTS})")
def _backward(
    left: Array,
    right: Array,
    slope: Array,
    output: Array,
    anchors: Array,
    targets: Array,
    x: Array,
    upstream: Array,
    left_grad: Array,
    right_grad: Array,
    slope_grad: Array,
    output_grad: Array,
) -> None:
    hidden = np.empty(len(output), np.float32)
    for b in range(len(anchors)):
        anchor = np.uint64(anchors[b])
        for j in range(targets.shape[1]):
            target, weight, value = np.uint64(targets[b, j]), upstream[b, j], x[b, j]
            for h in range(len(output)):
                hidden[h] = left[anchor, h] + right[target, h] + value * slope[h]
            for h in range(len(output)):
                output_grad[h] += weight * max(hidden[h], np.float32(0))
                hidden[h] = weight * output[h] * np.float32(hidden[h] > 0)
            for h in range(len(output)):
                left_grad[anchor, h] += hidden[h]
                right_grad[target, h] += hidden[h]
                slope_grad[h] += hidden[h] * value
