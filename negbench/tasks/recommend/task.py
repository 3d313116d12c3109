"""Recommendation: rank all unseen items for every user who has a held-out one."""

import re
from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor

from negbench.data.splits.split import Split
from negbench.errors import InputError
from negbench.kernels.embedding.topk import hits_in, top_unseen
from negbench.kernels.graph import PairSet
from negbench.models.view import ScoresAll
from negbench.tasks.base import Task, Tested, thirds
from negbench.tasks.recommend.metrics import RANKING_METRICS

_CPU_TILE = 512  # users and items whose scores stay in the cache
_GPU_SCORES_AT_ONCE = 2**26


class Recommend(Task[ScoresAll]):
    default_model = "lightgcn"
    default_sampler = "uniform"
    default_loss = "bpr"
    defaults = {"monitor_users": 8192}
    floor = "most-popular"
    refits = True

    def __init__(self, split: Split, device: torch.device) -> None:
        super().__init__(split, device)
        self._set_out()

    def _set_out(self) -> None:
        """Each user's number of training pairs, and for each part what is left out and sought."""
        self.activity = self.graph.degrees[: self.graph.n_anchors]
        self.seen = {"valid": self.by_user("train"), "test": self.by_user("train", "valid")}
        self.held_out = {part: self.by_user(part) for part in self.seen}

    def by_user(self, *parts: str) -> PairSet:
        pairs = torch.cat([self.tensor(part) for part in parts])
        pairs[:, 1] -= self.graph.first_target
        return PairSet.of(pairs, self.graph.n_anchors, self.graph.n_targets)

    @property
    def default_metrics(self) -> list[str]:
        return ["recall@20", "ndcg@20", "hr@20"]

    @property
    def default_monitor(self) -> str:
        return "recall@20"

    def metric_checker(self) -> Callable[[str], str]:
        return lambda name: "{}@{}".format(*_parse(name))

    def evaluate(self, model: ScoresAll, part: str, metrics: Sequence[str]) -> dict[str, float]:
        per_user = self.per_user(model, part, metrics)
        return {name: values.mean().item() for name, values in per_user.items()}

    def monitored(self, model: ScoresAll, part: str, metric: str, at_most: int | None) -> float:
        return self.per_user(model, part, [metric], at_most)[metric].mean().item()

    def per_user(
        self, model: ScoresAll, part: str, metrics: Sequence[str], at_most: int | None = None
    ) -> dict[str, Tensor]:
        depth = max(k for _, k in map(_parse, metrics))
        chunks = [
            self._measure(part, users, hits, metrics)
            for users, _, hits in self._lists(model, part, depth, at_most)
        ]
        return {name: torch.cat([chunk[name] for chunk in chunks]) for name in metrics}

    def test(self, model: ScoresAll, metrics: Sequence[str]) -> Tested:
        depth = max(20, *(k for _, k in map(_parse, metrics)))
        users, top, hits = map(torch.cat, zip(*self._lists(model, "test", depth), strict=True))
        per_user = self._measure("test", users, hits, metrics)
        return Tested(
            {name: values.mean().item() for name, values in per_user.items()},
            self._breakdown(users, top[:, :20], hits[:, :20]),
            {name: values.float() for name, values in per_user.items()},
        )

    def _measure(
        self, part: str, users: Tensor, hits: Tensor, metrics: Sequence[str]
    ) -> dict[str, Tensor]:
        relevant = self.held_out[part].lengths[users]
        return {
            name: RANKING_METRICS[kind](hits[:, :k].double(), relevant)
            for name, (kind, k) in zip(metrics, map(_parse, metrics), strict=True)
        }

    def _breakdown(self, users: Tensor, top: Tensor, hits: Tensor) -> dict[str, float]:
        """Item groups hold a third of the training pairs each; user groups a third of the users."""
        graph, held_out = self.graph, self.held_out["test"]
        figures = {"coverage@20": len(top[top >= 0].unique()) / graph.n_targets}

        popularity = graph.degrees[graph.first_target :]
        of_item = thirds(popularity, popularity)
        for index, label in enumerate(("tail", "middle", "head")):
            if wanted := (of_item[held_out.columns] == index).sum().item():
                found = (of_item[top[hits]] == index).sum().item()
                figures[f"recall@20/{label}_items"] = found / wanted

        recalls, of_user = (
            hits.sum(1).double() / held_out.lengths[users],
            thirds(self.activity[users]),
        )
        for index, label in enumerate(("light", "middle", "heavy")):
            if (of_user == index).any():
                figures[f"recall@20/{label}_users"] = recalls[of_user == index].mean().item()
        return figures

    def for_users(self, model: ScoresAll, part: str) -> ScoresAll:
        """The scorer whose anchors are the split's users, as they are judged in this part."""
        return model

    @torch.no_grad()
    def _lists(
        self, model: ScoresAll, part: str, k: int, at_most: int | None = None
    ) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """In chunks: users, their best k items, and which of those are held-out ones."""
        model = self.for_users(model, part)
        held_out, chunk, width = self.held_out[part], _CPU_TILE, _CPU_TILE
        if self.device.type != "cpu":
            width = self.graph.n_targets
            chunk = max(1, _GPU_SCORES_AT_ONCE // width)
        judged = held_out.lengths.nonzero()[:, 0]
        if at_most and at_most < len(judged):
            chosen = torch.randperm(len(judged), generator=torch.Generator().manual_seed(0))
            judged = judged[chosen[:at_most].to(self.device)]
        for users in judged.split(chunk):
            top = top_unseen(model.score_blocks(users, width), self.seen[part], users, k)
            yield users, top, hits_in(top, held_out, users)


def _parse(name: str) -> tuple[str, int]:
    match = re.fullmatch(r"([a-z]+)@([1-9]\d{0,8})", name.strip().lower())
    if not match or match[1] not in RANKING_METRICS:
        known = ", ".join(f"{kind}@K" for kind in RANKING_METRICS)
        raise InputError(f"Unknown metric {name!r}. Recommendation has {known}, for any K from 1.")
    return match[1], int(match[2])
