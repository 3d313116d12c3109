"""Uniform negatives (Rendle et al. 2009): keep the anchor, and draw any of its non-neighbours."""

from torch import Tensor

from negbench.samplers.fixed import FixedSampler
from negbench.samplers.negatives import Negatives


class Uniform(FixedSampler):
    search = {"refresh": (1, 2, 5, 10)}

    def draw(self, anchors: Tensor) -> Negatives:
        return self.uniform(anchors, self.config.k)
