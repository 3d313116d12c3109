"""gBCE (Petrov and Macdonald 2023): BCE that makes up for seeing only a share of the negatives.

(beta softplus(-s_i) + sum of softplus(s_j)) / (k + 1), where beta = 1 - t (1 - alpha) and alpha is
that share, k / (n - 1). With t = 1 the sigmoid of a score aims at the item's probability.

`centred` is negbench's. It adds log(beta / k) to every score, which is the best guess of a model
that knows nothing and changes no ranking. Without it, a model with no bias first has to push all
scores far below zero, and then lingers at the ranking by popularity. It also divides by beta in
place of k + 1, so that a positive weighs 1 and `l2` is as strong as with the other losses.
"""

from typing import Annotated

from pydantic import Field
from torch import Tensor
from torch.nn.functional import softplus

from negbench.core.component import Range
from negbench.core.settings import Settings
from negbench.losses.base import Loss
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View


class Gbce(Loss):
    class Config(Settings):
        t: Annotated[float, Field(ge=0, le=1)] = 0.75
        centred: bool = False

    config: Config
    citation = "Petrov and Macdonald 2023"
    search = {"t": Range(0.5, 1.0)}
    pointwise = True

    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        (positive, negative), k = negatives.scores(batch, scorer), negatives.counts()
        alpha = (k.clamp(min=1) / max(1, self.graph.n_targets - 1)).clamp(max=1)
        beta = 1 - self.config.t * (1 - alpha)
        if self.config.centred:
            start = (beta / k.clamp(min=1)).log()
            positive, negative = positive + start, negative + start[:, None]
        against = (softplus(negative) * negatives.valid).sum(1)
        return (beta * softplus(-positive) + against) / (beta if self.config.centred else k + 1)
