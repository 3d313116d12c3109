"""The adversarial sampler of NMRN (Wang et al. 2018), without its memory-network recommender.

A generator with its own embeddings picks from a uniform pool, by a softmax over minus its
distances. It learns by REINFORCE, with the model's score, less the batch's mean, as the reward.
"""

import torch
from torch import Tensor, nn

from negbench.core.component import Range
from negbench.core.settings import Count, Settings
from negbench.kernels.embedding.dot_products import score_pairs
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler


class Nmrn(Sampler):
    class Config(Settings):
        pool: Count = 4
        dim: Count = 32

    config: Config
    citation = "Wang et al. 2018"
    search = {"pool": Range(2, 100, log=True)}

    def setup(self) -> None:
        dim = self.config.dim
        self.rows = nn.Parameter(torch.randn(self.graph.n_nodes, dim) * 0.1)
        self.mlp = nn.Sequential(nn.Linear(dim, dim), nn.ReLU(), nn.Linear(dim, dim))

    def sample(self, batch: Batch, scorer: View) -> Negatives:
        candidates = self.uniform(batch.anchors, self.config.pool)
        log_p = (-self._distances(batch.anchors, candidates.targets)).log_softmax(1)
        gumbel = -self.random(*log_p.shape).log_().neg_().log_()
        chosen = (log_p.detach() + gumbel).argmax(1, keepdim=True)
        # The chance of the pick given its pool is all that REINFORCE needs.
        self.log_chance = log_p.gather(1, chosen)[:, 0]
        return Negatives(candidates.targets.gather(1, chosen), candidates.valid[:, :1])

    def _distances(self, anchors: Tensor, targets: Tensor) -> Tensor:
        points = self.mlp(self.rows)
        squares, ones = points.square().sum(1, keepdim=True), points.new_ones(len(points), 1)
        # |a - b|^2 as one dot product, so that no (batch, pool, dim) tensor is built.
        left, right = (
            torch.cat([-2 * points, squares, ones], 1),
            torch.cat([points, ones, squares], 1),
        )
        return score_pairs(left, right, anchors, targets).clamp(min=1e-6).sqrt()

    def loss(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        with torch.no_grad():
            scores = scorer.score(batch.anchors, negatives.targets)[:, 0]
        policy = -(scores - scores.mean()) * self.log_chance
        # The generator gets its gradient, and the recorded loss stays the model's.
        return super().loss(batch, negatives, scorer) + policy - policy.detach()
