"""What a model of histories is. It writes `read`, and has a table of `items`."""

from abc import abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np
import torch
from torch import Tensor, nn

from negbench.core.component import Capability
from negbench.kernels.embedding.gather import gather
from negbench.kernels.histories import Histories, Packed
from negbench.models.base import Model
from negbench.models.batch import Batch, HistoryBatch
from negbench.models.towers import Towers
from negbench.models.view import ScoresAll, View


@runtime_checkable
class ReadsHistories(Protocol):
    def after(self, histories: Iterable[Packed]) -> ScoresAll:
        """A scorer whose anchors 0, 1, ... are these histories' queries."""


class SequenceModel(Model):
    graph: Histories
    items: nn.Parameter  # (items, dim), which the queries are scored against
    tasks = ("next-item",)
    offers = (Capability.EMBEDDINGS, Capability.DOT_PRODUCTS)

    @classmethod
    def default_batch_size(cls, n_edges: int) -> int:
        return 128  # users

    @abstractmethod
    def read(self, items: Tensor, positions: Tensor) -> Tensor:
        """A query (rows, width, dim) for each event of a `Packed`, from its own window so far."""

    def queries(self, packed: Packed) -> Tensor:
        return gather(self.read(packed.items, packed.positions).flatten(0, 1), packed.read_at)

    def forward(self, batch: Batch | None) -> View:
        if batch is None:
            return _AnyHistory(self)
        if isinstance(batch, HistoryBatch):
            packed = Packed(batch.items, batch.positions, batch.read_at)
        else:
            (packed,) = self.graph.windows.packed([self.graph.queries(batch.anchors.cpu().numpy())])
        return Towers(self.graph, batch.anchors, self.queries(packed), self.items)


class _AnyHistory(Towers):
    """Evaluation brings its own histories, so the training ones are read only on request."""

    def __init__(self, model: SequenceModel) -> None:
        self.model, self.graph, self.items = model, model.graph, model.items
        self.anchors = torch.arange(model.graph.n_anchors, device=model.graph.device)

    @cached_property
    def queries(self) -> Tensor:  # type: ignore[override]
        graph = self.model.graph
        return self._read(graph.windows.in_pieces(*graph.queries(np.arange(graph.n_anchors))))

    def _read(self, histories: Iterable[Packed]) -> Tensor:
        return torch.cat(list(map(self.model.queries, histories)))

    def after(self, histories: Iterable[Packed]) -> ScoresAll:
        queries = self._read(histories)
        anchors = torch.arange(len(queries), device=queries.device)
        view = Towers(self.graph, anchors, queries, self.items)
        return view.by_cosine() if self.cosine else view
