"""What a model is: trained with negatives, or a reference that needs none."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from torch import nn

from negbench.models.view import Ranking, View
from negbench.ops.graph import Graph
from negbench.settings import Settings


class Model(nn.Module, ABC):
    Config: ClassVar[type[Settings]] = Settings
    tasks: ClassVar[tuple[str, ...]]
    offers: ClassVar[tuple[str, ...]] = ()  # what a sampler may need, such as "layers"
    defaults: ClassVar[dict[str, Any]] = {}  # keys as for --set; chosen on validation
    paper: ClassVar[dict[str, Any]] = {}  # --preset paper

    def __init__(self, config: Any, graph: Graph) -> None:
        super().__init__()
        self.config = config
        self.graph = graph

    @property
    @abstractmethod
    def width(self) -> int:
        """Of the embeddings."""

    @classmethod
    @abstractmethod
    def default_batch_size(cls, n_edges: int) -> int: ...

    @abstractmethod
    def encode(self) -> View:
        """All the work that does not depend on the pairs to be scored. Called once a step."""


class Reference(Ranking):
    """Fitted by its constructor, with no negatives and no randomness."""

    Config: ClassVar[type[Settings]] = Settings
    tasks: ClassVar[tuple[str, ...]]
