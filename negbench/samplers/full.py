"""No sampling: every non-neighbour is a negative. It is what the softmax samplers approximate."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from negbench.losses.softmax import Softmax
from negbench.models.view import View
from negbench.ops.blocks import allowed_targets, blocks
from negbench.ops.draw import outside
from negbench.ops.logsumexp import masked_logsumexp
from negbench.samplers.base import Sampler
from negbench.samplers.negatives import Batch, Negatives, SharedNegatives


class Full(Sampler):
    search = {"softmax.temperature": (0.5, 1.0, 2.0)}
    needs = ("dot-product scores",)
    default_loss = "softmax"

    def sample(self, batch: Batch, model: View) -> Negatives:
        graph = self.graph
        targets = torch.arange(graph.first_target, graph.n_nodes, device=graph.device)
        return SharedNegatives(targets, outside(graph.forbidden, batch.anchors, targets))

    def loss(self, batch: Batch, negatives: Negatives, model: View) -> Tensor:
        softmax = self.context.loss
        if not (isinstance(softmax, Softmax) and batch.anchors.is_cpu):
            return super().loss(batch, negatives, model)
        # An anchor's rows share one denominator. On a GPU, finding them would cost more than that.
        anchors, places = batch.anchors.unique(return_inverse=True)
        graph, scale = self.graph, 1 / softmax.temperature
        denominators = torch.cat(
            [
                masked_logsumexp(model.score_all(block), allowed_targets(graph, block), scale)
                for block in blocks(anchors, graph.n_targets)
            ]
        )
        positive = scale * model.score_each(batch.anchors, batch.positives)
        return softplus(denominators.index_select(0, places) - positive)
