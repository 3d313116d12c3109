"""Bayesian personalised ranking (Rendle et al. 2009), averaged over the negatives."""

from torch import Tensor
from torch.nn.functional import softplus

from negbench.losses.base import Loss, mean_of_valid


class Bpr(Loss):
    def __call__(self, positive: Tensor, negative: Tensor, valid: Tensor) -> Tensor:
        return mean_of_valid(softplus(negative - positive[:, None]), valid)
