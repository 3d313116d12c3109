"""What a loss is."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from torch import Tensor

from negbench.core.component import Component
from negbench.core.settings import Settings


class Loss(Component, ABC):
    Config: ClassVar[type[Settings]] = Settings
    pointwise: ClassVar[bool] = False  # whether a score means anything without its positive's

    def __init__(self, config: Any) -> None:
        self.config = config

    @property
    def by_cosine(self) -> bool:
        """Whether training scores are cosines. Ranking always uses the model's own scores."""
        return False

    @abstractmethod
    def __call__(self, positive: Tensor, negative: Tensor, valid: Tensor) -> Tensor:
        """Each row's loss (batch,), from scores (batch,) and (batch, k) and a mask (batch, k)."""


def mean_of_valid(terms: Tensor, valid: Tensor) -> Tensor:
    if terms.shape[1] == 1:
        return (terms * valid).squeeze(1)
    return (terms * valid).sum(1) / valid.sum(1).clamp(min=1)
