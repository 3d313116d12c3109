"""max(0, margin + negative - positive), averaged over the negatives."""

from pydantic import PositiveFloat
from torch import Tensor

from negbench.core.settings import Settings
from negbench.losses.base import Loss, mean_of_valid


class Hinge(Loss):
    class Config(Settings):
        margin: PositiveFloat = 1.0

    config: Config

    def __call__(self, positive: Tensor, negative: Tensor, valid: Tensor) -> Tensor:
        return mean_of_valid((self.config.margin + negative - positive[:, None]).relu(), valid)
