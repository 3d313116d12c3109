"""What a loss is. Most write `forward` and nothing else."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from torch import Tensor, nn

from negbench.core.component import Component
from negbench.kernels.graph import Graph
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View


class Loss(Component, nn.Module, ABC):
    """Parameters are trained with the model's, and they and buffers are checkpointed."""

    pointwise: ClassVar[bool] = False  # whether a score means anything without its positive's

    def __init__(self, config: Any, graph: Graph, width: int) -> None:
        super().__init__()
        self.config = config
        self.graph = graph
        self.width = width  # of the model's embeddings
        self.epoch = 0  # the current one, counted from 0
        self.setup()

    def setup(self) -> None:
        """Builds tables, buffers and parameters."""

    @classmethod
    def by_cosine(cls, config: Any) -> bool:
        """Whether the sampler, the loss and by default the ranking use cosines."""
        return False

    @abstractmethod
    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        """Each row's loss (batch,). Rows without a valid negative are left out afterwards."""

    def diagnostics(self) -> dict[str, float]:
        """Figures for the run's record."""
        return {}


class CosineLoss(Loss, ABC):
    """One that is defined on cosines alone."""

    @classmethod
    def by_cosine(cls, config: Any) -> bool:
        return True


def mean_of_valid(terms: Tensor, valid: Tensor) -> Tensor:
    """Each row's mean (batch,) over its valid terms (batch, k)."""
    if terms.shape[1] == 1:
        return (terms * valid).squeeze(1)
    return (terms * valid).sum(1) / valid.sum(1).clamp(min=1)
