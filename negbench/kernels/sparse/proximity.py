"""How close every node is to a few sources, as dense rows (sources, nodes)."""

import numpy as np
import torch
from numpy.polynomial.chebyshev import poly2cheb
from torch import Tensor
from torch.nn.functional import normalize

from negbench.kernels.dense import DotProducts
from negbench.kernels.embedding.dot_products import score_pairs
from negbench.kernels.graph import Graph, PairSet
from negbench.kernels.sparse.features import Features
from negbench.kernels.sparse.propagate import SparseMatrix

RESTART = 0.15
_TARGETS_AT_ONCE = 2048
_STEPS = 30  # leaves out 0.85 ** 30, under 1%, of the walk's time
_TERMS = 16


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


class TargetPagerank:
    """`Proximity.pagerank` of anchors at the targets, to about 1e-4.

    That is a polynomial in the walk's step, whose Chebyshev series needs half as many steps. Users
    and items halve the work again, since each step lands on one side only.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph, adjacency, first = graph, graph.adjacency, graph.first_target
        self.series = poly2cheb(RESTART * (1 - RESTART) ** np.arange(_STEPS + 1))[:_TERMS].tolist()

        def step(low: int, high: int, first_source: int) -> SparseMatrix:
            own = (low <= adjacency.rows) & (adjacency.rows < high)
            rows, columns = adjacency.rows[own], adjacency.columns[own]
            pairs = torch.stack([rows - low, columns - first_source], 1)
            pattern = PairSet.of(pairs, high - low, graph.n_nodes)
            return SparseMatrix(pattern, 2 / graph.degrees[columns].float())

        self.doubled_steps = step(0, graph.n_anchors, first), step(first, graph.n_nodes, 0)

    def __call__(self, sources: Tensor) -> Tensor:
        graph, (to_anchors, to_targets) = self.graph, self.doubled_steps
        before = (torch.arange(graph.n_anchors, device=graph.device)[:, None] == sources).float()
        now = to_targets.times(before).div_(2)
        total: Tensor = self.series[1] * now + (0 if graph.bipartite else self.series[0] * before)
        for term in range(2, _TERMS):
            before, now = now, (to_targets if term % 2 else to_anchors).times(now).sub_(before)
            if term % 2 or not graph.bipartite:
                total.add_(now, alpha=self.series[term])
        return total.T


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
