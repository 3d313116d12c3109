"""Where kernels add a table's gradient.

A batch touches few rows, and autograd wants a whole zeroed table from every operation. `Adam`
instead lends each parameter one table, which it clears as it steps.
"""

import numpy as np
from torch import Tensor

from negbench.kernels.compiler.jit import Array
from negbench.kernels.memory import zeros_like


class LentGradient:
    """Zeros that kernels add to in place, for as long as they are the parameter's `grad`."""

    def __init__(self, parameter: Tensor) -> None:
        self.table = parameter.new_zeros(parameter.shape)
        parameter.lent = self  # type: ignore[attr-defined]
        self.start()

    def start(self) -> Tensor:
        self.written: list[Array | None] = []
        self.version = self.table._version  # which rises if autograd itself adds to the table
        return self.table

    @property
    def is_by_rows(self) -> bool:
        """Whether all who added to it named their rows."""
        named = self.written and all(rows is not None for rows in self.written)
        return bool(named) and self.version == self.table._version

    def rows(self) -> Array:
        """All that may have been added to since the start, some perhaps more than once."""
        if self.is_by_rows:
            return np.concatenate([rows.ravel() for rows in self.written if rows is not None])
        return np.arange(len(self.table))


def gradient_table(table: Tensor, *rows: Array) -> tuple[Tensor, Tensor | None]:
    """What to add the gradient of `rows` (or of any) to, and what to hand back to autograd."""
    lent: LentGradient | None = getattr(table, "lent", None)
    if lent is not None and table.grad is lent.table:
        lent.written += rows or [None]
        return lent.table, None
    fresh = zeros_like(table)
    return fresh, fresh
