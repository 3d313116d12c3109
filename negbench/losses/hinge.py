"""max(0, margin + negative - positive), averaged over the negatives."""

from pydantic import PositiveFloat
from torch import Tensor

from negbench.core.settings import Settings
from negbench.kernels.hinge import mean_excess
from negbench.losses.base import Loss
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View


class Hinge(Loss):
    class Config(Settings):
        margin: PositiveFloat = 1.0

    config: Config

    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        positive, negative = negatives.scores(batch, scorer)
        return mean_excess(negative, negatives.valid, positive - self.config.margin)
