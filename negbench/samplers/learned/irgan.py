"""IRGAN (Wang et al. 2017): a second model, the generator, learns to propose hard negatives.

The model under test is the discriminator, and the two take turns by epochs. The generator is a
matrix factorisation with target biases, trained by REINFORCE on the reward 2 sigmoid(score) - 1.
"""

import torch
from pydantic import PositiveFloat
from torch import Tensor, nn
from torch.nn.functional import embedding, normalize

from negbench.core.component import Range
from negbench.core.settings import Count
from negbench.kernels.dense import linear
from negbench.kernels.sampling.weighted_draws import allowed_targets, draw_columns, draw_weighted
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
        self.rows = nn.Parameter(torch.empty(graph.n_nodes, self.config.dim).uniform_(-0.05, 0.05))
        self.biases = nn.Parameter(torch.zeros(graph.n_targets))
        self.optimisers = [torch.optim.Adam([self.rows, self.biases], self.config.generator_lr)]

    def logits(self, anchors: Tensor) -> Tensor:
        return linear(
            embedding(anchors, self.rows), self.rows[self.graph.first_target :], self.biases
        )

    @torch.no_grad()
    def chances(self, anchors: Tensor) -> Tensor:
        logits = self.logits(anchors).where(allowed_targets(self.graph, anchors), -1e9)
        return (logits / self.config.temperature).softmax(1)

    def draw(self, anchors: Tensor) -> Negatives:
        k = self.config.k
        return Negatives(*draw_weighted(self.graph, anchors, k, self.chances, self.generator))

    def end_epoch(self, scorer: View) -> None:
        graph, (optimiser,) = self.graph, self.optimisers
        order = torch.randperm(graph.n_anchors, generator=self.generator, device=graph.device)
        for block in order[graph.degrees[order] > 0].split(self.config.generator_batch):
            with torch.enable_grad():
                optimiser.zero_grad()
                self.generator_loss(block, scorer).backward()
            optimiser.step()

    def generator_loss(self, anchors: Tensor, scorer: View) -> Tensor:
        """Two importance-weighted draws for each of the anchors' edges."""
        graph = self.graph
        log_p = self.logits(anchors).log_softmax(1)
        with torch.no_grad():
            owners, neighbours = graph.adjacency.entries(anchors)
            proposal = (1 - _OWN_SHARE) * log_p.exp()
            proposal[owners, neighbours - graph.first_target] += (
                _OWN_SHARE / graph.degrees[anchors[owners]]
            )
            drawn = draw_columns(proposal, owners, 2, self.generator)
            reward = 2 * scorer.score(anchors[owners], graph.first_target + drawn).sigmoid() - 1
            place = owners[:, None], drawn
            weighted = reward * log_p[place].exp() / proposal[place]
        return -(weighted * log_p[place]).mean()

    def diagnostics(self) -> dict[str, float]:
        """In total variation. Near 0, the generator has learnt nothing and this is `uniform`."""
        anchors = self.graph.edges[:: len(self.graph.edges) // 64 + 1, 0]
        uniform = normalize(allowed_targets(self.graph, anchors).float(), p=1)
        return {
            "distance_from_uniform": (self.chances(anchors) - uniform).abs().sum(1).mean().item()
            / 2
        }
