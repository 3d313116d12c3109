"""Adaptive hardness negative sampling (Lai et al. 2024).

From a uniform pool, take the candidate whose score is nearest to beta (s_i + alpha) ** (p + 1).
With p below -1, a positive that already scores well gets an easier negative.
"""

from typing import Annotated

import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat

from negbench.core.component import Range
from negbench.core.settings import Count, Settings
from negbench.kernels.sampling.best_of import best_of
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler


class Ahns(Sampler):
    class Config(Settings):
        k: Count = 1  # each negative has a pool of its own
        pool: Count = 16
        alpha: NonNegativeFloat = 0.1
        beta: PositiveFloat = 0.4
        p: Annotated[float, Field(ge=-5, lt=0)] = -2.0

    config: Config
    citation = "Lai et al. 2024"
    search = {
        "pool": Range(4, 64, log=True),
        "alpha": Range(0.1, 1.0),
        "beta": Range(0.1, 16.0, log=True),
    }

    @torch.no_grad()
    def sample(self, batch: Batch, scorer: View) -> Negatives:
        config = self.config
        candidates = self.uniform(batch.anchors, config.k * config.pool)
        positive, scores = candidates.scores(batch, scorer)
        pools = scores.unflatten(1, (config.k, config.pool))
        # The formula has no value from s_i = -alpha down; its limit there is the hardest candidate.
        wanted = config.beta * (positive + config.alpha).clamp(min=1e-6) ** (config.p + 1)
        wanted = wanted[:, None, None].minimum(pools.amax(2, keepdim=True))
        nearest = best_of(candidates.targets, -(pools - wanted).abs_())
        return Negatives(nearest, candidates.valid[:, : config.k])
