"""The denominator of a softmax over masked scores, with one pass of exponentials in all."""

from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.elementary import exp, log
from negbench.kernels.compiler.jit import (
    Array,
    array,
    first_order,
    is_cpu_float,
    kernel,
    prange,
    threads_for,
)
from negbench.kernels.dense import linear
from negbench.kernels.tiles import in_tiles

_NOTHING = -1e30  # finite, so that a row without a valid score has a gradient that is a number
_SHORT, _LISTS = 16, 256  # the longest row that fills no vector; such rows at once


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
        return in_tiles(left, right, valid, partial(_exponentiated, scale=scale), bias)
    logits = linear(scale * left, right, None if bias is None else scale * bias)
    return logits.where(valid, _NOTHING).logsumexp(1)


class _MaskedLogSumExp(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, scores: Tensor, valid: Tensor, scale: float) -> Tensor:
        powers = scores.clone(memory_format=torch.contiguous_format)
        if scores.shape[1] <= _SHORT:
            found = _exponentiate_short(array(powers), array(valid), scale)
            sums, factors = map(torch.from_numpy, found)
        else:
            sums, factors = _exponentiated(powers, valid, powers, scale)
        ctx.save_for_backward(powers, factors)
        return sums

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        powers, factors = ctx.saved_tensors
        return powers * (upstream * factors)[:, None], None, None


def _exponentiated(
    scores: Tensor, valid: Tensor, powers: Tensor, scale: float
) -> tuple[Tensor, Tensor]:
    """The log-sums, and each row's factor from its `powers` to its gradient. Spoils the scores."""
    sums, factors = scores.new_empty(len(scores)), scores.new_empty(len(scores))
    rounded = powers.dtype == torch.bfloat16
    halves = array(powers.view(torch.int16)) if rounded else np.empty((len(scores), 0), np.int16)
    threads_for(scores.numel())
    _exponentiate(array(scores), array(valid), scale, array(sums), array(factors), halves)
    if not rounded:
        powers.copy_(scores)
    return sums, factors


@kernel("i4(i4)")
def _in_order(bits: np.int32) -> np.int32:
    """A float's bits as an integer of the same rank, and back. Only their maximum vectorises."""
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@kernel("f4(f4, b1, f4)")
def _logit(score: float, valid: bool, scale: float) -> np.float32:
    scaled = np.float32(scale * score)
    return scaled if valid else np.float32(_NOTHING)


@kernel("f4(f4)")
def _power(gap: np.float32) -> np.float32:
    """Of a logit's distance below its row's largest. Tiny ones would be slow to multiply."""
    return np.float32(0) if gap < np.float32(-80) else exp(gap)


@kernel("UniTuple(f4, 2)(f4[::1], b1[::1], f4)")
def exponentiate_row(scores: Array, valid: Array, scale: float) -> tuple[np.float32, np.float32]:
    """In place. Gives the log-sum, and the factor from what is left to the gradient."""
    nothing = np.float32(_NOTHING)
    rank = _in_order(nothing.view(np.int32))
    for j in range(len(scores)):
        scores[j] = logit = _logit(scores[j], valid[j], scale)
        rank = max(rank, _in_order(np.float32(logit).view(np.int32)))
    largest, total = np.int32(_in_order(rank)).view(np.float32), np.float32(0)
    for j in range(len(scores)):
        scores[j] = power = _power(scores[j] - largest)
        total += power
    return largest + np.log(total), np.float32(scale / total if largest > nothing else 0)


@kernel("UniTuple(f4[::1], 2)(f4[:, ::1], b1[:, ::1], f4)")
def _exponentiate_short(scores: Array, valid: Array, scale: float) -> tuple[Array, Array]:
    """The same for every row. They lie side by side, so that one instruction serves many."""
    (rows, k), nothing = scores.shape, np.float32(_NOTHING)
    sums, factors = np.empty(rows, np.float32), np.empty(rows, np.float32)
    own, (largest, total) = np.empty((k, _LISTS), np.float32), np.empty((2, _LISTS), np.float32)
    for first in range(0, rows, _LISTS):
        some, kept = scores[first : first + _LISTS], valid[first : first + _LISTS]
        largest[:], total[:] = nothing, 0
        for j in range(k):
            for b in range(len(some)):
                own[j, b] = logit = _logit(some[b, j], kept[b, j], scale)
                largest[b] = logit if logit > largest[b] else largest[b]
        for j in range(k):
            for b in range(len(some)):
                own[j, b] = power = _power(own[j, b] - largest[b])
                total[b] += power
        for b in range(len(some)):
            sums[np.uint64(first + b)] = largest[b] + log(total[b])
            factors[np.uint64(first + b)] = scale / total[b] if largest[b] > nothing else 0
        for b in range(len(some)):
            for j in range(k):
                some[b, j] = own[j, b]
    return sums, factors


@kernel("void(f4[::1], i2[::1])")
def _round(values: Array, halves: Array) -> None:
    """To the bits of bfloat16."""
    for j in range(len(halves)):
        halves[j] = np.int32(np.float32(values[j]).view(np.int32) + np.int32(2**15)) >> 16


@kernel("void(f4[:, ::1], b1[:, ::1], f4, f4[::1], f4[::1], i2[:, ::1])", threaded=True)
def _exponentiate(
    scores: Array, valid: Array, scale: float, sums: Array, factors: Array, halves: Array
) -> None:
    for b in prange(len(scores)):
        sums[b], factors[b] = exponentiate_row(scores[b], valid[b], scale)
        _round(scores[b], halves[b])
