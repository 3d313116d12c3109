"""One uniform set of targets for the whole batch, so that its scores are one matrix product."""

import math

import torch
from torch import Tensor

from negbench.core.component import Capability
from negbench.core.settings import Count, Settings
from negbench.kernels.sampling.non_neighbours import check_size, outside
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler
from negbench.samplers.negatives import SharedNegatives


class Shared(Sampler):
    class Config(Settings):
        k: Count = 1024
        mask: bool = True  # false leaves known positives in, as the code of BSL and CCL does

    config: Config
    citation = "Lerer et al. 2019"
    needs = (Capability.DOT_PRODUCTS,)
    offers = (Capability.LOG_PROBABILITIES,)

    @property
    def leaves_positives_in(self) -> bool:
        return not self.config.mask

    def sample(self, batch: Batch, scorer: View) -> Negatives:
        graph, k = self.graph, self.config.k
        targets = torch.randint(
            graph.first_target, graph.n_nodes, (k,), generator=self.generator, device=graph.device
        )
        if self.config.mask:
            valid = outside(graph.forbidden, batch.anchors, targets)
            return SharedNegatives(targets, valid, self.non_neighbours.log_probability)
        check_size(len(batch), k)
        return SharedNegatives(targets, targets.new_ones(len(batch), k, dtype=torch.bool), self.law)

    def law(self, anchors: Tensor, targets: Tensor) -> Tensor:
        shape = len(anchors), targets.shape[-1]
        return torch.full(shape, -math.log(self.graph.n_targets), device=anchors.device)
