"""LightGCN (He et al. 2020): the mean of E, AE, ..., A^L E, for the normalised adjacency A."""

from typing import Annotated

from pydantic import Field, PositiveFloat
from torch import Tensor

from negbench.core.component import Capability, Range
from negbench.kernels.graph import Graph
from negbench.kernels.sparse.mean_of_powers import MeanOfPowers
from negbench.kernels.sparse.propagate import propagate
from negbench.models.batch import Batch
from negbench.models.link.messages import Messages
from negbench.models.recommend.mf import MatrixFactorisation
from negbench.models.view import View


class LightGcn(MatrixFactorisation):
    class Config(MatrixFactorisation.Config):
        layers: Annotated[int, Field(ge=0, le=16)] = 2
        init_std: PositiveFloat = 0.1
        remove_targets: bool = False  # take a batch's positives out of the graph for its step

    config: Config
    citation = "He et al. 2020"
    search = {"lr": Range(0.002, 0.03, log=True), "l2": Range(1e-5, 0.002, log=True)}
    defaults = {"lr": 0.01, "l2": 4e-4, "patience": 16}
    paper = MatrixFactorisation.paper | {"model.layers": 2}

    def __init__(self, config: Config, graph: Graph) -> None:
        super().__init__(config, graph)
        self.mean = MeanOfPowers(graph.adjacency, config.layers)
        self.messages = (
            Messages.of(Graph(graph.edges, graph.n_nodes)) if config.remove_targets else None
        )

    def forward(self, batch: Batch | None) -> View:
        matrix = self.mean.matrix
        if self.messages and batch is not None:
            matrix = self.messages.without_targets(batch).normalised_without_loops
        elif self.needed is not None and Capability.LAYERS not in self.needed:
            mean = self.mean(self.rows)
            return View(mean, self.graph.first_target, [self.rows, *[None] * self.config.layers])
        layers: list[Tensor] = [self.rows]
        for _ in range(self.config.layers):
            layers.append(propagate(matrix, layers[-1]))
        return View(sum(layers[1:], layers[0]) / len(layers), self.graph.first_target, layers)
