"""The positives of one training step."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from negbench.kernels.embedding.gather import ends_of


@dataclass(frozen=True, eq=False)
class Batch:
    anchors: Tensor  # (batch,)
    positives: Tensor  # (batch,)
    rows: Tensor  # (batch,) each pair's place in the epoch's positives

    @classmethod
    def of(cls, pairs: Tensor, rows: Tensor | None = None) -> "Batch":
        rows = torch.arange(len(pairs), device=pairs.device) if rows is None else rows
        anchors, positives = ends_of(pairs, rows)
        return cls(anchors, positives, rows)

    def head(self, n: int) -> "Batch":
        return Batch(self.anchors[:n], self.positives[:n], self.rows[:n])

    def copy(self) -> "Batch":
        return type(self)(*(tensor.clone() for tensor in vars(self).values()))

    def __len__(self) -> int:
        return self.rows.shape[0]


@dataclass(frozen=True, eq=False)
class HistoryBatch(Batch):
    """With the events that its anchors stand for, as in `Packed`."""

    items: Tensor
    positions: Tensor
    read_at: Tensor


def shuffled_batches(
    pairs: Tensor, size: int, order: torch.Generator, together: int = 1
) -> Iterator[Batch]:
    """With `together`, an anchor's pairs are dealt out in random runs of up to that many."""
    shuffled = torch.randperm(len(pairs), generator=order, device=pairs.device)
    if together > 1:
        by_anchor = shuffled[pairs[shuffled, 0].int().argsort(stable=True)]
        whole = len(pairs) // together
        runs = by_anchor[: whole * together].view(whole, together)
        runs = runs[torch.randperm(whole, generator=order, device=pairs.device)]
        shuffled = torch.cat([runs.flatten(), by_anchor[whole * together :]])
    anchors, positives = (ends.split(size) for ends in ends_of(pairs, shuffled))
    return map(Batch, anchors, positives, shuffled.split(size))
