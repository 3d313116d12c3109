"""A sampler of your own: negbench train --sampler examples/my_sampler.py:SemiHard"""

import torch

from negbench.api import Count, Negatives, Sampler, Settings


class SemiHard(Sampler):
    """The hardest candidate that still scores below the positive."""

    class Config(Settings):
        pool: Count = 8

    @torch.no_grad()
    def sample(self, batch, scorer):
        candidates = self.uniform(batch.anchors, self.config.pool)
        positive, scores = candidates.scores(batch, scorer)
        below = scores.where(scores < positive[:, None], -torch.inf)
        best = below.argmax(1, keepdim=True)
        return Negatives(candidates.targets.gather(1, best), candidates.valid.gather(1, best))
