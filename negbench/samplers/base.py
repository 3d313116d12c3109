"""The one interface of every sampler. Most write `sample` and nothing else."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar

import torch
from pydantic import Field
from torch import Tensor, nn

from negbench.losses.base import Loss
from negbench.models.view import View
from negbench.ops.draw import NonNeighbours
from negbench.ops.graph import Graph
from negbench.samplers.negatives import Batch, Negatives
from negbench.settings import Settings

Count = Annotated[int, Field(ge=1, le=65_536)]


@dataclass(frozen=True)
class Context:
    """All that a sampler is given. No held-out pair can be reached from here."""

    graph: Graph
    generator: torch.Generator
    loss: Loss | None  # None for a sampler that brings its own
    width: int  # of the model's embeddings


class Sampler(nn.Module, ABC):
    """Parameters are trained with the model's, and they and buffers are checkpointed."""

    Config: ClassVar[type[Settings]] = Settings
    needs: ClassVar[tuple[str, ...]] = ()  # of the model or the data, such as "layers"
    default_loss: ClassVar[str | None] = None  # None: the task's usual one
    own_loss: ClassVar[bool] = False
    defaults: ClassVar[dict[str, Any]] = {}  # for other parts of the run; keys as for --set

    def __init__(self, config: Any, context: Context) -> None:
        super().__init__()
        self.config = config
        self.context = context
        self.graph = context.graph
        self.generator = context.generator
        self.setup()

    def setup(self) -> None:
        """Builds tables, buffers and parameters."""

    @classmethod
    def requirements(cls, config: Any) -> tuple[str, ...]:
        """`needs`, for a sampler whose settings change them."""
        return cls.needs

    @abstractmethod
    def sample(self, batch: Batch, model: View) -> Negatives: ...

    def loss(self, batch: Batch, negatives: Negatives, model: View) -> Tensor:
        """Each row's loss (batch,). Rows without a valid negative are left out afterwards."""
        assert self.context.loss is not None, "a sampler with own_loss overrides this"
        return self.context.loss(*negatives.scores(batch, model), negatives.valid)

    def positives(self, epoch: int) -> Tensor:
        """The (anchor, positive) pairs of an epoch. Epochs count from 0."""
        return self.graph.edges

    def end_epoch(self, model: View) -> None:
        """Updates the sampler's own state. The view has no dropout and no gradients."""

    def diagnostics(self) -> dict[str, float]:
        """Figures for the run's record."""
        return {}

    @cached_property
    def _uniform(self) -> NonNeighbours:
        return NonNeighbours(self.graph)

    def uniform(self, anchors: Tensor, k: int) -> Negatives:
        """k uniform non-neighbours of each anchor, with replacement."""
        return Negatives(*self._uniform.draw(anchors, k, self.generator))

    def random(self, *shape: int) -> Tensor:
        """Uniform numbers in [0, 1)."""
        return torch.rand(shape, generator=self.generator, device=self.graph.device)
