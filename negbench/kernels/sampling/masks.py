"""Which of the targets that a batch shares each anchor may take as a negative."""

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, check_index, kernel
from negbench.kernels.graph import PairSet
from negbench.kernels.sampling.non_neighbours import check_size


def outside(forbidden: PairSet, anchors: Tensor, shared: Tensor) -> Tensor:
    """A mask (batch, k) for the `shared` targets (k,)."""
    return outside_and_counts(forbidden, anchors, shared)[0]


def outside_and_counts(
    forbidden: PairSet, anchors: Tensor, shared: Tensor
) -> tuple[Tensor, Tensor]:
    """With the number that each anchor may take."""
    check_size(len(anchors), len(shared))
    if not anchors.is_cpu:
        allowed = outside_plain(forbidden, anchors, shared)
        return allowed, allowed.sum(1, dtype=torch.int32)
    arrays = map(array, (forbidden.starts, forbidden.columns, forbidden.stored(anchors), shared))
    allowed, counts = map(torch.from_numpy, _outside(forbidden.width, *arrays))
    return allowed, counts


def outside_plain(forbidden: PairSet, anchors: Tensor, shared: Tensor) -> Tensor:
    if len(forbidden.keys) > len(anchors) * len(shared):
        return ~forbidden.contains_plain(anchors[:, None], shared)
    anchors = forbidden.stored(anchors)
    # Every forbidden pair strikes out its cell, or one in a spare row or column.
    rows, columns = _places(anchors, len(forbidden.starts)), _places(shared, forbidden.width)
    allowed = anchors.new_ones(len(anchors) + 1, len(shared) + 1, dtype=torch.bool)
    cells = rows[forbidden.rows] * (len(shared) + 1) + columns[forbidden.columns]
    allowed.view(-1).index_fill_(0, cells, False)
    return allowed.index_select(0, rows[anchors]).index_select(1, columns[shared])


def _places(nodes: Tensor, size: int) -> Tensor:
    """For each number below `size`, one place where it stands in `nodes`, or else their length."""
    places = nodes.new_full((size,), len(nodes))
    return places.scatter_(0, nodes, torch.arange(len(nodes), device=nodes.device))


@kernel("Tuple((b1[:, ::1], i4[::1]))(i8, i8[::1], i8[::1], i8[::1], i8[::1])")
def _outside(
    width: int, starts: Array, columns: Array, anchors: Array, shared: Array
) -> tuple[Array, Array]:
    # A target's last place among the shared ones, and for each place the one before it.
    last, before = np.full(width, -1, np.int32), np.empty(len(shared), np.int32)
    for j in range(len(shared)):
        check_index(shared[j], width)
        before[j], last[shared[j]] = last[shared[j]], j
    allowed, repeats = np.ones((len(anchors), len(shared)), np.bool_), (before >= 0).any()
    counts, struck = np.empty(len(anchors), np.int32), np.empty(width, np.int32)
    for b in range(len(anchors)):
        check_index(anchors[b], len(starts) - 1)
        own = columns[starts[anchors[b]] : starts[anchors[b] + 1]]
        # Few neighbours are among them, so collecting those first saves a branch.
        for n in range(len(own)):
            struck[n] = last[np.uint64(own[n])]
        found = np.uint64(0)
        for n in range(len(own)):
            struck[found] = place = struck[n]
            found += np.uint64(place >= 0)
        count = np.int64(len(shared))
        while found:  # once more for each target that stands in several places
            places, count, found = struck[:found], count - np.int64(found), np.uint64(0)
            for place in places:
                allowed[b, np.uint64(place)] = False
            for place in places if repeats else places[:0]:
                struck[found] = earlier = before[np.uint64(place)]
                found += np.uint64(earlier >= 0)
        counts[b] = count
    return allowed, counts
