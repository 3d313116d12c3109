"""Where kernels add a table's gradient.

A batch touches few rows, and autograd wants a whole zeroed table from every operation. `Adam`
instead lends each parameter one table, which it clears as it steps.
"""

from torch import Tensor

from negbench.kernels.memory import zeros_like


def lend_gradient(parameter: Tensor) -> Tensor:
    """Zeros that kernels add to in place, for as long as they are the parameter's `grad`."""
    parameter.lent = zeros = parameter.new_zeros(parameter.shape)  # type: ignore[attr-defined]
    return zeros


def gradient_table(table: Tensor) -> tuple[Tensor, Tensor | None]:
    """What to add the gradient to, and what to hand back to autograd."""
    lent: Tensor | None = getattr(table, "lent", None)
    if lent is not None and table.grad is lent:
        return lent, None
    fresh = zeros_like(table)
    return fresh, fresh
