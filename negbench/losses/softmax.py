"""Cross-entropy of the positive among its negatives; with `cosine`, as in Wu et al. 2022."""

from pydantic import PositiveFloat
from torch import Tensor
from torch.nn.functional import softplus

from negbench.core.settings import Settings
from negbench.kernels.logsumexp import masked_logsumexp
from negbench.losses.base import Loss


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
        return softmax_loss(positive, negative, valid, self.temperature)


def softmax_loss(
    positive: Tensor, negative: Tensor, valid: Tensor, temperature: float = 1
) -> Tensor:
    """log(1 + sum over the valid j of exp((negative_j - positive) / temperature))."""
    return softplus(masked_logsumexp(negative, valid, 1 / temperature) - positive / temperature)
