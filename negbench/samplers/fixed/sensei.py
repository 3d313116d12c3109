"""SENSEI (Yan et al. 2023): two phases over targets ranked by a random walk with restart.

Phase 1 adds each anchor's `nearest` non-neighbours to its positives, and separates all of them from
the other targets. Phase 2 orders the positives among themselves, with a small margin and a lower
learning rate. Embeddings have unit length.
"""

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor

from negbench.core.component import Capability, Range
from negbench.core.settings import Count, Settings
from negbench.kernels.graph import Graph
from negbench.kernels.hinge import mean_excess
from negbench.kernels.sampling.non_neighbours import NonNeighbours
from negbench.kernels.sampling.weighted_draws import strike_out
from negbench.kernels.sparse.proximity import TargetPagerank
from negbench.losses.base import mean_of_valid
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler

_WALKS_AT_ONCE = 64


class Sensei(Sampler):
    class Config(Settings):
        k: Count = 40  # in phase 1
        nearest: Count = 5  # stands for the threshold on proximity, which depends on graph size
        first_phase: PositiveInt = 20  # epochs
        # None is the source's mean of s_j - s_i, which never saturates and so collapses.
        first_margin: PositiveFloat | None = 0.5
        margin: PositiveFloat = 0.1
        slow_down: PositiveFloat = 0.05  # phase 2's share of the learning rate

    config: Config
    citation = "Yan et al. 2023"
    revision = 2
    search = {
        "first_margin": Range(0.1, 1.0, log=True),
        "nearest": Range(1, 20, log=True),
        "margin": Range(1e-4, 0.1, log=True),
        "first_phase": Range(5, 50, log=True),
    }
    needs = (Capability.NEIGHBOURHOODS, Capability.DOT_PRODUCTS, Capability.UNIT_LENGTH)
    own_loss = True

    def setup(self) -> None:
        graph = self.graph
        self.near, reached = self._nearest_non_neighbours()
        self.n_near = reached.sum(1)
        anchors, ranks = reached.nonzero().T
        added = torch.stack([anchors, self.near[anchors, ranks]], dim=1)
        edges = graph.edges if graph.oriented else torch.cat([graph.edges, graph.edges.flip(1)])
        self.pairs = torch.cat([edges, added])
        # Training pairs rank above every added one.
        self.first_below = torch.cat([ranks.new_zeros(len(edges)), ranks + 1])
        self.ordered = (self.first_below < self.n_near[self.pairs[:, 0]]).nonzero()[:, 0]
        plain = Graph(graph.edges, graph.n_nodes, graph.first_target)
        self.far = NonNeighbours(plain.with_edges(added))

    def _nearest_non_neighbours(self) -> tuple[Tensor, Tensor]:
        """Targets (anchors, nearest), closest first, and a mask of those that a walk reaches."""
        graph, pagerank = self.graph, TargetPagerank(self.graph)
        count = min(self.config.nearest, graph.n_targets)
        tops = [
            strike_out(graph, block, pagerank(block).contiguous(), 0).topk(count)
            for block in torch.arange(graph.n_anchors, device=graph.device).split(_WALKS_AT_ONCE)
        ]
        values, columns = map(torch.cat, zip(*tops, strict=True))
        return graph.first_target + columns, values > 0

    @property
    def in_first_phase(self) -> bool:
        return self.epoch < self.config.first_phase or not len(self.ordered)

    @property
    def protected_epochs(self) -> int:
        return self.config.first_phase

    @property
    def lr_factor(self) -> float:
        return 1.0 if self.in_first_phase else self.config.slow_down

    def positives(self, epoch: int) -> Tensor:
        return self.pairs if self.in_first_phase else self.pairs.index_select(0, self.ordered)

    def sample(self, batch: Batch, scorer: View) -> Negatives:
        if self.in_first_phase:
            return Negatives(*self.far.draw(batch.anchors, self.config.k, self.generator))
        first = self.first_below[self.ordered[batch.rows]]
        ranks = first + (self.random(len(batch)) * (self.n_near[batch.anchors] - first)).long()
        lower = self.near[batch.anchors, ranks][:, None]
        return Negatives(lower, torch.ones_like(lower, dtype=torch.bool))

    def loss(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        positive, negative = negatives.scores(batch, scorer)
        margin = self.config.first_margin if self.in_first_phase else self.config.margin
        if margin is None:
            return mean_of_valid(negative - positive[:, None], negatives.valid)
        return mean_excess(negative, negatives.valid, positive - margin)

    def remarks(self, best_epoch: int) -> list[str]:
        early = best_epoch <= self.config.first_phase
        return ["sensei's best epoch was in its first phase"] if early else []
