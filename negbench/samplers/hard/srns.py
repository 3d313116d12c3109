"""SRNS (Ding et al. 2020): from a memory of hard candidates, prefer those whose score wavers.

A false negative scores high and steadily, while a true hard one varies from epoch to epoch. So
pick the largest P + alpha * std(P), where P = sigmoid(s_j - s_i) and std is over the last epochs.
Keeping those epochs' embeddings gives the history of any pair, with no list of tracked candidates.
"""

from typing import Annotated

import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor

from negbench.core.component import Capability, Range
from negbench.core.settings import Count, Settings
from negbench.kernels.memory import check_fits
from negbench.kernels.sampling.best_of import best_of, best_places
from negbench.kernels.sampling.distinct import distinct
from negbench.kernels.sampling.gumbel import with_gumbel_noise
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler


class Srns(Sampler):
    class Config(Settings):
        memory: Count = 8  # S1
        newcomers: Count = 64  # S2
        temperature: PositiveFloat = 10.0  # of the memory's update
        alpha: NonNegativeFloat = 5.0
        warm_up: PositiveInt = 50  # T0: epochs over which alpha grows to its full value
        history: Annotated[int, Field(ge=2, le=50)] = 5

    config: Config
    citation = "Ding et al. 2020"
    search = {
        "memory": Range(4, 16, log=True),
        "alpha": Range(0.0, 20.0),
        "temperature": Range(1.0, 10.0, log=True),
        "warm_up": Range(5, 50, log=True),
    }
    needs = (Capability.DOT_PRODUCTS,)
    memory: Tensor
    past: Tensor

    def setup(self) -> None:
        graph, config = self.graph, self.config
        kept = config.history * graph.n_nodes * self.context.width
        check_fits("srns's history", kept, graph.device, "Lower srns.history or model.dim.")
        anchors = torch.arange(graph.n_anchors, device=graph.device)
        self.register_buffer("memory", self.uniform(anchors, config.memory).targets)
        self.register_buffer("past", torch.zeros(config.history, graph.n_nodes, self.context.width))

    @torch.no_grad()
    def sample(self, batch: Batch, scorer: View) -> Negatives:
        config = self.config
        anchors, places = distinct(batch.anchors)  # an anchor's rows share its memory's scores
        memory = self.memory.index_select(0, anchors)

        def hardness(model: View) -> Tensor:
            positive = model.score(batch.anchors, batch.positives[:, None])
            return model.score(anchors, memory).index_select(0, places).sub_(positive).sigmoid_()

        merit = hardness(scorer)
        if self.epoch >= 2:
            history = [hardness(View(then)) for then in self.past[: self.epoch]]
            mean, squares = sum(history[1:], history[0]) / len(history), torch.zeros_like(merit)
            for then in history:
                squares.addcmul_(then.sub_(mean), then)
            spread = squares.div_(len(history)).sqrt_()
            merit.add_(spread, alpha=config.alpha * min(1, self.epoch / config.warm_up))
        self._update_memory(anchors, memory, scorer)
        valid = self.non_neighbours.free.index_select(0, batch.anchors)[:, None] > 0
        return Negatives(best_of(memory.index_select(0, places), merit)[:, None], valid)

    def _update_memory(self, anchors: Tensor, memory: Tensor, scorer: View) -> None:
        """Keeps S1 of S1 + S2, by softmax without replacement."""
        config = self.config
        both = torch.cat([memory, self.uniform(anchors, config.newcomers).targets], 1)
        logits = scorer.score(anchors, both).div_(config.temperature)
        kept = both.gather(1, best_places(with_gumbel_noise(logits, self.generator), config.memory))
        # Where an anchor is repeated, its rows all write the draw of the last.
        rows = torch.arange(len(anchors), device=anchors.device)
        last = rows.new_zeros(self.graph.n_anchors).scatter_reduce_(0, anchors, rows, "amax")
        self.memory.index_copy_(0, anchors, kept.index_select(0, last.index_select(0, anchors)))

    def end_epoch(self, scorer: View) -> None:
        self.past[self.epoch % self.config.history] = scorer.embeddings
