"""The same ranking for every user: items by their number of training pairs."""

from torch import Tensor

from negbench.models.base import Reference
from negbench.ops.graph import Graph
from negbench.settings import Settings


class MostPopular(Reference):
    tasks = ("recommend",)

    def __init__(self, config: Settings, graph: Graph) -> None:
        self.counts = graph.degrees[graph.first_target :].float()

    def score_all(self, anchors: Tensor) -> Tensor:
        return self.counts.repeat(len(anchors), 1)
