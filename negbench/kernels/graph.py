"""The training graph: all that a model or a sampler may know about the data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from negbench.kernels.compiler.jit import Array, array, check_index, kernel
from negbench.kernels.sampling.search import pass_up_to

_MOST_BITS = 2**28  # beyond 32 MB, a set of pairs is searched and not looked up


@dataclass(frozen=True, eq=False)
class Graph:
    """Undirected edges between anchors and targets, which share one numbering.

    With users and items, users are the anchors `0 .. first_target - 1` and items are the targets
    after them. In a plain graph `first_target` is 0 and every node is both.
    """

    edges: Tensor  # (edges, 2), each edge once, anchor first
    n_nodes: int
    first_target: int = 0
    features: Tensor | None = None  # (nodes, width)
    propensity: Callable[[Tensor, Tensor], Tensor] | None = None  # where the data gives it
    times: Tensor | None = None  # (edges,) likewise; dates are seconds since 1970

    @property
    def device(self) -> torch.device:
        return self.edges.device

    @property
    def bipartite(self) -> bool:
        return self.first_target > 0

    @property
    def oriented(self) -> bool:
        """Whether an edge's anchor is always its first end."""
        return self.bipartite

    @property
    def n_anchors(self) -> int:
        return self.first_target or self.n_nodes

    @property
    def n_targets(self) -> int:
        return self.n_nodes - self.first_target

    @property
    def density(self) -> float:
        """The share of possible pairs that are edges."""
        if self.bipartite:
            return len(self.edges) / (self.n_anchors * self.n_targets)
        return 2 * len(self.edges) / (self.n_nodes * (self.n_nodes - 1))

    def with_edges(self, *more: Tensor) -> "Graph":
        """Each edge once, at its first time. Edges that are added have none, so none are kept."""
        pairs, times = torch.cat([self.edges, *more]).sort(dim=1).values, None
        proper = pairs[:, 0] != pairs[:, 1]
        keys, places = (pairs[:, 0] * self.n_nodes + pairs[:, 1])[proper].unique(
            return_inverse=True
        )
        if self.times is not None and not more:
            times = self.times.new_full(keys.shape, torch.inf)
            times.scatter_reduce_(0, places, self.times[proper], "amin")
        edges = torch.stack([keys // self.n_nodes, keys % self.n_nodes], 1)
        return replace(self, edges=edges, times=times)

    def with_item_features(self, of_items: Tensor) -> "Graph":
        """A user gets the mean of their items'."""
        known, of_items = self.forbidden, of_items.float()
        items = known.columns - self.first_target
        of_users = embedding_bag(items, of_items, known.starts, include_last_offset=True)
        return replace(self, features=torch.cat([of_users, of_items]))

    @cached_property
    def adjacency(self) -> "PairSet":
        """Every node's neighbours."""
        return PairSet.of(torch.cat([self.edges, self.edges.flip(1)]), self.n_nodes, self.n_nodes)

    @cached_property
    def degrees(self) -> Tensor:
        return self.adjacency.lengths

    @cached_property
    def forbidden(self) -> "PairSet":
        """For each anchor, the targets that are no negatives: its neighbours, and itself."""
        if self.bipartite:
            return PairSet.of(self.edges, self.n_anchors, self.n_nodes)
        loops = torch.arange(self.n_nodes, device=self.device)[:, None].expand(-1, 2)
        pairs = torch.cat([self.edges, self.edges.flip(1), loops])
        return PairSet.of(pairs, self.n_nodes, self.n_nodes)


@dataclass(frozen=True, eq=False, kw_only=True)
class TwoViews(Graph):
    """Contrastive learning as link prediction: node v of `source` is v and v + N here.

    Its `edges` pair each node with itself in the other view, and all other pairs are negatives.
    Neighbours, degrees and density are those of `source`, within each view.
    """

    source: Graph

    @classmethod
    def of(cls, source: Graph) -> "TwoViews":
        nodes = torch.arange(2 * source.n_nodes, device=source.device)
        twins = torch.stack([nodes, nodes.roll(source.n_nodes)], 1)
        features = None if source.features is None else source.features.repeat(2, 1)
        return cls(twins, len(nodes), features=features, source=source)

    @property
    def oriented(self) -> bool:
        return True

    @property
    def density(self) -> float:
        return self.source.density

    @cached_property
    def adjacency(self) -> "PairSet":
        both = torch.cat([self.source.edges, self.source.edges + self.source.n_nodes])
        return Graph(both, self.n_nodes).adjacency

    @cached_property
    def forbidden(self) -> "PairSet":
        return Graph(self.edges[: self.source.n_nodes], self.n_nodes).forbidden


@dataclass(frozen=True, eq=False)
class PairSet:
    """A set of (row, column) pairs in compressed sparse rows, with the columns sorted.

    Equal rows may be stored once. Whoever reads the arrays takes row numbers through `stored`.
    """

    starts: Tensor  # (stored rows + 1,)
    columns: Tensor
    keys: Tensor  # stored row * width + column, ascending
    width: int
    row_of: Tensor | None = None  # (rows,) where each is stored, if rows are shared

    @classmethod
    def of(cls, pairs: Tensor, n_rows: int, width: int) -> "PairSet":
        keys = (pairs[:, 0] * width + pairs[:, 1]).sort().values
        row_keys = torch.arange(n_rows + 1, device=pairs.device) * width
        return cls(torch.searchsorted(keys, row_keys), keys % width, keys, width)

    @classmethod
    def of_distinct(cls, pairs: Tensor, n_rows: int, width: int) -> "PairSet":
        """For pairs that may repeat."""
        keys = (pairs[:, 0] * width + pairs[:, 1]).unique()
        return cls.of(torch.stack([keys // width, keys % width], 1), n_rows, width)

    def stored(self, rows: Tensor) -> Tensor:
        return rows if self.row_of is None else self.row_of[rows]

    def for_each_row(self, of_stored: Tensor) -> Tensor:
        return of_stored if self.row_of is None else of_stored[self.row_of]

    @cached_property
    def rows(self) -> Tensor:
        """The stored row of each of `columns`."""
        return self.keys // self.width

    @cached_property
    def lengths(self) -> Tensor:
        return self.for_each_row(self.starts.diff())

    def contains(self, rows: Tensor, columns: Tensor) -> Tensor:
        """Whether each pair is in the set. The two arguments broadcast."""
        if not rows.is_cpu:
            return self.contains_plain(rows, columns)
        rows, columns = torch.broadcast_tensors(self.stored(rows), columns)
        pairs = array(rows).ravel(), array(columns).ravel()
        if (len(self.starts) - 1) * self.width <= _MOST_BITS:
            found = _marked(self._bits, self.width, *pairs)
        else:
            found = _contains(array(self.starts), array(self.columns), *pairs)
        return torch.from_numpy(found).view(rows.shape)

    @cached_property
    def _bits(self) -> Array:
        """A bit for every possible pair."""
        bits = np.zeros((len(self.starts) - 1, self.width // 8 + 1), np.uint8)
        rows, columns = array(self.rows), array(self.columns)
        np.bitwise_or.at(bits, (rows, columns >> 3), (1 << (columns & 7)).astype(np.uint8))
        return bits

    def contains_plain(self, rows: Tensor, columns: Tensor) -> Tensor:
        wanted = (self.stored(rows) * self.width + columns).contiguous()
        found = torch.searchsorted(self.keys, wanted).clamp_(max=len(self.keys) - 1)
        return self.keys[found] == wanted

    def entries(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """The pairs of the given rows, as (position in `rows`, column)."""
        rows = self.stored(rows)
        lengths = self.starts[rows + 1] - self.starts[rows]
        owners = torch.repeat_interleave(lengths)
        shift = self.starts[rows] - (lengths.cumsum(0) - lengths)
        places = torch.arange(len(owners), device=rows.device) + shift.index_select(0, owners)
        return owners, self.columns.index_select(0, places)


@kernel("b1[::1](u1[:, ::1], i8, i8[::1], i8[::1])")
def _marked(bits: Array, width: int, rows: Array, wanted: Array) -> Array:
    found = np.zeros(len(rows), np.bool_)
    for n in range(len(rows)):
        check_index(rows[n], len(bits))
        if 0 <= wanted[n] < width:
            found[n] = bits[rows[n], wanted[n] >> 3] >> (wanted[n] & 7) & 1
    return found


@kernel("b1[::1](i8[::1], i8[::1], i8[::1], i8[::1])")
def _contains(starts: Array, columns: Array, rows: Array, wanted: Array) -> Array:
    found = np.empty(len(rows), np.bool_)
    for row in rows:
        check_index(row, len(starts) - 1)
    firsts = starts[rows]
    places = firsts.copy()
    pass_up_to(columns, wanted, places, starts[rows + 1] - firsts)
    for n in range(len(rows)):
        found[n] = places[n] > firsts[n] and columns[places[n] - 1] == wanted[n]
    return found
