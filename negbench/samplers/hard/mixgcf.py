"""MixGCF (Huang et al. 2021): a made-up negative, built layer by layer.

Positive mixing moves each uniform candidate towards the positive, by a random share for each row
and layer. Hop mixing keeps, in each layer, the candidate that the anchor scores highest.
"""

import torch
from torch import Tensor

from negbench.core.component import Capability, Range
from negbench.core.settings import Count, Settings
from negbench.kernels.embedding.dot_products import score_pairs
from negbench.kernels.embedding.gather import gather
from negbench.kernels.sampling.best_of import best_of
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler
from negbench.samplers.negatives import MixedNegatives


class MixGcf(Sampler):
    class Config(Settings):
        pool: Count = 16

    config: Config
    citation = "Huang et al. 2021"
    search = {"pool": Range(4, 64, log=True)}
    needs = (Capability.LAYERS,)

    def sample(self, batch: Batch, scorer: View) -> Negatives:
        candidates = self.uniform(batch.anchors, self.config.pool)
        winners = [_hardest(batch, candidates.targets, scorer, layer) for layer in scorer.layers]
        mixed = []
        for layer, winner in zip(scorer.layers, winners, strict=True):
            share = self.random(len(batch), 1, 1)
            positive = gather(layer, batch.positives[:, None])
            mixed.append(gather(layer, winner).lerp(positive, share))
        return MixedNegatives(winners[0], candidates.valid[:, :1], layers=mixed)


@torch.no_grad()
def _hardest(batch: Batch, candidates: Tensor, scorer: View, layer: Tensor) -> Tensor:
    """A row's candidates all get the same mix, which keeps their order: so choose, then mix one."""
    scores = score_pairs(scorer.embeddings, layer, batch.anchors, candidates)
    return best_of(candidates, scores)[:, None]
