"""Dropout in one pass, with no stored mask: the backward pass draws the same numbers again."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import (
    Array,
    array,
    first_order,
    fresh_seed,
    is_cpu_float,
    kernel,
    prange,
    random_bits,
    threads_for,
)

_BLOCK = 4096  # values that share a seed


def dropout(values: Tensor, rate: float) -> Tensor:
    return _dropped(values, rate, False) if rate else values


def relu_dropout(values: Tensor, rate: float) -> Tensor:
    return _dropped(values, rate, True) if rate else values.relu()


def _dropped(values: Tensor, rate: float, relu: bool) -> Tensor:
    if not is_cpu_float(values):
        return torch.nn.functional.dropout(values.relu() if relu else values, rate)
    dropped: Tensor = _Dropout.apply(values, rate, relu)
    return dropped


class _Dropout(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, rate: float, relu: bool) -> Tensor:
        ctx.constants = rate, relu, fresh_seed()
        dropped = _masked(values, values, *ctx.constants)
        ctx.save_for_backward(*[dropped] * relu)
        return dropped

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        (signs,) = ctx.saved_tensors or (upstream,)
        return _masked(upstream, signs, *ctx.constants), None, None


def _masked(values: Tensor, signs: Tensor, rate: float, relu: bool, seed: int) -> Tensor:
    """With `relu`, the values are also zeroed where `signs` are not above zero."""
    masked = values.new_empty(values.shape)
    threads_for(values.numel())
    _mask(*(array(tensor).reshape(-1) for tensor in (values, signs, masked)), rate, relu, seed)
    return masked


@kernel("void(f4[::1], f4[::1], f4[::1], f8, b1, u4)")
def _mask_block(
    values: Array, signs: Array, masked: Array, rate: float, relu: bool, seed: np.uint32
) -> None:
    threshold, scale = np.uint32(rate * 2**32), np.float32(1 / (1 - rate))
    for n in range(len(values)):
        # MurmurHash3's finaliser: in 32 bits it vectorises on every processor.
        bits = np.uint32(seed + np.uint32(n) * np.uint32(0x9E3779B9))
        bits = np.uint32((bits ^ (bits >> np.uint32(16))) * np.uint32(0x85EBCA6B))
        bits = np.uint32((bits ^ (bits >> np.uint32(13))) * np.uint32(0xC2B2AE35))
        dropped = (bits < threshold) | (relu & (signs[n] <= 0))
        masked[n] = values[n] * (np.float32(0) if dropped else scale)


@kernel("void(f4[::1], f4[::1], f4[::1], f8, b1, i8)", threaded=True)
def _mask(values: Array, signs: Array, masked: Array, rate: float, relu: bool, seed: int) -> None:
    for block in prange(len(values) // _BLOCK + 1):
        a, b = _BLOCK * block, _BLOCK * (block + 1)
        own = np.uint32(random_bits(seed, np.int64(block)))
        _mask_block(values[a:b], signs[a:b], masked[a:b], rate, relu, own)
