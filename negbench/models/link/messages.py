"""The graph on which a step passes messages, with or without the edges that it predicts.

A held-out edge is never in the input. A model that sees each training edge while it scores it can
learn to look for that edge, which is of no use afterwards. `remove_targets` hides it.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Tensor

from negbench.kernels.graph import Graph
from negbench.kernels.sparse.propagate import SparseMatrix
from negbench.models.base import Model
from negbench.models.batch import Batch

_FEWEST_STEPS = 4  # of an epoch, by default, if each step's edges are removed


@dataclass(frozen=True, eq=False)
class Messages:
    """Weights of 1 or 0 on the entries of A + I, so that no shape depends on the batch."""

    whole: Graph
    rows: Tensor  # of `whole.forbidden`, which holds each node's neighbours and itself
    weights: Tensor

    @classmethod
    def of(cls, graph: Graph) -> "Messages":
        rows = graph.forbidden.rows
        return cls(graph, rows, torch.ones_like(rows, dtype=torch.float))

    def without(self, left: Tensor, right: Tensor) -> "Messages":
        """Less these pairs, in both directions. They need not be edges."""
        keys, width = self.whole.forbidden.keys, self.whole.n_nodes
        # In order, the searches stay in the cache.
        wanted = torch.cat([left * width + right, right * width + left]).sort().values
        places = torch.searchsorted(keys, wanted).clamp_(max=len(keys) - 1)
        found = (keys[places] == wanted) & (wanted // width != wanted % width)
        hits = torch.zeros_like(self.weights).index_add_(0, places, found.float())
        return replace(self, weights=self.weights * (hits == 0))

    def without_targets(self, batch: Batch) -> "Messages":
        # A batch of every edge would leave no graph to learn from, so half of it always stays.
        removed = batch.head(len(self.whole.edges) // 2)
        return self.without(removed.anchors, removed.positives)

    @cached_property
    def between_nodes(self) -> Tensor:
        """The weights of A alone."""
        return self.weights * (self.rows != self.whole.forbidden.columns)

    @cached_property
    def degrees(self) -> Tensor:
        return self.weights.new_zeros(self.whole.n_nodes).index_add_(
            0, self.rows, self.between_nodes
        )

    @cached_property
    def normalised(self) -> SparseMatrix:
        """D^-1/2 (A + I) D^-1/2, which is symmetric."""
        pattern, scale = self.whole.forbidden, (self.degrees + 1).rsqrt()
        return SparseMatrix(pattern, self.weights * scale[self.rows] * scale[pattern.columns])

    @cached_property
    def normalised_without_loops(self) -> SparseMatrix:
        """D^-1/2 A D^-1/2"""
        pattern, scale = self.whole.forbidden, self.degrees.clamp(min=1).rsqrt()
        return SparseMatrix(pattern, self.between_nodes * scale[self.rows] * scale[pattern.columns])

    @cached_property
    def mean(self) -> tuple[SparseMatrix, SparseMatrix]:
        """D^-1 A, and its transpose."""
        pattern, shares = self.whole.forbidden, 1 / self.degrees.clamp(min=1)
        return (
            SparseMatrix(pattern, self.between_nodes * shares[self.rows]),
            SparseMatrix(pattern, self.between_nodes * shares[pattern.columns]),
        )

    @cached_property
    def edge_index(self) -> Tensor:
        """The entries (2, n) that are left, as PyG takes them. Finding them waits for a GPU."""
        return torch.stack([self.whole.forbidden.columns, self.rows])[:, self.weights > 0]

    @cached_property
    def graph(self) -> Graph:
        """The same as a graph, for the kernels that take no weights."""
        ends = self.edge_index
        return replace(self.whole, edges=ends.T[ends[0] < ends[1]])


class LinkModel(Model):
    class Config(Model.Config):
        remove_targets: bool = False  # take a batch's positives out of the graph for its step

    config: Config
    tasks = ("link",)

    def __init__(self, config: Config, graph: Graph) -> None:
        super().__init__(config, graph)
        self.all_messages = Messages.of(graph)

    @classmethod
    def batch_size_for(cls, config: Config, n_edges: int) -> int:
        usual = cls.default_batch_size(n_edges)
        return min(usual, -(-n_edges // _FEWEST_STEPS)) if config.remove_targets else usual

    def messages(self, batch: Batch | None) -> Messages:
        """`all_messages` itself, if nothing is removed."""
        if batch is None or not self.config.remove_targets:
            return self.all_messages
        return self.all_messages.without_targets(batch)
