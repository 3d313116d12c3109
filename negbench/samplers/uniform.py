"""Uniform negatives (Rendle et al. 2009): keep the anchor, and draw any of its non-neighbours."""

from negbench.models.view import View
from negbench.samplers.base import Count, Sampler
from negbench.samplers.negatives import Batch, Negatives
from negbench.settings import Settings


class Uniform(Sampler):
    class Config(Settings):
        k: Count = 1

    config: Config

    def sample(self, batch: Batch, model: View) -> Negatives:
        return self.uniform(batch.anchors, self.config.k)
