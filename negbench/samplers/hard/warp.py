"""WARP (Weston et al. 2011), as LightFM has it: draw until a negative is within the margin.

If that takes t draws, about (n - 1) / t of the n targets outrank the positive. The loss is weighted
by the logarithm of that rank.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from negbench.core.component import Range
from negbench.core.settings import Count, Settings
from negbench.losses.hinge import Hinge
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler

_LARGEST_WEIGHT = 10.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Violators(Negatives):
    weights: Tensor  # (batch, 1); zero where no draw was within the margin


class Warp(Sampler):
    class Config(Settings):
        draws: Count = 10  # at most

    config: Config
    citation = "Weston et al. 2011"
    search = {"draws": Range(10, 300, log=True)}

    def setup(self) -> None:
        loss = self.context.loss
        self.margin = loss.config.margin if isinstance(loss, Hinge) else 0.0

    @torch.no_grad()
    def sample(self, batch: Batch, scorer: View) -> Negatives:
        drawn = self.uniform(batch.anchors, self.config.draws)
        positive, negative = drawn.scores(batch, scorer)
        found, first = (negative > positive[:, None] - self.margin).max(1, keepdim=True)
        rank = (self.graph.n_targets - 1) // (first + 1)
        weights = rank.clamp(min=1).log().clamp(max=_LARGEST_WEIGHT) * found
        return Violators(drawn.targets.gather(1, first), drawn.valid[:, :1], weights=weights)

    def loss(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        assert isinstance(negatives, Violators)
        return negatives.weights[:, 0] * super().loss(batch, negatives, scorer)
