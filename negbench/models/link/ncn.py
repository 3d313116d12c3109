"""NCN (Wang et al. 2024): an MLP on the pair's product and its common neighbours.

With h = D^-1/2 (A + I) D^-1/2 (X W + b), and z the sum of h_w + MLP(h_w) over the common neighbours
w of u and v, the logit is MLP(MLP(h_u * h_v) + beta MLP(z)).
"""

from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor, nn

from negbench.core.component import Range
from negbench.kernels.dropout import dropout
from negbench.kernels.embedding.hadamard import hadamard
from negbench.kernels.graph import Graph
from negbench.kernels.memory import check_fits
from negbench.kernels.sparse.features import Features
from negbench.kernels.sparse.propagate import SparseMatrix, propagate
from negbench.kernels.structural.common_neighbours import sum_over_common
from negbench.models.base import Width
from negbench.models.batch import Batch
from negbench.models.link.decoder import Block, DecodedView, Mlp
from negbench.models.link.gnn import Gnn, Rate, glorot
from negbench.models.link.messages import LinkModel
from negbench.models.link.pairwise import NoCosine
from negbench.models.view import View


class Ncn(LinkModel):
    class Config(LinkModel.Config):
        """The defaults are the authors' for Cora."""

        dim: Width = 256
        unit_length: NoCosine = False
        remove_targets: bool = True
        common_neighbours: bool = True  # without them, the paper's GAE
        input_dropout: Rate = 0.7
        dropout: Rate = 0.05  # before the propagation
        output_dropout: Rate = 0.3  # after it
        edge_dropout: Rate = 0.4  # where common neighbours are sought
        decoder_layers: Annotated[int, Field(ge=1, le=16)] = 2  # of the last MLP
        decoder_dropout: Rate = 0.05

    config: Config
    citation = "Wang et al. 2024"
    search = {
        "lr": Range(0.001, 0.01, log=True),
        "input_dropout": Range(0.0, 0.75),
        "dropout": Range(0.0, 0.75),
        "decoder_dropout": Range(0.0, 0.6),
    }
    defaults = {"lr": 0.003, "epochs": 100, "patience": 30, "eval_every": 5}
    paper = {"patience": 100, "eval_every": 1}

    def __init__(self, config: Config, graph: Graph) -> None:
        super().__init__(config, graph)
        check_fits("The model", 10 * graph.n_nodes * config.dim, graph.device, "Lower model.dim.")
        self.features = None if graph.features is None else Features(graph.features)
        # Without features, each node has a row of its own.
        width = graph.n_nodes if graph.features is None else graph.features.shape[1]
        self.weight, self.bias = glorot(width, config.dim), nn.Parameter(torch.zeros(config.dim))
        self.scale = nn.Parameter(torch.ones(()))
        dim, rate = config.dim, config.decoder_dropout
        self.of_product = Block(dim, rate, norm=True)
        if config.common_neighbours:
            self.of_node, self.of_common = (
                nn.Sequential(Block(dim, rate, norm=False), Block(dim, rate, norm=True))
                for _ in range(2)
            )
            self.beta = nn.Parameter(torch.ones(()))
        self.decoder = Mlp(dim, config.decoder_layers, rate, norm=True)

    @classmethod
    def default_batch_size(cls, n_edges: int) -> int:
        return min(Gnn.default_batch_size(n_edges), 2**15)  # a pair has many layers to keep

    def embed(self, adjacency: SparseMatrix) -> Tensor:
        config, on = self.config, self.training
        mapped: Tensor = self.weight
        if self.features is not None:
            mapped = self.features.dropped(config.input_dropout * on).times(self.weight)
        smoothed = propagate(adjacency, dropout(mapped + self.bias, config.dropout * on))
        return self.scale * dropout(smoothed, config.output_dropout * on)

    def forward(self, batch: Batch | None) -> View:
        config, messages = self.config, self.messages(batch)
        hidden = self.embed(messages.normalised)
        if config.common_neighbours:
            as_neighbour, edges = hidden + self.of_node(hidden), messages.between_nodes
            if self.training and config.edge_dropout:
                # Each direction by itself, and with no rescaling, as in the authors' code.
                edges = edges * (torch.rand_like(edges) >= config.edge_dropout)
            adjacency = SparseMatrix(self.graph.forbidden, edges)

        def decode(anchors: Tensor, targets: Tensor) -> Tensor:
            joined = self.of_product(hadamard(hidden, anchors, targets))
            if config.common_neighbours:
                common = sum_over_common(adjacency, as_neighbour, anchors, targets)
                joined = joined + self.beta * self.of_common(common)
            logits: Tensor = self.decoder(joined)
            return logits

        return DecodedView(hidden, decode)
