"""ELPH (Chamberlain et al. 2023): a GCN layer a hop and no activation, beside structure counts."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from negbench.kernels.dropout import dropout
from negbench.kernels.embedding.gather import gather
from negbench.kernels.graph import Graph
from negbench.kernels.sparse.features import Features
from negbench.kernels.sparse.propagate import propagate
from negbench.models.link.counting import CountingModel
from negbench.models.link.gnn import glorot, times
from negbench.models.link.messages import Messages


class Elph(CountingModel):
    def __init__(self, config: CountingModel.Config, graph: Graph) -> None:
        super().__init__(config, graph)
        self.inputs: Features | Tensor
        if graph.features is None:
            self.inputs, width = glorot(graph.n_nodes, config.dim), config.dim
        else:
            self.inputs, width = Features(graph.features), graph.features.shape[1]
        widths = [width] + [config.dim] * (config.hops - 1)
        self.weights = nn.ParameterList(glorot(each, config.dim) for each in widths)
        self.biases = nn.Parameter(torch.zeros(config.hops, config.dim))

    def embed(self, messages: Messages) -> Callable[[Tensor], Tensor]:
        hidden, rate = self.inputs, self.config.dropout * self.training
        for weight, bias in zip(self.weights, self.biases, strict=True):
            hidden = dropout(propagate(messages.normalised, times(hidden, weight)) + bias, rate)
        assert isinstance(hidden, Tensor)
        return partial(gather, hidden)
