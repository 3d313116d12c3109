"""A batch's anchors, each once, so that the rows of one can share their work."""

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, check_index, kernel


def distinct(nodes: Tensor, wanted: bool = True) -> tuple[Tensor, Tensor]:
    """Ascending, and each node's place among them.

    Unless `wanted`, they are left as they are. So too on a GPU, where counting them means a wait.
    """
    if not (wanted and nodes.is_cpu):
        return nodes, torch.arange(len(nodes), device=nodes.device)
    once, places = map(torch.from_numpy, _distinct(array(nodes)))
    return once, places


@kernel("UniTuple(i8[::1], 2)(i8[::1])")
def _distinct(nodes: Array) -> tuple[Array, Array]:
    places = np.zeros(nodes.max() + 1, np.int32)
    for node in nodes:
        check_index(node, len(places))
        places[node] = 1
    once, count = np.empty(len(nodes) + 1, np.int64), 0
    for node in range(len(places)):
        once[np.uint64(count)] = node
        places[node], count = count, count + places[node]
    return once[:count], places[nodes].astype(np.int64)
