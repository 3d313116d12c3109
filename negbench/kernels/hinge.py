"""The mean of a hinge over masked scores, in one pass."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, first_order, is_cpu_float, kernel


def mean_excess(scores: Tensor, valid: Tensor, bars: Tensor) -> Tensor:
    """The mean over the valid j of max(0, scores[b, j] - bars[b]), or 0 if there is none."""
    compute = _MeanExcess.apply if is_cpu_float(scores) else mean_excess_plain
    means: Tensor = compute(scores, valid.expand_as(scores), bars.expand(len(scores)))
    return means


def mean_excess_plain(scores: Tensor, valid: Tensor, bars: Tensor) -> Tensor:
    return ((scores - bars[:, None]).relu() * valid).sum(1) / valid.sum(1).clamp(min=1)


class _MeanExcess(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, scores: Tensor, valid: Tensor, bars: Tensor) -> Tensor:
        means, *ctx.slopes = _means(array(scores), array(valid), array(bars))
        return torch.from_numpy(means)

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, Tensor]:
        over, shares, for_bars = ctx.slopes
        for_scores = torch.from_numpy(_spread(over, shares * array(upstream)))
        return for_scores, None, upstream * torch.from_numpy(for_bars)


@kernel("Tuple((f4[::1], b1[:, ::1], f4[::1], f4[::1]))(f4[:, ::1], b1[:, ::1], f4[::1])")
def _means(scores: Array, valid: Array, bars: Array) -> tuple[Array, Array, Array, Array]:
    """Also which scores count, the slope of each that does, and the bars' slopes."""
    means, shares, for_bars = np.empty_like(bars), np.empty_like(bars), np.empty_like(bars)
    over, zero = np.empty_like(valid), np.float32(0)
    for b in range(len(scores)):
        total, n_valid, n_over, bar = zero, zero, zero, bars[b]
        for j in range(scores.shape[1]):
            gap = scores[b, j] - bar
            over[b, j] = counts = valid[b, j] & (not gap <= 0)  # as a NaN does
            total += gap if counts else zero
            n_valid, n_over = n_valid + np.float32(valid[b, j]), n_over + np.float32(counts)
        shares[b] = share = np.float32(1) / max(n_valid, np.float32(1))
        means[b], for_bars[b] = total * share, -n_over * share
    return means, over, shares, for_bars


@kernel("f4[:, ::1](b1[:, ::1], f4[::1])")
def _spread(over: Array, weights: Array) -> Array:
    gradient = np.empty(over.shape, np.float32)
    for b in range(len(over)):
        weight = weights[b]
        for j in range(over.shape[1]):
            gradient[b, j] = weight if over[b, j] else np.float32(0)
    return gradient
