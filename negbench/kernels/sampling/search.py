"""Many binary searches in one table, for which PyTorch is slow on a CPU."""

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, kernel


def count_up_to(ends: Tensor, points: Tensor) -> Tensor:
    """How many of the ascending whole numbers `ends` are at most each point."""
    if not ends.is_cpu:
        return torch.searchsorted(ends, points, right=True)
    counts = np.zeros(points.shape, np.int64)
    add_counts(array(ends), array(points).ravel(), counts.ravel())
    return torch.from_numpy(counts)


@kernel("void(i8[::1], i8[::1], i8[::1])")
def add_counts(ends: Array, points: Array, counts: Array) -> None:
    """To zeros. The searches advance together and never branch, so their memory reads overlap."""
    remaining = len(ends)
    while remaining > 0:
        step = (remaining + 1) // 2
        for n in range(len(points)):
            counts[n] += step * (ends[np.uint64(counts[n] + step - 1)] <= points[n])
        remaining -= step


@kernel("void(i8[::1], i8[::1], i8[::1], i8[::1])")
def pass_up_to(table: Array, points: Array, places: Array, lengths: Array) -> None:
    """Likewise, each in its own ascending stretch: moves its place past what is at most its point.

    The lengths are used up.
    """
    waiting = np.arange(len(points) if len(table) else 0).view(np.uint64)
    count = np.uint64(len(waiting))
    while count:
        for n in waiting[:count]:
            step = (lengths[n] + 1) >> 1
            places[n] += step * (table[np.uint64(max(places[n] + step - 1, 0))] <= points[n])
            lengths[n] -= step
        searching, count = waiting[:count], np.uint64(0)
        for n in searching:
            waiting[count] = n
            count += np.uint64(lengths[n] > 0)
