"""The same ranking for every user: items by their number of training pairs."""

from collections.abc import Iterable

from torch import Tensor

from negbench.models.base import Reference
from negbench.ops.graph import Graph
from negbench.settings import Settings


class MostPopular(Reference):
    tasks = ("recommend",)

    def __init__(self, config: Settings, graph: Graph) -> None:
        self.counts = graph.degrees[graph.first_target :].float()

    def score_blocks(self, anchors: Tensor, width: int) -> Iterable[Tensor]:
        return (block.repeat(len(anchors), 1) for block in self.counts.split(width))
