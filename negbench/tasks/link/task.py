"""Link prediction: held-out edges against pairs that are not edges, compared by their logits."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial

import torch
from torch import Tensor

from negbench.data.dataset import PARTS
from negbench.data.splits.split import Split
from negbench.errors import InputError
from negbench.kernels.graph import Graph
from negbench.models.base import Model, Reference
from negbench.models.view import ScoresPairs
from negbench.tasks.base import Task, Tested, thirds
from negbench.tasks.link.heart import heart_mask, heart_standing
from negbench.tasks.link.metrics import Standing, finite, ogb_hits
from negbench.tasks.link.negatives import HELD_OUT, evaluation_negatives, pool_sizes, pools

_EXPECTED = "expected-"


class Link(Task[ScoresPairs]):
    default_model = "gcn"
    default_sampler = "uniform-pairs"
    default_loss = "bce"
    floor = "common-neighbours"
    refits = True
    tracked_parts = ("train", "test")

    def __init__(self, split: Split, device: torch.device, negatives: str | None = None) -> None:
        super().__init__(split, device)
        self.kind = negatives or split.options["negatives"]
        self.edges = {part: self.tensor(part) for part in PARTS}
        self.negatives = {
            part: stored.to(device)
            for part, stored in evaluation_negatives(split, self.kind).items()
        }
        self.negatives["train"] = self.negatives["valid"]

    def against(self, negatives: str) -> "Link":
        return Link(self.split, self.device, negatives)

    def input_graph(self, part: str) -> Graph:
        if part == "test" and self.split.options["valid_edges_at_test"]:
            return self.graph.with_edges(self.edges["valid"])
        return self.graph

    @cached_property
    def fewest_negatives(self) -> int:
        """That any held-out edge is ranked against."""
        if self.kind != "heart":
            return min(map(len, self.negatives.values()))
        masks = (heart_mask(self.edges[part], self.negatives[part])[1] for part in HELD_OUT)
        return min(int(mask.sum((1, 2)).min()) for mask in masks)

    @cached_property
    def has_pools(self) -> bool:
        """Only a random draw can be averaged over, and only by a pool at least as large."""
        drawn = self.kind == self.split.options["negatives"] == "uniform-pairs"
        sizes = pool_sizes(self.split)
        return drawn and all(size >= len(self.negatives[part]) for part, size in sizes.items())

    @cached_property
    def pools(self) -> dict[str, Tensor]:
        drawn = {part: pairs.to(self.device) for part, pairs in pools(self.split).items()}
        return drawn | {"train": drawn["valid"]}

    @property
    def default_metrics(self) -> list[str]:
        hits = [f"hits@{k}" for k in (10, 20, 50, 100) if k <= self.fewest_negatives]
        return [*(_EXPECTED + name for name in hits if self.has_pools), *hits, "mrr", "auc"]

    @property
    def default_monitor(self) -> str:
        # Among a few dozen negatives, Hits@20 is soon 1 and then tells no epochs apart.
        return _EXPECTED * self.has_pools + "hits@20" if self.fewest_negatives >= 200 else "auc"

    @classmethod
    def affordable(cls, metric: str, model: type[Model | Reference]) -> str:
        costly = issubclass(model, Model) and model.costly_pairs
        return metric.removeprefix(_EXPECTED) if costly else metric

    def metric_checker(self) -> Callable[[str], str]:
        return partial(_checked, self.fewest_negatives, self.has_pools)

    def evaluate(self, model: ScoresPairs, part: str, metrics: Sequence[str]) -> dict[str, float]:
        return _Scored(self, model, part).means(metrics)

    def test(self, model: ScoresPairs, metrics: Sequence[str]) -> Tested:
        """The breakdown is by the degree of each edge's less connected end."""
        scored, name = _Scored(self, model, "test"), self.default_monitor.removeprefix(_EXPECTED)
        values = scored.per_edge(name)
        groups = thirds(self.graph.degrees[self.edges["test"]].amin(1))
        breakdown = {
            f"{name}/{label}_degree": values[groups == index].mean().item()
            for index, label in enumerate(("low", "middle", "high"))
            if (groups == index).any()
        }
        return Tested(scored.means(metrics), breakdown)


class _Scored:
    """A model on one part. Each set of pairs is scored once, and only if a metric needs it."""

    def __init__(self, task: Link, model: ScoresPairs, part: str) -> None:
        self.task, self.model, self.part = task, model, part
        self.edges, self.negatives = task.edges[part], task.negatives[part]
        self.positive = _scores(model, self.edges)

    @cached_property
    def negative(self) -> Tensor:
        return _scores(self.model, self.negatives)

    @cached_property
    def among_negatives(self) -> Standing:
        if self.task.kind == "heart":
            return heart_standing(self.model, self.edges, self.positive, self.negatives)
        return Standing.among_shared(self.positive, self.negative)

    @cached_property
    def in_pool(self) -> Standing:
        return Standing.among_shared(self.positive, _scores(self.model, self.task.pools[self.part]))

    def per_edge(self, name: str) -> Tensor:
        if name.startswith(_EXPECTED):
            return self.in_pool.expected_hits(int(name.partition("@")[2]), len(self.negatives))
        return self.among_negatives.metric(name)

    def means(self, metrics: Sequence[str]) -> dict[str, float]:
        official, options = self.task.kind == "official", self.task.split.options
        return {
            name: ogb_hits(options["evaluator"], int(name[5:]), self.positive, self.negative)
            if official and name.startswith("hits@")
            else self.per_edge(name).mean().item()
            for name in metrics
        }


def _checked(negatives: int, has_pools: bool, name: str) -> str:
    match = re.fullmatch(r"mrr|auc|(expected-)?hits@([1-9]\d{0,8})", name.strip().lower())
    if not match:
        raise InputError(
            f"Unknown metric {name!r}. Link prediction has expected-hits@K, hits@K, mrr and auc."
        )
    if int(match[2] or 1) > negatives:
        raise InputError(
            f"{match[0]} would be 1 whatever the scores: this split has only "
            f"{negatives:,} negatives to rank against."
        )
    if match[1] and not has_pools:
        raise InputError(
            f"{match[0]} averages over a split's own draw of uniform pairs. These negatives are "
            f"fixed, of another kind, or too many to average over. Use hits@{match[2]}."
        )
    return match[0]


@torch.no_grad()
def _scores(model: ScoresPairs, pairs: Tensor) -> Tensor:
    return finite(model.score(pairs[:, 0], pairs[:, 1:])[:, 0])
