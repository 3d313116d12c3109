"""GAT (Velickovic et al. 2018), with PyG's layer. The heads are concatenated to `dim`."""

from typing import Self

import torch
from pydantic import PositiveInt, model_validator
from torch import Tensor, nn
from torch_geometric.nn import GATConv

from negbench.errors import InputError
from negbench.kernels.sparse.features import Features
from negbench.models.link.gnn import Gnn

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

    def layer(self, width: int) -> nn.Module:
        config, looped = self.config, self.graph.forbidden  # each node's neighbours and itself
        if len(looped.columns) * config.dim * config.layers > MAX_MESSAGE_VALUES:
            raise InputError(
                "gat keeps a message for every edge in every layer, which is over its limit of "
                f"{MAX_MESSAGE_VALUES:,} values on this graph. Lower model.dim."
            )
        attention = GATConv(width, config.dim // config.heads, config.heads, add_self_loops=False)
        return _Layer(attention, torch.stack([looped.columns, looped.rows]))


class _Layer(nn.Module):
    def __init__(self, attention: nn.Module, edges: Tensor) -> None:
        super().__init__()
        self.attention, self.edges = attention, edges

    def forward(self, inputs: Features | Tensor) -> Tensor:
        dense = inputs.matrix if isinstance(inputs, Features) else inputs
        outputs: Tensor = self.attention(dense, self.edges)
        return outputs
