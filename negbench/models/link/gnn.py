"""A message-passing encoder with a pair decoder, as in OGB's examples and the RANS paper."""

import math
from abc import abstractmethod
from typing import Annotated, ClassVar, Literal, Self

import torch
from pydantic import Field, model_validator
from torch import Tensor, nn

from negbench.core.component import Capability, Range, SearchSpace
from negbench.kernels.dense import linear
from negbench.kernels.dropout import dropout, relu_dropout
from negbench.kernels.embedding.hadamard import hadamard
from negbench.kernels.graph import Graph
from negbench.kernels.memory import check_fits
from negbench.kernels.sparse.features import Features
from negbench.models.base import Width
from negbench.models.batch import Batch
from negbench.models.link.decoder import DecodedView, Mlp
from negbench.models.link.messages import LinkModel, Messages
from negbench.models.view import View

Rate = Annotated[float, Field(ge=0, lt=1)]
_STEPS_PER_EPOCH = 8


def times(inputs: Features | Tensor, weight: Tensor) -> Tensor:
    return inputs.times(weight) if isinstance(inputs, Features) else linear(inputs, weight.T)


def glorot(rows: int, columns: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(rows, columns)))


class Gnn(LinkModel):
    class Config(LinkModel.Config):
        dim: Width = 256
        layers: Annotated[int, Field(ge=1, le=16)] = 2
        input_dropout: Rate = 0.0  # of the features
        dropout: Rate = 0.2  # between layers
        output_dropout: Rate = 0.0  # of the embeddings
        decoder: Literal["mlp", "dot"] = "mlp"
        decoder_layers: Annotated[int, Field(ge=1, le=16)] = 2
        decoder_dropout: Rate = 0.3

        @model_validator(mode="after")
        def _cosine_is_a_dot_product(self) -> Self:
            if self.unit_length and self.decoder != "dot":
                raise ValueError("unit_length needs model.decoder=dot")
            return self

    config: Config
    search: ClassVar[SearchSpace] = {
        "lr": Range(0.001, 0.02, log=True),
        "weight_decay": Range(1e-6, 1e-3, log=True),
        "dropout": Range(0.0, 0.7),
    }
    defaults = {"lr": 0.003, "epochs": 500, "patience": 100, "eval_every": 5}
    # The RANS paper gives neither its epochs nor its batch size.
    paper = {
        "lr": 1.13e-4,
        "weight_decay": 8.6e-4,
        "epochs": 3000,
        "patience": 500,
        "model.dim": 256,
        "model.remove_targets": False,
        "model.layers": 2,
        "model.input_dropout": 0.0,
        "model.dropout": 0.2,
        "model.output_dropout": 0.0,
        "model.decoder_layers": 2,
        "model.decoder_dropout": 0.3,
    }

    def __init__(self, config: Config, graph: Graph) -> None:
        super().__init__(config, graph)
        kept = 3 * config.layers * graph.n_nodes * config.dim  # for the backward pass
        check_fits("The model", kept, graph.device, "Lower model.dim or model.layers.")
        self.inputs: Features | Tensor
        if graph.features is None:
            self.inputs, width = glorot(graph.n_nodes, config.dim), config.dim
        else:
            self.inputs, width = Features(graph.features), graph.features.shape[1]
        self.layers = nn.ModuleList(
            self.layer(config.dim if index else width) for index in range(config.layers)
        )
        mlp = config.dim, config.decoder_layers, config.decoder_dropout
        self.decoder = Mlp(*mlp, norm=False) if config.decoder == "mlp" else None

    @abstractmethod
    def layer(self, width: int) -> nn.Module:
        """One round of message passing, from `width` values a node to `dim`."""

    @classmethod
    def provisions(cls, config: Config) -> tuple[str, ...]:
        return (
            (Capability.EMBEDDINGS, Capability.DOT_PRODUCTS)
            if config.decoder == "dot"
            else (Capability.EMBEDDINGS,)
        )

    @classmethod
    def default_batch_size(cls, n_edges: int) -> int:
        """A step encodes the whole graph, so steps are few. Dense graphs crawl in a single one."""
        return 1 << min(max(round(math.log2(n_edges / _STEPS_PER_EPOCH)), 12), 18)

    def forward(self, batch: Batch | None) -> View:
        return self.on(self.messages(batch))

    def on(self, messages: Messages) -> View:
        inputs, decoder = self.inputs, self.decoder
        if isinstance(inputs, Features):
            inputs = inputs.dropped(self.config.input_dropout * self.training)
        hidden = self.layers[0](inputs, messages)
        for layer in self.layers[1:]:
            hidden = layer(relu_dropout(hidden, self.config.dropout * self.training), messages)
        hidden = dropout(hidden, self.config.output_dropout * self.training)
        if decoder is None:
            return View(hidden)
        return DecodedView(hidden, lambda *pairs: decoder(hadamard(hidden, *pairs)))
