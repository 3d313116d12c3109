"""The reference for the node task: no graph and no training."""

from negbench.models.base import Reference
from negbench.ops.graph import TwoViews
from negbench.settings import Settings


class RawFeatures(Reference):
    tasks = ("node",)

    def __init__(self, config: Settings, graph: TwoViews) -> None:
        self.representations = graph.source.features
