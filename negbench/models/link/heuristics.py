"""References for link prediction: a weighted count of the two ends' common neighbours."""

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from negbench.core.settings import Settings
from negbench.kernels.graph import Graph
from negbench.models.base import Reference

_PAIRS_AT_ONCE = 2**13


class CommonNeighbours(Reference):
    tasks = ("link",)

    def __init__(self, config: Settings, graph: Graph) -> None:
        columns, starts = graph.adjacency.columns.cpu(), graph.adjacency.starts.cpu()
        ones, shape = np.ones(len(columns), np.int8), (graph.n_nodes, graph.n_nodes)
        self.adjacency = csr_array((ones, columns.numpy(), starts.numpy()), shape)
        # A common neighbour of two different nodes has at least two edges.
        self.weights = self.weight(graph.degrees.clamp(min=2).double()).cpu().numpy()

    def weight(self, degrees: Tensor) -> Tensor:
        return torch.ones_like(degrees)

    def score(self, anchors: Tensor, targets: Tensor) -> Tensor:
        pairs = torch.stack([anchors[:, None].expand_as(targets), targets]).flatten(1).cpu()
        sums = [
            self.adjacency[left].multiply(self.adjacency[right]) @ self.weights
            for left, right in map(Tensor.numpy, pairs.split(_PAIRS_AT_ONCE, dim=1))
        ]
        return torch.from_numpy(np.concatenate(sums)).view(targets.shape).to(targets.device)


class AdamicAdar(CommonNeighbours):
    def weight(self, degrees: Tensor) -> Tensor:
        return 1 / degrees.log()


class ResourceAllocation(CommonNeighbours):
    def weight(self, degrees: Tensor) -> Tensor:
        return 1 / degrees
