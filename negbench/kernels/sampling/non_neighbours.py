"""Exact draws from outside each anchor's neighbours, with no rejection loop.

Lay the targets end to end, each as long as its weight, and cut out the anchor's forbidden ones.
A uniform point on what is left, moved right by the length cut out before it, falls on a
non-neighbour with just the wanted probability. That takes a binary search whatever the density,
and a GPU never has to report back whether a draw was accepted. On a CPU, uniform draws take the
shorter way of guess_and_check.py.
"""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from negbench.errors import InputError
from negbench.kernels.compiler.jit import Array, array, check_index, kernel
from negbench.kernels.graph import Graph
from negbench.kernels.sampling.guess_and_check import GuessAndCheck
from negbench.kernels.sampling.search import count_up_to, pass_up_to

# Weights become whole lengths that add up to about this, so that no rounding can hit a neighbour.
_TOTAL_LENGTH = 2**36
MAX_NEGATIVES_AT_ONCE = 2**27


def check_size(rows: int, k: int) -> None:
    if rows * k > MAX_NEGATIVES_AT_ONCE:
        raise InputError(
            f"{rows:,} positives with {k:,} negatives each are over the limit of "
            f"{MAX_NEGATIVES_AT_ONCE:,} at once. Draw fewer, or lower --batch-size."
        )


def random_fractions(rows: int, k: int, generator: torch.Generator) -> Tensor:
    """In [0, 1), and fine enough to pick evenly among billions."""
    check_size(rows, k)
    return torch.rand(rows, k, dtype=torch.float64, generator=generator, device=generator.device)


class NonNeighbours:
    """Draws targets in proportion to `weights` (targets,), or uniformly without them."""

    def __init__(self, graph: Graph, weights: Tensor | None = None) -> None:
        self.graph, self.first_target = graph, graph.first_target
        self.uniform = weights is None
        if weights is None:
            self.lengths = torch.ones(graph.n_targets, dtype=torch.long, device=graph.device)
        else:
            self.lengths = (weights.double() / weights.double().sum() * _TOTAL_LENGTH).ceil().long()
        self.ends = self.lengths.cumsum(0)

        forbidden = graph.forbidden
        rows, cuts = forbidden.rows, forbidden.columns - graph.first_target
        self.starts = forbidden.starts
        self.cut_before = pad(self.lengths[cuts].cumsum(0), (1, 0))
        self.line_lengths = self.ends[-1] - self.cut_before[self.starts].diff()
        self.free = forbidden.for_each_row(self.line_lengths)
        # Where each cut falls on its anchor's shortened line; the lines too lie end to end.
        self.line_starts = self.line_lengths.cumsum(0) - self.line_lengths
        cut_so_far = self.cut_before[1:] - self.cut_before[self.starts[rows]]
        self.cut_at = self.line_starts[rows] + self.ends[cuts] - cut_so_far

    def draw(self, anchors: Tensor, k: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        """Targets (batch, k), with replacement, and a mask that is false where none exists."""
        if self.uniform and anchors.is_cpu:
            check_size(len(anchors), k)
            return self._guesses.draw(anchors, k, generator)
        return self.draw_located(anchors, k, generator)

    def draw_located(
        self, anchors: Tensor, k: int, generator: torch.Generator
    ) -> tuple[Tensor, Tensor]:
        fractions = random_fractions(len(anchors), k, generator)
        locate = self.locate if anchors.is_cpu else self.locate_plain
        points = locate(anchors, fractions)
        targets = points if self.uniform else count_up_to(self.ends, points)
        valid = (self.free.take(anchors) > 0)[:, None].expand(-1, k)
        return targets.clamp_(max=len(self.ends) - 1).add_(self.first_target), valid

    @cached_property
    def _guesses(self) -> GuessAndCheck:
        return GuessAndCheck(self.graph)

    def draw_anchors(self, rows: int, k: int, generator: torch.Generator) -> Tensor:
        """Anchors (rows, k), in proportion to their non-neighbours' total weight."""
        assert self.graph.forbidden.row_of is None
        points = (random_fractions(rows, k, generator) * self.free.sum()).long()
        return count_up_to(self.line_starts, points) - 1

    def log_probability(self, anchors: Tensor, targets: Tensor) -> Tensor:
        free = self.free[anchors, None].clamp(min=1)
        return (self.lengths[targets - self.first_target] / free).log()

    def locate(self, anchors: Tensor, fractions: Tensor) -> Tensor:
        """The points of the whole line that lie these fractions along the anchors' free length."""
        tables = (self.starts, self.cut_at, self.cut_before, self.line_starts, self.line_lengths)
        rows = self.graph.forbidden.stored(anchors)
        return torch.from_numpy(_locate(*map(array, (rows, fractions, *tables))))

    def locate_plain(self, anchors: Tensor, fractions: Tensor) -> Tensor:
        rows = self.graph.forbidden.stored(anchors)[:, None]
        points = (fractions * self.line_lengths[rows]).long()
        passed = torch.searchsorted(self.cut_at, self.line_starts[rows] + points, right=True)
        passed.clamp_(max=self.starts[rows + 1])
        return points + self.cut_before[passed] - self.cut_before[self.starts[rows]]


@kernel("i8[:, ::1](i8[::1], f8[:, ::1], i8[::1], i8[::1], i8[::1], i8[::1], i8[::1])")
def _locate(
    anchors: Array,
    fractions: Array,
    starts: Array,
    cut_at: Array,
    cut_before: Array,
    line_starts: Array,
    free: Array,
) -> Array:
    k = fractions.shape[1]
    points = np.empty(fractions.shape, np.int64)
    passed, remaining = np.empty_like(points), np.empty_like(points)
    for b, anchor in enumerate(anchors):
        check_index(anchor, len(free))
        for j in range(k):
            points[b, j] = line_starts[anchor] + np.int64(fractions[b, j] * free[anchor])
            passed[b, j], remaining[b, j] = starts[anchor], starts[anchor + 1] - starts[anchor]
    pass_up_to(cut_at, points.ravel(), passed.ravel(), remaining.ravel())
    for b, anchor in enumerate(anchors):
        for j in range(k):
            cut = cut_before[passed[b, j]] - cut_before[starts[anchor]]
            points[b, j] += cut - line_starts[anchor]
    return points
