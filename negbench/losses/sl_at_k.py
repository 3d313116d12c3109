"""SL@K (Yang et al. 2025): the softmax loss, weighted by the chance of being in the top K.

sigmoid((s - beta) / T_w) * log(sum of exp((s_j - s) / T)), on cosines. beta is an estimate of the
anchor's K-th highest score. The gradient flows through s in both factors.
"""

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor

from negbench.core.component import Capability, Range
from negbench.core.settings import Count, Settings
from negbench.kernels.sampling.best_of import best_places
from negbench.kernels.sampling.distinct import distinct
from negbench.losses.base import CosineLoss
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View

_SHARE_KEPT_WHOLE = 0.9  # of the anchors; the others' lists are cut, as in the authors' code


class SlAtK(CosineLoss):
    class Config(Settings):
        top: Count = 20  # K
        temperature: PositiveFloat = 0.2
        weight_temperature: PositiveFloat = 2.5  # T_w
        every: PositiveInt = 5  # beta is estimated anew in one epoch of so many

    config: Config
    citation = "Yang et al. 2025"
    needs = (Capability.EDGES,)
    search = {"temperature": Range(0.05, 0.3, log=True), "weight_temperature": Range(0.5, 3.0)}
    beta: Tensor

    def setup(self) -> None:
        graph = self.graph
        self.register_buffer("beta", torch.zeros(graph.n_anchors, device=graph.device))
        degrees = graph.degrees[: graph.n_anchors].sort().values
        self.listed = max(1, int(degrees[int(_SHARE_KEPT_WHOLE * len(degrees))]))

    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        config = self.config
        if (self.epoch + 1) % config.every == 0:
            self._estimate_beta(batch, negatives, scorer)
        logit, log_z = negatives.softmax_terms(batch, scorer, 1 / config.temperature)
        lead = config.temperature * logit - self.beta[batch.anchors]
        return (lead / config.weight_temperature).sigmoid() * (log_z - logit)

    @torch.no_grad()
    def _estimate_beta(self, batch: Batch, negatives: Negatives, scorer: View) -> None:
        """The K-th highest score among the anchor's positives and the row's negatives."""
        known, (anchors, rows) = self.graph.adjacency, distinct(batch.anchors, not scorer.by_row)
        places = known.starts[anchors, None] + torch.arange(self.listed, device=anchors.device)
        own = places < known.starts[anchors + 1, None]
        positives = known.columns.take(places.clamp_(max=len(known.columns) - 1))
        of_positives = self._highest(scorer.score(anchors, positives), own).index_select(0, rows)
        both = torch.cat([of_positives, negatives.reduced(batch, scorer, self._highest)[1]], 1)
        best = both.gather(1, best_places(both, min(self.config.top, both.shape[1])))
        lowest = best.nan_to_num(neginf=torch.inf).amin(1)  # of fewer than K, the last
        self.beta.scatter_reduce_(0, batch.anchors, lowest, "amax", include_self=False)

    def _highest(self, scores: Tensor, valid: Tensor) -> Tensor:
        count = min(self.config.top, scores.shape[1])
        return scores.where(valid, -torch.inf).topk(count, sorted=False).values
