"""The cosine contrastive loss of SimpleX (Mao et al. 2021).

max(0, 1 - s) + w * mean of max(0, s_j - margin), on cosines: only close negatives are pushed away.
"""

from typing import Annotated

from pydantic import Field, PositiveFloat
from torch import Tensor

from negbench.core.component import Range
from negbench.core.settings import Settings
from negbench.losses.base import CosineLoss, mean_of_valid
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
        positive, negative = negatives.scores(batch, scorer)
        excess = mean_of_valid((negative - self.config.margin).relu(), negatives.valid)
        return (1 - positive).relu() + self.config.weight * excess
