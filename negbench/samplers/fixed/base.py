"""Samplers that never look at the model, and so may keep their negatives for many epochs."""

from abc import abstractmethod
from typing import ClassVar, Literal

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from negbench.core.settings import Count, Settings
from negbench.kernels.sampling.non_neighbours import check_size
from negbench.losses.negatives import Law, Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler
from negbench.samplers.negatives import FreeNegatives

Refresh = PositiveInt | Literal["never"]


class Pool(nn.Module):
    """k stored negatives for each positive."""

    positives: Tensor
    anchors: Tensor
    targets: Tensor
    valid: Tensor

    def __init__(self, positives: Tensor, k: int, free: bool) -> None:
        super().__init__()
        check_size(len(positives), k)
        self.free = free  # whether a negative may have another anchor than its positive's
        self.register_buffer("positives", positives.clone())
        for name, dtype in (
            ("anchors", torch.long),
            ("targets", torch.long),
            ("valid", torch.bool),
        ):
            self.register_buffer(name, positives.new_zeros(len(positives), k, dtype=dtype))

    def put(self, batch: Batch, negatives: Negatives) -> None:
        drawn = *negatives.pairs(batch), negatives.valid
        for kept, new in zip((self.anchors, self.targets, self.valid), drawn, strict=True):
            kept.index_copy_(0, batch.rows, new)

    def take(self, batch: Batch, law: Law | None = None) -> Negatives:
        targets, valid = (kept.index_select(0, batch.rows) for kept in (self.targets, self.valid))
        if self.free:
            return FreeNegatives(targets, valid, anchors=self.anchors[batch.rows])
        return Negatives(targets, valid, law)


class FixedSampler(Sampler):
    """The RANS paper's -S is `refresh=never`, and its -D a number of epochs."""

    class Config(Settings):
        k: Count = 1
        refresh: Refresh = 1

    config: Config
    draws_whole_epochs: ClassVar[bool] = False  # true where one large draw beats many small ones
    law: Law | None = None  # of its draws, if it offers log-probabilities

    def setup(self) -> None:
        kept = self.config.refresh != 1 or self.draws_whole_epochs
        self.pool = Pool(self.graph.edges, self.config.k, not self.keeps_anchor) if kept else None

    @abstractmethod
    def draw(self, anchors: Tensor) -> Negatives:
        """k new negatives for each anchor."""

    def positives(self, epoch: int) -> Tensor:
        if self.pool is None:
            return super().positives(epoch)
        refresh = self.config.refresh
        if epoch == 0 or (refresh != "never" and epoch % refresh == 0):
            self.pool.positives.copy_(super().positives(epoch))
            everything = Batch.of(self.pool.positives)
            self.pool.put(everything, self.draw(everything.anchors))
        return self.pool.positives

    def sample(self, batch: Batch, scorer: View) -> Negatives:
        return self.draw(batch.anchors) if self.pool is None else self.pool.take(batch, self.law)
