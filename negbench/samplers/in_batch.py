"""In-batch negatives: other rows' positives, so a target comes up as often as it is popular."""

from negbench.models.view import View
from negbench.ops.draw import outside
from negbench.samplers.base import Count, Sampler
from negbench.samplers.negatives import Batch, Negatives, SharedNegatives
from negbench.settings import Settings


class InBatch(Sampler):
    class Config(Settings):
        # The whole batch would cost batch ** 2 and tie the number of negatives to the batch size.
        k: Count = 256

    config: Config
    default_loss = "softmax"
    defaults = {"softmax.cosine": True}

    def sample(self, batch: Batch, model: View) -> Negatives:
        shared = batch.positives[: self.config.k]  # batches are shuffled, so any k will do
        return SharedNegatives(shared, outside(self.graph.forbidden, batch.anchors, shared))
