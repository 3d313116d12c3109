"""Popularity sampling (Mikolov et al. 2013): non-neighbours in proportion to degree ** exponent."""

from typing import Annotated

from pydantic import Field
from torch import Tensor

from negbench.kernels.sampling.non_neighbours import NonNeighbours
from negbench.samplers.fixed.base import FixedSampler
from negbench.samplers.negatives import Negatives


class Popularity(FixedSampler):
    class Config(FixedSampler.Config):
        exponent: Annotated[float, Field(ge=0, le=4)] = 0.75

    config: Config
    search = {"exponent": (0.25, 0.5, 0.75, 1.0)}

    def setup(self) -> None:
        super().setup()
        degrees = self.graph.degrees[self.graph.first_target :]
        self.law = NonNeighbours(self.graph, degrees.double() ** self.config.exponent)

    def draw(self, anchors: Tensor) -> Negatives:
        targets, valid = self.law.draw(anchors, self.config.k, self.generator)
        return Negatives(targets, valid, self.law.log_probability(anchors, targets))
