"""Each user's best unseen items. Equal scores rank by item number, on every device."""

import math
from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from negbench.errors import DivergedError
from negbench.kernels.compiler.jit import (
    Array,
    array,
    is_cpu_float,
    kernel,
    prange,
    threads_for,
)
from negbench.kernels.compiler.simd import (
    LANES,
    above,
    add_scaled,
    add_up,
    everywhere,
    load,
    lowest_bit,
    zeros,
)
from negbench.kernels.dense import DotProducts
from negbench.kernels.embedding.best_keys import SPARE, STATE, best_numbers, key_of, thin_out
from negbench.kernels.embedding.top_products import collect_products
from negbench.kernels.graph import PairSet


def top_unseen(blocks: Iterable[Tensor], seen: PairSet, users: Tensor, k: int) -> Tensor:
    """The columns (users, k) of the best scores outside each user's row of `seen`, best first.

    The scores come in `blocks` of adjacent columns, so each is ranked while it is in the cache.
    A user with fewer than k unseen items is padded with -1.
    """
    if not users.is_cpu:
        return top_unseen_plain(blocks, seen, users, k)
    k, rows = min(k, seen.width), seen.stored(users)
    keys = np.empty((len(users), min(2 * k, seen.width) + 2 * LANES), np.int64)
    counts, bars = np.zeros(len(users), np.int64), np.full(len(users), -np.inf, np.float32)
    cursors, ends, columns = map(array, (seen.starts[rows], seen.starts[rows + 1], seen.columns))
    state = columns, cursors, ends, keys, counts, bars
    if isinstance(blocks, DotProducts) and _can_fuse(blocks, seen):
        threads_for(len(users) * len(blocks.table))
        lanes = pad(blocks.rows, (0, 0, 0, -len(users) % LANES)).unflatten(0, (-1, LANES)).mT
        _check_finite(collect_products(array(lanes), array(blocks.table), *state, k))
    else:
        first = 0
        for scores in blocks:
            _check_finite(_collect(array(scores), first, *state, k, threads_for(scores.numel())))
            first += scores.shape[1]
    return torch.from_numpy(best_numbers(keys, counts, k))


def top_unseen_plain(blocks: Iterable[Tensor], seen: PairSet, users: Tensor, k: int) -> Tensor:
    scores = torch.cat(list(blocks), dim=1)
    _check_finite(scores.sum().item())
    scores[seen.entries(users)] = -torch.inf
    ranked = scores.sort(dim=1, descending=True, stable=True)
    return ranked.indices[:, :k].masked_fill(ranked.values[:, :k].isinf(), -1)


def hits_in(top: Tensor, wanted: PairSet, users: Tensor) -> Tensor:
    """Which places of `top_unseen`'s lists are in their user's row of `wanted`."""
    if not users.is_cpu:
        return wanted.contains(users[:, None], top) & (top >= 0)
    rows = wanted.starts, wanted.columns, wanted.stored(users)
    return torch.from_numpy(_hits(*map(array, (top, *rows)), wanted.width))


def _can_fuse(products: DotProducts, seen: PairSet) -> bool:
    floats = is_cpu_float(products.rows) and is_cpu_float(products.table)
    return floats and len(products.table) == seen.width


def _check_finite(total: float) -> None:
    if not math.isfinite(total):
        raise DivergedError("the model's scores are not finite")


@kernel("b1[:, ::1](i8[:, ::1], i8[::1], i8[::1], i8[::1], i8)")
def _hits(top: Array, starts: Array, columns: Array, rows: Array, width: int) -> Array:
    hits, marks = np.empty(top.shape, np.bool_), np.zeros(width + 1, np.bool_)  # one for the -1
    for n, row in enumerate(rows):
        own = columns[starts[row] : starts[row + 1]]
        marks[own] = True
        for place in range(top.shape[1]):
            hits[n, place] = marks[top[n, place]]
        marks[own] = False
    return hits


_OPERANDS = f"f4[:, ::1], i8, {STATE}"


@kernel(f"f8({_OPERANDS}, i8, i8)")
def _collect_rows(
    scores: Array,
    first: int,
    seen: Array,
    cursors: Array,
    ends: Array,
    keys: Array,
    counts: Array,
    bars: Array,
    k: int,
    part: int,
    parts: int,
) -> float:
    """Adds the unseen scores above each row's bar to its keys, and gives the sum of all scores."""
    (height, width), sums, rest = scores.shape, zeros(), 0.0
    for row in range(height * part // parts, height * (part + 1) // parts):
        count, bar, cursor = counts[row], bars[row], cursors[row]
        for start in range(0, width, LANES):
            end, marks = min(start + LANES, width), np.uint64(0)
            if end - start == LANES:
                values = load(scores, row, start)
                sums, marks = add_scaled(sums, 1, values), above(values, everywhere(bar))
            else:
                for column in range(start, end):
                    rest += scores[row, column]
                    marks |= np.uint64(scores[row, column] > bar) << np.uint64(column - start)
            if not marks:
                continue
            while cursor < ends[row] and seen[cursor] < first + end:
                if seen[cursor] >= first + start:
                    marks &= ~(np.uint64(1) << np.uint64(seen[cursor] - first - start))
                cursor += 1
            while marks:
                column = start + lowest_bit(marks)
                keys[row, np.uint64(count)] = key_of(scores[row, np.uint64(column)], first + column)
                count, marks = count + 1, marks & (marks - np.uint64(1))
            if count > 2 * k + SPARE:
                count, bar = thin_out(keys, row, count, k)
        counts[row], bars[row], cursors[row] = count, bar, cursor
    return float(add_up(sums)) + rest


@kernel(f"f8({_OPERANDS}, i8)", threaded=True)
def _collect(
    scores: Array,
    first: int,
    seen: Array,
    cursors: Array,
    ends: Array,
    keys: Array,
    counts: Array,
    bars: Array,
    k: int,
    parts: int,
) -> float:
    total = 0.0
    for part in prange(parts):
        total += _collect_rows(
            scores, first, seen, cursors, ends, keys, counts, bars, k, np.int64(part), parts
        )
    return total
