"""Cross-entropy of the positive among its negatives; with `cosine`, as in Wu et al. 2022."""

import torch
from pydantic import PositiveFloat
from torch import Tensor

from negbench.losses.base import Loss
from negbench.settings import Settings


class Softmax(Loss):
    class Config(Settings):
        cosine: bool = False
        temperature: PositiveFloat | None = None  # None: 0.2 for cosines, otherwise 1

    config: Config

    @property
    def by_cosine(self) -> bool:
        return self.config.cosine

    @property
    def temperature(self) -> float:
        return self.config.temperature or (0.2 if self.config.cosine else 1.0)

    def __call__(self, positive: Tensor, negative: Tensor, valid: Tensor) -> Tensor:
        return softmax_loss(positive / self.temperature, negative / self.temperature, valid)


def softmax_loss(positive: Tensor, negative: Tensor, valid: Tensor) -> Tensor:
    """log(1 + sum over the valid j of exp(negative_j - positive))."""
    logits = torch.cat([positive[:, None], negative.where(valid, -torch.inf)], dim=1)
    return logits.logsumexp(1) - positive
