"""The other shapes that a batch's negatives can take."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import pad
from torch.utils.checkpoint import checkpoint

from negbench.kernels.graph import Graph
from negbench.kernels.logsumexp import masked_logsumexp
from negbench.kernels.sampling.non_neighbours import outside
from negbench.kernels.sampling.weighted_draws import allowed_targets, blocks
from negbench.losses.negatives import Negatives, first_and_rest
from negbench.models.batch import Batch
from negbench.models.view import View

_MOST_SCORES_KEPT = 2**28  # for the backward pass, which computes them again if there are more


@dataclass(frozen=True, eq=False, kw_only=True)
class FreeNegatives(Negatives):
    """Pairs with anchors of their own."""

    anchors: Tensor  # (batch, k)

    def pairs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return self.anchors, self.targets

    def scores(self, batch: Batch, scorer: View) -> tuple[Tensor, Tensor]:
        return first_and_rest(scorer.score_each(*self.listed(batch)))

    def squared_norm(self, batch: Batch, scorer: View) -> Tensor:
        nodes = torch.stack(self.listed(batch))
        return scorer.squared_norm(nodes, pad(self._shares, (1, 0), value=1))

    def listed(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return (
            torch.cat([batch.anchors[:, None], self.anchors], 1),
            torch.cat([batch.positives[:, None], self.targets], 1),
        )


class SharedNegatives(Negatives):
    """One set of `targets` (k,) for the whole batch; `valid` says who may use which."""

    def scores(self, batch: Batch, scorer: View) -> tuple[Tensor, Tensor]:
        return _positive_scores(batch, scorer), scorer.score_shared(batch.anchors, self.targets)

    def squared_norm(self, batch: Batch, scorer: View) -> Tensor:
        nodes = torch.cat([batch.anchors, batch.positives, self.targets])
        weights = torch.ones_like(nodes, dtype=torch.float)
        weights[2 * len(batch) :].fill_(len(batch) / len(self.targets))
        return scorer.squared_norm(nodes, weights)


class AllNegatives(SharedNegatives):
    """Every non-neighbour of each anchor. The mask is built only if someone reads it."""

    def __init__(self, graph: Graph, anchors: Tensor) -> None:
        self.graph, self.anchors = graph, anchors
        targets = torch.arange(graph.first_target, graph.n_nodes, device=graph.device)
        object.__setattr__(self, "targets", targets)

    @cached_property
    def valid(self) -> Tensor:
        return outside(self.graph.forbidden, self.anchors, self.targets)

    def head(self, n: int) -> Self:
        return type(self)(self.graph, self.anchors[:n])

    def counts(self) -> Tensor:
        return len(self.targets) - self.graph.forbidden.lengths[self.anchors]

    def softmax_terms(self, batch: Batch, scorer: View, scale: float) -> tuple[Tensor, Tensor]:
        graph, anchors = self.graph, batch.anchors

        def log_sum(block: Tensor) -> Tensor:
            return masked_logsumexp(scorer.score_all(block), allowed_targets(graph, block), scale)

        # An anchor's rows share one sum. On a GPU, finding them would cost more than that.
        places = torch.arange(len(anchors), device=anchors.device)
        if anchors.is_cpu:
            anchors, places = anchors.unique(return_inverse=True)
        recomputed = len(anchors) * graph.n_targets > _MOST_SCORES_KEPT
        sums = [
            checkpoint(log_sum, block, use_reentrant=False) if recomputed else log_sum(block)
            for block in blocks(anchors, graph.n_targets)
        ]
        return scale * _positive_scores(batch, scorer), torch.cat(sums).index_select(0, places)


@dataclass(frozen=True, eq=False, kw_only=True)
class MixedNegatives(Negatives):
    """Made-up embeddings, which carry gradients. `targets` are the nodes behind the first layer."""

    layers: list[Tensor]  # each (batch, k, dim)

    def head(self, n: int) -> Self:
        return replace(super().head(n), layers=[layer[:n] for layer in self.layers])

    def scores(self, batch: Batch, scorer: View) -> tuple[Tensor, Tensor]:
        vectors = sum(self.layers[1:], self.layers[0]) / len(self.layers)
        return _positive_scores(batch, scorer), scorer.score_vectors(batch.anchors, vectors)

    def squared_norm(self, batch: Batch, scorer: View) -> Tensor:
        nodes = torch.cat([batch.anchors, batch.positives])
        own = scorer.squared_norm(nodes, nodes.new_ones((), dtype=torch.float))
        return own + (self.layers[0].square().sum(-1) * self._shares).sum()


def _positive_scores(batch: Batch, scorer: View) -> Tensor:
    return scorer.score_each(batch.anchors, batch.positives)
