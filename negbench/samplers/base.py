"""The one interface of every sampler. Most write `sample` and nothing else."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from negbench.core.component import Capability, Component
from negbench.kernels.graph import Graph
from negbench.kernels.sampling.non_neighbours import NonNeighbours
from negbench.losses.base import Loss
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch, shuffled_batches
from negbench.models.view import View


@dataclass(frozen=True)
class Context:
    """All that a sampler is given. No held-out pair can be reached from here."""

    graph: Graph
    generator: torch.Generator
    loss: Loss | None  # None for a sampler that brings its own
    width: int  # of the model's embeddings


class Sampler(Component, nn.Module, ABC):
    """Parameters are trained with the model's, and they and buffers are checkpointed."""

    # A name, or names by task. Otherwise the task's usual loss is taken.
    default_loss: ClassVar[str | Mapping[str, str]] = {}
    own_loss: ClassVar[bool] = False  # for a method whose draws and loss cannot be parted
    keeps_anchor: ClassVar[bool] = True
    # In a loop of your own, what it takes over from a stored run.
    unit_length = False  # whether that run's model scored by cosine
    ids: Sequence[str] = ()  # each node's, if it has that run's pairs

    def __init__(self, config: Any, context: Context) -> None:
        super().__init__()
        self.config = config
        self.context = context
        self.graph = context.graph
        self.generator = context.generator
        self._loss = context.loss  # as a submodule, so that its state goes where this one's does
        self.epoch = 0  # the current one, counted from 0
        self.optimisers: list[torch.optim.Optimizer] = []  # for parameters that it steps itself
        self.setup()

    # What a sampler may override.

    def setup(self) -> None:
        """Builds tables, buffers and parameters."""

    @abstractmethod
    def sample(self, batch: Batch, scorer: View) -> Negatives: ...

    def loss(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        """Each row's loss (batch,). Rows without a valid negative are left out afterwards."""
        assert self.context.loss is not None, "a sampler with own_loss overrides this"
        first, *others = (self.context.loss.forward(batch, negatives, h) for h in scorer.heads())
        return sum(others, first)

    def positives(self, epoch: int) -> Tensor:
        """The epoch's (anchor, positive) pairs. In a plain graph a coin picks each one's anchor."""
        edges = self.graph.edges
        if self.graph.oriented:
            return edges
        return edges.where(self.random(len(edges), 1) < 0.5, edges.flip(1))

    def end_epoch(self, scorer: View) -> None:
        """Updates the sampler's own state. The view has no dropout and no gradients."""

    @property
    def protected_epochs(self) -> int:
        """Early stopping starts to count only after these."""
        return 0

    @property
    def leaves_positives_in(self) -> bool:
        """Whether the user asked for training pairs among the negatives, otherwise a fault."""
        return False

    @property
    def lr_factor(self) -> float:
        """Scales the learning rate of the current epoch."""
        return 1.0

    def diagnostics(self) -> dict[str, float]:
        """Figures for the run's record."""
        return {}

    def remarks(self, best_epoch: int) -> list[str]:
        """What every table must say about this run. `best_epoch` counts from 1."""
        return []

    # What a sampler may use.

    @cached_property
    def non_neighbours(self) -> NonNeighbours:
        return NonNeighbours(self.graph)

    def uniform(self, anchors: Tensor, k: int) -> Negatives:
        """k uniform non-neighbours of each anchor, with replacement."""
        law = self.non_neighbours
        return Negatives(*law.draw(anchors, k, self.generator), law.log_probability)

    def random(self, *shape: int) -> Tensor:
        """Uniform numbers in [0, 1)."""
        return torch.rand(shape, generator=self.generator, device=self.graph.device)

    # What a training loop calls.

    def start_epoch(self, epoch: int) -> Tensor:
        """Gives the epoch's positives."""
        for module in self.modules():
            if isinstance(module, Sampler | Loss):
                module.epoch = epoch
        return self.positives(epoch)

    def batches(self, epoch: int, size: int) -> Iterator[Batch]:
        """Starts an epoch and deals out its positives, for a loop of your own."""
        return shuffled_batches(self.start_epoch(epoch), size, self.generator)

    def as_trained(self, scorer: View) -> View:
        """The view that the loss works on: cosines, if it asks for them."""
        loss = self.context.loss
        cosine = self.unit_length or (loss and loss.by_cosine(loss.config))
        return scorer.by_cosine() if cosine else scorer

    @property
    def needs_none(self) -> bool:
        """Whether it draws no negatives, as its loss does without."""
        return Capability.NO_NEGATIVES in self.offers

    def counted(self, counts: Tensor) -> Tensor:
        """Which rows are trained on, given their numbers of negatives."""
        return counts >= (0 if self.needs_none else 1)

    def objective(self, batch: Batch, scorer: View) -> Tensor:
        """The batch's mean loss, for a loop of your own."""
        scorer = self.as_trained(scorer)
        negatives = self.sample(batch, scorer)
        return (self.loss(batch, negatives, scorer) * self.counted(negatives.counts())).mean()

    def all_optimisers(self) -> list[torch.optim.Optimizer]:
        samplers = (module for module in self.modules() if isinstance(module, Sampler))
        return [optimiser for sampler in samplers for optimiser in sampler.optimisers]

    def co_trained_parameters(self) -> list[nn.Parameter]:
        """Those that belong in the model's optimiser, the loss's among them."""
        own = {
            p for o in self.all_optimisers() for group in o.param_groups for p in group["params"]
        }
        return [parameter for parameter in self.parameters() if parameter not in own]
