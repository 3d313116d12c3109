"""The bilateral softmax loss (Wu et al. 2024), in the form of its authors' code.

-s / T + r log(sum of exp(s_j / T)), on cosines. With r = 1 it is the softmax without the positive
in its denominator, whose gradient does not fade as the positive pulls ahead.
"""

import torch
from pydantic import PositiveFloat
from torch import Tensor

from negbench.core.component import Range
from negbench.core.settings import Settings
from negbench.losses.base import CosineLoss
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View


class Bsl(CosineLoss):
    class Config(Settings):
        temperature: PositiveFloat = 0.2
        r: PositiveFloat = 1.1
        by_anchor: bool = False  # the code's mode "multi", which discounts unlikely positives

    config: Config
    citation = "Wu et al. 2024"
    search = {"temperature": Range(0.05, 0.3, log=True), "r": Range(0.8, 1.4)}

    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        positive, log_z = negatives.softmax_terms(batch, scorer, 1 / self.config.temperature)
        if self.config.by_anchor:
            positive = self._log_mean_exp(positive, batch.anchors)
        return self.config.r * log_z - positive

    def _log_mean_exp(self, logits: Tensor, anchors: Tensor) -> Tensor:
        """For each row, over the batch's rows with the same anchor."""

        def reduced(values: Tensor, how: str) -> Tensor:
            slots = torch.zeros(self.graph.n_anchors, device=values.device)
            return slots.scatter_reduce(0, anchors, values, how, include_self=False)[anchors]

        largest = reduced(logits.detach(), "amax")
        return largest + reduced((logits - largest).exp(), "mean").log()
