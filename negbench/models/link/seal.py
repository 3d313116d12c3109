"""SEAL (Zhang and Chen 2018): a GNN classifies the subgraph that encloses each pair.

The pair's own edge is taken out of its subgraph, in training and in evaluation alike.
"""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal, Self

import torch
from pydantic import Field, PositiveInt, model_validator
from torch import Tensor, nn

from negbench.core.component import Range
from negbench.errors import InputError
from negbench.kernels.embedding.gather import gather
from negbench.kernels.graph import Graph
from negbench.kernels.sparse.features import Features
from negbench.kernels.structural.subgraphs import Enclosing
from negbench.models.base import Width
from negbench.models.batch import Batch
from negbench.models.link.gnn import Rate
from negbench.models.link.messages import LinkModel
from negbench.models.link.pairwise import NoCosine, PairwiseView
from negbench.models.link.projection import Projection
from negbench.models.link.subgraph_networks import FEWEST_POOLED, Dgcnn, EndsGcn

N_LABELS = 1000  # any higher label shares the last row
MAX_STEP_VALUES = 2**29  # the backward pass keeps a few float32 tensors of this size
_CPU_VALUES, _GPU_VALUES = 2**21, 2**26  # at once
_PAIRS_TO_CHOOSE_K = 500  # edges, and as many random pairs
_Rows = Callable[[Tensor], Tensor]


class Seal(LinkModel):
    class Config(LinkModel.Config):
        dim: Width = 64
        unit_length: NoCosine = False
        network: Literal["dgcnn", "gcn"] = "gcn"
        hops: Annotated[int, Field(ge=1, le=8)] = 3
        per_hop: PositiveInt | None = None  # the most nodes that a hop may add
        layers: Annotated[int, Field(ge=1, le=16)] = 3
        features: bool = True  # give each node its features beside its label, if the data has any
        # Nodes kept by sort pooling. None: the 60th percentile of the training subgraphs' sizes.
        k: Annotated[int, Field(ge=FEWEST_POOLED, le=10_000)] | None = None
        dropout: Rate = 0.5
        input_dropout: Rate = 0.0  # of the features; the authors have none

        @model_validator(mode="after")
        def _only_dgcnn_pools(self) -> Self:
            if self.k and self.network != "dgcnn":
                raise ValueError("k needs model.network=dgcnn")
            return self

    config: Config
    citation = "Zhang and Chen 2018"
    offers = ()
    search = {"lr": Range(0.0001, 0.002, log=True), "hops": (1, 2, 3), "layers": (1, 2, 3)}
    costly_pairs = True
    defaults = {"lr": 0.001, "epochs": 50, "patience": 5}
    # The authors' settings for Cora.
    paper = {
        "lr": 0.0001,
        "epochs": 50,
        "patience": 50,
        "batch_size": 16,
        "model.network": "dgcnn",
        "model.dim": 256,
        "model.hops": 3,
        "model.layers": 3,
        "model.input_dropout": 0.0,
    }

    def __init__(self, config: Config, graph: Graph) -> None:
        super().__init__(config, graph)
        self.enclosing = Enclosing(graph, config.hops, config.per_hop)
        features = graph.features if config.features else None
        self.features = None if features is None else Features(features)
        self.labels = nn.Parameter(torch.randn(N_LABELS, config.dim))
        width = config.dim + (0 if features is None else features.shape[1])
        shape = width, config.dim, config.layers, config.dropout
        self.network = (
            EndsGcn(*shape)
            if config.network == "gcn"
            else Dgcnn(*shape, config.k or self._usual_size())
        )

    def _usual_size(self) -> int:
        graph, generator = self.graph, torch.Generator().manual_seed(0)
        edges = graph.edges.cpu()
        edges = edges[torch.randperm(len(edges), generator=generator)[:_PAIRS_TO_CHOOSE_K]]
        others = torch.randint(graph.n_nodes, edges.shape, generator=generator)
        sizes = self.enclosing.measure(torch.cat([edges, others]))[:, 0].double()
        return max(FEWEST_POOLED, int(sizes.quantile(0.6, interpolation="higher")))

    @classmethod
    def default_batch_size(cls, n_edges: int) -> int:
        return 32

    def forward(self, batch: Batch | None) -> PairwiseView:
        # The first layer's product is taken per label and per node, and not per copy of a node.
        for_labels, for_features = self.network.weights[0].tensor_split([self.config.dim])
        by_node = self._projected(self.features, for_features) if self.features else None
        messages, enclosing = self.messages(batch), self.enclosing
        if messages is not self.all_messages:
            enclosing = Enclosing(messages.graph, self.config.hops, self.config.per_hop)
        return _SubgraphView(self, enclosing, self.labels @ for_labels, by_node)

    def _projected(self, features: Features, weight: Tensor) -> _Rows:
        if self.training and self.config.input_dropout:
            return partial(gather, features.dropped(self.config.input_dropout).times(weight))
        no_bias = weight.new_zeros(self.config.dim)
        return Projection(features.matrix, weight, no_bias, features.times).rows


class _SubgraphView(PairwiseView):
    first_target = 0

    def __init__(
        self, model: Seal, enclosing: Enclosing, by_label: Tensor, by_node: _Rows | None
    ) -> None:
        self.model, self.enclosing, self.by_label, self.by_node = (
            model,
            enclosing,
            by_label,
            by_node,
        )

    @property
    def embeddings(self) -> Tensor:
        raise InputError("seal has no node embeddings.")

    def squared_norm(self, nodes: Tensor, weights: Tensor) -> Tensor:
        raise InputError("l2 penalises node embeddings, and seal has none. Use weight_decay.")

    def logits(self, left: Tensor, right: Tensor) -> Tensor:
        config, pairs = self.model.config, torch.stack([left, right], 1).cpu()
        measures = self.enclosing.measure(pairs)
        nodes, entries = measures.T
        # An adjacency entry takes as much room as eight float32 values.
        values = nodes * config.dim * config.layers + 8 * entries
        if isinstance(self.model.network, Dgcnn):
            values += 16 * int(self.model.network.k)
        if torch.is_grad_enabled():
            if values.sum() > MAX_STEP_VALUES:
                raise InputError(
                    f"The subgraphs of one batch have {int(nodes.sum()):,} nodes and "
                    f"{int((entries - nodes).sum()) // 2:,} edges, which is over seal's limit. "
                    "Set model.per_hop, or lower model.hops or the batch size."
                )
            return self._logits(pairs, measures)
        pieces = values.cumsum(0) // (_CPU_VALUES if left.is_cpu else _GPU_VALUES)
        sizes = pieces.unique_consecutive(return_counts=True)[1].tolist()
        return torch.cat(list(map(self._logits, pairs.split(sizes), measures.split(sizes))))

    def _logits(self, pairs: Tensor, measures: Tensor) -> Tensor:
        subgraphs = self.enclosing.extract(pairs, measures)
        projected = gather(self.by_label, subgraphs.labels.clamp(max=N_LABELS - 1))
        if self.by_node is not None:
            projected = projected + self.by_node(subgraphs.nodes)
        logits: Tensor = self.model.network(subgraphs, projected)
        return logits
