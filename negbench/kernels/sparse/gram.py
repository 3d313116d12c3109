"""Each row times the Gram matrix of its partners, which is the sparse part of least squares."""

import numpy as np
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, is_cpu_float, kernel, prange, threads_for
from negbench.kernels.compiler.simd import LANES, add_scaled, dot, load, store
from negbench.kernels.embedding.dot_products import score_pairs
from negbench.kernels.graph import PairSet
from negbench.kernels.sparse.propagate import SparseMatrix, rows_of_part

_RUN = 64  # partners, whose rows are still in the nearest cache when they are read again


def weighted_partners(pairs: PairSet, rows: Tensor, partners: Tensor, less: float) -> Tensor:
    """For each row x, the sum of (x . e - less) e over its partners e. It has no gradient."""
    if not is_cpu_float(rows) or rows.shape[1] % LANES:
        return weighted_partners_plain(pairs, rows, partners, less)
    sums, parts = rows.new_zeros(rows.shape), threads_for(len(pairs.columns) * rows.shape[1])
    _add(*map(array, (pairs.starts, pairs.columns, rows, partners, sums)), less, parts)
    return sums


def weighted_partners_plain(pairs: PairSet, rows: Tensor, partners: Tensor, less: float) -> Tensor:
    scores = score_pairs(rows, partners, pairs.rows, pairs.columns[:, None])[:, 0]
    return SparseMatrix(pairs, scores - less).times(partners)


_OPERANDS = "i8[::1], i8[::1], f4[:, ::1], f4[:, ::1], f4[:, ::1], f4"


@kernel(f"void({_OPERANDS}, i8, i8)")
def _add_rows(
    starts: Array,
    columns: Array,
    rows: Array,
    partners: Array,
    sums: Array,
    less: float,
    first: int,
    last: int,
) -> None:
    weights = np.empty(_RUN, np.float32)
    for row in range(first, last):
        for begin in range(starts[row], starts[row + 1], _RUN):
            count = min(_RUN, starts[row + 1] - begin)
            weights[:] = -less
            for column in range(0, rows.shape[1], LANES):
                own = load(rows, row, column)
                for n in range(count):
                    weights[n] += dot(own, load(partners, columns[np.uint64(begin + n)], column))
            for column in range(0, rows.shape[1], LANES):
                total = load(sums, row, column)
                for n in range(count):
                    partner = load(partners, columns[np.uint64(begin + n)], column)
                    total = add_scaled(total, weights[n], partner)
                store(sums, row, column, total)


@kernel(f"void({_OPERANDS}, i8)", threaded=True)
def _add(
    starts: Array,
    columns: Array,
    rows: Array,
    partners: Array,
    sums: Array,
    less: float,
    parts: int,
) -> None:
    for part in prange(parts):
        first, last = rows_of_part(starts, np.int64(part), parts)
        _add_rows(starts, columns, rows, partners, sums, less, first, last)
