"""The same ranking for every user: items by their number of training pairs."""

from collections.abc import Iterable

from torch import Tensor

from negbench.core.settings import Settings
from negbench.kernels.graph import Graph
from negbench.models.base import Reference


class MostPopular(Reference):
    tasks = ("recommend", "next-item")

    def __init__(self, config: Settings, graph: Graph) -> None:
        self.counts = graph.degrees[graph.first_target :].float()

    def score_blocks(self, anchors: Tensor, width: int) -> Iterable[Tensor]:
        return (block.repeat(len(anchors), 1) for block in self.counts.split(width))
