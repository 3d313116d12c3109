"""Every node's k-hop ball, and exact counts of how the balls of two nodes meet.

The lists stay on the CPU. Pairs from a GPU come here, and their counts go back.
"""

import numpy as np
import torch
from torch import Tensor

from negbench.errors import InputError
from negbench.kernels.compiler.jit import Array, array, check_index, kernel
from negbench.kernels.graph import Graph
from negbench.kernels.transfer import CPU, moved

MAX_MEMBERS = 2**29  # five bytes each


class DistanceCounter:
    def __init__(self, graph: Graph, hops: int) -> None:
        self.hops = hops
        adjacency = array(graph.adjacency.starts.cpu()), array(graph.adjacency.columns.cpu())
        self.starts = _ball_starts(*adjacency, hops, MAX_MEMBERS)
        if self.starts[-1] > MAX_MEMBERS:
            raise InputError(
                f"The {hops}-hop neighbourhoods of this graph have over {MAX_MEMBERS:,} members "
                "in all, which is the limit for exact counts. Lower model.hops."
            )
        self.members, self.distances = _fill_balls(*adjacency, hops, self.starts)

    def counts(self, left: Tensor, right: Tensor) -> Tensor:
        """Tables (pairs, hops + 1, hops + 1) of the nodes a hops from `left` and b from `right`.

        Index 0 stands for beyond `hops`, and a node counts as 1 hop from itself.
        """
        ends = map(array, moved([left, right], CPU))
        counts = _count(self.starts, self.members, self.distances, self.hops, *ends)
        return torch.from_numpy(counts).to(left.device)


@kernel("i8(i8[::1], i8[::1], i8, i8, i8[::1], i4[::1], i1[::1])")
def _search(
    starts: Array, columns: Array, centre: int, hops: int, seen_by: Array, found: Array, at: Array
) -> int:
    """Breadth first. Writes the nodes to `found` and their distances to `at`; returns how many."""
    seen_by[centre], found[0], at[0] = centre, centre, 0
    head, size = 0, 1
    while head < size < len(seen_by) and at[head] < hops:
        for neighbour in columns[starts[found[head]] : starts[found[head] + 1]]:
            if seen_by[neighbour] != centre:
                seen_by[neighbour], found[size], at[size] = centre, neighbour, at[head] + 1
                size += 1
        head += 1
    at[0] = 1
    return size


@kernel("i8[::1](i8[::1], i8[::1], i8, i8)")
def _ball_starts(starts: Array, columns: Array, hops: int, limit: int) -> Array:
    """Stops counting once it is over the limit."""
    n_nodes = len(starts) - 1
    seen_by, totals = np.full(n_nodes, -1), np.zeros(n_nodes + 1, np.int64)
    found, at = np.empty(n_nodes, np.int32), np.empty(n_nodes, np.int8)
    for node in range(n_nodes):
        totals[node + 1] = totals[node] + _search(starts, columns, node, hops, seen_by, found, at)
        if totals[node + 1] > limit:
            return totals[: node + 2]
    return totals


@kernel("Tuple((i4[::1], i1[::1]))(i8[::1], i8[::1], i8, i8[::1])")
def _fill_balls(starts: Array, columns: Array, hops: int, places: Array) -> tuple[Array, Array]:
    seen_by = np.full(len(starts) - 1, -1)
    members, distances = np.empty(places[-1], np.int32), np.empty(places[-1], np.int8)
    for node in range(len(seen_by)):
        first = places[node]
        _search(starts, columns, node, hops, seen_by, members[first:], distances[first:])
    return members, distances


@kernel("f4[:, :, ::1](i8[::1], i4[::1], i1[::1], i8, i8[::1], i8[::1])")
def _count(
    starts: Array, members: Array, distances: Array, hops: int, left: Array, right: Array
) -> Array:
    counts = np.empty((len(left), hops + 1, hops + 1), np.float32)
    table = np.empty((hops + 1, hops + 1), np.int64)
    from_left = np.zeros(len(starts) - 1, np.int8)
    for pair in range(len(left)):
        u, v = left[pair], right[pair]
        check_index(u, len(from_left))
        check_index(v, len(from_left))
        table[:] = 0
        for place in range(starts[u], starts[u + 1]):
            from_left[members[place]] = distances[place]
            table[distances[place], 0] += 1
        for place in range(starts[v], starts[v + 1]):
            table[from_left[members[place]], distances[place]] += 1
        for place in range(starts[u], starts[u + 1]):
            from_left[members[place]] = 0
        for a in range(1, hops + 1):
            table[a, 0] -= table[a, 1:].sum()
        counts[pair] = table
    return counts
