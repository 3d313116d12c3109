"""Binary cross-entropy on logits. A positive weighs as much as all its negatives together."""

from torch import Tensor
from torch.nn.functional import softplus

from negbench.losses.base import Loss, mean_of_valid


class Bce(Loss):
    pointwise = True

    def __call__(self, positive: Tensor, negative: Tensor, valid: Tensor) -> Tensor:
        return softplus(-positive) + mean_of_valid(softplus(negative), valid)
