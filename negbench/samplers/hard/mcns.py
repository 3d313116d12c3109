"""MCNS (Yang et al. 2020): Metropolis-Hastings chains whose law is sigmoid(score) ** alpha.

A proposal is, with equal chance, any target or one that a depth-first search finds near the
chain's state. The acceptance ratio uses that whole mixture, so the chains are exact. Each positive
keeps its own chain from epoch to epoch.
"""

from typing import Annotated, Literal

import torch
from pydantic import Field
from torch import Tensor
from torch.nn.functional import logsigmoid

from negbench.core.component import Capability, Range
from negbench.core.settings import Count, Settings
from negbench.kernels.graph import PairSet
from negbench.kernels.sampling.walks import depth_first_targets
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler


class Mcns(Sampler):
    class Config(Settings):
        alpha: Annotated[float, Field(ge=0, le=100)] = 0.75
        steps: Count = 3  # of each chain, each time it is used
        nearby: Annotated[int, Field(ge=1, le=1000)] = 100
        emit: Literal["state", "proposal"] = "state"  # the authors' code has had both

    config: Config
    citation = "Yang et al. 2020"
    search = {"alpha": Range(0.25, 1.0), "steps": Range(2, 10, log=True)}
    needs = (Capability.NEIGHBOURHOODS,)
    chains: Tensor
    moves: Tensor  # accepted and proposed

    def setup(self) -> None:
        graph = self.graph
        self.near = depth_first_targets(graph, self.config.nearby, self.generator)
        self.n_near = (self.near >= 0).sum(1)
        owners, places = (self.near >= 0).nonzero().T
        pairs = torch.stack([owners, self.near[owners, places]], dim=1)
        self.near_pairs = PairSet.of(pairs, graph.n_targets, graph.n_nodes)
        # Each state's chance of proposing a given target: one far from it, and one near it.
        uniform, count = 1 / graph.n_targets, self.n_near[:, None]
        local = (torch.arange(2, device=graph.device) / count).where(count > 0, uniform)
        self.chances = (uniform + local) / 2
        # Either end of an edge in a plain graph may be the anchor, and each end has a chain.
        ends = graph.edges[:, :1] if graph.oriented else graph.edges
        self.register_buffer("chains", self.uniform(ends.flatten(), 1).targets.view(ends.shape))
        self.register_buffer("moves", torch.zeros(2, dtype=torch.long))

    @torch.no_grad()
    def sample(self, batch: Batch, scorer: View) -> Negatives:
        end = (batch.anchors != self.graph.edges[batch.rows, 0]).long()
        anchors, here = batch.anchors, self.chains[batch.rows, end]
        log_weight = self._log_weight(anchors, here, scorer)
        for coin, place, acceptance in self.random(self.config.steps, 3, len(batch)):
            there = self._propose(here, coin, place)
            proposed = self._log_weight(anchors, there, scorer)
            odds = self._proposal_chance(there, here) / self._proposal_chance(here, there)
            accepted = acceptance < (proposed - log_weight).exp() * odds
            here, log_weight = there.where(accepted, here), proposed.where(accepted, log_weight)
            self.moves[0] += accepted.sum()
        self.moves[1:] += self.config.steps * len(batch)
        self.chains[batch.rows, end] = here
        if self.config.emit == "proposal":
            there = self._propose(here, *self.random(2, len(batch)))
            here = here.where(self.graph.forbidden.contains(anchors, there), there)
        return Negatives(here[:, None], self.non_neighbours.free[anchors, None] > 0)

    def _log_weight(self, anchors: Tensor, targets: Tensor, scorer: View) -> Tensor:
        log_weight = self.config.alpha * logsigmoid(scorer.score_each(anchors, targets))
        return log_weight.masked_fill(self.graph.forbidden.contains(anchors, targets), -torch.inf)

    def _propose(self, here: Tensor, coin: Tensor, place: Tensor) -> Tensor:
        row = here - self.graph.first_target
        nearby = _entries(self.near, row, (place * self.n_near.index_select(0, row)).long())
        anywhere = self.graph.first_target + (place * self.graph.n_targets).long()
        return nearby.where((coin < 0.5) & (nearby >= 0), anywhere)

    def _proposal_chance(self, source: Tensor, target: Tensor) -> Tensor:
        row = source - self.graph.first_target
        return _entries(self.chances, row, self.near_pairs.contains(row, target))

    def diagnostics(self) -> dict[str, float]:
        return {"acceptance_rate": (self.moves[0] / self.moves[1]).item()}


def _entries(table: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """`table[rows, columns]`, several times as fast."""
    return table.view(-1).index_select(0, columns.long().add(rows, alpha=table.shape[1]))
