"""Matrix factorisation (Rendle et al. 2009): one free embedding for each user and item."""

from typing import Annotated

import torch
from pydantic import Field, PositiveFloat
from torch import nn

from negbench.core.component import Capability, Range
from negbench.kernels.graph import Graph
from negbench.kernels.memory import check_fits
from negbench.models.base import Model
from negbench.models.batch import Batch
from negbench.models.view import View


class MatrixFactorisation(Model):
    class Config(Model.Config):
        init_std: PositiveFloat = 0.01
        dropout: Annotated[float, Field(ge=0, lt=1)] = 0.0  # of the anchor, as in BSL and CCL

    config: Config
    citation = "Rendle et al. 2009"
    offers = (Capability.EMBEDDINGS, Capability.DOT_PRODUCTS, Capability.LAYERS)
    search = {"lr": Range(0.0005, 0.01, log=True), "l2": Range(0.0003, 0.02, log=True)}
    defaults = {"lr": 0.003, "l2": 0.003, "eval_every": 2, "patience": 16}
    # The Ground-Up paper gives no limit on epochs and no patience.
    paper = {
        "lr": 1e-4,
        "l2": 1e-5,
        "batch_size": 1024,
        "model.dim": 64,
        "epochs": 1000,
        "patience": 50,
    }

    def __init__(self, config: Config, graph: Graph) -> None:
        super().__init__(config, graph)
        # The rows, their gradient, Adam's two moments and the best epoch's copy.
        check_fits("The model", 5 * graph.n_nodes * config.dim, graph.device, "Lower model.dim.")
        self.rows = nn.Parameter(torch.randn(graph.n_nodes, config.dim) * config.init_std)

    def tables(self) -> list[nn.Parameter]:
        return [self.rows]

    def encode(self, batch: Batch | None = None) -> View:
        view = super().encode(batch)
        view.anchor_dropout = self.config.dropout * self.training
        return view

    def forward(self, batch: Batch | None) -> View:
        return View(self.rows, self.graph.first_target)
