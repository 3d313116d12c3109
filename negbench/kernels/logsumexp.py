"""The denominator of a softmax over masked scores, with one pass of exponentials in all."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.elementary import exp
from negbench.kernels.compiler.jit import (
    Array,
    array,
    first_order,
    is_cpu_float,
    kernel,
    prange,
    threads_for,
)
from negbench.kernels.dense import gradient_type, linear, product_gradients

_NOTHING = -1e30  # finite, so that a row without a valid score has a gradient that is a number


def masked_logsumexp(scores: Tensor, valid: Tensor, scale: float = 1.0) -> Tensor:
    """log(sum over the valid j of exp(scale * scores[b, j])), hugely negative if there is none."""
    if is_cpu_float(scores):
        sums: Tensor = _MaskedLogSumExp.apply(scores, valid.expand_as(scores), scale)
        return sums
    return masked_logsumexp_plain(scores, valid, scale)


def masked_logsumexp_plain(scores: Tensor, valid: Tensor, scale: float = 1.0) -> Tensor:
    return (scale * scores).where(valid, _NOTHING).logsumexp(1)


def logsumexp_of_products(
    left: Tensor, right: Tensor, valid: Tensor, scale: float, bias: Tensor | None = None
) -> Tensor:
    """The same of the scores `left @ right.T + bias`, where the bias (k,) is a constant."""
    if is_cpu_float(left):
        sums: Tensor = _OfProducts.apply(left, right, valid, scale, bias)
        return sums
    logits = linear(scale * left, right, None if bias is None else scale * bias)
    return logits.where(valid, _NOTHING).logsumexp(1)


class _MaskedLogSumExp(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, scores: Tensor, valid: Tensor, scale: float) -> Tensor:
        powers = scores.clone(memory_format=torch.contiguous_format)
        sums, factors = _exponentiated(powers, valid, scale)
        ctx.save_for_backward(powers, factors)
        return sums

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        powers, factors = ctx.saved_tensors
        return powers * (upstream * factors)[:, None], None, None


class _OfProducts(torch.autograd.Function):
    """The scores are overwritten where they lie, and their own gradient is never built."""

    @staticmethod
    def forward(
        ctx: Any, left: Tensor, right: Tensor, valid: Tensor, scale: float, bias: Tensor | None
    ) -> Tensor:
        powers = linear(left, right, bias)
        sums, factors = _exponentiated(powers, valid, scale)
        kept = powers.to(gradient_type(powers.numel() * left.shape[1]))
        ctx.save_for_backward(left, right, kept, factors)
        return sums

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        left, right, powers, factors = ctx.saved_tensors
        weights = (upstream * factors)[:, None]
        for_left, for_right = product_gradients(left * weights, right, powers)
        return for_left.mul_(weights), for_right, None, None, None


def _exponentiated(scores: Tensor, valid: Tensor, scale: float) -> tuple[Tensor, Tensor]:
    """The log-sums, and each row's factor from what is left in `scores` to its gradient."""
    sums, factors = scores.new_empty(2, len(scores))
    threads_for(scores.numel())
    _exponentiate(array(scores), array(valid), scale, array(sums), array(factors))
    return sums.clone(), factors


@kernel("i4(i4)")
def _in_order(bits: np.int32) -> np.int32:
    """A float's bits as an integer of the same rank, and back. Only their maximum vectorises."""
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@kernel("UniTuple(f4, 2)(f4[::1], b1[::1], f4)")
def _exponentiate_row(scores: Array, valid: Array, scale: float) -> tuple[np.float32, np.float32]:
    nothing = np.float32(_NOTHING)
    rank = _in_order(nothing.view(np.int32))
    for j in range(len(scores)):
        scaled = np.float32(scale * scores[j])
        scores[j] = logit = scaled if valid[j] else nothing
        rank = max(rank, _in_order(np.float32(logit).view(np.int32)))
    largest, total = np.int32(_in_order(rank)).view(np.float32), np.float32(0)
    for j in range(len(scores)):
        gap = scores[j] - largest
        scores[j] = power = np.float32(0) if gap < np.float32(-80) else exp(gap)
        total += power
    return largest + np.log(total), np.float32(scale / total if largest > nothing else 0)


@kernel("void(f4[:, ::1], b1[:, ::1], f4, f4[::1], f4[::1])", threaded=True)
def _exponentiate(scores: Array, valid: Array, scale: float, sums: Array, factors: Array) -> None:
    for b in prange(len(scores)):
        sums[b], factors[b] = _exponentiate_row(scores[b], valid[b], scale)
