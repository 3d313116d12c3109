"""Uniform non-neighbours on a CPU, where a guess is far cheaper than a search.

Guess any of the n targets. If it is one of the anchor's d forbidden ones, draw again, by any
uniform law: each non-neighbour then has the chance 1/n + (d/n) / (n - d) = 1 / (n - d). The last
try counts out a non-neighbour, so the loop ends whatever the density.
"""

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import (
    Array,
    array,
    check_indices,
    fresh_seed,
    kernel,
    prange,
    random_bits,
    threads_for,
)
from negbench.kernels.compiler.simd import LANES, lowest_bit, prefetch
from negbench.kernels.graph import Graph

_BITS_PER_NEIGHBOUR = 64
_GUESSES = 4
_DRAWS_AT_ONCE = 1024  # stay in the nearest cache


class GuessAndCheck:
    def __init__(self, graph: Graph) -> None:
        self.targets = graph.first_target, graph.n_targets
        self.stored = graph.forbidden.stored
        self.forbidden = array(graph.forbidden.starts), array(graph.forbidden.columns)
        # Each anchor marks its forbidden targets, modulo a power of two, in some words of bits.
        bits = np.minimum(np.diff(self.forbidden[0]) * _BITS_PER_NEIGHBOUR, graph.n_targets)
        words = 2 ** np.ceil(np.log2(np.maximum(bits / 64, 1))).astype(np.int64)
        self.word_starts = np.concatenate([[0], words.cumsum()])
        self.words = _marks(*self.forbidden, self.word_starts)

    def draw(self, anchors: Tensor, k: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        tables = *self.forbidden, self.word_starts, self.words
        rows = array(self.stored(anchors))
        check_indices(rows, len(self.word_starts) - 1)
        targets, valid = np.empty((len(rows), k), np.int64), np.ones((len(rows), k), np.bool_)
        given = *tables, *self.targets, rows, targets, valid, fresh_seed(generator)
        if (parts := threads_for(2 * targets.size)) == 1:
            _draw(*given, 0, 1)
        else:
            _draw_in_parts(*given, parts)
        return torch.from_numpy(targets), torch.from_numpy(valid)


@kernel("i8[::1](i8[::1], i8[::1], i8[::1])")
def _marks(starts: Array, columns: Array, word_starts: Array) -> Array:
    words = np.zeros(word_starts[-1], np.int64)
    for anchor in range(len(starts) - 1):
        first, mask = word_starts[anchor], word_starts[anchor + 1] - word_starts[anchor] - 1
        for target in columns[starts[anchor] : starts[anchor + 1]]:
            words[first + (target >> 6 & mask)] |= 1 << (target & 63)
    return words


@kernel("i8(i8, i8, i8)")
def _below(limit: int, seed: int, index: int) -> np.int64:
    """The bits as a fraction of a limit below 2 ** 32, by half words, whose products vectorise."""
    bits, factor, half = random_bits(seed, index), np.uint64(np.uint32(limit)), np.uint64(32)
    carried = np.uint64(np.uint32(bits)) * factor >> half
    return np.int64((bits >> half) * factor + carried >> half)


@kernel("i8(i8[::1], i8, i8, i8, i8)")
def _passed(columns: Array, first: int, count: int, limit: int, slope: int) -> int:
    """How many of `count` columns from `first` are at most `limit + slope * their place`."""
    place = 0
    while count > 0:
        step = (count + 1) // 2
        last = place + step - 1
        place += step * (columns[np.uint64(first + last)] <= limit + slope * last)
        count -= step
    return place


@kernel("i8[::1](i8[::1], i8[::1], i8[::1])")
def _marked(words: Array, places: Array, numbers: Array) -> Array:
    """Those of the numbers whose bits are set, moved to the front."""
    count = np.uint64(0)
    for first in range(0, len(places), 64):
        some, marks = places[first : first + 64], np.uint64(0)
        for n in range(len(some)):
            marks |= np.uint64(words[np.uint64(some[n] >> 6)] >> (some[n] & 63) & 1) << np.uint64(n)
        while marks:
            numbers[count] = numbers[np.uint64(first + lowest_bit(marks))]
            count, marks = count + np.uint64(1), marks & marks - np.uint64(1)
    return numbers[:count]


_GIVEN = "i8[::1], i8[::1], i8[::1], i8[::1], i8, i8, i8[::1], i8[:, ::1], b1[:, ::1], i8"


@kernel(f"void({_GIVEN}, i8, i8)")
def _draw(
    starts: Array,
    columns: Array,
    word_starts: Array,
    words: Array,
    first_target: int,
    n_targets: int,
    anchors: Array,
    targets: Array,
    valid: Array,
    seed: int,
    part: int,
    parts: int,
) -> None:
    k = targets.shape[1]
    rows = _DRAWS_AT_ONCE // max(k, 1) + 1
    doubted, places = np.empty(rows * k, np.int64), np.empty(rows * k, np.int64)
    firsts, masks = np.empty(rows, np.int64), np.empty(rows, np.int64)
    as_floats = words.view(np.float32).reshape(1, -1)  # which `prefetch` counts in
    size = (len(anchors) // rows // parts + 1) * rows
    for top in range(size * part, min(size * (part + 1), len(anchors)), rows):
        # Each guess's bit is found, read and judged in a loop of its own, so that reads overlap.
        own, flat = anchors[top : top + rows], targets[top : top + rows].ravel()
        count = len(flat)
        for n in range(count):
            doubted[n], flat[n] = n, first_target + _below(n_targets, seed, top * k + n)
        for b in range(len(own)):
            firsts[b] = first = 64 * word_starts[own[b]]
            masks[b] = mask = 64 * word_starts[own[b] + 1] - first - 1
            for ahead in range(0, min(mask // 32, 16 * (k - 1), 4 * LANES), LANES):
                prefetch(as_floats, 0, first // 32 + ahead)
            for n in range(np.uint64(b * k), np.uint64(b * k + k)):
                places[n] = first + (flat[n] & mask)

        for attempt in range(1, _GUESSES + 1):
            marked, count = _marked(words, places[:count], doubted), 0
            for n in marked:
                b = int(np.uint32(n) // np.uint32(k))
                first, degree = starts[own[b]], starts[own[b] + 1] - starts[own[b]]
                if masks[b] + 1 < n_targets:  # the mark may be another target's
                    place = _passed(columns, first, degree, flat[n], 0)
                    if not place or columns[first + place - 1] != flat[n]:
                        continue
                index = attempt * targets.size + top * k + n
                if attempt < _GUESSES:
                    flat[n] = guess = first_target + _below(n_targets, seed, index)
                    doubted[count], places[count] = n, firsts[b] + (guess & masks[b])
                    count += 1
                elif degree < n_targets:
                    counted = first_target + _below(n_targets - degree, seed, index)
                    flat[n] = counted + _passed(columns, first, degree, counted, 1)
                else:
                    valid[top + b, n % k] = False


@kernel(f"void({_GIVEN}, i8)", threaded=True)
def _draw_in_parts(
    starts: Array,
    columns: Array,
    word_starts: Array,
    words: Array,
    first: int,
    count: int,
    anchors: Array,
    targets: Array,
    valid: Array,
    seed: int,
    parts: int,
) -> None:
    for n in prange(parts):
        _draw(
            starts,
            columns,
            word_starts,
            words,
            first,
            count,
            anchors,
            targets,
            valid,
            seed,
            np.int64(n),
            parts,
        )
