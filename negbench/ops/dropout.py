"""Dropout whose mask costs a quarter of a random number per value."""

import torch
from torch import Tensor


def dropout(values: Tensor, rate: float) -> Tensor:
    """The rate is rounded to a multiple of 2 ** -16."""
    if not rate:
        return values
    if not values.is_cpu:
        return torch.nn.functional.dropout(values, rate)
    bits = torch.empty(values.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
    draws = bits.view(torch.int16)[: values.numel()].view(values.shape)
    mask = (draws >= int(rate * 2**16) - 2**15).to(values.dtype)
    return values * mask.mul_(1 / (1 - rate))
