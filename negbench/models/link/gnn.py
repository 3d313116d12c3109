"""A message-passing encoder with a pair decoder, as in OGB's examples and the RANS paper."""

import math
from abc import abstractmethod
from typing import Annotated, Literal, Self

import torch
from pydantic import Field, model_validator
from torch import Tensor, nn

from negbench.core.component import Capability, Range
from negbench.kernels.dense import Linear, linear
from negbench.kernels.dropout import relu_dropout
from negbench.kernels.embedding.hadamard import hadamard
from negbench.kernels.graph import Graph
from negbench.kernels.memory import check_fits
from negbench.kernels.sparse.features import Features
from negbench.models.base import Model, Width
from negbench.models.batch import Batch
from negbench.models.view import View

Rate = Annotated[float, Field(ge=0, lt=1)]
_STEPS_PER_EPOCH = 8
_CPU_PAIRS, _GPU_PAIRS = 2**12, 2**18  # at once; on a CPU, what stays in the cache


def times(inputs: Features | Tensor, weight: Tensor) -> Tensor:
    return inputs.times(weight) if isinstance(inputs, Features) else linear(inputs, weight.T)


def glorot(rows: int, columns: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(rows, columns)))


class Gnn(Model):
    class Config(Model.Config):
        dim: Width = 256
        layers: Annotated[int, Field(ge=1, le=16)] = 2
        dropout: Rate = 0.2
        decoder: Literal["mlp", "dot"] = "mlp"
        decoder_layers: Annotated[int, Field(ge=1, le=16)] = 2
        decoder_dropout: Rate = 0.3

        @model_validator(mode="after")
        def _cosine_is_a_dot_product(self) -> Self:
            if self.unit_length and self.decoder != "dot":
                raise ValueError("unit_length needs model.decoder=dot")
            return self

    config: Config
    tasks = ("link",)
    search = {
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
        "model.layers": 2,
        "model.dropout": 0.2,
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
        self.decoder = HadamardMlp(config) if config.decoder == "mlp" else None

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
        return 1 << min(max(round(math.log2(n_edges / _STEPS_PER_EPOCH)), 12), 16)

    def forward(self, batch: Batch | None) -> View:
        hidden = self.layers[0](self.inputs)
        for layer in self.layers[1:]:
            hidden = layer(relu_dropout(hidden, self.config.dropout * self.training))
        return View(hidden) if self.decoder is None else _DecodedView(hidden, self.decoder)


class HadamardMlp(nn.Module):
    def __init__(self, config: Gnn.Config) -> None:
        super().__init__()
        self.rate = config.decoder_dropout
        self.hidden = nn.ModuleList(
            Linear(config.dim, config.dim) for _ in range(config.decoder_layers - 1)
        )
        self.output = nn.Linear(config.dim, 1)

    def forward(self, products: Tensor) -> Tensor:
        # A sampler that only looks at scores is spared this noise, though not the encoder's.
        rate = self.rate * (self.training and torch.is_grad_enabled())
        for layer in self.hidden:
            products = relu_dropout(layer(products), rate)
        logits: Tensor = self.output(products)
        return logits[..., 0]


class _DecodedView(View):
    def __init__(self, embeddings: Tensor, decoder: HadamardMlp) -> None:
        super().__init__(embeddings)
        self.decoder = decoder

    def score(self, anchors: Tensor, targets: Tensor) -> Tensor:
        at_once = _CPU_PAIRS if anchors.is_cpu else _GPU_PAIRS
        if torch.is_grad_enabled():  # each piece adds a gradient for every node
            at_once = max(at_once, 2 * len(self.embeddings))
        size = at_once // targets.shape[1] + 1
        pieces = zip(anchors.split(size), targets.split(size), strict=True)
        return torch.cat([self.decoder(hadamard(self.embeddings, *piece)) for piece in pieces])
