"""Popularity sampling (Mikolov et al. 2013): non-neighbours in proportion to degree ** exponent."""

from typing import Annotated

from pydantic import Field

from negbench.models.view import View
from negbench.ops.draw import NonNeighbours
from negbench.samplers.base import Count, Sampler
from negbench.samplers.negatives import Batch, Negatives
from negbench.settings import Settings


class Popularity(Sampler):
    class Config(Settings):
        k: Count = 1
        exponent: Annotated[float, Field(ge=0, le=4)] = 0.75

    config: Config

    def setup(self) -> None:
        degrees = self.graph.degrees[self.graph.first_target :]
        self.law = NonNeighbours(self.graph, degrees.double() ** self.config.exponent)

    def sample(self, batch: Batch, model: View) -> Negatives:
        targets, valid = self.law.draw(batch.anchors, self.config.k, self.generator)
        return Negatives(targets, valid, self.law.log_probability(batch.anchors, targets))
