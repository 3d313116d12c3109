"""The denominator of a softmax over masked scores, with one pass of exponentials in all."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, first_order, is_cpu_float, kernel

_NOTHING = -1e30  # finite, so that a row without a valid score has a gradient that is a number


def masked_logsumexp(scores: Tensor, valid: Tensor, scale: float = 1.0) -> Tensor:
    """log(sum over the valid j of exp(scale * scores[b, j])), hugely negative if there is none."""
    if is_cpu_float(scores):
        sums: Tensor = _MaskedLogSumExp.apply(scores, valid.expand_as(scores), scale)
        return sums
    return masked_logsumexp_plain(scores, valid, scale)


def masked_logsumexp_plain(scores: Tensor, valid: Tensor, scale: float = 1.0) -> Tensor:
    return (scale * scores).where(valid, _NOTHING).logsumexp(1)


class _MaskedLogSumExp(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, scores: Tensor, valid: Tensor, scale: float) -> Tensor:
        logits = torch.from_numpy(_masked(array(scores), array(valid), scale))
        largest, shares = logits.amax(1), logits.softmax(1)
        ctx.save_for_backward(shares, scale * (largest > _NOTHING))
        return largest - shares.amax(1).log()

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        shares, scales = ctx.saved_tensors
        return shares * (upstream * scales)[:, None], None, None


@kernel("f4[:, ::1](f4[:, ::1], b1[:, ::1], f4)")
def _masked(scores: Array, valid: Array, scale: float) -> Array:
    logits = np.empty_like(scores)
    for b in range(len(scores)):
        for j in range(scores.shape[1]):
            scaled = scale * scores[b, j]
            logits[b, j] = scaled if valid[b, j] else np.float32(_NOTHING)
    return logits
