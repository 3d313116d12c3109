"""The sum of a table's rows over the common neighbours of each pair, with its gradient."""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from negbench.kernels.compiler.jit import (
    Array,
    array,
    check_index,
    first_order,
    is_cpu_float,
    kernel,
)
from negbench.kernels.sparse.propagate import SparseMatrix


def sum_over_common(
    matrix: SparseMatrix, table: Tensor, anchors: Tensor, targets: Tensor
) -> Tensor:
    """For anchors u (batch,) and targets v (batch, k): the sum of M[u, w] M[v, w] table[w]."""
    compute = _SumOverCommon.apply if is_cpu_float(table) else sum_over_common_plain
    left = anchors[:, None].expand_as(targets).flatten()
    sums: Tensor = compute(matrix, table, left, targets.flatten())
    return sums.view(*targets.shape, table.shape[1])


def sum_over_common_plain(
    matrix: SparseMatrix, table: Tensor, left: Tensor, right: Tensor
) -> Tensor:
    """Looks each entry of a pair's shorter row up in its other row. Their number needs a wait."""
    pattern, lengths = matrix.pattern, matrix.pattern.lengths
    in_order = lengths[left] <= lengths[right]
    shorter, longer = left.where(in_order, right), right.where(in_order, left)
    pairs, nodes = pattern.entries(shorter)
    wanted = torch.stack([shorter[pairs], longer[pairs]]) * pattern.width + nodes
    places = torch.searchsorted(pattern.keys, wanted).clamp_(max=len(pattern.keys) - 1)
    weights = (matrix.values[places] * (pattern.keys[places] == wanted)).prod(0).to(table.dtype)
    starts = lengths[shorter].cumsum(0) - lengths[shorter]
    return embedding_bag(nodes, table, starts, mode="sum", per_sample_weights=weights)


class _SumOverCommon(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, matrix: SparseMatrix, table: Tensor, left: Tensor, right: Tensor
    ) -> Tensor:
        parts = matrix.pattern.starts, matrix.pattern.columns, matrix.values, left, right
        ctx.add, ctx.shape = partial(_add_rows, *map(array, parts)), table.shape
        sums = table.new_zeros(len(left), table.shape[1])
        ctx.add(array(table), array(sums), transposed=False)
        return sums

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[None, Tensor, None, None]:
        gradient = upstream.new_zeros(ctx.shape)
        ctx.add(array(upstream), array(gradient), transposed=True)
        return None, gradient, None, None


@kernel("void(i8[::1], i8[::1], f4[::1], i8[::1], i8[::1], f4[:, ::1], f4[:, ::1], b1)")
def _add_rows(
    starts: Array,
    columns: Array,
    values: Array,
    left: Array,
    right: Array,
    source: Array,
    sums: Array,
    transposed: bool,
) -> None:
    """Merges each pair's two sorted rows. Adds from nodes to pairs, or if transposed, back."""
    for pair in range(len(left)):
        u, v = left[pair], right[pair]
        check_index(u, len(starts) - 1)
        check_index(v, len(starts) - 1)
        a, b = starts[u], starts[v]
        while a < starts[u + 1] and b < starts[v + 1]:
            node, other = columns[a], columns[b]
            if node == other:
                weight = values[a] * values[b]
                row = source[pair] if transposed else source[node]
                total = sums[node] if transposed else sums[pair]
                for d in range(len(row)):
                    total[d] += weight * row[d]
            a += node <= other
            b += other <= node
