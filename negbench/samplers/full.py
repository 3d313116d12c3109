"""No sampling: every non-neighbour is a negative. It is what the softmax samplers approximate."""

import torch

from negbench.models.view import View
from negbench.ops.draw import outside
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
