"""GraphSAGE (Hamilton et al. 2017): h' = W1 h + W2 mean(neighbours' h) + b."""

import torch
from torch import Tensor, nn

from negbench.kernels.sparse.features import Features
from negbench.kernels.sparse.propagate import propagate
from negbench.models.link.gnn import Gnn, times
from negbench.models.link.messages import Messages


class Sage(Gnn):
    citation = "Hamilton et al. 2017"

    def layer(self, width: int) -> nn.Module:
        return _Layer(width, self.config.dim)


class _Layer(nn.Module):
    def __init__(self, width: int, dim: int) -> None:
        super().__init__()
        bound = width**-0.5  # as for any linear layer
        self.own, self.neighbours, self.bias = (
            nn.Parameter(torch.empty(shape).uniform_(-bound, bound))
            for shape in [(width, dim), (width, dim), (dim,)]
        )

    def forward(self, inputs: Features | Tensor, messages: Messages) -> Tensor:
        mean, transpose = messages.mean
        received = propagate(mean, times(inputs, self.neighbours), transpose)
        return times(inputs, self.own) + received + self.bias
