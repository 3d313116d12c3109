"""No sampling: every non-neighbour is a negative. It is what the softmax samplers approximate."""

import torch
from torch import Tensor
from torch.nn.functional import softplus
from torch.utils.checkpoint import checkpoint

from negbench.kernels.logsumexp import masked_logsumexp
from negbench.kernels.sampling.weighted_draws import allowed_targets, blocks
from negbench.losses.softmax import Softmax
from negbench.models.view import View
from negbench.samplers.base import Sampler
from negbench.samplers.negatives import AllNegatives, Batch, Negatives

_MOST_SCORES_KEPT = 2**28  # for the backward pass, which computes them again if there are more


class Full(Sampler):
    search = {"softmax.temperature": (0.5, 1.0, 2.0)}
    needs = ("dot-product scores",)
    default_loss = "softmax"

    def sample(self, batch: Batch, model: View) -> Negatives:
        return AllNegatives(self.graph, batch.anchors)

    def loss(self, batch: Batch, negatives: Negatives, model: View) -> Tensor:
        softmax = self.context.loss
        if not isinstance(softmax, Softmax):
            return super().loss(batch, negatives, model)
        graph, scale, anchors = self.graph, 1 / softmax.temperature, batch.anchors

        def denominator(block: Tensor) -> Tensor:
            return masked_logsumexp(model.score_all(block), allowed_targets(graph, block), scale)

        # An anchor's rows share one denominator. On a GPU, finding them would cost more than that.
        places = torch.arange(len(anchors), device=anchors.device)
        if anchors.is_cpu:
            anchors, places = anchors.unique(return_inverse=True)
        recomputed = len(anchors) * graph.n_targets > _MOST_SCORES_KEPT
        denominators = [
            checkpoint(denominator, block, use_reentrant=False)
            if recomputed
            else denominator(block)
            for block in blocks(anchors, graph.n_targets)
        ]
        positive = scale * model.score_each(batch.anchors, batch.positives)
        return softplus(torch.cat(denominators).index_select(0, places) - positive)
