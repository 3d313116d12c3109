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
from negbench.kernels.compiler.simd import (
    HALF,
    HALF_STRIP,
    add_scaled,
    dot,
    load_half,
    load_half_strip,
    store,
    where_positive,
)
from negbench.kernels.thin import in_halves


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
    if not is_cpu_float(left):
        return pair_mlp_plain(left, right, slope, output, anchors, targets, x)
    weights = map(in_halves, (left, right, torch.stack([slope, output])))
    values: Tensor = _PairMlp.apply(*weights, anchors, targets, x)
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
        grads = [tensor.new_zeros(tensor.shape) for tensor in ctx.saved_tensors[:3]]
        _backward(*map(array, (*ctx.saved_tensors, upstream, *grads)))
        return *grads, None, None, None


_WEIGHTS = "f4[:, ::1], f4[:, ::1], f4[:, ::1]"  # the last has the slope and the output as rows
_INPUTS = f"{_WEIGHTS}, i8[::1], i8[:, ::1], f4[:, ::1]"


@kernel(f"f4[:, ::1]({_INPUTS})")
def _forward(
    left: Array, right: Array, both: Array, anchors: Array, targets: Array, x: Array
) -> Array:
    values = np.zeros(targets.shape, np.float32)
    for h in range(0, both.shape[1], HALF):
        slope, output = load_half(both, 0, h), load_half(both, 1, h)
        for b in range(len(anchors)):
            check_index(anchors[b], len(left))
            anchor = load_half(left, anchors[b], h)
            for j in range(targets.shape[1]):
                check_index(targets[b, j], len(right))
                hidden = add_scaled(anchor, 1, load_half(right, targets[b, j], h))
                hidden = add_scaled(hidden, x[b, j], slope)
                values[b, j] += dot(where_positive(hidden, hidden), output)
    return values


@kernel(f"void({_INPUTS}, f4[:, ::1], {_WEIGHTS})")
def _backward(
    left: Array,
    right: Array,
    both: Array,
    anchors: Array,
    targets: Array,
    x: Array,
    upstream: Array,
    for_left: Array,
    for_right: Array,
    for_both: Array,
) -> None:
    for h in range(0, both.shape[1], HALF_STRIP):
        slope, output = load_half_strip(both, 0, h), load_half_strip(both, 1, h)
        for_slope, for_output = load_half_strip(for_both, 0, h), load_half_strip(for_both, 1, h)
        for b in range(len(anchors)):
            anchor, total = (
                load_half_strip(left, anchors[b], h),
                load_half_strip(for_left, anchors[b], h),
            )
            for j in range(targets.shape[1]):
                target, weight, value = targets[b, j], upstream[b, j], x[b, j]
                hidden = add_scaled(anchor, 1, load_half_strip(right, target, h))
                hidden = add_scaled(hidden, value, slope)
                passed = where_positive(hidden, output)
                for_output = add_scaled(for_output, weight, where_positive(hidden, hidden))
                for_slope = add_scaled(for_slope, weight * value, passed)
                total = add_scaled(total, weight, passed)
                added = add_scaled(load_half_strip(for_right, target, h), weight, passed)
                store(for_right, target, h, added)
            store(for_left, anchors[b], h, total)
        store(for_both, 0, h, for_slope)
        store(for_both, 1, h, for_output)
