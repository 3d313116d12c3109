"""How close every node is to a few sources, as dense rows (sources, nodes)."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from negbench.kernels.dense import DotProducts
from negbench.kernels.embedding.dot_products import score_pairs
from negbench.kernels.graph import Graph
from negbench.kernels.sparse.features import Features
from negbench.kernels.sparse.propagate import SparseMatrix

RESTART = 0.15
_TARGETS_AT_ONCE = 2048
_STEPS = 30  # leaves out 0.85 ** 30, under 1%, of the walk's time


class Proximity:
    def __init__(self, graph: Graph) -> None:
        self.n_nodes = graph.n_nodes
        adjacency = graph.adjacency
        self.step = SparseMatrix(adjacency, 1 / graph.degrees[adjacency.columns].float())

    def pagerank(self, sources: Tensor) -> Tensor:
        """Personalised PageRank: the time that a random walk with restart spends at each node."""
        visits = RESTART * self._one_hot(sources)
        columns = torch.arange(len(sources), device=sources.device)
        for _ in range(_STEPS):
            visits = self.step.times(visits).mul_(1 - RESTART)
            visits[sources, columns] += RESTART
        return visits.T

    def resource_allocation(self, sources: Tensor) -> Tensor:
        """The sum of 1 / degree over the common neighbours."""
        neighbours = (self.step.times(self._one_hot(sources)) > 0).float()
        return self.step.times(neighbours).T

    def _one_hot(self, sources: Tensor) -> Tensor:
        nodes = torch.arange(self.n_nodes, device=sources.device)
        return (nodes[:, None] == sources).float()


class FeatureCosine:
    """The cosine with the features of each target, or 0 where it is negative."""

    def __init__(self, features: Tensor, first_target: int = 0) -> None:
        self.unit = normalize(features)
        self.targets = Features(self.unit[first_target:])

    def __call__(self, sources: Tensor) -> Tensor:
        return self.targets.times(self.unit[sources].T).T.clamp(min=0)

    def in_blocks(self, sources: Tensor) -> DotProducts:
        """Negative ones too, against a few targets at a time."""
        return DotProducts(self.unit[sources], self.targets.matrix, _TARGETS_AT_ONCE)

    def of_pairs(self, anchors: Tensor, targets: Tensor) -> Tensor:
        """Of anchors (n,) with their own targets (n, k)."""
        return score_pairs(self.unit, self.unit, anchors, targets).clamp(min=0)
