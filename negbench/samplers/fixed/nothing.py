"""No negatives at all, for a loss that does without."""

import torch

from negbench.core.component import Capability
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler


class Nothing(Sampler):
    offers = (Capability.NO_NEGATIVES,)

    def sample(self, batch: Batch, scorer: View) -> Negatives:
        none = batch.positives.new_empty(len(batch), 0)
        return Negatives(none, none.to(torch.bool))
