"""iALS (Hu et al. 2008), with the loss and the scaled penalty of Rendle et al. 2022.

It minimises the sum of (s - 1)^2 over training pairs, plus `unobserved` times the sum of s^2 over
all pairs, plus each row's penalty. Users and items take turns; for one side it is least squares.
"""

from collections.abc import Iterable

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor

from negbench.core.component import Range
from negbench.core.settings import Settings
from negbench.kernels.graph import Graph, PairSet
from negbench.kernels.memory import check_fits
from negbench.kernels.sparse.gram import weighted_partners
from negbench.models.base import Reference, Width
from negbench.models.recommend.interactions import both_ways
from negbench.models.view import View


class Ials(Reference):
    class Config(Settings):
        dim: Width = 64
        unobserved: PositiveFloat | None = None  # alpha_0; None: it follows the density
        l2: PositiveFloat = 0.01
        scaling: NonNegativeFloat = 1.0  # nu: a row's penalty is l2 * its total weight ** nu
        sweeps: PositiveInt = 12
        steps: PositiveInt = 3  # of conjugate gradients; `dim` of them solve exactly

    config: Config
    citation = "Rendle et al. 2022"
    tasks = ("recommend",)
    search = {"unobserved": Range(0.003, 1.0, log=True), "l2": Range(0.001, 0.1, log=True)}

    @classmethod
    def seconds(cls, config: Config, users: int, items: int, pairs: int) -> float:
        return config.dim * (
            config.sweeps * (config.steps + 1) * pairs / 2e9 + users * items / 1e10
        )

    def __init__(self, config: Config, graph: Graph) -> None:
        check_fits("ials", 6 * graph.n_nodes * config.dim, graph.device, "Lower model.dim.")
        self.config = config
        # A fixed weight would drown the few pairs of a sparse log, and shrink every row to zero.
        self.unobserved = config.unobserved or min(0.3, 12 * graph.density)
        start = torch.randn(graph.n_nodes, config.dim, generator=torch.Generator().manual_seed(0))
        self.view = View((0.1 * config.dim**-0.5 * start).to(graph.device), graph.first_target)
        users, items = self.view.embeddings.tensor_split([graph.first_target])
        by_user, by_item = both_ways(graph)
        for _ in range(config.sweeps):
            self._improve(users, items, by_user)
            self._improve(items, users, by_item)

    def score_blocks(self, anchors: Tensor, width: int) -> Iterable[Tensor]:
        return self.view.score_blocks(anchors, width)

    def _improve(self, rows: Tensor, fixed: Tensor, pairs: PairSet) -> None:
        """For each row x: (alpha_0 E'E + sum of its e e' + lambda) x = sum of its e, in place."""
        config = self.config
        gram = self.unobserved * fixed.T @ fixed
        weights = pairs.lengths[:, None] + self.unobserved * len(fixed)
        penalty = config.l2 * weights**config.scaling

        def left_side(x: Tensor, less: float = 0) -> Tensor:
            return weighted_partners(pairs, x, fixed, less).addmm_(x, gram).addcmul_(penalty, x)

        direction = residual = -left_side(rows, less=1)
        for _ in range(config.steps):
            image, error = left_side(direction), _dot(residual, residual)
            length = _ratio(error, _dot(direction, image))
            rows += length * direction
            residual = residual - length * image
            direction = residual + _ratio(_dot(residual, residual), error) * direction


def _dot(a: Tensor, b: Tensor) -> Tensor:
    return (a * b).sum(1, keepdim=True)


def _ratio(a: Tensor, b: Tensor) -> Tensor:
    """Zero for a row that is already solved."""
    return (a / b).where(b > 1e-20, 0)
