"""max(0, margin + negative - positive), averaged over the negatives."""

from pydantic import PositiveFloat
from torch import Tensor

from negbench.core.settings import Settings
from negbench.losses.base import Loss, mean_of_valid
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View


class Hinge(Loss):
    class Config(Settings):
        margin: PositiveFloat = 1.0

    config: Config

    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        positive, negative = negatives.scores(batch, scorer)
        shortfalls = self.config.margin + negative - positive[:, None]
        return mean_of_valid(shortfalls.relu(), negatives.valid)
