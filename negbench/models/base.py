"""What a model is: trained with negatives, or a reference that needs none."""

import math
from abc import ABC, abstractmethod
from typing import Annotated, Any, ClassVar

from pydantic import Field
from torch import nn

from negbench.core.component import Capability, Component
from negbench.core.settings import Settings
from negbench.kernels.graph import Graph
from negbench.models.batch import Batch
from negbench.models.view import View

Width = Annotated[int, Field(ge=1, le=4096)]
_STEPS_PER_EPOCH = 64


class Model(Component, nn.Module, ABC):
    class Config(Settings):
        dim: Width = 64  # of the embeddings
        unit_length: bool = False  # score by cosine, in training and in evaluation

    config: Config
    offers: ClassVar[tuple[str, ...]] = (Capability.EMBEDDINGS,)
    tasks: ClassVar[tuple[str, ...]] = ("recommend", "link")
    paper: ClassVar[dict[str, Any]] = {}  # --preset paper; keys as for --set
    costly_pairs: ClassVar[bool] = False  # too slow to score 100,000 pairs by default

    def __init__(self, config: Config, graph: Graph) -> None:
        super().__init__()
        self.config = config
        self.graph = graph
        self.needed: set[str] | None = None  # of its offers, if the sampler and loss are known

    def tables(self) -> list[nn.Parameter]:
        """Parameters that get a gradient in every step, but only in the batch's rows."""
        return []

    @classmethod
    def default_batch_size(cls, n_edges: int) -> int:
        """A step updates every row, so an epoch stays linear in the data only at fixed steps."""
        return 1 << max(8, round(math.log2(n_edges / _STEPS_PER_EPOCH)))

    @classmethod
    def batch_size_for(cls, config: Any, n_edges: int) -> int:
        """`default_batch_size`, for a model whose settings change it."""
        return cls.default_batch_size(n_edges)

    @abstractmethod
    def forward(self, batch: Batch | None) -> View:
        """A scorer for the batch's anchors against any target, or without a batch for everyone."""

    def encode(self, batch: Batch | None = None) -> View:
        """Called once a step, and once for a whole evaluation."""
        view = self.forward(batch)
        view.first_target = self.graph.first_target  # left out, it would rank users as items
        return view.by_cosine() if self.config.unit_length else view


class Reference(Component):
    """Fitted by its constructor, with no negatives and no randomness."""

    tasks: ClassVar[tuple[str, ...]]

    @classmethod
    def seconds(cls, config: Any, users: int, items: int, pairs: int) -> float:
        """Roughly what one core needs to fit it and to rank for every user twice."""
        return users * items / 3e8
