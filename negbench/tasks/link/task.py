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
from negbench.models.view import ScoresPairs
from negbench.tasks.base import Task, Tested, thirds
from negbench.tasks.link.heart import heart_mask, heart_standing
from negbench.tasks.link.metrics import Standing, finite, ogb_hits
from negbench.tasks.link.negatives import HELD_OUT, evaluation_negatives


class Link(Task[ScoresPairs]):
    default_model = "gcn"
    default_sampler = "uniform-pairs"
    default_loss = "bce"
    floor = "common-neighbours"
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

    @property
    def default_metrics(self) -> list[str]:
        return [
            *(f"hits@{k}" for k in (10, 20, 50, 100) if k <= self.fewest_negatives),
            "mrr",
            "auc",
        ]

    @property
    def default_monitor(self) -> str:
        # Among a few dozen negatives, Hits@20 is soon 1 and then tells no epochs apart.
        return "hits@20" if self.fewest_negatives >= 200 else "auc"

    def metric_checker(self) -> Callable[[str], str]:
        return partial(_checked, self.fewest_negatives)

    @torch.no_grad()
    def evaluate(self, model: ScoresPairs, part: str, metrics: Sequence[str]) -> dict[str, float]:
        if self.kind != "official":
            standing = self._standing(model, part)
            return {name: standing.metric(name).mean().item() for name in metrics}
        scores = _scores(model, self.edges[part]), _scores(model, self.negatives[part])
        standing, dataset = Standing.among_shared(*scores), self.split.options["evaluator"]
        return {
            name: ogb_hits(dataset, int(name[5:]), *scores)
            if name.startswith("hits@")
            else standing.metric(name).mean().item()
            for name in metrics
        }

    def test(self, model: ScoresPairs, metrics: Sequence[str]) -> Tested:
        return Tested(self.evaluate(model, "test", metrics), self._breakdown(model))

    @torch.no_grad()
    def _breakdown(self, model: ScoresPairs) -> dict[str, float]:
        """By the degree of each test edge's less connected end."""
        name = self.default_monitor
        values = self._standing(model, "test").metric(name)
        groups = thirds(self.graph.degrees[self.edges["test"]].amin(1))
        return {
            f"{name}/{label}_degree": values[groups == index].mean().item()
            for index, label in enumerate(("low", "middle", "high"))
            if (groups == index).any()
        }

    def _standing(self, model: ScoresPairs, part: str) -> Standing:
        edges, negatives = self.edges[part], self.negatives[part]
        if self.kind == "heart":
            return heart_standing(model, edges, _scores(model, edges), negatives)
        return Standing.among_shared(_scores(model, edges), _scores(model, negatives))


def _checked(negatives: int, name: str) -> str:
    match = re.fullmatch(r"mrr|auc|hits@([1-9]\d{0,8})", name.strip().lower())
    if not match:
        raise InputError(f"Unknown metric {name!r}. Link prediction has hits@K, mrr and auc.")
    if int(match[1] or 1) > negatives:
        raise InputError(
            f"{match[0]} would be 1 whatever the scores: this split has only "
            f"{negatives:,} negatives to rank against."
        )
    return match[0]


def _scores(model: ScoresPairs, pairs: Tensor) -> Tensor:
    return finite(model.score(pairs[:, 0], pairs[:, 1:])[:, 0])
