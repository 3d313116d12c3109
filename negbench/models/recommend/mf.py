"""Matrix factorisation (Rendle et al. 2009): one free embedding for each user and item."""

import math

import torch
from pydantic import PositiveFloat
from torch import nn

from negbench.kernels.graph import Graph
from negbench.kernels.memory import check_fits
from negbench.models.base import Model
from negbench.models.view import View

_STEPS_PER_EPOCH = 64


class MatrixFactorisation(Model):
    class Config(Model.Config):
        init_std: PositiveFloat = 0.01

    config: Config
    tasks = ("recommend", "link")
    search = {"lr": (0.001, 0.003, 0.01), "l2": (0.0003, 0.001, 0.003, 0.01)}
    defaults = {"lr": 0.003, "l2": 0.003, "eval_every": 2, "patience": 16}
    sampler_defaults = {
        "uniform.lr": 0.001,
        "uniform.l2": 0.001,
        "popularity.exponent": 0.5,
        "ahns.pool": 8,
        "ahns.alpha": 0.5,
        "ahns.beta": 16.0,
        "mcns.lr": 0.001,
        "mcns.l2": 0.01,
        "mcns.steps": 10,
        "hinge.margin": 0.5,
    }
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

    @classmethod
    def provisions(cls, config: Config) -> tuple[str, ...]:
        return "embeddings", "dot-product scores", "layers"

    @classmethod
    def default_batch_size(cls, n_edges: int) -> int:
        """A step updates every row, so an epoch stays linear in the data only at fixed steps."""
        return 1 << max(8, round(math.log2(n_edges / _STEPS_PER_EPOCH)))

    def tables(self) -> list[nn.Parameter]:
        return [self.rows]

    def forward(self) -> View:
        return View(self.rows, self.graph.first_target)
