"""DirectAU (Wang et al. 2022): alignment and uniformity on the unit sphere, with no negatives.

|x - y|^2 + gamma * (U(anchors) + U(positives)) / 2, where U is the log of the mean of
exp(-2 |a - b|^2) over all pairs of the batch's rows. Repeated nodes are kept, as the authors do.
"""

import math

import torch
from pydantic import PositiveFloat
from torch import Tensor

from negbench.core.component import Capability, Range
from negbench.core.settings import Settings
from negbench.kernels.logsumexp import logsumexp_of_products
from negbench.kernels.sampling.non_neighbours import check_size
from negbench.losses.base import CosineLoss
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View


class DirectAu(CosineLoss):
    class Config(Settings):
        gamma: PositiveFloat = 1.0

    config: Config
    citation = "Wang et al. 2022"
    needs = (Capability.NO_NEGATIVES, Capability.EDGES)
    defaults = {"rank_by": "score", "batch_size": 1024}  # a step costs the batch's square
    search = {"gamma": Range(0.3, 5.0, log=True)}  # with less, all rows fall together

    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        x, y = scorer.anchor_vectors(batch.anchors), scorer.vectors(batch.positives)
        alignment = (x - y).square().sum(1)
        if len(batch) == 1:
            return alignment
        return alignment + self.config.gamma * (uniformity(x) + uniformity(y)) / 2


def uniformity(rows: Tensor) -> Tensor:
    """For unit rows, -2 |a - b|^2 is 4 a . b - 4."""
    check_size(n := len(rows), n)
    others = ~torch.eye(n, dtype=torch.bool, device=rows.device)
    total = logsumexp_of_products(rows, rows.detach(), others, 4.0).logsumexp(0)
    # The pairs are symmetric, so the gradient through their second ends is the same again.
    return 2 * total - total.detach() - 4 - math.log(n * (n - 1))
