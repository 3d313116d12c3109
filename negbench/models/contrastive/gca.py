"""GCA (Zhu et al. 2021): GRACE whose views spare what is central, here by degree."""

from typing import Literal

from pydantic import PositiveFloat
from torch import Tensor

from negbench.core.component import Range
from negbench.kernels.graph import TwoViews
from negbench.models.base import Width
from negbench.models.contrastive.grace import Grace
from negbench.models.link.gnn import Rate


class Gca(Grace):
    class Config(Grace.Config):
        dim: Width = 256
        projection: Width = 256
        activation: Literal["relu", "prelu"] = "prelu"
        temperature: PositiveFloat = 0.4
        edge_drop_2: Rate = 0.3
        feature_drop_1: Rate = 0.1
        feature_drop_2: Rate = 0.1
        normalise_features: bool = True
        drop_cap: Rate = 0.7

    config: Config
    citation = "Zhu et al. 2021"
    search = Grace.search | {"lr": Range(0.001, 0.1, log=True)}
    defaults = Grace.defaults | {"lr": 0.01, "epochs": 3000, "eval_every": 50, "patience": 500}
    paper = defaults

    def __init__(self, config: Config, graph: TwoViews) -> None:
        super().__init__(config, graph)
        degrees, features = self.source.degrees.double(), self.features.matrix
        self.edge_weights = unimportance(degrees[self.receivers] * ~self.is_loop)
        # Features that are seldom zero count by their size, and the others by being there.
        dense = features.count_nonzero() > features.numel() / 2
        present = features.abs() if dense else features != 0
        self.column_weights = unimportance(degrees @ present.double())

    def prepared(self, features: Tensor) -> Tensor:
        if not self.config.normalise_features:
            return features
        shifted = features - features.min()
        return shifted / shifted.sum(1, keepdim=True).clamp(min=1)

    def drop_chances(self, edges: float, features: float) -> tuple[Tensor, Tensor]:
        cap = self.config.drop_cap
        return (
            (edges * self.edge_weights).clamp(max=cap),
            (features * self.column_weights).clamp(max=cap),
        )


def unimportance(centrality: Tensor) -> Tensor:
    """(max s - s) / (max s - mean s) for s = log centrality, leaving out what has none."""
    s = centrality[centrality > 0].log()
    if s.max() == s.min():
        return (centrality > 0).float()
    return ((s.max() - centrality.log()) / (s.max() - s.mean())).where(centrality > 0, 0).float()
