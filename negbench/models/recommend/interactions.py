"""The matrix R of users x items, for the references that are written in its terms."""

import torch
from torch import Tensor

from negbench.kernels.graph import Graph, PairSet


def both_ways(graph: Graph) -> tuple[PairSet, PairSet]:
    """R and its transpose, with items numbered from 0."""
    pairs = graph.edges - graph.edges.new_tensor([0, graph.first_target])
    return (
        PairSet.of(pairs, graph.n_anchors, graph.n_targets),
        PairSet.of(pairs.flip(1), graph.n_targets, graph.n_anchors),
    )


def histories(graph: Graph, users: Tensor) -> Tensor:
    """These users' rows of R."""
    history = torch.zeros(len(users), graph.n_targets, device=users.device)
    rows, items = graph.adjacency.entries(users)
    history[rows, items - graph.first_target] = 1
    return history
