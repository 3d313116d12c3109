"""Recommendation: rank all unseen items for every user who has a held-out one."""

import re
from collections.abc import Sequence

import torch
from torch import Tensor

from negbench.data.split import Split
from negbench.errors import InputError
from negbench.models.view import Ranking
from negbench.ops.graph import Rows
from negbench.ops.topk import top_unseen
from negbench.tasks.base import Task
from negbench.tasks.ranking_metrics import RANKING_METRICS

_SCORES_AT_ONCE = {"cpu": 2**22, "cuda": 2**26}


class Recommend(Task):
    default_model = "lightgcn"
    default_sampler = "uniform"
    default_loss = "bpr"
    floor = "most-popular"

    def __init__(self, split: Split, device: torch.device) -> None:
        super().__init__(split, device)
        self.seen = {"valid": self._by_user("train"), "test": self._by_user("train", "valid")}
        self.held_out = {part: self._by_user(part) for part in self.seen}

    def _by_user(self, *parts: str) -> Rows:
        pairs = torch.cat([self.tensor(part) for part in parts])
        pairs[:, 1] -= self.graph.first_target
        return Rows.of(pairs, self.graph.n_anchors, self.graph.n_targets)

    @property
    def default_metrics(self) -> list[str]:
        return ["recall@20", "ndcg@20", "hr@20"]

    @property
    def default_monitor(self) -> str:
        return "recall@20"

    def check_metric(self, name: str) -> str:
        kind, k = _parse(name)
        return f"{kind}@{k}"

    def evaluate(self, model: Ranking, part: str, metrics: Sequence[str]) -> dict[str, float]:
        per_user = self.per_user(model, part, metrics)
        return {name: values.mean().item() for name, values in per_user.items()}

    @torch.no_grad()
    def per_user(self, model: Ranking, part: str, metrics: Sequence[str]) -> dict[str, Tensor]:
        parsed = {name: _parse(name) for name in metrics}
        depth = max(k for _, k in parsed.values())
        held_out = self.held_out[part]
        relevant = held_out.lengths
        chunk = max(1, _SCORES_AT_ONCE[self.device.type] // self.graph.n_targets)
        values: dict[str, list[Tensor]] = {name: [] for name in metrics}
        for users in relevant.nonzero()[:, 0].split(chunk):
            top = top_unseen(model.score_all(users), self.seen[part], users, depth)
            hits = (held_out.contains(users[:, None], top) & (top >= 0)).double()
            for name, (kind, k) in parsed.items():
                values[name].append(RANKING_METRICS[kind](hits[:, :k], relevant[users]))
        return {name: torch.cat(chunks) for name, chunks in values.items()}


def _parse(name: str) -> tuple[str, int]:
    match = re.fullmatch(r"([a-z]+)@([1-9]\d{0,8})", name.strip().lower())
    if not match or match[1] not in RANKING_METRICS:
        known = ", ".join(f"{kind}@K" for kind in RANKING_METRICS)
        raise InputError(f"Unknown metric {name!r}. Recommendation has {known}, for any K from 1.")
    return match[1], int(match[2])
