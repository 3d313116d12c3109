"""Rows of a constant matrix times a weight, for models whose step need not touch every node."""

from collections.abc import Callable
from functools import cached_property

import torch
from torch import Tensor

from negbench.kernels.embedding.gather import gather


class Projection:
    """`matrix @ weight + bias` for one step. `product` is the fastest way to `matrix @ weight`."""

    def __init__(
        self, matrix: Tensor, weight: Tensor, bias: Tensor, product: Callable[[Tensor], Tensor]
    ) -> None:
        self.matrix, self.weight, self.bias, self.product = matrix, weight, bias, product
        self.with_gradients = torch.is_grad_enabled()

    @cached_property
    def table(self) -> Tensor:
        # A sampler may be the first to ask, without gradients, for what the loss then uses too.
        with torch.set_grad_enabled(self.with_gradients):
            return self.product(self.weight) + self.bias

    def rows(self, nodes: Tensor) -> Tensor:
        if 4 * len(nodes) < len(self.matrix) and "table" not in vars(self):
            return torch.addmm(self.bias, self.matrix[nodes], self.weight)
        return gather(self.table, nodes)
