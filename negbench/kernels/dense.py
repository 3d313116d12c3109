"""Products of dense matrices.

PyTorch's usual ones leave an AMD processor's AVX-512 unused, so oneDNN's are twice as fast there.
Without AVX-512 they are no faster, and their plans and copies make them the slower.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from negbench.kernels.compiler.jit import first_order, instructions, is_cpu_float

_PREFERS_ONEDNN = "avx512f" in instructions()
_WORTH_PLANNING = 2**24  # multiplications; oneDNN makes a plan for each new shape
_REPAID = 8  # times sooner, by a shape that comes again and again
_ROWS_AT_ONCE = 1024  # of the weight's gradient, whose transposed factor then stays in the cache


def linear(
    inputs: Tensor, weight: Tensor, bias: Tensor | None = None, recurring: bool = False
) -> Tensor:
    """`inputs @ weight.T + bias`. A `recurring` shape repays its plan at a smaller size."""
    large = inputs.numel() * len(weight) >= _WORTH_PLANNING // (_REPAID if recurring else 1)
    if not (large and is_cpu_float(inputs) and _PREFERS_ONEDNN and _has_onednn_product()):
        return nn.functional.linear(inputs, weight, bias)
    if not torch.is_grad_enabled() and bias is None and weight.is_contiguous():
        return _product(inputs.contiguous(), weight)  # ranking makes thousands of such calls
    outputs: Tensor = _Linear.apply(inputs.reshape(-1, inputs.shape[-1]), weight, bias)
    return outputs.view(*inputs.shape[:-1], -1)


def linear_over(spare: Tensor, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """A recurring `linear` without a gradient, in the memory of `spare` if it can be."""
    if _PREFERS_ONEDNN or spare.dtype != inputs.dtype:
        return linear(inputs, weight, bias, recurring=True)
    if bias is None:
        return torch.mm(inputs, weight.T, out=spare)
    return torch.addmm(bias, inputs, weight.T, out=spare)


@dataclass(frozen=True, eq=False)
class DotProducts:
    """`rows @ table.T`, in blocks of `width` columns. A kernel may take the factors instead."""

    rows: Tensor
    table: Tensor
    width: int

    def __post_init__(self) -> None:
        if self.rows.shape[1] != self.table.shape[1]:
            raise ValueError("the two sides of a dot product differ in width")

    def __iter__(self) -> Iterator[Tensor]:
        return (linear(self.rows, block) for block in self.table.split(self.width))


def gradient_type(multiplications: int) -> torch.dtype:
    """bfloat16 halves a large product's time where the processor has it. Sums stay in float32."""
    native = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    return torch.bfloat16 if native and multiplications >= _WORTH_PLANNING else torch.float32


def product_gradients(
    left: Tensor | None, right: Tensor, upstream: Tensor
) -> tuple[Tensor, Tensor | None]:
    """`upstream @ right` and `upstream.T @ left`, with factors of `upstream`'s type."""
    if upstream.dtype == right.dtype:
        for_right = None if left is None else linear(left.T, upstream.T, recurring=True).T
        return linear(upstream, right.T, recurring=True), for_right
    # The small factor is the cheaper one to transpose.
    for_right = None if left is None else (left.to(upstream.dtype).T @ upstream).float().T
    return (upstream @ right.to(upstream.dtype)).float(), for_right


class Linear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias)


def _product(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    outputs: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
    return outputs


@cache
def _has_onednn_product() -> bool:
    """The operator is private to PyTorch, so a release or a build may lack or change it."""
    try:
        return bool(_product(torch.ones(1, 2), torch.ones(1, 2)).item() == 2)
    except (AttributeError, RuntimeError, TypeError):
        return False


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        # oneDNN has no fast path for a matrix with gaps between its rows.
        weight = weight if weight.T.is_contiguous() else weight.contiguous()
        ctx.save_for_backward(inputs := inputs.contiguous(), weight)
        return _product(inputs, weight, None if bias is None else bias.contiguous())

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        (inputs, weight), upstream = ctx.saved_tensors, upstream.contiguous()
        for_inputs, for_weight, for_bias = ctx.needs_input_grad
        return (
            _product(upstream, weight.T) if for_inputs else None,
            _weight_gradient(inputs, upstream) if for_weight else None,
            upstream.sum(0) if for_bias else None,
        )


def _weight_gradient(inputs: Tensor, upstream: Tensor) -> Tensor:
    """`upstream.T @ inputs`. The left factor has to be copied, so the narrower one goes there."""
    if upstream.shape[1] > inputs.shape[1]:
        return _weight_gradient(upstream, inputs).T
    pieces = zip(upstream.split(_ROWS_AT_ONCE), inputs.split(_ROWS_AT_ONCE), strict=True)
    total, *others = (_product(left.T, right.T) for left, right in pieces)
    return sum(others, total)
