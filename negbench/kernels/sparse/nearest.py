"""The few nodes closest to each source, at a cost that follows its surroundings and not the graph.

`Proximity` gives the same measures for every node.
"""

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, kernel, prange, random_bits, threads_for
from negbench.kernels.embedding.best_keys import keep_best, key_of
from negbench.kernels.graph import Graph, PairSet
from negbench.kernels.sparse.proximity import RESTART

_THOROUGHNESS = 40  # pushes reach up to about so many times the edges of the nodes that are wanted


def nearest(graph: Graph, left_out: PairSet, sources: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """Nodes and their scores (2, sources, k), by resource allocation and personalised PageRank.

    They are in no order, and padded with -1. A hash chooses among the equals of the k-th.
    """
    adjacency, shape = graph.adjacency, (2, len(sources), k)
    nodes, scores = torch.full(shape, -1), torch.zeros(shape)
    tolerance = graph.n_nodes / (_THOROUGHNESS * k * len(adjacency.columns))
    pairs = adjacency.starts, adjacency.columns, left_out.starts, left_out.columns
    parts = threads_for(int(len(sources) / tolerance))
    _nearest(*map(array, (*pairs, sources, nodes, scores)), tolerance, parts)
    return nodes, scores


# Both measures fill `state`, a row for each node, and list in `reached` the rows that they wrote.
_SCORE, _RESIDUE, _LIMIT = range(3)


@kernel("i8(i8[::1], i8[::1], i8, f4[:, ::1], i8[::1])")
def _resource_allocation(
    starts: Array, columns: Array, source: int, state: Array, reached: Array
) -> int:
    count = 0
    for middle in columns[starts[source] : starts[source + 1]]:
        share = np.float32(1 / (starts[middle + 1] - starts[middle]))
        for node in columns[starts[middle] : starts[middle + 1]]:
            reached[count] = node
            count += state[node, _SCORE] == 0
            state[node, _SCORE] += share
    return count


@kernel("i8(i8[::1], i8[::1], i8, f4[:, ::1], i8[::1], i8[::1])")
def _pagerank(
    starts: Array, columns: Array, source: int, state: Array, reached: Array, queue: Array
) -> int:
    """Pushes (Andersen et al. 2006), until no node's residue is above its limit."""
    state[source, _RESIDUE], reached[0], queue[0] = 1, source, source
    count, head, tail, ring = 1, 0, 1, len(queue) - 1
    while head < tail:
        pusher, head = queue[head & ring], head + 1
        residue, state[pusher, _RESIDUE] = state[pusher, _RESIDUE], 0
        state[pusher, _SCORE] += residue
        share = np.float32((1 - RESTART) * residue / max(starts[pusher + 1] - starts[pusher], 1))
        for entry in range(np.uint64(starts[pusher]), np.uint64(starts[pusher + 1])):
            node = np.uint64(columns[entry])
            before, limit = state[node, _RESIDUE], state[node, _LIMIT]
            state[node, _RESIDUE] = after = before + share
            reached[np.uint64(count)] = queue[np.uint64(tail & ring)] = node
            count += before + state[node, _SCORE] == 0
            tail += (before <= limit) & (after > limit)
    for node in reached[:count]:  # a residue's first share is certain to stay where it is
        state[node, _SCORE] = RESTART * (state[node, _SCORE] + state[node, _RESIDUE])
    return count


@kernel("void(f4[:, ::1], i8[::1], i8[::1], i8, i8[::1], f4[::1])")
def _take_best(
    state: Array, reached: Array, left_out: Array, source: int, nodes: Array, scores: Array
) -> None:
    """And clears the state."""
    for node in left_out:
        state[node, _SCORE] = 0
    keys, salt = np.empty(len(reached), np.int64), np.int64(random_bits(0, source) >> np.uint64(32))
    for n, node in enumerate(reached):
        keys[n] = key_of(state[node, _SCORE], (node * 0x2545F491 ^ salt) * 0x1E3779B9)  # one to one
    bar, size = np.int64(0), 0
    if len(keys) > len(nodes):
        best = keys.copy()
        bar = best[: keep_best(best, len(nodes), len(nodes))].min()
    for n, node in enumerate(reached):
        if keys[n] >= bar and state[node, _SCORE] > 0:
            nodes[size], scores[size] = node, state[node, _SCORE]
            size += 1
        state[node, _SCORE] = state[node, _RESIDUE] = 0


@kernel("Tuple((f4[:, ::1], i8[::1], i8[::1]))(i8[::1], f8)")
def _workspace(starts: Array, tolerance: float) -> tuple[Array, Array, Array]:
    """The state, and room for every node in `reached` and in a ring of those that wait."""
    state, ring = np.zeros((len(starts), 4), np.float32), 2 << int(np.log2(len(starts)))
    for node in range(len(starts) - 1):
        state[node, _LIMIT] = tolerance * (starts[node + 1] - starts[node])
    return state, np.empty(len(starts), np.int64), np.empty(ring, np.int64)


_OPERANDS = "i8[::1], i8[::1], i8[::1], i8[::1], i8[::1], i8[:, :, ::1], f4[:, :, ::1], f8"


@kernel(f"void({_OPERANDS}, i8)", threaded=True)
def _nearest(
    starts: Array,
    columns: Array,
    out_starts: Array,
    out_columns: Array,
    sources: Array,
    nodes: Array,
    scores: Array,
    tolerance: float,
    parts: int,
) -> None:
    for part in prange(parts):
        state, reached, queue = _workspace(starts, tolerance)
        for row in range(np.int64(part), len(sources), parts):
            source = sources[row]
            left_out = out_columns[out_starts[source] : out_starts[source + 1]]
            count = _resource_allocation(starts, columns, source, state, reached)
            _take_best(state, reached[:count], left_out, source, nodes[0, row], scores[0, row])
            count = _pagerank(starts, columns, source, state, reached, queue)
            _take_best(state, reached[:count], left_out, source, nodes[1, row], scores[1, row])
