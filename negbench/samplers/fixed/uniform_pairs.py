"""Uniform over all pairs that are not edges, with no tie to the positive (PyG's default)."""

from torch import Tensor

from negbench.core.component import Capability
from negbench.losses.negatives import Negatives
from negbench.samplers.fixed.base import FixedSampler
from negbench.samplers.negatives import FreeNegatives


class UniformPairs(FixedSampler):
    search = {"refresh": (1, 2, 5, 10)}
    needs = (Capability.ANY_ANCHOR,)
    keeps_anchor = False

    def draw(self, anchors: Tensor) -> Negatives:
        shape = len(anchors), self.config.k
        own = self.non_neighbours.draw_anchors(*shape, self.generator)
        other_ends = self.uniform(own.flatten(), 1)
        return FreeNegatives(
            other_ends.targets.view(shape), other_ends.valid.view(shape), anchors=own
        )
