"""IRGAN (Wang et al. 2017): a second model, the generator, learns to propose hard negatives.

The model under test is the discriminator, and the two take turns by epochs. The generator is a
matrix factorisation with target biases, trained by REINFORCE on the reward 2 sigmoid(score) - 1.
"""

import torch
from pydantic import PositiveFloat
from torch import Tensor, nn
from torch.nn.functional import normalize

from negbench.core.component import Range
from negbench.core.settings import Count
from negbench.kernels.embedding.adam import Adam
from negbench.kernels.embedding.gather import gather
from negbench.kernels.sampling.weighted_draws import (
    allowed_targets,
    draw_columns,
    draw_weighted,
    strike_out,
)
from negbench.kernels.thin import thin_linear
from negbench.losses.negatives import Negatives
from negbench.models.view import View
from negbench.samplers.fixed.base import FixedSampler

_OWN_SHARE = 0.2  # of the generator's training draws that go to the anchor's own neighbours


class Irgan(FixedSampler):
    """Fixed in the sense that its law changes only between epochs."""

    class Config(FixedSampler.Config):
        dim: Count = 32
        temperature: PositiveFloat = 0.2  # of the draws that the model trains on
        generator_lr: PositiveFloat = 0.0003
        generator_batch: Count = 64  # anchors for each of the generator's steps

    config: Config
    citation = "Wang et al. 2017"
    search = {
        "temperature": Range(0.2, 2.0, log=True),
        "generator_lr": Range(0.00003, 0.001, log=True),
    }
    draws_whole_epochs = True

    def setup(self) -> None:
        super().setup()
        graph = self.graph
        rows = torch.empty(graph.n_nodes, self.config.dim).uniform_(-0.05, 0.05)
        self.rows = nn.Parameter(rows.to(graph.device))  # which decides how Adam steps
        self.biases = nn.Parameter(torch.zeros(graph.n_targets, device=graph.device))
        self.optimisers = [
            Adam([self.rows, self.biases], self.config.generator_lr, lent=[self.rows])
        ]
        self.targets = torch.arange(graph.first_target, graph.n_nodes, device=graph.device)

    def logits(self, anchors: Tensor) -> Tensor:
        left, right = gather(self.rows, anchors), gather(self.rows, self.targets)
        return thin_linear(left, right, self.biases)

    @torch.no_grad()
    def chances(self, anchors: Tensor) -> Tensor:
        logits = self.logits(anchors).div_(self.config.temperature)
        return strike_out(self.graph, anchors, logits, -1e9).softmax(1)

    def draw(self, anchors: Tensor) -> Negatives:
        k = self.config.k
        return Negatives(*draw_weighted(self.graph, anchors, k, self.chances, self.generator))

    def end_epoch(self, scorer: View) -> None:
        graph, (optimiser,) = self.graph, self.optimisers
        assert isinstance(optimiser, Adam)
        order = torch.randperm(graph.n_anchors, generator=self.generator, device=graph.device)
        for block in order[graph.degrees[order] > 0].split(self.config.generator_batch):
            with torch.enable_grad():
                logits = self.logits(block)
            optimiser.descend([logits], [self.policy_gradient(block, logits, scorer)])

    @torch.no_grad()
    def policy_gradient(self, anchors: Tensor, logits: Tensor, scorer: View) -> Tensor:
        """Of -mean(reward * log p) by the logits, from two importance-weighted draws an edge."""
        graph, p = self.graph, logits.softmax(1)
        owners, neighbours = graph.adjacency.entries(anchors)
        row_starts = owners * graph.n_targets
        own_shares = (_OWN_SHARE / graph.degrees[anchors]).index_select(0, owners)
        proposal = ((1 - _OWN_SHARE) * p).view(-1)
        proposal.scatter_add_(0, row_starts + neighbours - graph.first_target, own_shares)
        drawn = draw_columns(proposal.view_as(p), owners, 2, self.generator)
        scores = scorer.score(anchors.index_select(0, owners), graph.first_target + drawn)

        cells = (row_starts[:, None] + drawn).view(-1)
        importance = p.view(-1).index_select(0, cells) / proposal.index_select(0, cells)
        rewards = (2 * scores.view(-1).sigmoid() - 1) * importance / len(cells)
        earned = proposal.zero_().scatter_add_(0, cells, rewards).view_as(p)
        return p.mul_(earned.sum(1, keepdim=True)).sub_(earned)

    def diagnostics(self) -> dict[str, float]:
        """In total variation. Near 0, the generator has learnt nothing and this is `uniform`."""
        anchors = self.graph.edges[:: len(self.graph.edges) // 64 + 1, 0]
        uniform = normalize(allowed_targets(self.graph, anchors).float(), p=1)
        return {
            "distance_from_uniform": (self.chances(anchors) - uniform).abs().sum(1).mean().item()
            / 2
        }
