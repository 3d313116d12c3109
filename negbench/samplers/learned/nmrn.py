"""The adversarial sampler of NMRN (Wang et al. 2018), without its memory-network recommender.

A generator with its own embeddings picks from a uniform pool, by a softmax over minus its
distances. It learns by REINFORCE, with the model's score, less the batch's mean, as the reward.
"""

import torch
from torch import Tensor, nn

from negbench.core.settings import Settings
from negbench.kernels.embedding.dot_products import score_pairs
from negbench.models.view import View
from negbench.samplers.base import Count, Sampler
from negbench.samplers.negatives import Batch, Negatives


class Nmrn(Sampler):
    class Config(Settings):
        pool: Count = 4
        dim: Count = 32

    config: Config
    search = {"pool": (4, 8, 16, 32, 100)}

    def setup(self) -> None:
        dim = self.config.dim
        self.rows = nn.Parameter(torch.randn(self.graph.n_nodes, dim) * 0.1)
        self.mlp = nn.Sequential(nn.Linear(dim, dim), nn.ReLU(), nn.Linear(dim, dim))

    def sample(self, batch: Batch, model: View) -> Negatives:
        candidates = self.uniform(batch.anchors, self.config.pool)
        log_p = (-self._distances(batch.anchors, candidates.targets)).log_softmax(1)
        gumbel = -self.random(*log_p.shape).log_().neg_().log_()
        chosen = (log_p.detach() + gumbel).argmax(1, keepdim=True)
        # This is the chance of the pick given its pool, which is all that REINFORCE needs.
        return Negatives(
            candidates.targets.gather(1, chosen), candidates.valid[:, :1], log_p.gather(1, chosen)
        )

    def _distances(self, anchors: Tensor, targets: Tensor) -> Tensor:
        points = self.mlp(self.rows)
        squares, ones = points.square().sum(1, keepdim=True), points.new_ones(len(points), 1)
        # |a - b|^2 as one dot product, so that no (batch, pool, dim) tensor is built.
        left, right = (
            torch.cat([-2 * points, squares, ones], 1),
            torch.cat([points, ones, squares], 1),
        )
        return score_pairs(left, right, anchors, targets).clamp(min=1e-6).sqrt()

    def loss(self, batch: Batch, negatives: Negatives, model: View) -> Tensor:
        assert self.context.loss is not None and negatives.log_probability is not None
        positive, negative = negatives.scores(batch, model)
        reward = negative.detach() - negative.detach().mean()
        policy = -(reward * negatives.log_probability)[:, 0]
        # The generator gets its gradient, and the recorded loss stays the model's.
        return self.context.loss(positive, negative, negatives.valid) + policy - policy.detach()
