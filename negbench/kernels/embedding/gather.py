"""Rows of a table, with a backward pass several times quicker than PyTorch's on a CPU."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding

from negbench.kernels.compiler.jit import Array, array, first_order, is_cpu_float, kernel
from negbench.kernels.embedding.gradients import gradient_table


def gather(table: Tensor, nodes: Tensor) -> Tensor:
    """`table[nodes]`"""
    if not is_cpu_float(table):
        return embedding(nodes, table)
    rows: Tensor = _Gather.apply(table, nodes.flatten().long())
    return rows.view(*nodes.shape, table.shape[1])


class _Gather(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, nodes: Tensor) -> Tensor:
        ctx.save_for_backward(table, nodes)
        return table.index_select(0, nodes)

    @staticmethod
    @first_order
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, None]:
        table, nodes = ctx.saved_tensors
        gradient, for_autograd = gradient_table(table)
        _add_rows(*map(array, (nodes, upstream, gradient)))
        return for_autograd, None


@kernel("void(i8[::1], f4[:, ::1], f4[:, ::1])")
def _add_rows(nodes: Array, upstream: Array, gradient: Array) -> None:
    for n in range(len(nodes)):
        for d in range(gradient.shape[1]):
            gradient[np.uint64(nodes[n]), d] += upstream[n, d]
