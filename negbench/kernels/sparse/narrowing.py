"""Message passing that computes only what reaches a few nodes in the end."""

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, kernel
from negbench.kernels.graph import PairSet
from negbench.kernels.sparse.propagate import SparseMatrix


def narrowing(
    matrix: SparseMatrix, wanted: Tensor, steps: int
) -> tuple[list[tuple[SparseMatrix, SparseMatrix]], Tensor]:
    """Blocks of a symmetric matrix with a full diagonal, each with its transpose.

    Applied in order, they give the rows `wanted` of `steps` products with the whole matrix, at the
    places that come second. The first block takes every row of its input.
    """
    device, pattern = wanted.device, matrix.pattern
    whole = array(pattern.starts.cpu()), array(pattern.columns.cpu()), array(matrix.values.cpu())
    hops = _hops_from(whole[0], whole[1], array(wanted.cpu()), steps)

    def block(row_hops: int, column_hops: int) -> SparseMatrix:
        arrays = _block(*whole, hops <= row_hops, hops <= column_hops)
        starts, columns, keys, values = (torch.from_numpy(each).to(device) for each in arrays)
        return SparseMatrix(
            PairSet(starts, columns, keys, int((hops <= column_hops).sum())), values
        )

    blocks = [(block(far - 1, far), block(far, far - 1)) for far in range(steps, 0, -1)]
    return blocks, wanted.unique(return_inverse=True)[1]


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


@kernel("Tuple((i8[::1], i8[::1], i8[::1], f4[::1]))(i8[::1], i8[::1], f4[::1], b1[::1], b1[::1])")
def _block(
    starts: Array, columns: Array, values: Array, row_kept: Array, column_kept: Array
) -> tuple[Array, Array, Array, Array]:
    rows, renumbered = np.flatnonzero(row_kept), np.cumsum(column_kept) - 1
    width, most = renumbered[-1] + 1, (starts[rows + 1] - starts[rows]).sum()
    own_starts, own_values = np.zeros(len(rows) + 1, np.int64), np.empty(most, np.float32)
    own_columns, keys = np.empty(most, np.int64), np.empty(most, np.int64)
    size = 0
    for own_row, row in enumerate(rows):
        for place in range(starts[row], starts[row + 1]):
            if column_kept[columns[place]]:
                own_columns[size], own_values[size] = renumbered[columns[place]], values[place]
                keys[size] = own_row * width + own_columns[size]
                size += 1
        own_starts[own_row + 1] = size
    return own_starts, own_columns[:size], keys[:size], own_values[:size]
