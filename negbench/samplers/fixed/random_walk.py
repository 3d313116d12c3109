"""The RANS paper's RWNS: targets in proportion to how often random walks visit them.

The paper does not say whose walks count. `global` counts everyone's; `local` counts only the
anchor's own, which gives far harder negatives.
"""

from typing import Annotated, Literal

import torch
from pydantic import Field
from torch import Tensor

from negbench.core.component import Capability
from negbench.kernels.sampling.non_neighbours import NonNeighbours
from negbench.kernels.sampling.walks import random_walks
from negbench.losses.negatives import Negatives
from negbench.samplers.fixed.base import FixedSampler


class RandomWalk(FixedSampler):
    class Config(FixedSampler.Config):
        scope: Literal["global", "local"] = "global"
        walks: Annotated[int, Field(ge=1, le=100)] = 10  # from each node
        length: Annotated[int, Field(ge=1, le=100)] = 5

    config: Config
    citation = "Risk Aware Negative Sampling in Link Prediction"
    search = {"scope": ("global", "local"), "length": (3, 5, 10), "refresh": (1, 2, 5, 10)}
    needs = (Capability.NEIGHBOURHOODS,)

    @classmethod
    def provisions(cls, config: Config) -> tuple[str, ...]:
        return (Capability.LOG_PROBABILITIES,) if config.scope == "global" else ()

    def setup(self) -> None:
        super().setup()
        graph, config = self.graph, self.config
        nodes = torch.arange(graph.n_nodes, device=graph.device)
        starts = nodes.repeat_interleave(config.walks)
        visited = random_walks(graph, starts, config.length, self.generator).view(graph.n_nodes, -1)
        if config.scope == "global":
            visits = visited[graph.degrees > 0].flatten().bincount(minlength=graph.n_nodes)
            self.weighted = NonNeighbours(graph, visits[graph.first_target :])
            self.law = self.weighted.log_probability
            return
        anchors, visited = nodes[: graph.n_anchors, None], visited[: graph.n_anchors]
        usable = (visited >= graph.first_target) & ~graph.forbidden.contains(anchors, visited)
        self.nearby = visited.gather(1, usable.argsort(dim=1, descending=True, stable=True))
        self.n_nearby = usable.sum(1, keepdim=True)

    def draw(self, anchors: Tensor) -> Negatives:
        k = self.config.k
        if self.config.scope == "global":
            return Negatives(*self.weighted.draw(anchors, k, self.generator), self.law)
        counts = self.n_nearby[anchors]
        nearby = self.nearby[anchors[:, None], (self.random(len(anchors), k) * counts).long()]
        anywhere = self.uniform(anchors, k)  # for an anchor whose walks met only its neighbours
        return Negatives(nearby.where(counts > 0, anywhere.targets), anywhere.valid)
