"""Uniform non-neighbours on a CPU, where a guess is far cheaper than a search.

Guess any of the n targets. If it is one of the anchor's d forbidden ones, draw again, by any
uniform law: each non-neighbour then has the chance 1/n + (d/n) / (n - d) = 1 / (n - d). The last
try counts out a non-neighbour, so the loop ends whatever the density.
"""

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, check_index, fresh_seed, kernel, random_bits
from negbench.kernels.graph import Graph

_BITS_PER_NEIGHBOUR = 64
_GUESSES = 4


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
        targets, valid = _draw(*tables, *self.targets, rows, k, fresh_seed(generator))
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
    return np.int64(np.int64(random_bits(seed, index) >> np.uint64(11)) * 2.0**-53 * limit)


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


@kernel(
    "Tuple((i8[:, ::1], b1[:, ::1]))(i8[::1], i8[::1], i8[::1], i8[::1], i8, i8, i8[::1], i8, i8)"
)
def _draw(
    starts: Array,
    columns: Array,
    word_starts: Array,
    words: Array,
    first_target: int,
    n_targets: int,
    anchors: Array,
    k: int,
    seed: int,
) -> tuple[Array, Array]:
    flat = np.empty(len(anchors) * k, np.int64)
    for n in range(len(flat)):
        flat[n] = first_target + _below(n_targets, seed, n)
    targets, valid = flat.reshape(len(anchors), k), np.ones((len(anchors), k), np.bool_)

    # The marked guesses are listed first, without a branch, so that the memory reads overlap.
    marked, count = np.empty(len(flat), np.int64), 0
    for b in range(len(anchors)):
        check_index(anchors[b], len(starts) - 1)
        first = word_starts[anchors[b]]
        mask = word_starts[anchors[b] + 1] - first - 1
        for j in range(k):
            marked[np.uint64(count)], guess = b * k + j, targets[b, j]
            count += words[np.uint64(first + (guess >> 6 & mask))] >> (guess & 63) & 1

    for attempt in range(1, _GUESSES + 1):
        doubted, count = marked[:count], 0
        for n in doubted:
            anchor = anchors[np.uint64(n) // np.uint64(k)]
            first, degree = starts[anchor], starts[anchor + 1] - starts[anchor]
            mask = word_starts[anchor + 1] - word_starts[anchor] - 1
            if 64 * (mask + 1) < n_targets:  # the mark may be another target's
                place = _passed(columns, first, degree, flat[n], 0)
                if not place or columns[first + place - 1] != flat[n]:
                    continue
            index = attempt * len(flat) + n
            if attempt < _GUESSES:
                flat[n] = guess = first_target + _below(n_targets, seed, index)
                marked[count] = n
                count += words[word_starts[anchor] + (guess >> 6 & mask)] >> (guess & 63) & 1
            elif degree < n_targets:
                counted = first_target + _below(n_targets - degree, seed, index)
                flat[n] = counted + _passed(columns, first, degree, counted, 1)
            else:
                valid[n // k, n % k] = False
    return targets, valid
