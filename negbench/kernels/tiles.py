"""One value for each row of a large product, whose scores exist only a tile at a time.

Rows are independent, so the slope of a row's value by each of its scores can be taken at once.
Only those slopes are kept, and the backward pass is two products with them.
"""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from negbench.kernels.compiler.jit import first_order, is_cpu_float
from negbench.kernels.dense import gradient_type, linear, linear_over, product_gradients

ROWS = 64  # products have a multiple of so many, since each new shape needs a plan
_CELLS = 2**20  # of a tile, which stays in the cache

# From scores (rows, k) and their mask, a value (rows,) that depends on its own row alone.
Reduction = Callable[[Tensor, Tensor], Tensor]
# The same, which may overwrite the scores. It also fills its third argument, which may be the
# scores, with the slopes, up to a factor for each row, and gives those factors.
WithSlopes = Callable[[Tensor, Tensor, Tensor], tuple[Tensor, Tensor]]


def rows_at_once(rows: int, k: int, cells: int) -> int:
    """For even pieces of about so many cells."""
    return ROWS * math.ceil(rows / math.ceil(rows * k / cells) / ROWS)


def reduce_products(left: Tensor, right: Tensor, valid: Tensor, reduction: Reduction) -> Tensor:
    """`reduction(left @ right.T, valid)`"""
    if not (is_cpu_float(left) and torch.is_grad_enabled()):
        return reduction(linear(left, right), valid)

    def with_slopes(scores: Tensor, valid: Tensor, slopes: Tensor) -> tuple[Tensor, Tensor]:
        with torch.enable_grad():
            scores = scores.detach().requires_grad_()
            values = reduction(scores, valid)
        ones = torch.ones_like(values)
        slopes.copy_(torch.autograd.grad(values, scores, ones)[0])
        return values.detach(), ones

    return in_tiles(left, right, valid, with_slopes)


def in_tiles(
    left: Tensor, right: Tensor, valid: Tensor, reduction: WithSlopes, bias: Tensor | None = None
) -> Tensor:
    """On a CPU. The bias (k,) is a constant that is added to every row's scores."""
    values: Tensor = _InTiles.apply(left, right, valid, reduction, bias)
    return values


class _InTiles(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        left: Tensor,
        right: Tensor,
        valid: Tensor,
        reduction: WithSlopes,
        bias: Tensor | None,
    ) -> Tensor:
        kind = gradient_type(left.numel() * len(right))
        slopes = left.new_empty(len(left), len(right), dtype=kind)
        size = max(2 * ROWS, rows_at_once(len(left), len(right), _CELLS))
        tiles = zip(left.split(size), valid.split(size), slopes.split(size), strict=True)
        found = [
            reduction(linear_over(own, rows, right, bias), mask, own) for rows, mask, own in tiles
        ]
        values, factors = map(torch.cat, zip(*found, strict=True))
        ctx.save_for_backward(left, right, slopes, factors)
        return values

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        left, right, slopes, factors = ctx.saved_tensors
        weights = (upstream * factors)[:, None]
        weighted = left * weights if ctx.needs_input_grad[1] else None
        for_left, for_right = product_gradients(weighted, right, slopes)
        return for_left.mul_(weights), for_right, None, None, None
