"""BUDDY (Chamberlain et al. 2023): h = (D^-1/2 (A + I) D^-1/2 X) W + b, beside structure counts."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from negbench.kernels.embedding.gather import gather
from negbench.kernels.graph import Graph
from negbench.kernels.sparse.features import Features
from negbench.kernels.sparse.propagate import propagate
from negbench.models.base import Width
from negbench.models.link.counting import CountingModel
from negbench.models.link.gnn import glorot
from negbench.models.link.messages import Messages
from negbench.models.link.projection import Projection


class Buddy(CountingModel):
    class Config(CountingModel.Config):
        dim: Width = 256  # on Cora it validates about as well as the authors' 1,024

    defaults = CountingModel.defaults | {"lr": 0.0002}

    def __init__(self, config: Config, graph: Graph) -> None:
        super().__init__(config, graph)
        if graph.features is None:
            self.weight = glorot(graph.n_nodes, config.dim)  # as if X were the identity
            return
        self.features = Features(graph.features)
        self.smoothed = propagate(self.all_messages.normalised, graph.features)
        width = graph.features.shape[1]
        bound = width**-0.5  # as for any linear layer
        self.weight = nn.Parameter(torch.empty(width, config.dim).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.empty(config.dim).uniform_(-bound, bound))

    def embed(self, messages: Messages) -> Callable[[Tensor], Tensor]:
        if self.graph.features is None:
            return partial(gather, propagate(messages.normalised, self.weight))

        def smoothed_times(weight: Tensor) -> Tensor:
            # Smoothing fills in sparse features, so it comes second.
            return propagate(messages.normalised, self.features.times(weight))

        if messages is not self.all_messages:
            return partial(gather, smoothed_times(self.weight) + self.bias)
        return Projection(self.smoothed, self.weight, self.bias, smoothed_times).rows
