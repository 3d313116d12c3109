"""What ELPH and BUDDY share (Chamberlain et al. 2023): structure features and the predictor.

The features count the nodes at each pair of distances from the two ends. They are exact here, where
the paper estimates them from sketches.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import batch_norm

from negbench.core.component import Range
from negbench.errors import InputError
from negbench.kernels.dense import Linear
from negbench.kernels.dropout import relu_dropout
from negbench.kernels.graph import Graph
from negbench.kernels.structural.distance_counts import DistanceCounter
from negbench.models.base import Width
from negbench.models.batch import Batch
from negbench.models.link.gnn import Rate
from negbench.models.link.messages import LinkModel, Messages
from negbench.models.link.pairwise import NoCosine, PairwiseView

MAX_EMBEDDING_VALUES = 2**28
_CPU_VALUES, _GPU_VALUES = 2**19, 2**26  # at once


class CountingModel(LinkModel):
    class Config(LinkModel.Config):
        dim: Width = 1024
        unit_length: NoCosine = False
        hops: Annotated[int, Field(ge=1, le=3)] = 2  # the paper's k
        dropout: Rate = 0.5  # of the node features' branch
        structure_dropout: Rate = 0.5

    config: Config
    citation = "Chamberlain et al. 2023"
    search = {
        "lr": Range(0.0001, 0.003, log=True),
        "dropout": Range(0.1, 0.6),
        "structure_dropout": Range(0.1, 0.6),
    }
    defaults = {"lr": 0.0001, "epochs": 100, "patience": 20}
    paper = {"lr": 0.0001, "epochs": 100, "patience": 100, "batch_size": 512, "model.dim": 1024}

    def __init__(self, config: Config, graph: Graph) -> None:
        super().__init__(config, graph)
        if graph.n_nodes * config.dim > MAX_EMBEDDING_VALUES:
            raise InputError(
                f"{graph.n_nodes:,} nodes of width {config.dim} are over this model's limit of "
                f"{MAX_EMBEDDING_VALUES:,} values. Lower model.dim."
            )
        self.counter = DistanceCounter(graph, config.hops)
        n_counts = config.hops * (config.hops + 2)
        self.structure = _Branch(n_counts, config.structure_dropout)
        self.product = _Branch(config.dim, config.dropout)
        self.output = nn.Linear(n_counts + config.dim, 1)

    @abstractmethod
    def embed(self, messages: Messages) -> Callable[[Tensor], Tensor]:
        """The map from nodes (n,) to their embeddings (n, dim), for one step."""

    @classmethod
    def default_batch_size(cls, n_edges: int) -> int:
        return 512  # with a negative each, the 1,024 links of the authors' batch

    def forward(self, batch: Batch | None) -> PairwiseView:
        messages, counter = self.messages(batch), self.counter
        if messages is not self.all_messages:
            counter = DistanceCounter(messages.graph, self.config.hops)
        return _CountingView(self, counter, self.embed(messages))

    def predict(self, counts: Tensor, products: Tensor) -> Tensor:
        # A linear map of the two branches side by side, without the copy that joins them.
        by_count, by_product = self.output.weight[0].split([counts.shape[1], products.shape[1]])
        structure: Tensor = self.structure(counts) @ by_count
        features: Tensor = self.product(products) @ by_product
        return structure + features + self.output.bias


class _Branch(nn.Module):
    """Linear, batch norm, ReLU and dropout."""

    def __init__(self, width: int, rate: float) -> None:
        super().__init__()
        self.rate = rate
        self.linear = Linear(width, width, bias=False)  # batch norm would cancel a bias
        self.norm = nn.BatchNorm1d(width)

    def forward(self, inputs: Tensor) -> Tensor:
        # Whoever only looks at scores gets the running statistics and leaves them as they are,
        # so that a pair's score does not depend on the pairs beside it.
        learning, norm = self.training and torch.is_grad_enabled(), self.norm
        normal = batch_norm(
            self.linear(inputs),
            norm.running_mean,
            norm.running_var,
            norm.weight,
            norm.bias,
            training=learning and len(inputs) > 1,
        )
        return relu_dropout(normal, self.rate * learning)


class _CountingView(PairwiseView):
    first_target = 0

    def __init__(
        self, model: CountingModel, counter: DistanceCounter, rows: Callable[[Tensor], Tensor]
    ) -> None:
        self.model, self.counter, self.rows = model, counter, rows

    @property
    def embeddings(self) -> Tensor:
        """Made only on request, since a step of BUDDY needs no more than its batch's rows."""
        graph = self.model.graph
        return self.rows(torch.arange(graph.n_nodes, device=graph.device))

    def vectors(self, nodes: Tensor) -> Tensor:
        return self.rows(nodes)

    def squared_norm(self, nodes: Tensor, weights: Tensor) -> Tensor:
        return (self.rows(nodes.flatten()).square().sum(1).view(nodes.shape) * weights).sum()

    def structure_features(self, left: Tensor, right: Tensor) -> Tensor:
        """(pairs, hops * (hops + 2)), in the order of `DistanceCounter.counts`."""
        counts, hops = self.counter.counts(left, right), self.counter.hops
        # Nodes near one end and beyond the reach of the other cannot exist for a training edge.
        # Their counts would give it away, so the authors zero them.
        counts[:, 1:hops, 0] = counts[:, 0, 1:hops] = 0
        return counts.flatten(1)[:, 1:]

    def logits(self, left: Tensor, right: Tensor) -> Tensor:
        counts = self.structure_features(left, right)
        # With gradients, batch norm must see the positives and the negatives together.
        at_once = (_CPU_VALUES if left.is_cpu else _GPU_VALUES) // self.model.config.dim
        size = len(left) if torch.is_grad_enabled() else at_once
        return torch.cat(list(map(self._logits, *(t.split(size) for t in (counts, left, right)))))

    def _logits(self, counts: Tensor, left: Tensor, right: Tensor) -> Tensor:
        of_left, of_right = self.rows(torch.cat([left, right])).chunk(2)
        return self.model.predict(counts, of_left * of_right)
