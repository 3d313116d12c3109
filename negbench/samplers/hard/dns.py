"""Dynamic negative sampling (Zhang et al. 2013): the highest-scoring of a uniform pool.

With `top` above 1 it is DNS(M, N) (Shi et al. 2023): any of the M best among N.
"""

from typing import Self

import torch
from pydantic import model_validator

from negbench.core.component import Range
from negbench.core.settings import Count, Settings
from negbench.kernels.sampling.best_of import best_of, best_places
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler


class Dns(Sampler):
    class Config(Settings):
        k: Count = 1  # each negative has a pool of its own
        pool: Count = 16  # N
        top: Count = 1  # M

        @model_validator(mode="after")
        def _top_within_pool(self) -> Self:
            if self.top > self.pool:
                raise ValueError("top cannot be more than pool")
            return self

    config: Config
    citation = "Zhang et al. 2013"
    search = {"pool": Range(4, 200, log=True), "top": (1, 2, 4)}

    @torch.no_grad()
    def sample(self, batch: Batch, scorer: View) -> Negatives:
        k, pool, top = self.config.k, self.config.pool, self.config.top
        candidates = self.uniform(batch.anchors, k * pool)
        scores = scorer.score(batch.anchors, candidates.targets).view(-1, k, pool)
        if top > 1:
            place = (
                best_places(scores.view(-1, pool), top)
                .reshape(-1, k, top)
                .gather(2, (self.random(len(batch), k, 1) * top).long())
            )
            scores.scatter_(2, place, torch.inf)
        return Negatives(best_of(candidates.targets, scores), candidates.valid[:, :k])
