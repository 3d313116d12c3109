"""The best of each short list of candidates, for which PyTorch is slow on a CPU."""

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, is_cpu_float, kernel
from negbench.kernels.embedding.best_keys import key_of

_SHORT, _ROWS = 128, 64  # the longest list that is sorted by insertion; lists at once


def best_of(candidates: Tensor, merits: Tensor) -> Tensor:
    """Along the last axis, the first candidate with the highest merit."""
    if not is_cpu_float(merits):
        return best_of_plain(candidates, merits)
    shape = merits.shape
    lists = array(candidates).reshape(shape).reshape(-1, shape[-1])
    bits = array(merits).view(np.int32).reshape(lists.shape)
    return torch.from_numpy(_best(lists, bits).reshape(shape[:-1]))


def best_of_plain(candidates: Tensor, merits: Tensor) -> Tensor:
    return candidates.reshape(merits.shape).gather(-1, merits.argmax(-1, keepdim=True))[..., 0]


def best_places(merits: Tensor, k: int) -> Tensor:
    """The places (lists, k) of the highest merits (lists, n), best first and equals in order."""
    if is_cpu_float(merits) and merits.shape[1] <= _SHORT:
        return torch.from_numpy(_best_places(array(merits), k))
    return merits.argsort(dim=1, descending=True, stable=True)[:, :k]


@kernel("i8[:, ::1](f4[:, ::1], i8)")
def _best_places(merits: Array, k: int) -> Array:
    """An insertion sort without a branch, of lists that lie side by side."""
    n, places = merits.shape[1], np.zeros((len(merits), k), np.int64)
    keys, best = np.zeros((n, _ROWS), np.int64), np.empty((k, _ROWS), np.int64)
    for first in range(0, len(merits), _ROWS):
        count = min(_ROWS, len(merits) - first)
        for j in range(n):
            for row in range(count):
                keys[j, row] = key_of(merits[np.uint64(first + row), j], j)
        best[:] = -(2**63)
        for j in range(n):
            for rank in range(min(k, j + 1)):
                for row in range(_ROWS):
                    held, key = best[rank, row], keys[j, row]
                    best[rank, row], keys[j, row] = max(held, key), min(held, key)
        for row in range(count):
            for rank in range(min(k, n)):
                places[np.uint64(first + row), rank] = ~best[rank, row] & 0xFFFFFFFF
    return places


@kernel("i8[::1](i8[:, ::1], i4[:, ::1])")
def _best(candidates: Array, merits: Array) -> Array:
    """A merit's bits and its place make one key, so that a `max` of integers finds both."""
    best, last = np.empty(len(merits), np.int64), merits.shape[1] - 1
    for row in range(len(merits)):
        highest = np.int64(-(2**63))
        for j in range(merits.shape[1]):
            size = np.int64(merits[row, j] & 0x7FFFFFFF)
            highest = max(highest, (-size if merits[row, j] < 0 else size) << 32 | last - j)
        best[row] = candidates[row, np.uint64(last - (highest & 0xFFFFFFFF))]
    return best
