"""Keeping the best k of a stream, as integer keys that order by score and then by number.

A row collects the keys above its bar. When they pass 2k it is thinned out and the bar rises, so a
key costs the same whatever k is.
"""

import numpy as np

from negbench.kernels.compiler.jit import Array, kernel, prange

SPARE = 8  # keys beyond 2k, which a row holds before it is thinned out
# Of a ranking under way: the seen items, and each row's range of them, keys, count and bar; and k.
STATE = "i8[::1], i8[::1], i8[::1], i8[:, ::1], i8[::1], f4[::1], i8"
_NO_KEY = np.iinfo(np.int64).min
_LOW_HALF = 2**32 - 1


def best_numbers(keys: Array, counts: Array, k: int) -> Array:
    """The numbers (rows, k) in each row's best keys, best first and padded with -1."""
    _keep_exactly(keys, counts, k)
    keys[:, :k].sort()
    return _numbers(keys, k)


@kernel("i8[:, ::1](i8[:, ::1], i8)")
def _numbers(keys: Array, k: int) -> Array:
    numbers = np.empty((len(keys), k), np.int64)
    for row in range(len(keys)):
        for place in range(k):
            key = keys[row, np.uint64(k - 1 - place)]
            numbers[row, place] = -1 if key == _NO_KEY else ~key & _LOW_HALF
    return numbers


@kernel("i4(i4)")
def _in_order(bits: np.int32) -> np.int32:
    """A float's bits as an integer that rises with it, and back."""
    return bits ^ ((bits >> 31) & 0x7FFFFFFF)


@kernel("i8(f4, i8)")
def key_of(score: float, number: int) -> np.int64:
    """Higher for a higher score, and among equal scores for a lower 32-bit number."""
    bits = np.float32(score + np.float32(0)).view(np.int32)  # the sum turns -0 into 0
    return np.int64(_in_order(bits)) << 32 | (~number & _LOW_HALF)


@kernel("i8(i8[::1], i8, i8)")
def keep_best(keys: Array, least: int, most: int) -> int:
    """Moves between `least` and `most` of the highest distinct keys to the front, and counts them.

    Bisection finds the bar, since counting is vectorised and a quickselect's swaps are not.
    """
    low, high, count = keys[0], keys[0], len(keys)
    for n in range(len(keys)):
        low, high = min(low, keys[n]), max(high, keys[n])
    while count > most:
        middle, reach = (low >> 1) + (high >> 1) + ((low | high) & 1), 0
        for n in range(len(keys)):
            reach += keys[n] >= middle
        if reach >= least:
            low, count = middle, reach
        else:
            high = middle - 1
    kept = np.uint64(0)
    for n in range(len(keys)):
        keys[kept] = key = keys[n]
        kept += np.uint64(key >= low)
    return count


@kernel("Tuple((i8, f4))(i8[:, ::1], i8, i8, i8)")
def thin_out(keys: Array, row: int, count: int, k: int) -> tuple[int, np.float32]:
    """Keeps a row's best k or a few more. Gives their number, and the lowest of their scores."""
    count, lowest = keep_best(keys[row, :count], k, k + k // 8 + 4), keys[row, 0]
    for n in range(count):
        lowest = min(lowest, keys[row, n])
    return count, np.int32(_in_order(np.int32(lowest >> 32))).view(np.float32)


@kernel("void(i8[:, ::1], i8[::1], i8)", threaded=True)
def _keep_exactly(keys: Array, counts: Array, k: int) -> None:
    for row in prange(len(keys)):
        if counts[row] > k:
            keep_best(keys[row, : counts[row]], k, k)
        for place in range(counts[row], k):
            keys[row, place] = _NO_KEY
