"""Each user's best unseen items. Equal scores rank by item number, on every device."""

import numpy as np
import torch
from torch import Tensor

from negbench.errors import DivergedError
from negbench.ops.compiled import Array, array, kernel
from negbench.ops.graph import Rows


def top_unseen(scores: Tensor, seen: Rows, users: Tensor, k: int) -> Tensor:
    """The columns (users, k) of the best `scores` outside each user's row of `seen`, best first.

    A user with fewer than k unseen items is padded with -1. `scores` may be overwritten.
    """
    if not scores.sum().isfinite():
        raise DivergedError("the model's scores are not finite")
    k = min(k, scores.shape[1])
    if not scores.is_cpu:
        return top_unseen_plain(scores, seen, users, k)
    return torch.from_numpy(_top(k, *map(array, (scores, seen.starts, seen.columns, users))))


def top_unseen_plain(scores: Tensor, seen: Rows, users: Tensor, k: int) -> Tensor:
    scores[seen.entries(users)] = -torch.inf
    ranked = scores.sort(dim=1, descending=True, stable=True)
    return ranked.indices[:, :k].masked_fill(ranked.values[:, :k].isinf(), -1)


@kernel("i8[:, ::1](i8, f4[:, ::1], i8[::1], i8[::1], i8[::1])")
def _top(k: int, scores: Array, starts: Array, columns: Array, users: Array) -> Array:
    top = np.full((len(users), k), -1, np.int64)
    best = np.empty(k, np.float32)
    for row in range(len(users)):
        for position in range(starts[users[row]], starts[users[row] + 1]):
            scores[row, columns[position]] = -np.inf
        best[:] = -np.inf
        to_beat = best[-1]
        for column in range(scores.shape[1]):
            score = scores[row, column]
            if score > to_beat:
                place = k - 1
                while place > 0 and best[place - 1] < score:
                    best[place], top[row, place] = best[place - 1], top[row, place - 1]
                    place -= 1
                best[place], top[row, place] = score, column
                to_beat = best[-1]
    return top
