"""No sampling: every non-neighbour is a negative. It is what the softmax samplers approximate."""

import torch

from negbench.core.component import Capability
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler
from negbench.samplers.negatives import SharedOutside


class Full(Sampler):
    needs = (Capability.DOT_PRODUCTS,)

    def sample(self, batch: Batch, scorer: View) -> Negatives:
        graph = self.graph
        everyone = torch.arange(graph.first_target, graph.n_nodes, device=graph.device)
        return SharedOutside(graph.forbidden, batch.anchors, everyone)
