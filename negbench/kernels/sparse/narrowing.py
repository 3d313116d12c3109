"""Message passing that computes only what reaches a few nodes in the end."""

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, kernel
from negbench.kernels.graph import PairSet
from negbench.kernels.sparse.propagate import SparseMatrix
from negbench.kernels.transfer import CPU, moved


def narrowing(
    matrix: SparseMatrix, wanted: Tensor, steps: int
) -> tuple[list[tuple[SparseMatrix, SparseMatrix]], Tensor]:
    """Blocks of a symmetric matrix with a full diagonal, each with its transpose.

    Applied in order, they give the rows `wanted` of `steps` products with the whole matrix, at the
    places that come second. The first block takes every row of its input.
    """
    pattern = matrix.pattern
    starts, columns, ends = map(array, moved([pattern.starts, pattern.columns, wanted], CPU))
    hops = _hops_from(starts, columns, ends, steps)
    reaches = [pair for far in range(steps, 0, -1) for pair in ((far - 1, far), (far, far - 1))]
    arrays = [each for r, c in reaches for each in _block(starts, columns, hops <= r, hops <= c)]
    arrays.append(np.unique(ends, return_inverse=True)[1])
    *parts, places = moved(list(map(torch.from_numpy, arrays)), wanted.device)

    def block(index: int) -> SparseMatrix:
        own_starts, own_columns, keys, entries = parts[4 * index : 4 * index + 4]
        width = int((hops <= reaches[index][1]).sum())
        return SparseMatrix(PairSet(own_starts, own_columns, keys, width), matrix.values[entries])

    return [(block(2 * step), block(2 * step + 1)) for step in range(steps)], places


@kernel("i8[::1](i8[::1], i8[::1], i8[::1], i8)")
def _hops_from(starts: Array, columns: Array, sources: Array, most: int) -> Array:
    """Each node's distance from the nearest source, or `most` if it is farther."""
    hops = np.full(len(starts) - 1, most)
    hops[sources] = 0
    for hop in range(1, most):
        for node in np.flatnonzero(hops == hop - 1):
            for neighbour in columns[starts[node] : starts[node + 1]]:
                hops[neighbour] = min(hops[neighbour], hop)
    return hops


@kernel("UniTuple(i8[::1], 4)(i8[::1], i8[::1], b1[::1], b1[::1])")
def _block(starts: Array, columns: Array, row_kept: Array, column_kept: Array) -> tuple[Array, ...]:
    """Its starts, columns and keys, and the places of its entries in the whole."""
    rows, renumbered = np.flatnonzero(row_kept), np.cumsum(column_kept) - 1
    width, most = renumbered[-1] + 1, (starts[rows + 1] - starts[rows]).sum()
    own_starts, entries = np.zeros(len(rows) + 1, np.int64), np.empty(most, np.int64)
    own_columns, keys = np.empty(most, np.int64), np.empty(most, np.int64)
    size = 0
    for own_row, row in enumerate(rows):
        for place in range(starts[row], starts[row + 1]):
            if column_kept[columns[place]]:
                own_columns[size], entries[size] = renumbered[columns[place]], place
                keys[size] = own_row * width + own_columns[size]
                size += 1
        own_starts[own_row + 1] = size
    return own_starts, own_columns[:size], keys[:size], entries[:size]
