"""Popularity sampling (Mikolov et al. 2013): non-neighbours in proportion to degree ** exponent."""

from typing import Annotated

from pydantic import Field
from torch import Tensor

from negbench.core.component import Capability, Range
from negbench.kernels.sampling.non_neighbours import NonNeighbours
from negbench.losses.negatives import Negatives
from negbench.samplers.fixed.base import FixedSampler


class Popularity(FixedSampler):
    class Config(FixedSampler.Config):
        exponent: Annotated[float, Field(ge=0, le=4)] = 0.75

    config: Config
    citation = "Mikolov et al. 2013"
    search = {"exponent": Range(0.1, 1.0)}
    offers = (Capability.LOG_PROBABILITIES,)

    def setup(self) -> None:
        super().setup()
        degrees = self.graph.degrees[self.graph.first_target :]
        self.weighted = NonNeighbours(self.graph, degrees.double() ** self.config.exponent)
        self.law = self.weighted.log_probability

    def draw(self, anchors: Tensor) -> Negatives:
        return Negatives(*self.weighted.draw(anchors, self.config.k, self.generator), self.law)
