"""Next-item recommendation: given a user's history, rank the whole catalogue for what comes next.

In each held-out part a user's last event is the target, and all their earlier ones are the history.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from negbench.core.component import Capability
from negbench.data.dataset import PARTS, Array
from negbench.kernels.graph import PairSet
from negbench.kernels.histories import Histories, Windows
from negbench.models.batch import Batch, HistoryBatch
from negbench.models.sequential.base import ReadsHistories
from negbench.models.view import ScoresAll
from negbench.results.config import Training
from negbench.tasks.recommend.task import Recommend


class NextItem(Recommend):
    default_model = "sasrec"
    default_loss = "bce"
    graph: Histories

    def _training_graph(self) -> Histories:
        return self._graph_of("train")

    def _with_validation(self) -> Histories:
        return self._graph_of("train", "valid")

    def _graph_of(self, *parts: str) -> Histories:
        split = self.split
        return Histories(
            self._events(*parts),
            (split.n_users, len(split.ids) - split.n_users),
            self.device,
            times=self._in_order(parts, "_times"),
            item_features=self.given("item_features"),
            propensity=self._given_propensity(),
            **split.options,
        )

    def _events(self, *parts: str) -> Array:
        """Users and items, each numbered from 0."""
        events = self._in_order(parts)
        events[:, 1] -= self.split.n_users
        return events

    def _in_order(self, parts: Sequence[str], suffix: str = "") -> Array:
        """These parts' arrays as one, by user and then by time."""
        arrays = self.split.arrays
        order = np.concatenate([arrays[part][:, 0] for part in parts]).argsort(kind="stable")
        return np.concatenate([arrays[part + suffix] for part in parts]).take(order, axis=0)

    def _set_out(self) -> None:
        self.activity = self.graph.events[:, 0].bincount(minlength=self.split.n_users)
        self.seen, self.held_out, self.windows = {}, {}, {}
        for count, part in enumerate(PARTS[1:], 2):
            events = self._events(*PARTS[:count])
            lengths = np.bincount(events[:, 0], minlength=self.split.n_users)
            judged = np.isin(np.arange(len(lengths)), self.split.arrays[part][:, 0]) & (lengths > 1)
            lasts = lengths.cumsum() - 1
            before = np.delete(events, lasts[judged], axis=0)
            self.held_out[part] = self._as_set(events[lasts[judged]])
            self.seen[part] = self._as_set(before if self.graph.filter_seen else before[:0])
            read = np.minimum(lengths - 1, self.graph.window)
            self.windows[part] = Windows(events[:, 1], lasts - read, read, self.device)

    def _as_set(self, events: Array) -> PairSet:
        pairs = torch.tensor(events, device=self.device)
        return PairSet.of_distinct(pairs, self.split.n_users, self.graph.n_targets)

    @property
    def offers(self) -> tuple[str, ...]:
        parts = {
            Capability.PROPENSITIES: self.graph.propensity,
            Capability.FEATURES: self.graph.item_features,
        }
        given = (name for name, part in parts.items() if part is not None)
        return Capability.EDGES, Capability.TIMES, *given

    def batches(
        self, positives: Tensor, settings: Training, order: torch.Generator
    ) -> Iterator[Batch]:
        """`batch_size` users with all their pairs, in random order. One copy reaches the host."""
        graph, device = self.graph, self.device
        rows = torch.randperm(len(positives), generator=order, device=device)
        users, owners = graph.users[positives[rows, 0]].unique(return_inverse=True)
        turns = torch.randperm(len(users), generator=order, device=device) // settings.batch_size
        steps, by_step = turns[owners].sort(stable=True)
        whole, sizes = Batch.of(positives, rows[by_step]), steps.bincount().tolist()
        on_host = np.split(whole.anchors.cpu().numpy(), np.cumsum(sizes)[:-1])
        packed = graph.windows.packed(list(map(graph.queries, on_host)))
        pieces = (tensor.split(sizes) for tensor in (whole.anchors, whole.positives, whole.rows))
        return map(HistoryBatch, *pieces, *zip(*packed, strict=True))

    def steps_per_epoch(self, batch_size: int) -> int:
        return self.split.n_users // batch_size

    def false_negatives(self) -> Callable[[Tensor, Tensor], Tensor]:
        graph, held_out = self.graph, self._as_set(self._events("valid", "test"))
        return lambda anchors, targets: held_out.contains(
            graph.users[anchors], targets - graph.first_target
        )

    @property
    def default_metrics(self) -> list[str]:
        return ["ndcg@10", "hr@10"]

    @property
    def default_monitor(self) -> str:
        return "ndcg@10"

    def for_users(self, model: ScoresAll, part: str) -> ScoresAll:
        """A model that reads no history ranks alike after any."""
        return _After(model, self.windows[part]) if isinstance(model, ReadsHistories) else model


@dataclass(frozen=True)
class _After:
    """A model of histories as one of users."""

    model: ReadsHistories
    windows: Windows  # one for each user

    def score_blocks(self, anchors: Tensor, width: int) -> Iterable[Tensor]:
        users = anchors.cpu().numpy()
        scorer = self.model.after(self.windows.in_pieces(users, self.windows.lengths[users] - 1))
        return scorer.score_blocks(torch.arange(len(users), device=anchors.device), width)
