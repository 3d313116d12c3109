"""What a task is: the training graph of a split, and the way a model is judged on the rest."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import torch
from torch import Tensor

from negbench.data.split import Split
from negbench.models.view import Ranking
from negbench.ops.graph import Graph


class Task(ABC):
    default_model: ClassVar[str]
    default_sampler: ClassVar[str]
    default_loss: ClassVar[str]
    floor: ClassVar[str]  # the reference model that every result is shown beside

    def __init__(self, split: Split, device: torch.device) -> None:
        self.split = split
        self.device = device
        self.graph = Graph(
            self.tensor("train"),
            len(split.ids),
            split.n_users,
            propensity=self._true_propensity if "exposure" in split.arrays else None,
        )
        self._exposure = self.tensor("exposure") if "exposure" in split.arrays else None

    def tensor(self, name: str) -> Tensor:
        return torch.tensor(self.split.arrays[name], device=self.device)

    def _true_propensity(self, anchors: Tensor, targets: Tensor) -> Tensor:
        assert self._exposure is not None
        return -torch.expm1(-self._exposure[anchors] * self._exposure[targets])

    @property
    def offers(self) -> tuple[str, ...]:
        """What a sampler may need of the data."""
        return ("true propensities",) if self.graph.propensity else ()

    @property
    @abstractmethod
    def default_metrics(self) -> list[str]: ...

    @property
    @abstractmethod
    def default_monitor(self) -> str: ...

    @abstractmethod
    def check_metric(self, name: str) -> str:
        """The metric's proper spelling, or an error if this split cannot give it."""

    @abstractmethod
    def evaluate(self, model: Ranking, part: str, metrics: Sequence[str]) -> dict[str, float]: ...
