"""The adversarial sampler of NMRN (Wang et al. 2018), without its memory-network recommender.

A generator with its own embeddings picks from a uniform pool, by a softmax over minus its
distances. It learns by REINFORCE, with the model's score, less the batch's mean, as the reward.
"""

import torch
from torch import Tensor, nn

from negbench.core.component import Range
from negbench.core.settings import Count, Settings
from negbench.kernels.embedding.distances import distances
from negbench.kernels.embedding.gather import gather
from negbench.kernels.sampling.best_of import best_places
from negbench.kernels.sampling.gumbel import with_gumbel_noise
from negbench.kernels.thin import ThinLinear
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
    search = {"pool": Range(2, 16, log=True)}

    def setup(self) -> None:
        dim = self.config.dim
        self.rows = nn.Parameter(torch.randn(self.graph.n_nodes, dim) * 0.1)
        self.mlp = nn.Sequential(ThinLinear(dim, dim), nn.ReLU(), ThinLinear(dim, dim))

    def sample(self, batch: Batch, scorer: View) -> Negatives:
        candidates = self.uniform(batch.anchors, self.config.pool)
        logits = -self.distances(batch.anchors, candidates.targets)
        log_p = logits.T.log_softmax(0).T  # along short rows it is several times slower
        chosen = best_places(with_gumbel_noise(logits, self.generator), 1)
        # The chance of the pick given its pool is all that REINFORCE needs.
        self.log_chance = log_p.gather(1, chosen)[:, 0]
        return Negatives(candidates.targets.gather(1, chosen), candidates.valid[:, :1])

    def distances(self, anchors: Tensor, targets: Tensor) -> Tensor:
        """Between their outputs of the MLP, which a small batch needs only for its own rows."""
        if 2 * (len(anchors) + targets.numel()) > len(self.rows):
            return distances(self.mlp(self.rows), anchors, targets)
        nodes = torch.cat([anchors, targets.flatten()])
        own, others = torch.arange(len(nodes), device=nodes.device).tensor_split([len(anchors)])
        return distances(self.mlp(gather(self.rows, nodes)), own, others.view_as(targets))

    def loss(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        with torch.no_grad():
            scores = scorer.score(batch.anchors, negatives.targets)[:, 0]
        policy = -(scores - scores.mean()) * self.log_chance
        # The generator gets its gradient, and the recorded loss stays the model's.
        return super().loss(batch, negatives, scorer) + policy - policy.detach()
