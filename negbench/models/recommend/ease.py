"""EASE (Steck 2019): ridge regression of each item on the others, in closed form.

With P = (X'X + l2 I)^-1, the weights are B = -P / diag(P), with a zero diagonal. Scores are X B.
"""

import torch
from pydantic import PositiveFloat
from torch import Tensor

from negbench.core.settings import Settings
from negbench.errors import DivergedError, InputError
from negbench.kernels.graph import Graph
from negbench.kernels.memory import check_fits
from negbench.models.base import Reference
from negbench.models.recommend.interactions import histories

MAX_ITEMS = 20_000  # three float64 matrices of items x items, so about 10 GB
_CELLS_AT_ONCE = 2**23


class Ease(Reference):
    class Config(Settings):
        l2: PositiveFloat = 500.0

    citation = "Steck 2019"
    tasks = ("recommend",)
    search = {"l2": (30.0, 100.0, 300.0, 1000.0, 3000.0)}

    @classmethod
    def seconds(cls, config: Config, users: int, items: int, pairs: int) -> float:
        return (items**3 / 4e10 + users * items**2 / 1.5e10) * (items <= MAX_ITEMS)

    def __init__(self, config: Config, graph: Graph) -> None:
        if graph.n_targets > MAX_ITEMS:
            raise InputError(
                f"ease inverts a matrix of items x items, so it takes at most {MAX_ITEMS:,} items, "
                f"and this data has {graph.n_targets:,}."
            )
        check_fits("ease", 6 * graph.n_targets**2, graph.device, "Use fewer items.")
        self.graph = graph
        gram = torch.zeros(graph.n_targets, graph.n_targets, device=graph.device)
        everyone = torch.arange(graph.n_anchors, device=graph.device)
        for users in everyone.split(_CELLS_AT_ONCE // graph.n_targets):
            history = histories(graph, users)
            gram.addmm_(history.T, history)
        gram = gram.double()
        gram.diagonal().add_(config.l2)
        try:
            inverse = torch.cholesky_inverse(torch.linalg.cholesky(gram))
        except torch.linalg.LinAlgError as error:  # type: ignore[attr-defined]
            raise DivergedError("the item matrix is singular; raise model.l2") from error
        self.weights = inverse.div_(-inverse.diagonal().clone()).fill_diagonal_(0).float()

    def score_blocks(self, anchors: Tensor, width: int) -> list[Tensor]:
        return [histories(self.graph, anchors) @ self.weights]
