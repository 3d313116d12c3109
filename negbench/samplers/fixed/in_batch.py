"""In-batch negatives: other rows' positives, so a target comes up as often as it is popular.

With `uniform` above 0, that many uniform targets join them: mixed negatives (Yang et al. 2020).
"""

from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor

from negbench.core.component import Capability
from negbench.core.settings import Count, Settings
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler
from negbench.samplers.negatives import SharedOutside


class InBatch(Sampler):
    class Config(Settings):
        # The whole batch would cost batch ** 2 and tie the number of negatives to the batch size.
        k: Count = 128
        uniform: Annotated[int, Field(ge=0, le=65_536)] = 0

    config: Config
    citation = "Wu et al. 2022"
    needs = (Capability.DOT_PRODUCTS,)
    offers = (Capability.LOG_PROBABILITIES,)

    def setup(self) -> None:
        graph, config = self.graph, self.config
        counts = graph.edges.flatten().bincount(minlength=graph.n_nodes).double()
        popular = counts / counts[graph.first_target :].sum()
        q = (config.k * popular + config.uniform / graph.n_targets) / (config.k + config.uniform)
        self.log_q = q.log().float()
        # The share of q that each anchor's mask leaves.
        masked = torch.segment_reduce(
            q[graph.forbidden.columns], "sum", offsets=graph.forbidden.starts
        )
        self.log_unmasked = graph.forbidden.for_each_row(
            (1 - masked).clamp(min=1e-12).log().float()
        )

    def sample(self, batch: Batch, scorer: View) -> Negatives:
        graph = self.graph
        anywhere = graph.first_target + (self.random(self.config.uniform) * graph.n_targets).long()
        # Batches are shuffled, so any k of the positives will do.
        shared = torch.cat([batch.positives[: self.config.k], anywhere])
        return SharedOutside(graph.forbidden, batch.anchors, shared, self.law)

    def law(self, anchors: Tensor, targets: Tensor) -> Tensor:
        return self.log_q[targets] - self.log_unmasked[anchors, None]
