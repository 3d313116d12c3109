"""ListMLE (Xia et al. 2008): -log P(picking by softmax(values) gives the order of `order_by`).

Values must be small enough for a plain exp. Of equals in `order_by`, the later is picked first.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.elementary import exp, log
from negbench.kernels.compiler.jit import Array, array, first_order, is_cpu_float, kernel

_SHORT, _LISTS = 64, 256  # the longest list for which all pairs are compared; lists at once


def list_mle(values: Tensor, order_by: Tensor, counted: Tensor) -> Tensor:
    """For each list (lists, n), over its `counted` entries."""
    short = is_cpu_float(values) and values.shape[1] <= _SHORT
    losses: Tensor = (_ListMle.apply if short else list_mle_plain)(values, order_by, counted)
    return losses


def list_mle_plain(values: Tensor, order_by: Tensor, counted: Tensor) -> Tensor:
    # What is not counted comes last, where no sum of the others reaches it.
    order = order_by.detach().where(counted, torch.inf).argsort(dim=1, stable=True)
    worst_first = values.gather(1, order)
    terms = worst_first.exp().cumsum(1).log() - worst_first
    return (terms * counted.gather(1, order)).sum(1)


class _ListMle(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, order_by: Tensor, counted: Tensor) -> Tensor:
        if not values.shape == order_by.shape == counted.shape:
            raise ValueError("list_mle needs three tensors of one shape")
        found = _losses(array(values), array(order_by.float()), array(counted))
        losses, ctx.slopes = map(torch.from_numpy, found)
        return losses

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        return ctx.slopes * upstream[:, None], None, None


@kernel("Tuple((f4[::1], f4[:, ::1]))(f4[:, ::1], f4[:, ::1], b1[:, ::1])")
def _losses(values: Array, order_by: Array, counted: Array) -> tuple[Array, Array]:
    """And their gradients. Lists lie side by side, so that one instruction serves many of them."""
    (lists, n), zero = values.shape, np.float32(0)
    losses, slopes = np.zeros(lists + _LISTS, np.float32), np.empty((lists, n), np.float32)
    own, keys, kept, powers, pulls = np.zeros((5, n, _LISTS), np.float32)
    totals = np.empty(_LISTS, np.float32)
    for first in range(0, lists, _LISTS):
        count = min(_LISTS, lists - first)
        for j in range(n):
            for b in range(count):
                row = np.uint64(first + b)
                own[j, b], keys[j, b] = values[row, j], order_by[row, j]
                kept[j, b] = counted[row, j]
        for j in range(n):
            for b in range(_LISTS):
                powers[j, b], pulls[j, b] = exp(own[j, b]) * kept[j, b], zero
        for i in range(n):
            totals[:] = 1e-30
            for j in range(n):
                for b in range(_LISTS):
                    left = (keys[j, b] < keys[i, b]) | (keys[j, b] == keys[i, b]) & (j <= i)
                    totals[b] += powers[j, b] if left else zero
            for b in range(_LISTS):
                losses[np.uint64(first + b)] += kept[i, b] * (log(totals[b]) - own[i, b])
                totals[b] = kept[i, b] / totals[b]
            for j in range(n):
                for b in range(_LISTS):
                    left = (keys[j, b] < keys[i, b]) | (keys[j, b] == keys[i, b]) & (j <= i)
                    pulls[j, b] += totals[b] if left else zero
        for b in range(count):
            for j in range(n):
                slopes[np.uint64(first + b), j] = powers[j, b] * pulls[j, b] - kept[j, b]
    return losses[:lists], slopes
