"""In-batch negatives: other rows' positives, so a target comes up as often as it is popular.

With `uniform` above 0, that many uniform targets join them: mixed negatives (Yang et al. 2020).
"""

from typing import Annotated, ClassVar

import torch
from pydantic import Field

from negbench.core.settings import Settings
from negbench.kernels.sampling.non_neighbours import outside
from negbench.models.view import View
from negbench.samplers.base import Count, Sampler, SearchSpace
from negbench.samplers.negatives import Batch, Negatives, SharedNegatives


class InBatch(Sampler):
    class Config(Settings):
        # The whole batch would cost batch ** 2 and tie the number of negatives to the batch size.
        k: Count = 128
        uniform: Annotated[int, Field(ge=0, le=65_536)] = 0

    config: Config
    search: ClassVar[SearchSpace] = {"softmax.temperature": (0.1, 0.15, 0.2, 0.3, 0.5)}
    needs: ClassVar[tuple[str, ...]] = ("dot-product scores",)
    default_loss = "softmax"
    defaults = {"softmax.cosine": True}

    def sample(self, batch: Batch, model: View) -> Negatives:
        graph = self.graph
        anywhere = graph.first_target + (self.random(self.config.uniform) * graph.n_targets).long()
        # Batches are shuffled, so any k of the positives will do.
        shared = torch.cat([batch.positives[: self.config.k], anywhere])
        return SharedNegatives(shared, outside(graph.forbidden, batch.anchors, shared))
