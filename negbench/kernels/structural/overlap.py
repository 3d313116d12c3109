"""The weighted overlap of two nodes' neighbourhoods in A + beta A^2, with its gradient.

The matrix stays on the CPU. Pairs and weights from a GPU come here, and the results go back.
"""

from functools import partial
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from negbench.errors import InputError
from negbench.kernels.compiler.jit import Array, array, check_index, first_order, kernel
from negbench.kernels.graph import Graph
from negbench.kernels.transfer import CPU, moved

MAX_ENTRIES = 2**27  # about 40 bytes each while the matrix is being built


class Neighbourhoods:
    """The symmetric matrix A + beta A^2, in compressed sparse rows."""

    def __init__(self, graph: Graph, beta: float) -> None:
        starts, columns = array(graph.adjacency.starts.cpu()), array(graph.adjacency.columns.cpu())
        matrix = csr_array(
            (np.ones(len(columns), np.float32), columns, starts), (graph.n_nodes,) * 2
        )
        if beta:
            two_step_walks = matrix @ np.diff(starts)
            if np.minimum(two_step_walks, graph.n_nodes).sum() > MAX_ENTRIES:
                raise InputError(
                    f"The square of this graph's adjacency matrix may have over {MAX_ENTRIES:,} "
                    "entries, which is the limit. model.beta=0 does without it."
                )
            matrix = matrix + np.float32(beta) * (matrix @ matrix)
        self.starts: Array = matrix.indptr.astype(np.int64)
        self.columns: Array = matrix.indices.astype(np.int32)
        self.values: Array = matrix.data

    def value_counts(self) -> tuple[Tensor, csr_array]:
        """The distinct entries, and how often (nodes, distinct) each row holds each one."""
        distinct = np.unique(self.values)
        which = np.searchsorted(distinct, self.values)
        shape = len(self.starts) - 1, len(distinct)
        counts = csr_array((np.ones_like(self.values), which, self.starts.copy()), shape)
        counts.sum_duplicates()
        return torch.from_numpy(distinct), counts

    def overlap(self, weights: Tensor, left: Tensor, right: Tensor) -> Tensor:
        """For each pair (u, v), the sum over w of M[u, w] M[v, w] weights[w]."""
        sums: Tensor = _Overlap.apply(weights.cpu(), self, *moved([left, right], CPU))
        return sums.to(weights.device)


class _Overlap(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, weights: Tensor, matrix: Neighbourhoods, left: Tensor, right: Tensor
    ) -> Tensor:
        arrays = matrix.starts, matrix.columns, matrix.values, array(left), array(right)
        ctx.product = partial(_overlaps, *arrays)
        return torch.from_numpy(ctx.product(array(weights), transposed=False))

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None, None]:
        return torch.from_numpy(ctx.product(array(upstream), transposed=True)), None, None, None


@kernel("f4[::1](i8[::1], i4[::1], f4[::1], i8[::1], i8[::1], f4[::1], b1)")
def _overlaps(
    starts: Array,
    columns: Array,
    values: Array,
    left: Array,
    right: Array,
    vector: Array,
    transposed: bool,
) -> Array:
    """`vector` times the matrix (pairs, nodes) of M[u, w] M[v, w], or times its transpose."""
    left_row = np.zeros(len(starts) - 1, np.float32)
    product = np.zeros(len(left_row) if transposed else len(left), np.float32)
    for pair in range(len(left)):
        u, v = left[pair], right[pair]
        check_index(u, len(left_row))
        check_index(v, len(left_row))
        for place in range(starts[u], starts[u + 1]):
            left_row[columns[place]] = values[place]
        if transposed:
            for place in range(starts[v], starts[v + 1]):
                w = columns[place]
                product[w] += left_row[w] * values[place] * vector[pair]
        else:
            total = np.float32(0)
            for place in range(starts[v], starts[v + 1]):
                w = columns[place]
                total += left_row[w] * values[place] * vector[w]
            product[pair] = total
        for place in range(starts[u], starts[u + 1]):
            left_row[columns[place]] = 0
    return product
