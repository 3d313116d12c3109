"""What a model is: trained with negatives, or a reference that needs none."""

from abc import ABC, abstractmethod
from typing import Annotated, Any, ClassVar

from pydantic import Field
from torch import nn

from negbench.core.component import Component
from negbench.core.settings import Settings
from negbench.kernels.graph import Graph
from negbench.models.view import View

Width = Annotated[int, Field(ge=1, le=4096)]


class Model(Component, nn.Module, ABC):
    class Config(Settings):
        dim: Width = 64  # of the embeddings
        unit_length: bool = False  # score by cosine, in training and in evaluation

    config: Config
    tasks: ClassVar[tuple[str, ...]]
    search: ClassVar[dict[str, tuple[float, ...]]] = {}  # tuned with every sampler
    defaults: ClassVar[dict[str, Any]] = {}  # keys as for --set; chosen on validation
    sampler_defaults: ClassVar[dict[str, Any]] = {}  # what validated better than a sampler's own
    paper: ClassVar[dict[str, Any]] = {}  # --preset paper, which leaves sampler_defaults out
    costly_pairs: ClassVar[bool] = False  # too slow to score 100,000 pairs by default

    def __init__(self, config: Config, graph: Graph) -> None:
        super().__init__()
        self.config = config
        self.graph = graph
        self.needed: tuple[str, ...] | None = None  # of its offers, if the sampler is known

    def tables(self) -> list[nn.Parameter]:
        """Parameters that get a gradient in every step, but only in the batch's rows."""
        return []

    @classmethod
    @abstractmethod
    def provisions(cls, config: Any) -> tuple[str, ...]:
        """What a sampler or a loss may need, such as "layers"."""

    @classmethod
    @abstractmethod
    def default_batch_size(cls, n_edges: int) -> int: ...

    @abstractmethod
    def forward(self) -> View:
        """All the work that does not depend on the pairs to be scored."""

    def encode(self) -> View:
        """Called once a step, and once for a whole evaluation."""
        view = self.forward()
        return view.by_cosine() if self.config.unit_length else view


class Reference(Component):
    """Fitted by its constructor, with no negatives and no randomness."""

    Config: ClassVar[type[Settings]] = Settings
    tasks: ClassVar[tuple[str, ...]]
