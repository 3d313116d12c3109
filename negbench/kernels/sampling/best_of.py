"""The best of each short list of candidates, for which PyTorch's `argmax` is slow on a CPU."""

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, is_cpu_float, kernel


def best_of(candidates: Tensor, merits: Tensor) -> Tensor:
    """Along the last axis, the first candidate with the highest merit."""
    if not is_cpu_float(merits):
        return best_of_plain(candidates, merits)
    shape = merits.shape
    lists = array(candidates).reshape(shape).reshape(-1, shape[-1])
    return torch.from_numpy(_best(lists, array(merits).reshape(lists.shape)).reshape(shape[:-1]))


def best_of_plain(candidates: Tensor, merits: Tensor) -> Tensor:
    return candidates.reshape(merits.shape).gather(-1, merits.argmax(-1, keepdim=True))[..., 0]


@kernel("i8[::1](i8[:, ::1], f4[:, ::1])")
def _best(candidates: Array, merits: Array) -> Array:
    places, highest = np.zeros(len(merits), np.int64), merits[:, 0].copy()
    for j in range(1, merits.shape[1]):  # outermost, so that the rows' comparisons overlap
        for row in range(len(merits)):
            places[row] += (merits[row, j] > highest[row]) * (j - places[row])
            highest[row] = max(highest[row], merits[row, j])
    for row in range(len(merits)):
        places[row] = candidates[row, places[row]]
    return places
