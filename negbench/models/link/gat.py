"""GAT (Velickovic et al. 2018), with PyG's layer. The heads are concatenated to `dim`."""

import warnings
from typing import Self

from pydantic import PositiveInt, model_validator
from torch import Tensor, nn

from negbench.errors import InputError
from negbench.kernels.graph import Graph
from negbench.kernels.sparse.features import Features
from negbench.models.link.gnn import Gnn
from negbench.models.link.messages import Messages

with warnings.catch_warnings(action="ignore", category=FutureWarning):  # PyG's use of the JIT
    from torch_geometric.nn import GATConv

MAX_MESSAGE_VALUES = 2**30  # training holds about five such float32 tensors


class Gat(Gnn):
    class Config(Gnn.Config):
        heads: PositiveInt = 4

        @model_validator(mode="after")
        def _whole_heads(self) -> Self:
            if self.dim % self.heads:
                raise ValueError("heads must divide dim")
            return self

    config: Config
    citation = "Velickovic et al. 2018"

    def __init__(self, config: Config, graph: Graph) -> None:
        super().__init__(config, graph)
        if isinstance(self.inputs, Features):
            self.inputs.sparse = None  # PyG's layer takes the dense matrix

    def layer(self, width: int) -> nn.Module:
        config, looped = self.config, self.graph.forbidden  # each node's neighbours and itself
        if len(looped.columns) * config.dim * config.layers > MAX_MESSAGE_VALUES:
            raise InputError(
                "gat keeps a message for every edge in every layer, which is over its limit of "
                f"{MAX_MESSAGE_VALUES:,} values on this graph. Lower model.dim."
            )
        each = config.dim // config.heads
        try:
            return _Layer(GATConv(width, each, config.heads, add_self_loops=False))
        except TypeError as error:
            if "type_params" not in str(error):
                raise
            raise InputError("gat needs Python 3.14: PyG's layers fail on later ones.") from error


class _Layer(nn.Module):
    def __init__(self, attention: nn.Module) -> None:
        super().__init__()
        self.attention = attention

    def forward(self, inputs: Features | Tensor, messages: Messages) -> Tensor:
        dense = inputs.matrix if isinstance(inputs, Features) else inputs
        outputs: Tensor = self.attention(dense, messages.edge_index)
        return outputs
