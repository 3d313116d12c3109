"""The logarithm of a sum of high powers of masked values, in one pass."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.elementary import log
from negbench.kernels.compiler.jit import Array, array, first_order, is_cpu_float, kernel
from negbench.kernels.logsumexp import exponentiate_row, masked_logsumexp_plain

_LEAST = 1e-6  # of a base, which keeps its logarithm finite


def log_sum_of_powers(x: Tensor, valid: Tensor, exponent: float) -> Tensor:
    """log(sum over the valid j of (1 + x[b, j]) ** exponent), hugely negative if there is none."""
    compute = _LogSumOfPowers.apply if is_cpu_float(x) else log_sum_of_powers_plain
    sums: Tensor = compute(x, valid.expand_as(x), exponent)
    return sums


def log_sum_of_powers_plain(x: Tensor, valid: Tensor, exponent: float) -> Tensor:
    return masked_logsumexp_plain(x.clamp(min=_LEAST - 1).log1p(), valid, exponent)


class _LogSumOfPowers(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, valid: Tensor, exponent: float) -> Tensor:
        ctx.slopes = x.new_empty(x.shape)
        return torch.from_numpy(_sums(array(x), array(valid), exponent, array(ctx.slopes)))

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        return ctx.slopes * upstream[:, None], None, None


@kernel("f4[::1](f4[:, ::1], b1[:, ::1], f4, f4[:, ::1])")
def _sums(x: Array, valid: Array, exponent: float, slopes: Array) -> Array:
    sums, least = np.empty(len(x), np.float32), np.float32(_LEAST)
    for b in range(len(x)):
        for j in range(x.shape[1]):
            base = np.float32(1) + x[b, j]
            slopes[b, j] = log(least if base < least else base)
        sums[b], factor = exponentiate_row(slopes[b], valid[b], exponent)
        for j in range(x.shape[1]):
            base = np.float32(1) + x[b, j]
            slopes[b, j] *= np.float32(0) if base < least else factor / base
    return sums
