"""What a task is: the training graph of a split, and the way a model is judged on the rest."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

import torch
from torch import Tensor

from negbench.core.component import Capability
from negbench.data.splits.split import Split
from negbench.errors import InputError
from negbench.kernels.graph import Graph
from negbench.models.base import Model, Reference
from negbench.models.batch import Batch, shuffled_batches
from negbench.results.config import Training


@dataclass(frozen=True)
class Tested:
    metrics: dict[str, float]
    breakdown: dict[str, float]  # the score of each group of users, items or edges
    per_user: dict[str, Tensor] = field(default_factory=dict)


class Task[Judged](ABC):
    revision: ClassVar[int] = 1  # as for a Component; it also stands for the training loop
    default_model: ClassVar[str]
    default_sampler: ClassVar[str]
    default_loss: ClassVar[str]
    defaults: ClassVar[dict[str, Any]] = {}  # keys as for --set
    negatives_per_positive: ClassVar[int] = 1  # for a sampler that would by default draw k = 1
    floor: ClassVar[str]  # the reference model that every result is shown beside
    refits: ClassVar[bool] = False  # whether its validation part is edges that could be trained on
    tracked_parts: ClassVar[tuple[str, ...]] = ("test",)  # what `track` adds to the history

    def __init__(self, split: Split, device: torch.device) -> None:
        self.split = split
        self.device = device
        self.graph = self._training_graph()

    def _training_graph(self) -> Graph:
        graph = Graph(
            self.tensor("train"),
            len(self.split.ids),
            self.split.n_users,
            self.given("features"),
            self._given_propensity(),
            self.given("train_times"),
        )
        of_items = self.given("item_features")
        return graph if of_items is None else graph.with_item_features(of_items)

    def given(self, name: str) -> Tensor | None:
        return self.tensor(name) if name in self.split.arrays else None

    def tensor(self, name: str) -> Tensor:
        return torch.tensor(self.split.arrays[name], device=self.device)

    def _given_propensity(self) -> Callable[[Tensor, Tensor], Tensor] | None:
        if "exposure" in self.split.arrays:
            exposure = self.tensor("exposure")
            return lambda users, items: -torch.expm1(-exposure[users] * exposure[items])
        if "propensities" in self.split.arrays:
            table = self.tensor("propensities")
            return lambda users, items: table[users, items - len(table)]
        return None

    @property
    def offers(self) -> tuple[str, ...]:
        """What a sampler may need of the data."""
        parts = {
            Capability.PROPENSITIES: self.graph.propensity,
            Capability.FEATURES: self.graph.features,
            Capability.TIMES: self.graph.times,
        }
        given = (name for name, part in parts.items() if part is not None)
        return Capability.EDGES, Capability.NEIGHBOURHOODS, Capability.ANY_ANCHOR, *given

    def steps_per_epoch(self, batch_size: int) -> int:
        return len(self.graph.edges) // batch_size

    def batches(
        self, positives: Tensor, settings: Training, order: torch.Generator
    ) -> Iterator[Batch]:
        """An epoch's steps, from the pairs that the sampler wants trained on."""
        return shuffled_batches(positives, settings.batch_size, order, settings.together)

    def false_negatives(self) -> Callable[[Tensor, Tensor], Tensor]:
        """Tells which pairs are known to belong together. It is for diagnostics alone."""
        held_out = torch.cat([self.tensor("valid"), self.tensor("test")])
        return Graph(held_out, self.graph.n_nodes).adjacency.contains

    def input_graph(self, part: str) -> Graph:
        """The edges that a model may use when it is scored on `part`."""
        return self.graph

    @cached_property
    def refitting(self) -> "Task[Judged]":
        """For `refit`: the same task and test, with the validation pairs in its training graph."""
        if not self.refits:
            raise InputError(
                f"refit is for recommendation and links, and this is {self.split.task}."
            )
        whole = copy(self)
        whole.graph = self._with_validation()
        return whole

    def _with_validation(self) -> Graph:
        graph, valid = self.graph, self.tensor("valid")
        if graph.times is None:
            return graph.with_edges(valid)
        times = torch.cat([graph.times, self.tensor("valid_times")])
        return replace(graph, edges=torch.cat([graph.edges, valid]), times=times)

    def against(self, negatives: str) -> "Task[Judged]":
        """The same task with another kind of evaluation negatives."""
        raise InputError(
            f"--negatives is for link prediction, and this is a {self.split.task} run."
        )

    @property
    @abstractmethod
    def default_metrics(self) -> list[str]: ...

    @property
    @abstractmethod
    def default_monitor(self) -> str: ...

    @classmethod
    def affordable(cls, metric: str, model: type[Model | Reference]) -> str:
        """A default metric, or what stands in for it if it would cost this model too much."""
        return metric

    def metrics_for(self, model: type[Model | Reference]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.affordable(name, model) for name in self.default_metrics))

    @abstractmethod
    def metric_checker(self) -> Callable[[str], str]:
        """Gives a metric's proper spelling, or an error if this split cannot give it.

        It holds no reference to the task, so a plan can keep it without keeping the data.
        """

    @abstractmethod
    def evaluate(self, model: Judged, part: str, metrics: Sequence[str]) -> dict[str, float]: ...

    def monitored(self, model: Judged, part: str, metric: str, at_most: int | None) -> float:
        """The score that picks the epoch. If there are users, it is over `at_most` of them."""
        return self.evaluate(model, part, [metric])[metric]

    @abstractmethod
    def test(self, model: Judged, metrics: Sequence[str]) -> Tested:
        """`evaluate` on the test pairs, with what else the same scores can tell."""


def thirds(values: Tensor, weights: Tensor | None = None) -> Tensor:
    """0, 1 or 2 by rising value, each group holding about a third. Equal values stay together."""
    _, kinds = values.unique(return_inverse=True)
    mass = kinds.bincount(None if weights is None else weights.double()).double()
    groups: Tensor = (3 * (mass.cumsum(0) - mass / 2) / mass.sum()).long().clamp(max=2)
    return groups[kinds]
