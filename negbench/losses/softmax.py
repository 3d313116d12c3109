"""Cross-entropy of the positive among its negatives; with `cosine`, as in Wu et al. 2022.

On uniform negatives it is also Ground-Up for unbiased observations (Proposition 4.1), whose
-(1 - p_i) g_i + sum_j p_j g_j, with the softmax p held constant, has exactly this gradient.
"""

import math

from pydantic import PositiveFloat
from torch import Tensor
from torch.nn.functional import softplus

from negbench.core.settings import Settings
from negbench.losses.base import Loss
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View


class Softmax(Loss):
    class Config(Settings):
        cosine: bool = False
        temperature: PositiveFloat | None = None  # None: 0.2 for cosines, otherwise 1
        tau: PositiveFloat | None = None  # the negatives' total weight (Ground-Up, Eq. 5); None: k

    config: Config
    citation = "Wu et al. 2022"

    @classmethod
    def by_cosine(cls, config: Config) -> bool:
        return config.cosine

    @property
    def temperature(self) -> float:
        return self.config.temperature or (0.2 if self.config.cosine else 1.0)

    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        positive, log_z = negatives.softmax_terms(batch, scorer, 1 / self.temperature)
        return softplus(self.weighted(log_z, negatives) - positive)

    def weighted(self, log_z: Tensor, negatives: Negatives) -> Tensor:
        tau = self.config.tau
        return log_z + math.log(tau / negatives.targets.shape[-1]) if tau else log_z
