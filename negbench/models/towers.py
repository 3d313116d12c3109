"""A scorer with no table of all nodes: some anchors' query vectors, and a tower for the items."""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from negbench.errors import InputError
from negbench.kernels.dense import linear
from negbench.kernels.embedding.dot_products import score_pairs
from negbench.kernels.embedding.gather import gather, unit_rows
from negbench.kernels.embedding.penalty import squared_norm
from negbench.kernels.graph import Graph
from negbench.models.view import View


class Towers(View):
    """Dot products of `queries` (n, dim), one for each of `anchors` (n,), with items' vectors.

    `items` is their table (items, dim), or a function from distinct item numbers (m,), counted
    from 0, to vectors (m, dim). The function is asked only for the items that get scored.
    """

    by_row = True

    def __init__(
        self,
        graph: Graph,
        anchors: Tensor,
        queries: Tensor,
        items: Tensor | Callable[[Tensor], Tensor],
    ) -> None:
        if anchors.ndim != 1 or queries.ndim != 2 or len(queries) != len(anchors):
            raise InputError(
                f"Towers needs anchors (n,) and a query (n, dim) for each, not {[*anchors.shape]} "
                f"and {[*queries.shape]}."
            )
        self.graph, self.first_target = graph, graph.first_target
        self.anchors, self.queries, self.items = anchors, queries, items

    @property
    def has_decoder(self) -> bool:
        return type(self).score is not Towers.score

    def anchor_vectors(self, anchors: Tensor) -> Tensor:
        own = self.queries if anchors is self.anchors else gather(self.queries, self._rows(anchors))
        return unit_rows(own) if self.cosine else own

    def _rows(self, anchors: Tensor) -> Tensor:
        """Of an anchor with several rows, the first."""
        known, rows = self._sorted
        places = torch.searchsorted(known, anchors.contiguous()).clamp_(max=len(known) - 1)
        if anchors.is_cpu and not torch.equal(known[places], anchors):
            raise InputError("The sampler scores anchors outside the batch, which have no query.")
        return rows[places]

    @cached_property
    def _sorted(self) -> tuple[Tensor, Tensor]:
        known, rows = self.anchors.sort(stable=True)
        return known, rows

    def table(self, targets: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        if callable(self.items):
            nodes, rows = targets.unique(return_inverse=True)
            vectors = self.items(nodes - self.first_target)
            if vectors.shape != (wanted := (len(nodes), self.queries.shape[1])):
                raise InputError(f"The item tower gave {[*vectors.shape]} in place of {[*wanted]}.")
        elif self.cosine and 2 * targets.numel() < len(self.items):
            nodes = targets.flatten()
            vectors = gather(self.items, nodes - self.first_target)
            rows = torch.arange(len(nodes), device=nodes.device).view(targets.shape)
        else:
            nodes, vectors, rows = self._targets(), self.items, targets - self.first_target
        return nodes, unit_rows(vectors) if self.cosine else vectors, rows

    def vectors(self, nodes: Tensor) -> Tensor:
        """Of targets alone."""
        return gather(*self.table(nodes)[1:])

    def score(self, anchors: Tensor, targets: Tensor) -> Tensor:
        left, (_, right, columns) = self.anchor_vectors(anchors), self.table(targets)
        # Without a kernel, all scores take less memory than each row's own vectors would.
        if not left.is_cpu and targets.shape[1] * left.shape[1] > 2 * len(right):
            return linear(left, right).gather(1, columns)
        return score_pairs(left, right, torch.arange(len(left), device=left.device), columns)

    def _targets(self) -> Tensor:
        return torch.arange(self.first_target, self.graph.n_nodes, device=self.graph.device)

    @property
    def target_embeddings(self) -> Tensor:
        return self.table(self._targets())[1]

    @cached_property
    def embeddings(self) -> Tensor:
        """For a part that wants one table after all. It is slow, and other anchors get zeros."""
        anchors, queries = self.anchors, self.anchor_vectors(self.anchors)
        firsts = self._rows(anchors) == torch.arange(len(anchors), device=anchors.device)
        table = queries.new_zeros(self.first_target, queries.shape[1])
        table = table.index_add(0, anchors, queries * firsts[:, None])
        return torch.cat([table, self.target_embeddings])

    @property
    def layers(self) -> list[Tensor]:
        return [self.embeddings]

    def squared_norm(self, nodes: Tensor, weights: Tensor) -> Tensor:
        """Of the items alone: a query is no row of parameters."""
        unscaled = copy(self)
        unscaled.cosine = False
        _, vectors, rows = unscaled.table(nodes.clamp(min=self.first_target))
        return squared_norm(vectors, rows, weights * (nodes >= self.first_target))

    def by_cosine(self) -> Self:
        view = copy(self)
        vars(view).pop("embeddings", None)
        view.cosine = True
        return view
