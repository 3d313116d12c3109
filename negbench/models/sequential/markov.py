"""A first-order chain: items by how often they followed the last one, and then by popularity."""

from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import Tensor

from negbench.core.settings import Settings
from negbench.kernels.graph import PairSet
from negbench.kernels.histories import Histories, Packed
from negbench.models.base import Reference


class Markov(Reference):
    tasks = ("next-item",)

    def __init__(self, config: Settings, graph: Histories) -> None:
        users, items, n = (
            graph.events[:, 0],
            graph.events[:, 1] - graph.first_target,
            graph.n_targets,
        )
        keys = (items[:-1] * n + items[1:])[users[:-1] == users[1:]]
        keys, counts = keys.unique(return_counts=True)
        self.steps = PairSet.of(torch.stack([keys // n, keys % n], 1), n, n)
        # Ranks in place of counts, which float32 keeps apart however large the counts are.
        popularity = graph.degrees[graph.first_target :]
        self.unfollowed = popularity.unique(return_inverse=True)[1].float()
        both = counts * n + self.unfollowed[self.steps.columns].long()
        self.followed = n + both.unique(return_inverse=True)[1].float()

    def after(self, histories: Iterable[Packed]) -> "_Chains":
        return _Chains(self, torch.cat([each.items.take(each.read_at) for each in histories]))


@dataclass(frozen=True)
class _Chains:
    model: Markov
    latest: Tensor

    def score_blocks(self, anchors: Tensor, width: int) -> Iterable[Tensor]:
        steps, latest = self.model.steps, self.latest[anchors]
        rows, items = steps.entries(latest)
        found = self.model.followed[
            torch.searchsorted(steps.keys, latest[rows] * steps.width + items)
        ]
        for first in range(0, steps.width, width):
            block = self.model.unfollowed[first : first + width].repeat(len(anchors), 1)
            inside = (items >= first) & (items < first + width)
            block[rows[inside], items[inside] - first] = found[inside]
            yield block
