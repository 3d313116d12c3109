"""Users' events in order, and windows of them laid side by side so that next to none is padding."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array
from negbench.kernels.graph import Graph, PairSet
from negbench.kernels.memory import check_fits

_EVENTS_AT_ONCE = 2**16  # that a model reads outside training


class Packed(NamedTuple):
    """Rows of whole windows. An event's own window is the `positions` events to its left."""

    items: Tensor  # (rows, width), numbered from 0
    positions: Tensor  # (rows, width), from 0 in each window, and 0 in the few unused places
    read_at: Tensor  # (queries,) the flat place of each query's last event


@dataclass(frozen=True, eq=False)
class Windows:
    """Runs of `items`. They stay on the host, so that a GPU never has to report a shape."""

    items: Array  # of all users' histories, end to end
    firsts: Array
    lengths: Array
    device: torch.device

    def packed(self, queries: Sequence[tuple[Array, Array]]) -> list[Packed]:
        """For each set of queries, which are windows and a position in each."""
        arrays = [array for each in queries for array in self._packed(*each)]
        sent = torch.from_numpy(np.concatenate(arrays, axis=None)).to(self.device)
        pieces = sent.split([array.size for array in arrays])
        tensors = [piece.view(array.shape) for piece, array in zip(pieces, arrays, strict=True)]
        return [Packed(*tensors[n : n + 3]) for n in range(0, len(tensors), 3)]

    def in_pieces(self, windows: Array, positions: Array) -> Iterator[Packed]:
        """Any number of queries, in their order."""
        events = self.lengths[windows] * (np.diff(windows, prepend=-1) != 0)
        cuts = np.flatnonzero(np.diff(events.cumsum() // _EVENTS_AT_ONCE)) + 1
        for piece in zip(np.split(windows, cuts), np.split(positions, cuts), strict=True):
            yield from self.packed([piece])

    def _packed(self, windows: Array, positions: Array) -> tuple[Array, Array, Array]:
        used, which = np.unique(windows, return_inverse=True)
        lengths = self.lengths[used]
        starts, shape = _side_by_side(lengths)
        steps = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
        places = starts.repeat(lengths) + steps
        items, in_window = np.zeros((2, *shape), np.int64)
        items.put(places, self.items[self.firsts[used].repeat(lengths) + steps])
        in_window.put(places, steps)
        return items, in_window, starts[which] + positions


def _side_by_side(lengths: Array) -> tuple[Array, tuple[int, int]]:
    """Flat starts in rows as wide as the longest. A row keeps taking the longest that fits."""
    order = np.argsort(lengths, kind="stable")
    waiting, sizes = order.tolist(), lengths[order].tolist()
    starts, width, rows = np.empty_like(lengths), sizes[-1], 0
    while waiting:
        filled = 0
        while fitting := bisect_right(sizes, width - filled):
            starts[waiting.pop(fitting - 1)] = rows * width + filled
            filled += sizes.pop(fitting - 1)
        rows += 1
    return starts, (rows, width)


class Histories(Graph):
    """Next-item recommendation as a graph: an anchor is a history so far, with one edge, to the
    item that came next. Targets follow the anchors, as items follow users.

    Histories are cut into windows from their ends, and an anchor is read within its window.
    """

    users: Tensor  # (anchors,) whose history each is
    latest: Tensor  # (anchors,) its last item, as a target

    def __init__(
        self,
        events: Array,  # (events, 2): users and items, each numbered from 0, by user and then time
        shape: tuple[int, int],  # the numbers of users and items
        device: torch.device,
        *,
        window: int,
        older: bool,
        filter_seen: bool,
        times: Array,
        item_features: Tensor | None = None,
        propensity: Callable[[Tensor, Tensor], Tensor] | None = None,  # of users and items
    ) -> None:
        users, items = events.T
        to_come = np.searchsorted(users, users, side="right") - 1 - np.arange(len(users))
        inputs = np.flatnonzero((to_come > 0) & (older | (to_come <= window)))
        opens = (to_come[inputs] % window == 0) | (np.diff(users[inputs], prepend=-1) != 0)
        window_of = opens.cumsum() - 1
        self.windows = Windows(items.copy(), inputs[opens], np.bincount(window_of), device)
        self.places = window_of, inputs - inputs[opens][window_of]  # each anchor's, in `windows`
        self.window, self.filter_seen, self.n_users = window, filter_seen, shape[0]
        self.item_features, self._of_users = item_features, propensity

        first = len(inputs)
        self.events = torch.tensor(events + np.array([0, first]), device=device)
        at = torch.tensor(inputs, device=device)
        self.users, self.latest = self.events[at].T.contiguous()
        edges = torch.stack([torch.arange(first, device=device), self.events[at + 1, 1]], 1)
        # The fields of a Graph are frozen, and `features` must stay unset until it is read.
        vars(self).update(edges=edges, n_nodes=first + shape[1], first_target=first)
        vars(self).update(times=torch.tensor(times[inputs + 1], device=device))
        vars(self).update(propensity=propensity and self._propensity)

    def _propensity(self, anchors: Tensor, targets: Tensor) -> Tensor:
        assert self._of_users
        return self._of_users(self.users[anchors], targets - self.first_target + self.n_users)

    @cached_property
    def features(self) -> Tensor | None:
        """An anchor has those of its last item."""
        if (own := self.item_features) is None:
            return None
        check_fits("The anchors' features", self.n_nodes * own.shape[1], self.device, "Use fewer.")
        return torch.cat([own[self.latest - self.first_target], own]).float()

    @cached_property
    def degrees(self) -> Tensor:
        """An item's is its number of training events, also where it opens a history."""
        degrees = self.events[:, 1].bincount(minlength=self.n_nodes)
        degrees[: self.first_target] = 1
        return degrees

    @cached_property
    def forbidden(self) -> PairSet:
        """The next item. If seen ones are never ranked, all the user's training items too."""
        if not self.filter_seen:
            return PairSet.of(self.edges, self.n_anchors, self.n_nodes)
        by_user = PairSet.of_distinct(self.events, self.n_users, self.n_nodes)
        return replace(by_user, row_of=self.users)

    def queries(self, anchors: Array) -> tuple[Array, Array]:
        """As `windows` takes them."""
        return self.places[0][anchors], self.places[1][anchors]
