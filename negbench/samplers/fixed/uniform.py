"""Uniform negatives (Rendle et al. 2009): keep the anchor, and draw any of its non-neighbours."""

from typing import Self

import torch
from pydantic import model_validator
from torch import Tensor

from negbench.core.component import Capability
from negbench.kernels.sampling.non_neighbours import random_fractions
from negbench.losses.negatives import Negatives
from negbench.samplers.fixed.base import FixedSampler


class Uniform(FixedSampler):
    class Config(FixedSampler.Config):
        even_anchors: bool = False  # draw each positive's anchor uniformly, as LightGCN's code does

        @model_validator(mode="after")
        def _drawn_anew(self) -> Self:
            if self.even_anchors and self.refresh != 1:
                raise ValueError("even_anchors draws new positives, so it needs refresh=1")
            return self

    config: Config
    citation = "Rendle et al. 2009"
    search = {"refresh": (1, 2, 5, 10)}
    offers = (Capability.LOG_PROBABILITIES,)

    def setup(self) -> None:
        super().setup()
        self.law = self.non_neighbours.log_probability

    def positives(self, epoch: int) -> Tensor:
        pairs = super().positives(epoch)
        if not self.config.even_anchors:
            return pairs
        anchors = pairs[:, 0]
        ends = anchors.bincount().double().reciprocal()[anchors].cumsum(0)
        points = random_fractions(len(pairs), 1, self.generator)[:, 0] * ends[-1]
        return pairs[torch.searchsorted(ends, points)]

    def draw(self, anchors: Tensor) -> Negatives:
        return self.uniform(anchors, self.config.k)
