"""LightGCN (He et al. 2020): the mean of E, AE, ..., A^L E, for the normalised adjacency A."""

from typing import Annotated

from pydantic import Field, PositiveFloat
from torch import Tensor

from negbench.kernels.graph import Graph
from negbench.kernels.sparse.mean_of_powers import MeanOfPowers
from negbench.kernels.sparse.propagate import propagate
from negbench.models.recommend.mf import MatrixFactorisation
from negbench.models.view import View


class LightGcn(MatrixFactorisation):
    class Config(MatrixFactorisation.Config):
        layers: Annotated[int, Field(ge=0, le=16)] = 2
        init_std: PositiveFloat = 0.1

    config: Config
    search = {"lr": (0.003, 0.01, 0.03), "l2": (1e-5, 1e-4, 4e-4, 1e-3)}
    defaults = {"lr": 0.01, "l2": 4e-4, "patience": 16}
    sampler_defaults = {
        "popularity.exponent": 0.5,
        "dns.pool": 8,
        "ahns.pool": 8,
        "ahns.alpha": 0.5,
        "ahns.beta": 16.0,
        "mcns.lr": 0.003,
        "mcns.steps": 5,
        "irgan.l2": 1e-5,
        "irgan.temperature": 0.5,
        "irgan.generator_lr": 1e-4,
        "nmrn.lr": 0.003,
        "debiased.prior_ratio": 20.0,
    }
    paper = MatrixFactorisation.paper | {"model.layers": 2}

    def __init__(self, config: Config, graph: Graph) -> None:
        super().__init__(config, graph)
        self.mean = MeanOfPowers(graph.adjacency, config.layers)

    def forward(self) -> View:
        if self.needed is not None and "layers" not in self.needed:
            mean = self.mean(self.rows)
            return View(mean, self.graph.first_target, [self.rows, *[None] * self.config.layers])
        layers: list[Tensor] = [self.rows]
        for _ in range(self.config.layers):
            layers.append(propagate(self.mean.matrix, layers[-1]))
        return View(sum(layers[1:], layers[0]) / len(layers), self.graph.first_target, layers)
