"""GCN (Kipf and Welling 2017): H' = D^-1/2 (A + I) D^-1/2 H W + b."""

import torch
from torch import Tensor, nn

from negbench.core.component import Range
from negbench.kernels.dense import linear
from negbench.kernels.sparse.features import Features
from negbench.kernels.sparse.propagate import propagate
from negbench.models.link.gnn import Gnn, glorot, times
from negbench.models.link.messages import Messages


class Gcn(Gnn):
    citation = "Kipf and Welling 2017"
    search = {**Gnn.search, "input_dropout": Range(0.0, 0.8), "layers": (1, 2)}
    # Not the field's own default, which stands for the runs that were stored without it.
    defaults = Gnn.defaults | {"model.remove_targets": True}

    def layer(self, width: int) -> nn.Module:
        return _Layer(width, self.config.dim)


class _Layer(nn.Module):
    def __init__(self, width: int, dim: int) -> None:
        super().__init__()
        self.weight = glorot(width, dim)
        self.bias = nn.Parameter(torch.zeros(dim))

    def forward(self, inputs: Features | Tensor, messages: Messages) -> Tensor:
        if (
            isinstance(inputs, Features)
            and not inputs.sparse
            and len(self.weight) <= len(self.bias)
        ):
            # Narrow features are cheaper to propagate first, and need no gradient.
            return linear(messages.normalised.times(inputs.matrix), self.weight.T, self.bias)
        return propagate(messages.normalised, times(inputs, self.weight)) + self.bias
