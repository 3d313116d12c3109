"""Ground-Up for unbiased observations (Proposition 4.1; ablation E of `debiased`).

The best proposal is the true negative distribution reweighted by the model's own softmax p. So
draw uniformly, and minimise -(1 - p_i) g_i + sum_j p_j g_j with p held constant. That has exactly
the gradient of the sampled softmax, which is what is computed: unlike the sum, its value can be
read as a loss.
"""

import math
from typing import ClassVar

from pydantic import PositiveFloat
from torch import Tensor

from negbench.core.settings import Settings
from negbench.losses.softmax import softmax_loss
from negbench.models.view import View
from negbench.samplers.base import Count, Sampler, SearchSpace
from negbench.samplers.negatives import Batch, Negatives


class Unbiased(Sampler):
    class Config(Settings):
        k: Count = 8
        tau: PositiveFloat | None = None  # the negatives' total weight in Eq. 5; None: k

    config: Config
    search: ClassVar[SearchSpace] = {"tau": (1.0, 8.0, 64.0)}
    own_loss = True

    @property
    def tau(self) -> float:
        return self.config.tau or self.config.k

    @property
    def log_weight(self) -> float:
        """Of one negative in the softmax."""
        return math.log(self.tau / self.config.k)

    def sample(self, batch: Batch, model: View) -> Negatives:
        return self.uniform(batch.anchors, self.config.k)

    def loss(self, batch: Batch, negatives: Negatives, model: View) -> Tensor:
        positive, negative = negatives.scores(batch, model)
        return softmax_loss(positive, negative + self.log_weight, negatives.valid)
