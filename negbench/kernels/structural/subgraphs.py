"""The subgraph that encloses a pair, without the pair's own edge, and its double-radius labels.

Extraction runs on the CPU. Pairs from a GPU come here, and their subgraphs go back.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, check_index, kernel, random_bits
from negbench.kernels.graph import Graph, PairSet
from negbench.kernels.transfer import moved

_OUTSIDE, _PASSED_OVER = -1, -2  # a node's place, where it has none in the subgraph


@dataclass(frozen=True, eq=False)
class Subgraphs:
    """The subgraphs of many pairs as one graph: pair after pair, each with its nodes ascending."""

    sizes: Tensor  # (pairs,)
    nodes: Tensor  # their numbers in the whole graph
    labels: Tensor
    ends: Tensor  # (2, pairs) the places in `nodes` of the pairs themselves
    adjacency: PairSet  # among the places of `nodes`, with self-loops


class Enclosing:
    def __init__(self, graph: Graph, hops: int, per_hop: int | None = None) -> None:
        looped = graph.forbidden  # each node's neighbours and itself
        self.device = graph.device
        self.arguments = (
            array(looped.starts.cpu()),
            array(looped.columns.cpu()),
            hops,
            min(per_hop or graph.n_nodes, graph.n_nodes),
        )

    def measure(self, pairs: Tensor) -> Tensor:
        """The nodes and the adjacency entries (pairs, 2) of each subgraph, on the CPU."""
        return torch.from_numpy(_measure(*self.arguments, array(pairs.cpu())))

    def extract(self, pairs: Tensor, measures: Tensor) -> Subgraphs:
        """`measures` must be those of the same pairs."""
        n_nodes, n_entries = measures.sum(0).tolist()
        arrays = _extract(*self.arguments, array(pairs.cpu()), n_nodes, n_entries)
        vectors = [measures[:, 0], *map(torch.from_numpy, arrays)]
        sizes, nodes, labels, ends, starts, columns, keys = moved(vectors, self.device)
        adjacency = PairSet(starts, columns, keys, n_nodes)
        return Subgraphs(sizes, nodes, labels, ends.view(2, -1), adjacency)


@kernel("i8(i8, i8)")
def double_radius(x: int, y: int) -> int:
    """The label of a node x hops from one end and y from the other. Unreachable is below 0."""
    if x == 0 or y == 0:
        return 1
    if x < 0 or y < 0:
        return 0
    half, odd = divmod(x + y, 2)
    return 1 + min(x, y) + half * (half + odd - 1)


@kernel("i8[::1](i8[::1], i8[::1], i8, i8, i8, i8, i8[::1], i8[::1])")
def _gather(
    starts: Array, columns: Array, hops: int, per_hop: int, u: int, v: int, place: Array, met: Array
) -> Array:
    """The subgraph's nodes. `place` is scratch, all _OUTSIDE before and after; so is `met`."""
    check_index(u, len(place))
    check_index(v, len(place))
    met[0], met[1] = u, v
    place[u] = place[v] = 0
    first, size = 0, 1 if u == v else 2
    for _ in range(hops):
        last = size
        for node in met[first:last]:
            if place[node] != _PASSED_OVER:
                for neighbour in columns[starts[node] : starts[node + 1]]:
                    if place[neighbour] == _OUTSIDE:
                        place[neighbour], met[size] = 0, neighbour
                        size += 1
        first, fringe = last, met[last:size]
        if len(fringe) > per_hop:
            # A hash stands in for a random draw, so that a pair always has the same subgraph.
            salt = min(u, v) * len(place) + max(u, v)
            lots = np.array([random_bits(salt, node) for node in fringe])
            place[fringe[np.argsort(lots)[per_hop:]]] = _PASSED_OVER
    nodes: Array = met[:size][place[met[:size]] != _PASSED_OVER]
    place[met[:size]] = _OUTSIDE
    return nodes


@kernel("b1(i8, i8, i8, i8)")
def _is_target(a: int, b: int, u: int, v: int) -> bool:
    return a != b and ((a == u and b == v) or (a == v and b == u))


@kernel("i8[:, ::1](i8[::1], i8[::1], i8, i8, i8[:, ::1])")
def _measure(starts: Array, columns: Array, hops: int, per_hop: int, pairs: Array) -> Array:
    place, met = np.full(len(starts) - 1, _OUTSIDE), np.empty(len(starts), np.int64)
    measures = np.empty((len(pairs), 2), np.int64)
    for pair in range(len(pairs)):
        u, v = pairs[pair]
        nodes = _gather(starts, columns, hops, per_hop, u, v, place, met)
        place[nodes] = 0
        entries = 0
        for node in nodes:
            for neighbour in columns[starts[node] : starts[node + 1]]:
                entries += place[neighbour] >= 0 and not _is_target(node, neighbour, u, v)
        place[nodes] = _OUTSIDE
        measures[pair, 0], measures[pair, 1] = len(nodes), entries
    return measures


@kernel("void(i8[::1], i8[::1], i8, i8, i8[::1], i8[::1])")
def _spread(
    starts: Array, columns: Array, source: int, barred: int, distances: Array, queue: Array
) -> None:
    """Fills in the distances from `source`, along paths that avoid `barred`."""
    distances[source], queue[0] = 0, source
    head, size = 0, 1
    while head < size:
        node = queue[head]
        for neighbour in columns[starts[node] : starts[node + 1]]:
            if distances[neighbour] < 0 and neighbour != barred:
                distances[neighbour], queue[size] = distances[node] + 1, neighbour
                size += 1
        head += 1


@kernel("UniTuple(i8[::1], 6)(i8[::1], i8[::1], i8, i8, i8[:, ::1], i8, i8)")
def _extract(
    starts: Array,
    columns: Array,
    hops: int,
    per_hop: int,
    pairs: Array,
    n_nodes: int,
    n_entries: int,
) -> tuple[Array, ...]:
    place, scratch = np.full(len(starts) - 1, _OUTSIDE), np.empty(len(starts), np.int64)
    all_nodes, labels = np.empty(n_nodes, np.int64), np.empty(n_nodes, np.int64)
    own_starts = np.zeros(n_nodes + 1, np.int64)
    own_columns, keys = np.empty(n_entries, np.int64), np.empty(n_entries, np.int64)
    from_u, from_v = np.full(n_nodes, -1), np.full(n_nodes, -1)
    ends = np.empty(2 * len(pairs), np.int64)
    row = entry = 0
    for pair in range(len(pairs)):
        u, v = pairs[pair]
        nodes = np.sort(_gather(starts, columns, hops, per_hop, u, v, place, scratch))
        first = row
        place[nodes] = np.arange(first, first + len(nodes))
        for node in nodes:
            for neighbour in columns[starts[node] : starts[node + 1]]:
                if place[neighbour] >= 0 and not _is_target(node, neighbour, u, v):
                    own_columns[entry] = place[neighbour]
                    keys[entry] = row * n_nodes + place[neighbour]
                    entry += 1
            all_nodes[row], own_starts[row + 1] = node, entry
            row += 1
        ends[pair], ends[len(pairs) + pair] = place[u], place[v]
        _spread(own_starts, own_columns, place[u], place[v], from_u, scratch)
        _spread(own_starts, own_columns, place[v], place[u], from_v, scratch)
        for each in range(first, row):
            labels[each] = double_radius(from_u[each], from_v[each])
        place[nodes] = _OUTSIDE
    return all_nodes, labels, ends, own_starts, own_columns, keys
