"""Each user's best unseen items. Equal scores rank by item number, on every device."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from negbench.errors import DivergedError
from negbench.kernels.compiler.jit import Array, array, kernel, prange, threads_for
from negbench.kernels.graph import PairSet

_RUN = 32  # scores that are passed over together if none of them is good enough


def top_unseen(blocks: Iterable[Tensor], seen: PairSet, users: Tensor, k: int) -> Tensor:
    """The columns (users, k) of the best scores outside each user's row of `seen`, best first.

    The scores come in `blocks` of adjacent columns, so each is ranked while it is in the cache, and
    may be overwritten. A user with fewer than k unseen items is padded with -1.
    """
    if not users.is_cpu:
        return top_unseen_plain(blocks, seen, users, k)
    shape = len(users), min(k, seen.width)
    top, best = np.full(shape, -1), np.full(shape, -np.inf, np.float32)
    cursors, ends, columns = map(array, (seen.starts[users], seen.starts[users + 1], seen.columns))
    first = 0
    for scores in blocks:
        threads_for(scores.numel())
        _check_finite(_merge(array(scores), first, columns, cursors, ends, top, best))
        first += scores.shape[1]
    return torch.from_numpy(top)


def top_unseen_plain(blocks: Iterable[Tensor], seen: PairSet, users: Tensor, k: int) -> Tensor:
    scores = torch.cat(list(blocks), dim=1)
    _check_finite(scores.sum().item())
    scores[seen.entries(users)] = -torch.inf
    ranked = scores.sort(dim=1, descending=True, stable=True)
    return ranked.indices[:, :k].masked_fill(ranked.values[:, :k].isinf(), -1)


def _check_finite(total: float) -> None:
    if not np.isfinite(total):
        raise DivergedError("the model's scores are not finite")


@kernel("void(f4[::1], i8, i8[::1], f4[::1])")
def _insert(scores: Array, first: int, top: Array, best: Array) -> None:
    for start in range(0, len(scores), _RUN):
        to_beat, better = best[-1], np.int32(start + _RUN > len(scores))
        if not better:
            for offset in range(_RUN):
                better |= np.int32(scores[np.uint64(start + offset)] > to_beat)
        for column in range(start, min(start + _RUN, len(scores)) if better else start):
            score, place = scores[np.uint64(column)], len(best) - 1
            if score > best[place]:
                while place > 0 and best[np.uint64(place - 1)] < score:
                    best[np.uint64(place)] = best[np.uint64(place - 1)]
                    top[np.uint64(place)] = top[np.uint64(place - 1)]
                    place -= 1
                best[place], top[place] = score, first + column


@kernel("f8(f4[:, ::1], i8, i8[::1], i8[::1], i8[::1], i8[:, ::1], f4[:, ::1])", threaded=True)
def _merge(
    scores: Array, first: int, columns: Array, cursors: Array, ends: Array, top: Array, best: Array
) -> float:
    """Updates `top` and `best`, and moves the cursors past this block's seen items."""
    total = 0.0
    for row in prange(len(scores)):
        own = np.float32(0)
        for column in range(scores.shape[1]):
            own += scores[row, column]
        total += float(own)
        while cursors[row] < ends[row] and columns[cursors[row]] < first + scores.shape[1]:
            scores[row, columns[cursors[row]] - first] = -np.inf
            cursors[row] += 1
        _insert(scores[row], first, top[row], best[row])
    return total
