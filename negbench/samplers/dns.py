"""Dynamic negative sampling (Zhang et al. 2013): the highest-scoring of a uniform pool."""

import torch

from negbench.models.view import View
from negbench.samplers.base import Count, Sampler
from negbench.samplers.negatives import Batch, Negatives
from negbench.settings import Settings


class Dns(Sampler):
    class Config(Settings):
        k: Count = 1  # each negative has a pool of its own
        pool: Count = 16

    config: Config

    @torch.no_grad()
    def sample(self, batch: Batch, model: View) -> Negatives:
        k, pool = self.config.k, self.config.pool
        candidates = self.uniform(batch.anchors, k * pool)
        scores = model.score(batch.anchors, candidates.targets)
        best = scores.view(-1, k, pool).argmax(2, keepdim=True)
        chosen = candidates.targets.view(-1, k, pool).gather(2, best)
        return Negatives(chosen[:, :, 0], candidates.valid[:, :k])
