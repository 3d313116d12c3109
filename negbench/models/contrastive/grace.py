"""GRACE (Zhu et al. 2020): a GCN learns to recognise each node in another corrupted view.

A view drops directed edges and feature columns at random. Scores are the cosines of the nodes'
projections over the temperature, so `full` with the softmax loss is the paper's objective.
"""

from typing import Literal

import torch
from pydantic import PositiveFloat
from torch import Tensor, nn
from torch.nn.functional import normalize

from negbench.core.component import Capability, Range
from negbench.kernels.dense import Linear, linear
from negbench.kernels.graph import TwoViews
from negbench.kernels.sparse.features import Features
from negbench.kernels.sparse.propagate import SparseMatrix, propagate
from negbench.models.base import Model, Width
from negbench.models.batch import Batch
from negbench.models.link.gnn import Rate, glorot
from negbench.models.view import View


class Grace(Model):
    class Config(Model.Config):
        dim: Width = 128
        projection: Width = 128  # the hidden width of the head, which only the loss sees
        activation: Literal["relu", "prelu"] = "relu"
        temperature: PositiveFloat = 0.4
        edge_drop_1: Rate = 0.2
        edge_drop_2: Rate = 0.4
        feature_drop_1: Rate = 0.3
        feature_drop_2: Rate = 0.4
        normalise_features: bool = False  # make each node's features add up to 1

    config: Config
    citation = "Zhu et al. 2020"
    tasks = ("node",)
    offers = (Capability.EMBEDDINGS, Capability.DOT_PRODUCTS)
    search = {"lr": Range(0.0003, 0.003, log=True), "temperature": Range(0.2, 0.9)}
    defaults = {"lr": 5e-4, "weight_decay": 1e-5, "epochs": 200, "eval_every": 20, "patience": 200}
    paper = defaults

    def __init__(self, config: Config, graph: TwoViews) -> None:
        super().__init__(config, graph)
        self.source = source = graph.source
        assert source.features is not None
        self.features = Features(self.prepared(source.features))
        self.looped = source.forbidden  # each node's neighbours and itself
        self.receivers = self.looped.rows
        self.is_loop = self.receivers == self.looped.columns
        self.reversed = (self.looped.columns * source.n_nodes + self.receivers).argsort()

        dim = config.dim
        self.first, self.second = glorot(source.features.shape[1], 2 * dim), glorot(2 * dim, dim)
        self.biases = nn.ParameterList([torch.zeros(2 * dim), torch.zeros(dim)])
        self.activation = nn.PReLU() if config.activation == "prelu" else nn.ReLU()
        self.head = nn.Sequential(
            Linear(dim, config.projection), nn.ELU(), Linear(config.projection, dim)
        )

    @classmethod
    def default_batch_size(cls, n_edges: int) -> int:
        return n_edges  # an epoch is one step

    def prepared(self, features: Tensor) -> Tensor:
        return normalize(features, p=1) if self.config.normalise_features else features

    def drop_chances(self, edges: float, features: float) -> tuple[Tensor | float, Tensor | float]:
        """For each entry of `looped`, and for each feature column."""
        return edges, features

    def forward(self, batch: Batch | None) -> View:
        config = self.config
        if self.training:
            first = self._encoded(*self._corruption(config.edge_drop_1, config.feature_drop_1))
            second = self._encoded(*self._corruption(config.edge_drop_2, config.feature_drop_2))
        else:
            everything = torch.ones_like(self.is_loop), torch.ones_like(self.first[:, 0])
            first = second = self._encoded(*everything)
        both = torch.cat([first, second])
        return ContrastiveView(normalize(self.head(both)) / config.temperature**0.5, both)

    def _corruption(self, edge_rate: float, feature_rate: float) -> tuple[Tensor, Tensor]:
        """Masks of the entries of `looped` and of the feature columns that a view keeps."""
        edge_chances, column_chances = self.drop_chances(edge_rate, feature_rate)
        edges = torch.rand_like(self.is_loop, dtype=torch.float) >= edge_chances
        return edges | self.is_loop, torch.rand_like(self.first[:, 0]) >= column_chances

    def _encoded(self, kept_edges: Tensor, kept_columns: Tensor) -> Tensor:
        kept = kept_edges.float()
        scale = torch.segment_reduce(kept, "sum", offsets=self.looped.starts, unsafe=True).rsqrt()
        values = kept * scale[self.receivers] * scale[self.looped.columns]
        matrix = SparseMatrix(self.looped, values)
        transpose = SparseMatrix(self.looped, values[self.reversed])

        # Zeroing a feature's row of the weights zeroes its column, and the features stay constant.
        hidden = self.features.times(self.first * kept_columns[:, None])
        hidden = self.activation(propagate(matrix, hidden, transpose) + self.biases[0])
        hidden = propagate(matrix, linear(hidden, self.second.T), transpose) + self.biases[1]
        encoded: Tensor = self.activation(hidden)
        return encoded


class ContrastiveView(View):
    def __init__(self, projections: Tensor, encoded: Tensor) -> None:
        super().__init__(projections, layers=[encoded])  # which is what `l2` penalises
        self.representations = encoded[: len(encoded) // 2]

    def by_cosine(self) -> View:
        return self  # its scores already are, at the model's temperature
