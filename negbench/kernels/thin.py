"""A layer with few inputs or outputs. The libraries' products take two to four times as long."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from negbench.kernels.compiler.jit import Array, array, first_order, is_cpu_float, kernel
from negbench.kernels.compiler.simd import HALF, HALF_STRIP, add_scaled, load_half_strip, store
from negbench.kernels.dense import linear

_DEPTH = 64  # rows of the right factor at once, which then stay in the nearest cache


def in_halves(values: Tensor) -> Tensor:
    """With zeros up to a width that `load_half` can step through."""
    missing = -values.shape[-1] % HALF
    return pad(values, (0, missing)) if missing else values


class ThinLinear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return thin_linear(inputs, self.weight, self.bias)


def thin_linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`inputs @ weight.T + bias`, for inputs (rows, width)."""
    compute = _ThinLinear.apply if is_cpu_float(inputs) else nn.functional.linear
    outputs: Tensor = compute(inputs, weight, bias)
    return outputs


class _ThinLinear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(inputs, weight)
        if len(weight) > len(inputs):  # transposing the weight would cost as much as the product
            return linear(inputs, weight, bias, recurring=True)
        return _product(array(inputs), weight.T, bias)

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        inputs, weight = ctx.saved_tensors
        for_inputs, for_weight, for_bias = ctx.needs_input_grad
        return (
            _product(array(upstream), weight) if for_inputs else None,
            _weight_gradient(inputs, upstream) if for_weight else None,
            upstream.sum(0) if for_bias else None,
        )


def _weight_gradient(inputs: Tensor, upstream: Tensor) -> Tensor:
    if upstream.shape[1] < inputs.shape[1]:
        return _weight_gradient(upstream, inputs).T
    return _product(array(upstream).T, inputs)


def _product(left: Array, right: Tensor, bias: Tensor | None = None) -> Tensor:
    if left.shape[1] != len(right):
        raise ValueError("the factors of a product do not fit")
    start = in_halves(right.new_zeros(right.shape[1]) if bias is None else bias)
    product = start.new_empty(len(left) + 3, len(start))
    _multiply(left, array(in_halves(right)), array(start)[None], array(product))
    return product[: len(left), : right.shape[1]].contiguous()


_FLOATS = "f4[:, ::1]"


@kernel([f"void({left}, {_FLOATS}, {_FLOATS}, {_FLOATS})" for left in (_FLOATS, "f4[::1, :]")])
def _multiply(left: Array, right: Array, start: Array, out: Array) -> None:
    """Four rows at a time, so `out` needs three to spare."""
    last = len(left) - 1
    for first in range(0, max(1, len(right)), _DEPTH):
        for column in range(0, right.shape[1], HALF_STRIP):
            for row in range(0, len(left), 4):
                a = b = c = d = load_half_strip(start, 0, column)
                if first:
                    a, b = load_half_strip(out, row, column), load_half_strip(out, row + 1, column)
                    c, d = (
                        load_half_strip(out, row + 2, column),
                        load_half_strip(out, row + 3, column),
                    )
                i, j = np.uint64(row), np.uint64(min(row + 1, last))
                k, m = np.uint64(min(row + 2, last)), np.uint64(min(row + 3, last))
                for n in range(np.uint64(first), np.uint64(min(first + _DEPTH, len(right)))):
                    lanes = load_half_strip(right, np.int64(n), column)
                    a, b = add_scaled(a, left[i, n], lanes), add_scaled(b, left[j, n], lanes)
                    c, d = add_scaled(c, left[k, n], lanes), add_scaled(d, left[m, n], lanes)
                store(out, row, column, a)
                store(out, row + 1, column, b)
                store(out, row + 2, column, c)
                store(out, row + 3, column, d)
