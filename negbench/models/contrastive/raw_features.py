"""The reference for the node task: no graph and no training."""

from negbench.core.settings import Settings
from negbench.kernels.graph import TwoViews
from negbench.models.base import Reference


class RawFeatures(Reference):
    tasks = ("node",)

    def __init__(self, config: Settings, graph: TwoViews) -> None:
        self.representations = graph.source.features
