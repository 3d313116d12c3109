"""The other shapes that a batch's negatives can take."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import pad
from torch.utils.checkpoint import checkpoint

from negbench.kernels.embedding.dot_products import score_pairs
from negbench.kernels.graph import PairSet
from negbench.kernels.logsumexp import logsumexp_of_products
from negbench.kernels.sampling.distinct import distinct
from negbench.kernels.sampling.masks import outside_and_counts
from negbench.kernels.sampling.non_neighbours import MAX_NEGATIVES_AT_ONCE, check_size
from negbench.kernels.sampling.weighted_draws import blocks
from negbench.kernels.tiles import ROWS, Reduction, reduce_products, rows_at_once
from negbench.losses.negatives import Law, Negatives, first_and_rest
from negbench.models.batch import Batch
from negbench.models.view import View

_MOST_SCORES_KEPT = 2**28  # for the backward pass, which computes them again if there are more


@dataclass(frozen=True, eq=False, kw_only=True)
class FreeNegatives(Negatives):
    """Pairs with anchors of their own."""

    anchors: Tensor  # (batch, k)

    def pairs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return self.anchors, self.targets

    def scores(self, batch: Batch, scorer: View) -> tuple[Tensor, Tensor]:
        return first_and_rest(scorer.score_each(*self.listed(batch)))

    def squared_norm(self, batch: Batch, scorer: View) -> Tensor:
        nodes = torch.stack(self.listed(batch))
        return scorer.squared_norm(nodes, pad(self._shares, (1, 0), value=1))

    def listed(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return (
            torch.cat([batch.anchors[:, None], self.anchors], 1),
            torch.cat([batch.positives[:, None], self.targets], 1),
        )


class SharedNegatives(Negatives):
    """One set of `targets` (k,) for the whole batch; `valid` says who may use which."""

    def scores(self, batch: Batch, scorer: View) -> tuple[Tensor, Tensor]:
        return _positive_scores(batch, scorer), scorer.score_shared(batch.anchors, self.targets)

    def squared_norm(self, batch: Batch, scorer: View) -> Tensor:
        nodes = torch.cat([batch.anchors, batch.positives, self.targets])
        weights = torch.ones_like(nodes, dtype=torch.float)
        weights[2 * len(batch) :].fill_(len(batch) / len(self.targets))
        return scorer.squared_norm(nodes, weights)


class SharedOutside(SharedNegatives):
    """Shared targets, of which each anchor takes those that are not `forbidden` to it.

    An anchor's rows then have one mask and one softmax sum, which are worked out once. From one
    anchor to another, the chances under `law` may differ only by a common factor.
    """

    def __init__(
        self, forbidden: PairSet | None, anchors: Tensor, targets: Tensor, law: Law | None = None
    ) -> None:
        self.forbidden, self.anchors = forbidden, anchors
        vars(self).update(targets=targets, law=law)
        self._counts: Tensor | None = None

    def _mask(self, anchors: Tensor) -> tuple[Tensor, Tensor]:
        if self.forbidden is not None:
            return outside_and_counts(self.forbidden, anchors, self.targets)
        check_size(len(anchors), k := len(self.targets))
        everything = anchors.new_ones(len(anchors), k, dtype=torch.bool)
        return everything, anchors.new_full(anchors.shape, k, dtype=torch.int32)

    @cached_property
    def valid(self) -> Tensor:
        valid, self._counts = self._mask(self.anchors)
        return valid

    def head(self, n: int) -> Self:
        return type(self)(self.forbidden, self.anchors[:n], self.targets, self.law)

    def counts(self) -> Tensor:
        if self._counts is None:
            pieces = blocks(self.anchors, len(self.targets))
            self._counts = torch.cat([self._mask(piece)[1] for piece in pieces])
        return self._counts

    def softmax_terms(
        self, batch: Batch, scorer: View, scale: float, corrected: bool = False
    ) -> tuple[Tensor, Tensor]:
        if scorer.has_decoder:
            return super().softmax_terms(batch, scorer, scale, corrected)
        log_q = self.known_law(batch.anchors[:1], self.targets)[0] if corrected else None
        bias = None if log_q is None else log_q / -scale
        terms = partial(logsumexp_of_products, scale=scale, bias=bias)
        positive, sums = self._in_pieces(batch, scorer, terms)
        if log_q is not None:
            sums = sums + log_q[0] - self.known_law(batch.anchors, self.targets[:1])[:, 0]
        return scale * positive, sums

    def reduced(
        self, batch: Batch, scorer: View, reduction: Reduction, gaps: float | None = None
    ) -> tuple[Tensor, Tensor]:
        if scorer.has_decoder:
            return super().reduced(batch, scorer, reduction, gaps)
        return self._in_pieces(batch, scorer, partial(reduce_products, reduction=reduction), gaps)

    def _in_pieces(
        self,
        batch: Batch,
        scorer: View,
        of_products: Callable[[Tensor, Tensor, Tensor], Tensor],
        gaps: float | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The positives' scores, and `of_products` of the anchors, the targets and their mask."""
        rows = torch.arange(len(batch), device=batch.rows.device)
        merged = rows.is_cpu and not scorer.by_row and gaps is None
        anchors, places = _distinct(batch.anchors) if merged else (batch.anchors, rows)
        left, right = scorer.anchor_vectors(anchors), scorer.vectors(self.targets)
        positives, columns = distinct(batch.positives)
        positive = score_pairs(left, scorer.vectors(positives), places, columns[:, None])
        if gaps is not None:  # one more column subtracts the positive's score within the product
            left, right = gaps * torch.cat([left, positive], 1), pad(right, (0, 1), value=-1)

        def piece(block: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
            valid, counts = self._mask(block)
            return of_products(vectors, right, valid), counts

        recomputed = len(anchors) * len(right) > _MOST_SCORES_KEPT and torch.is_grad_enabled()
        each = partial(checkpoint, piece, use_reentrant=False) if recomputed else piece
        size = rows_at_once(len(anchors), len(right), 2**24 if rows.is_cpu else 2**26)
        size = max(1, min(size, MAX_NEGATIVES_AT_ONCE // len(right)))
        pieces = map(each, anchors.split(size), left.split(size))
        values, counts = map(torch.cat, zip(*pieces, strict=True))
        self._counts = counts.index_select(0, places)
        return positive.view(-1), values.index_select(0, places) if merged else values


def _distinct(anchors: Tensor) -> tuple[Tensor, Tensor]:
    """With the first ones again, up to a number for which products have a plan."""
    once, places = distinct(anchors)
    return torch.cat([once, once[: -len(once) % ROWS]]), places


@dataclass(frozen=True, eq=False, kw_only=True)
class MixedNegatives(Negatives):
    """Made-up embeddings, which carry gradients. `targets` are the nodes behind the first layer."""

    layers: list[Tensor]  # each (batch, k, dim)

    def head(self, n: int) -> Self:
        return replace(super().head(n), layers=[layer[:n] for layer in self.layers])

    def scores(self, batch: Batch, scorer: View) -> tuple[Tensor, Tensor]:
        vectors = sum(self.layers[1:], self.layers[0]) / len(self.layers)
        return _positive_scores(batch, scorer), scorer.score_vectors(batch.anchors, vectors)

    def squared_norm(self, batch: Batch, scorer: View) -> Tensor:
        nodes = torch.cat([batch.anchors, batch.positives])
        own = scorer.squared_norm(nodes, nodes.new_ones((), dtype=torch.float))
        return own + (self.layers[0].square().sum(-1) * self._shares).sum()


def _positive_scores(batch: Batch, scorer: View) -> Tensor:
    return scorer.score_each(batch.anchors, batch.positives)
