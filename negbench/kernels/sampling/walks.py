"""Walks over the training graph, for samplers that build a table before training."""

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, kernel
from negbench.kernels.graph import Graph
from negbench.kernels.sampling.non_neighbours import random_fractions


def random_walks(graph: Graph, starts: Tensor, length: int, generator: torch.Generator) -> Tensor:
    """The nodes (starts, length) that each walk steps on. A node without edges stays put."""
    adjacency, here, path = graph.adjacency, starts, []
    for _ in range(length):
        degrees = graph.degrees[here]
        fractions = random_fractions(len(here), 1, generator)[:, 0]
        positions = adjacency.starts[here] + (fractions * degrees).long()
        following = adjacency.columns[positions.clamp_(max=len(adjacency.columns) - 1)]
        here = following.where(degrees > 0, here)
        path.append(here)
    return torch.stack(path, dim=1)


def depth_first_targets(graph: Graph, count: int, generator: torch.Generator) -> Tensor:
    """For each target, the first `count` other targets of a depth-first search, padded with -1."""
    adjacency = graph.adjacency
    # In sorted order, every search would run straight to the lowest node numbers.
    shuffled = torch.randperm(len(adjacency.columns), generator=generator, device=graph.device)
    columns = adjacency.columns[shuffled[adjacency.rows[shuffled].argsort(stable=True)]]
    found = _search(graph.first_target, count, array(adjacency.starts.cpu()), array(columns.cpu()))
    return torch.from_numpy(found).to(graph.device)


@kernel("i8[:, ::1](i8, i8, i8[::1], i8[::1])")
def _search(first_target: int, count: int, starts: Array, columns: Array) -> Array:
    n_nodes = len(starts) - 1
    found = np.full((n_nodes - first_target, count), -1, np.int64)
    visited_by = np.full(n_nodes, -1, np.int64)
    next_edge, path = np.empty(n_nodes, np.int64), np.empty(n_nodes, np.int64)
    for root in range(first_target, n_nodes):
        visited_by[root], next_edge[root], path[0] = root, starts[root], root
        depth, n_found = 0, 0
        while depth >= 0 and n_found < count:
            here = path[depth]
            if next_edge[here] == starts[here + 1]:
                depth -= 1
                continue
            node = columns[next_edge[here]]
            next_edge[here] += 1
            if visited_by[node] != root:
                depth += 1
                visited_by[node], next_edge[node], path[depth] = root, starts[node], node
                if node >= first_target:
                    found[root - first_target, n_found] = node
                    n_found += 1
    return found
