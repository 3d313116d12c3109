"""GraphSAGE (Hamilton et al. 2017): h' = W1 h + W2 mean(neighbours' h) + b."""

from functools import cached_property

import torch
from torch import Tensor, nn

from negbench.kernels.sparse.features import Features
from negbench.kernels.sparse.propagate import SparseMatrix, propagate
from negbench.models.link.gnn import Gnn, times


class Sage(Gnn):
    citation = "Hamilton et al. 2017"

    @cached_property
    def mean(self) -> tuple[SparseMatrix, SparseMatrix]:
        """D^-1 A, and its transpose."""
        adjacency, shares = self.graph.adjacency, 1 / self.graph.degrees
        return (
            SparseMatrix(adjacency, shares[adjacency.rows]),
            SparseMatrix(adjacency, shares[adjacency.columns]),
        )

    def layer(self, width: int) -> nn.Module:
        return _Layer(*self.mean, width, self.config.dim)


class _Layer(nn.Module):
    def __init__(self, mean: SparseMatrix, transpose: SparseMatrix, width: int, dim: int) -> None:
        super().__init__()
        self.mean, self.transpose = mean, transpose
        bound = width**-0.5  # as for any linear layer
        self.own, self.neighbours, self.bias = (
            nn.Parameter(torch.empty(shape).uniform_(-bound, bound))
            for shape in [(width, dim), (width, dim), (dim,)]
        )

    def forward(self, inputs: Features | Tensor) -> Tensor:
        messages = propagate(self.mean, times(inputs, self.neighbours), self.transpose)
        return times(inputs, self.own) + messages + self.bias
