"""In-batch negatives whose logits are lowered by log q, the chance of drawing each.

`original` (Yi et al. 2019) corrects the positive's logit too. `corrected` (Khrylchenko et al. 2025)
leaves the positive out of the denominator, and weighs each row by its chance of being misranked.
"""

from dataclasses import replace
from typing import Literal

import torch
from torch import Tensor
from torch.nn.functional import softplus

from negbench.kernels.logsumexp import masked_logsumexp
from negbench.losses.softmax import Softmax
from negbench.models.view import View
from negbench.samplers.fixed.in_batch import InBatch
from negbench.samplers.negatives import Batch, Negatives


class LogQ(InBatch):
    class Config(InBatch.Config):
        form: Literal["original", "corrected"] = "original"

    config: Config
    search = {
        "form": ("original", "corrected"),
        "model.unit_length": (False, True),
        "softmax.temperature": (0.05, 0.1, 0.2, 1.0),
    }
    needs = ("dot-product scores", "the softmax loss")
    defaults = {}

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
        self.log_unmasked = (1 - masked).clamp(min=1e-12).log().float()

    def sample(self, batch: Batch, model: View) -> Negatives:
        negatives = super().sample(batch, model)
        return replace(negatives, log_probability=self.log_q[negatives.targets])

    def loss(self, batch: Batch, negatives: Negatives, model: View) -> Tensor:
        softmax, log_q = self.context.loss, negatives.log_probability
        assert isinstance(softmax, Softmax) and log_q is not None
        temperature, valid = softmax.temperature, negatives.valid
        positive, negative = negatives.scores(batch, model)
        log_z = masked_logsumexp(negative - temperature * log_q, valid, 1 / temperature)
        positive = positive / temperature
        if self.config.form == "original":
            return softplus(log_z - positive + self.log_q[batch.positives])

        log_z = log_z + self.log_unmasked[batch.anchors]
        log_mean = log_z - negatives.counts().clamp(min=1).log()
        return (log_mean - positive).detach().sigmoid() * (log_z - positive)
