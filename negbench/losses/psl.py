"""The pairwise softmax loss (Yang et al. 2024): log(sum of g(d_j) ** (1 / T)).

d_j = (s_j - s) / 2 lies in [-1, 1], as the scores are cosines. g = exp would give the softmax at
2 T; these g grow more slowly, so that a false negative weighs less.
"""

from collections.abc import Callable
from typing import Literal

import torch
from pydantic import PositiveFloat
from torch import Tensor

from negbench.core.component import Range
from negbench.core.settings import Settings
from negbench.kernels.powers import log_sum_of_powers
from negbench.losses.base import CosineLoss
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View

_G_MINUS_ONE: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": torch.positive,
    "tanh": torch.tanh,
    "atan": torch.atan,
}


class Psl(CosineLoss):
    class Config(Settings):
        temperature: PositiveFloat = 0.1
        activation: Literal["relu", "tanh", "atan"] = "relu"

    config: Config
    citation = "Yang et al. 2024"
    search = {"temperature": Range(0.0125, 0.25, log=True), "activation": ("relu", "tanh", "atan")}

    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        return negatives.reduced(batch, scorer, self._of_gaps, gaps=1 / 2)[1]

    def _of_gaps(self, d: Tensor, valid: Tensor) -> Tensor:
        config = self.config
        return log_sum_of_powers(_G_MINUS_ONE[config.activation](d), valid, 1 / config.temperature)
