"""Binary cross-entropy on logits. A positive weighs as much as all its negatives together."""

from torch import Tensor
from torch.nn.functional import softplus

from negbench.losses.base import Loss, mean_of_valid
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View


class Bce(Loss):
    pointwise = True

    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        positive, negative = negatives.scores(batch, scorer)
        return softplus(-positive) + mean_of_valid(softplus(negative), negatives.valid)
