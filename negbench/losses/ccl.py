"""The cosine contrastive loss of SimpleX (Mao et al. 2021).

max(0, 1 - s) + w * mean of max(0, s_j - margin), on cosines: only close negatives are pushed away.
"""

from functools import partial
from typing import Annotated

import torch
from pydantic import Field, PositiveFloat
from torch import Tensor

from negbench.core.component import Range
from negbench.core.settings import Settings
from negbench.kernels.hinge import mean_excess
from negbench.losses.base import CosineLoss
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View


class Ccl(CosineLoss):
    class Config(Settings):
        margin: Annotated[float, Field(ge=0, lt=1)] = 0.6
        weight: PositiveFloat = 10.0  # w

    config: Config
    citation = "Mao et al. 2021"
    search = {"margin": Range(0.1, 0.9), "weight": Range(5.0, 400.0, log=True)}

    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        margin = torch.full((1,), self.config.margin, device=self.graph.device)
        positive, excess = negatives.reduced(batch, scorer, partial(mean_excess, bars=margin))
        return (1 - positive).relu() + self.config.weight * excess
