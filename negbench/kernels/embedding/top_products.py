"""The best keys of dot products, which are ranked as they are computed and never stored."""

import numpy as np

from negbench.kernels.compiler.jit import Array, kernel, prange
from negbench.kernels.compiler.simd import (
    LANES,
    STRIP,
    above,
    add_scaled,
    add_up,
    load,
    load_strip,
    lowest_bit,
    store,
    zeros,
    zeros_like,
)
from negbench.kernels.embedding.best_keys import SPARE, STATE, key_of, thin_out

_RUN = 32  # items that a group of users scores at a time
_PRODUCTS = f"f4[:, :, ::1], f4[:, ::1], {STATE}"


@kernel("void(f4[:, ::1], f4[:, ::1], i8, f4[:, ::1], i8)")
def _score_four(users: Array, items: Array, first: int, scores: Array, place: int) -> None:
    """Past the end, the last item is scored again."""
    last = len(items) - 1
    second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
    for lane in range(0, LANES, STRIP):
        a = b = c = d = zeros_like(load_strip(scores, 0, 0))
        for n in range(len(users)):
            values = load_strip(users, n, lane)
            a = add_scaled(a, items[np.uint64(first), n], values)
            b = add_scaled(b, items[np.uint64(second), n], values)
            c = add_scaled(c, items[np.uint64(third), n], values)
            d = add_scaled(d, items[np.uint64(fourth), n], values)
        store(scores, place, lane, a)
        store(scores, place + 1, lane, b)
        store(scores, place + 2, lane, c)
        store(scores, place + 3, lane, d)


@kernel(f"f8({_PRODUCTS}, i8)")
def _collect_group(
    groups: Array,
    items: Array,
    seen: Array,
    cursors: Array,
    ends: Array,
    keys: Array,
    counts: Array,
    bars: Array,
    k: int,
    group: int,
) -> float:
    """Fills the keys of a group of users (width, 64), and gives the sum of all their scores."""
    users, first = groups[group], LANES * group
    scores, own_bars = np.empty((_RUN, LANES), np.float32), np.full((1, LANES), np.inf, np.float32)
    seen_by, sums = np.zeros(len(items), np.uint64), zeros()
    for lane in range(min(LANES, len(bars) - first)):
        own_bars[0, lane] = bars[first + lane]
        for item in seen[cursors[first + lane] : ends[first + lane]]:
            seen_by[item] |= np.uint64(1) << np.uint64(lane)
    marked, places = np.empty(_RUN, np.uint64), np.empty(_RUN, np.uint64)
    for start in range(0, len(items), _RUN):
        end, found = min(start + _RUN, len(items)), np.uint64(0)
        for item in range(start, end, 4):
            _score_four(users, items, item, scores, item - start)
        for offset in range(end - start):  # with no branch to mispredict
            place = np.uint64(offset)
            values = load(scores, place, 0)
            marks = above(values, load(own_bars, 0, 0)) & ~seen_by[np.uint64(start) + place]
            sums, marked[found], places[found] = add_scaled(sums, 1, values), marks, place
            found += np.uint64(marks != 0)
        for n in range(found):
            marks, place = marked[n], places[n]
            while marks:
                user, marks = np.uint64(lowest_bit(marks)), marks & (marks - np.uint64(1))
                row = np.uint64(first) + user
                count = counts[row]
                keys[row, np.uint64(count)] = key_of(scores[place, user], start + np.int64(place))
                counts[row] = count + 1
                if count >= 2 * k + SPARE:
                    counts[row], own_bars[0, user] = thin_out(keys, np.int64(row), count + 1, k)
    return float(add_up(sums))


@kernel(f"f8({_PRODUCTS})", threaded=True)
def collect_products(
    groups: Array,
    items: Array,
    seen: Array,
    cursors: Array,
    ends: Array,
    keys: Array,
    counts: Array,
    bars: Array,
    k: int,
) -> float:
    total = 0.0
    for group in prange(len(groups)):
        total += _collect_group(
            groups, items, seen, cursors, ends, keys, counts, bars, k, np.int64(group)
        )
    return total
