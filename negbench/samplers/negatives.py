"""A batch of positives, and the shapes that its negatives can take."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import pad

from negbench.kernels.graph import Graph
from negbench.kernels.sampling.non_neighbours import outside
from negbench.models.view import View


@dataclass(frozen=True, eq=False)
class Batch:
    anchors: Tensor  # (batch,)
    positives: Tensor  # (batch,)
    rows: Tensor  # (batch,) each pair's place in the epoch's positives

    @classmethod
    def of(cls, pairs: Tensor, rows: Tensor | None = None) -> "Batch":
        rows = torch.arange(len(pairs), device=pairs.device) if rows is None else rows
        anchors, positives = pairs.index_select(0, rows).T.contiguous()
        return cls(anchors, positives, rows)

    def head(self, n: int) -> "Batch":
        return Batch(self.anchors[:n], self.positives[:n], self.rows[:n])

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class Negatives:
    """Targets for each anchor of the batch."""

    targets: Tensor  # (batch, k)
    valid: Tensor  # (batch, k); where false, the target is only a placeholder
    log_probability: Tensor | None = None  # of each draw, where it is known

    def head(self, n: int) -> Self:
        """Those of the batch's first n rows."""
        by_row = {k: v[:n] for k, v in vars(self).items() if isinstance(v, Tensor) and v.ndim > 1}
        return replace(self, **by_row)

    def pairs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Both ends (batch, k) of every negative."""
        return batch.anchors[:, None].expand_as(self.valid), self.targets.expand_as(self.valid)

    def scores(self, batch: Batch, model: View) -> tuple[Tensor, Tensor]:
        """The positives' scores (batch,) and the negatives' (batch, k)."""
        listed = torch.cat([batch.positives[:, None], self.targets], 1)
        return _parted(model.score(batch.anchors, listed))

    def counts(self) -> Tensor:
        """Each row's number of valid negatives (batch,)."""
        return self.valid.sum(1, dtype=torch.int32)

    def squared_norm(self, batch: Batch, model: View) -> Tensor:
        """The sum over the batch's learned rows, once per occurrence.

        A positive's negatives count as one together, so that `l2` is as strong for every sampler.
        """
        nodes = torch.cat([batch.anchors[:, None], batch.positives[:, None], self.targets], 1)
        return model.squared_norm(nodes, pad(self._shares, (2, 0), value=1))

    @property
    def _shares(self) -> Tensor:
        return self.valid / self.valid.shape[1]


@dataclass(frozen=True, eq=False, kw_only=True)
class FreeNegatives(Negatives):
    """Pairs with anchors of their own."""

    anchors: Tensor  # (batch, k)

    def pairs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return self.anchors, self.targets

    def scores(self, batch: Batch, model: View) -> tuple[Tensor, Tensor]:
        return _parted(model.score_each(*self._with_positives(batch)))

    def squared_norm(self, batch: Batch, model: View) -> Tensor:
        nodes = torch.stack(self._with_positives(batch))
        return model.squared_norm(nodes, pad(self._shares, (1, 0), value=1))

    def _with_positives(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return (
            torch.cat([batch.anchors[:, None], self.anchors], 1),
            torch.cat([batch.positives[:, None], self.targets], 1),
        )


class SharedNegatives(Negatives):
    """One set of `targets` (k,) for the whole batch; `valid` says who may use which."""

    def scores(self, batch: Batch, model: View) -> tuple[Tensor, Tensor]:
        return _positive_scores(batch, model), model.score_shared(batch.anchors, self.targets)

    def squared_norm(self, batch: Batch, model: View) -> Tensor:
        nodes = torch.cat([batch.anchors, batch.positives, self.targets])
        weights = torch.ones_like(nodes, dtype=torch.float)
        weights[2 * len(batch) :].fill_(len(batch) / len(self.targets))
        return model.squared_norm(nodes, weights)


class AllNegatives(SharedNegatives):
    """Every non-neighbour of each anchor. The mask is built only if someone reads it."""

    def __init__(self, graph: Graph, anchors: Tensor) -> None:
        self.graph, self.anchors = graph, anchors
        targets = torch.arange(graph.first_target, graph.n_nodes, device=graph.device)
        object.__setattr__(self, "targets", targets)

    @cached_property
    def valid(self) -> Tensor:
        return outside(self.graph.forbidden, self.anchors, self.targets)

    def head(self, n: int) -> Self:
        return type(self)(self.graph, self.anchors[:n])

    def counts(self) -> Tensor:
        return len(self.targets) - self.graph.forbidden.lengths[self.anchors]


@dataclass(frozen=True, eq=False, kw_only=True)
class MixedNegatives(Negatives):
    """Made-up embeddings, which carry gradients. `targets` are the nodes behind the first layer."""

    layers: list[Tensor]  # each (batch, k, dim)

    def head(self, n: int) -> Self:
        return replace(super().head(n), layers=[layer[:n] for layer in self.layers])

    def scores(self, batch: Batch, model: View) -> tuple[Tensor, Tensor]:
        vectors = sum(self.layers[1:], self.layers[0]) / len(self.layers)
        return _positive_scores(batch, model), model.score_vectors(batch.anchors, vectors)

    def squared_norm(self, batch: Batch, model: View) -> Tensor:
        nodes = torch.cat([batch.anchors, batch.positives])
        own = model.squared_norm(nodes, nodes.new_ones((), dtype=torch.float))
        return own + (self.layers[0].square().sum(-1) * self._shares).sum()


def _positive_scores(batch: Batch, model: View) -> Tensor:
    return model.score_each(batch.anchors, batch.positives)


def _parted(scores: Tensor) -> tuple[Tensor, Tensor]:
    """The first column and the rest. Slices would each have a zeroed gradient of the whole."""
    positive, negative = scores.split_with_sizes([1, scores.shape[1] - 1], 1)
    return positive.squeeze(1), negative
