"""SASRec (Kang and McAuley 2018), in the form of Klenitskiy and Vasilev's code (2023).

Its blocks are not the usual pre-norm ones: keys and values come from the input before it is
normalised, and both residuals start after that. Input and output share one table of items.
"""

from typing import Annotated, Self

import torch
from pydantic import Field, PositiveFloat, model_validator
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from negbench.core.component import Range
from negbench.core.settings import Count
from negbench.kernels.dense import Linear
from negbench.kernels.dropout import dropout, relu_dropout
from negbench.kernels.embedding.gather import gather
from negbench.kernels.histories import Histories
from negbench.kernels.memory import check_fits
from negbench.models.sequential.base import SequenceModel


class Block(nn.Module):
    def __init__(self, dim: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.before_attention, self.after_attention = (nn.LayerNorm(dim, 1e-8) for _ in range(2))
        self.query, self.key_and_value = Linear(dim, dim), Linear(dim, 2 * dim)
        self.mix, self.hidden, self.output = (Linear(dim, dim) for _ in range(3))

    def forward(self, x: Tensor, mask: Tensor, rate: float) -> Tensor:
        normed = self.before_attention(x)
        query, key, value = (
            each.unflatten(2, (self.heads, -1)).transpose(1, 2)
            for each in (self.query(normed), *self.key_and_value(x).chunk(2, dim=2))
        )
        attended = scaled_dot_product_attention(query, key, value, mask, rate)
        x = self.after_attention(normed + self.mix(attended.transpose(1, 2).flatten(2)))
        return dropout(self.output(relu_dropout(self.hidden(x), rate)), rate).add(x)


class SasRec(SequenceModel):
    class Config(SequenceModel.Config):
        blocks: Annotated[int, Field(ge=1, le=64)] = 2
        heads: Count = 1
        dropout: Annotated[float, Field(ge=0, lt=1)] = 0.3
        init_std: PositiveFloat = 0.02

        @model_validator(mode="after")
        def _whole_heads(self) -> Self:
            if self.dim % self.heads:
                raise ValueError("heads must divide dim")
            return self

    config: Config
    citation = "Kang and McAuley 2018"
    search = {"lr": Range(0.0005, 0.005, log=True), "dropout": Range(0.1, 0.6)}
    defaults = {"epochs": 200, "patience": 10}
    paper = {"lr": 0.001, "batch_size": 128, "model.dropout": 0.1, "epochs": 100, "patience": 10}

    def __init__(self, config: Config, graph: Histories) -> None:
        super().__init__(config, graph)
        dim = config.dim
        check_fits("The model", 5 * graph.n_targets * dim, graph.device, "Lower model.dim.")
        self.items = nn.Parameter(torch.empty(graph.n_targets, dim))
        self.places = nn.Parameter(torch.empty(graph.window, dim))
        self.blocks = nn.ModuleList(Block(dim, config.heads) for _ in range(config.blocks))
        self.norm = nn.LayerNorm(dim, 1e-8)
        for name, parameter in self.named_parameters():
            if parameter.ndim == 2:
                nn.init.normal_(parameter, std=config.init_std)
            elif name.endswith("bias"):
                nn.init.zeros_(parameter)

    def tables(self) -> list[nn.Parameter]:
        return [self.items]

    def read(self, items: Tensor, positions: Tensor) -> Tensor:
        rate = self.config.dropout if self.training else 0.0
        x = gather(self.places, positions).add(
            gather(self.items, items), alpha=self.config.dim**0.5
        )
        x = dropout(x, rate)
        # An event sees itself and the earlier events of its window, which lie just to its left.
        columns = torch.arange(items.shape[1], device=items.device)
        back = columns[:, None] - columns
        mask = (back >= 0) & (back <= positions[:, None, :, None])
        for block in self.blocks:
            x = block(x, mask, rate)
        queries: Tensor = self.norm(x)
        return queries
