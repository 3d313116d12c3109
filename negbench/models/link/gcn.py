"""GCN (Kipf and Welling 2017): H' = D^-1/2 (A + I) D^-1/2 H W + b."""

from functools import cached_property

import torch
from torch import Tensor, nn

from negbench.kernels.sparse.features import Features
from negbench.kernels.sparse.propagate import SparseMatrix, normalised, propagate
from negbench.models.link.gnn import Gnn, glorot, times


class Gcn(Gnn):
    citation = "Kipf and Welling 2017"

    @cached_property
    def adjacency(self) -> SparseMatrix:
        return normalised(self.graph.forbidden)  # each node's neighbours and itself

    def layer(self, width: int) -> nn.Module:
        return _Layer(self.adjacency, width, self.config.dim)


class _Layer(nn.Module):
    def __init__(self, adjacency: SparseMatrix, width: int, dim: int) -> None:
        super().__init__()
        self.adjacency = adjacency
        self.weight = glorot(width, dim)
        self.bias = nn.Parameter(torch.zeros(dim))

    def forward(self, inputs: Features | Tensor) -> Tensor:
        return propagate(self.adjacency, times(inputs, self.weight)) + self.bias
