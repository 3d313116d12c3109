"""The one interface of every sampler. Most write `sample` and nothing else."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar

import torch
from pydantic import Field
from torch import Tensor, nn

from negbench.core.component import Component
from negbench.core.settings import Settings
from negbench.kernels.embedding.bpr import bpr_of_triples, has_kernel
from negbench.kernels.graph import Graph
from negbench.kernels.sampling.non_neighbours import NonNeighbours
from negbench.losses.base import Loss
from negbench.losses.bpr import Bpr
from negbench.models.view import View
from negbench.samplers.negatives import Batch, Negatives

SearchSpace = Mapping[str, Sequence[Any]]
Count = Annotated[int, Field(ge=1, le=65_536)]


@dataclass(frozen=True)
class Context:
    """All that a sampler is given. No held-out pair can be reached from here."""

    graph: Graph
    generator: torch.Generator
    loss: Loss | None  # None for a sampler that brings its own
    width: int  # of the model's embeddings


class Sampler(Component, nn.Module, ABC):
    """Parameters are trained with the model's, and they and buffers are checkpointed."""

    Config: ClassVar[type[Settings]] = Settings
    search: ClassVar[SearchSpace] = {}  # the values worth tuning over
    needs: ClassVar[tuple[str, ...]] = ()  # of the model, the loss or the data, such as "layers"
    # A name, or names by task. Otherwise the task's usual loss is taken.
    default_loss: ClassVar[str | Mapping[str, str]] = {}
    own_loss: ClassVar[bool] = False
    defaults: ClassVar[dict[str, Any]] = {}  # for other parts of the run; keys as for --set
    keeps_anchor: ClassVar[bool] = True

    def __init__(self, config: Any, context: Context) -> None:
        super().__init__()
        self.config = config
        self.context = context
        self.graph = context.graph
        self.generator = context.generator
        self.epoch = 0  # the current one, counted from 0
        self.optimisers: list[torch.optim.Optimizer] = []  # for parameters that it steps itself
        self.setup()

    # What a sampler may override.

    def setup(self) -> None:
        """Builds tables, buffers and parameters."""

    @abstractmethod
    def sample(self, batch: Batch, model: View) -> Negatives: ...

    def loss(self, batch: Batch, negatives: Negatives, model: View) -> Tensor:
        """Each row's loss (batch,). Rows without a valid negative are left out afterwards."""
        assert self.context.loss is not None, "a sampler with own_loss overrides this"
        if type(self.context.loss) is Bpr and _are_triples(negatives, model):
            return bpr_of_triples(
                model.embeddings, batch.anchors, batch.positives, negatives.targets
            )
        first, *others = (
            self.context.loss(*negatives.scores(batch, head), negatives.valid)
            for head in model.heads()
        )
        return sum(others, first)

    def positives(self, epoch: int) -> Tensor:
        """The epoch's (anchor, positive) pairs. In a plain graph a coin picks each one's anchor."""
        edges = self.graph.edges
        if self.graph.oriented:
            return edges
        return edges.where(self.random(len(edges), 1) < 0.5, edges.flip(1))

    def end_epoch(self, model: View) -> None:
        """Updates the sampler's own state. The view has no dropout and no gradients."""

    @classmethod
    def requirements(cls, config: Any) -> tuple[str, ...]:
        """`needs`, for a sampler whose settings change them."""
        return cls.needs

    @property
    def protected_epochs(self) -> int:
        """Early stopping starts to count only after these."""
        return 0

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
        return Negatives(*self.non_neighbours.draw(anchors, k, self.generator))

    def random(self, *shape: int) -> Tensor:
        """Uniform numbers in [0, 1)."""
        return torch.rand(shape, generator=self.generator, device=self.graph.device)

    # What a training loop calls.

    def batches(
        self, epoch: int, size: int, order: torch.Generator | None = None
    ) -> Iterator[Batch]:
        """Starts an epoch, and deals out its positives in random order."""
        for module in self.modules():
            if isinstance(module, Sampler):
                module.epoch = epoch
        pairs = self.positives(epoch)
        shuffled = torch.randperm(
            len(pairs), generator=order or self.generator, device=pairs.device
        )
        anchors, positives = (ends.take(shuffled).split(size) for ends in pairs.T.contiguous())
        return map(Batch, anchors, positives, shuffled.split(size))

    def as_trained(self, model: View) -> View:
        """The view that the loss works on: cosines, if it asks for them."""
        return model.by_cosine() if self.context.loss and self.context.loss.by_cosine else model

    def objective(self, batch: Batch, model: View) -> Tensor:
        """The batch's mean loss, for a loop of your own."""
        model = self.as_trained(model)
        negatives = self.sample(batch, model)
        return (self.loss(batch, negatives, model) * (negatives.counts() > 0)).mean()

    def all_optimisers(self) -> list[torch.optim.Optimizer]:
        samplers = (module for module in self.modules() if isinstance(module, Sampler))
        return [optimiser for sampler in samplers for optimiser in sampler.optimisers]

    def co_trained_parameters(self) -> list[nn.Parameter]:
        """Those that belong in the model's optimiser."""
        own = {
            p for o in self.all_optimisers() for group in o.param_groups for p in group["params"]
        }
        return [parameter for parameter in self.parameters() if parameter not in own]


def _are_triples(negatives: Negatives, model: View) -> bool:
    """One negative for each anchor, scored by a plain dot product."""
    plain = type(negatives) is Negatives and type(model) is View
    return plain and negatives.targets.shape[1] == 1 and has_kernel(model.embeddings)
