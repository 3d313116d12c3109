"""HeaRT (Li et al. 2023): a held-out edge (a, b) is ranked against 250 hard (a, v) and 250 (v, b).

Candidates are ranked by resource allocation, personalised PageRank and feature cosine, and each
takes its best rank of the three. They are stored per node, with one to spare in case it is the
edge's other end.
"""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.embedding.topk import top_unseen
from negbench.kernels.graph import Graph
from negbench.kernels.sampling.non_neighbours import NonNeighbours, random_fractions
from negbench.kernels.sampling.weighted_draws import allowed_targets, blocks
from negbench.kernels.sparse.proximity import FeatureCosine, Proximity
from negbench.models.view import ScoresPairs
from negbench.tasks.link.metrics import Standing, finite

PER_END = 250
_ENDS_AT_ONCE = 512
_FEW_NODES = 6000  # up to here, every pair is compared


def heart_candidates(
    graph: Graph, known: Graph, ends: Tensor, generator: torch.Generator
) -> Iterator[Tensor]:
    """In blocks, a row for each end: hardest first, outside `known`, padded with -1."""
    depth = min(PER_END + 1, graph.n_nodes)
    if graph.n_nodes <= _FEW_NODES:
        ranked = _among_all(graph, known, ends, depth)
    else:
        ranked = _among_nearest(graph, known, ends, depth, generator)
    for nodes, ranks in ranked:
        ties = random_fractions(len(ranks), ranks.shape[1], generator)
        best = (ranks + ties).topk(depth, largest=False)
        yield nodes.gather(1, best.indices).where(best.values.isfinite(), -1).int()


def _among_all(
    graph: Graph, known: Graph, ends: Tensor, depth: int
) -> Iterator[tuple[Tensor, Tensor]]:
    """Candidates and their best ranks, which are infinite for those that do not count."""
    proximity = Proximity(graph)
    heuristics = [proximity.resource_allocation, proximity.pagerank]
    if graph.features is not None:
        heuristics.append(FeatureCosine(graph.features))
    for block in blocks(ends, graph.n_nodes):
        allowed = allowed_targets(known, block)
        ranks = torch.stack([_ranks(h(block) * allowed, depth) for h in heuristics]).amin(0)
        yield torch.arange(graph.n_nodes).expand_as(ranks), ranks.where(allowed, torch.inf)


def _among_nearest(
    graph: Graph, known: Graph, ends: Tensor, depth: int, generator: torch.Generator
) -> Iterator[tuple[Tensor, Tensor]]:
    """The same for each heuristic's best, and for enough random nodes to fill a short list."""
    from negbench.kernels.sparse.nearest import nearest  # which few runs need to compile

    law = NonNeighbours(known)
    cosine = None if graph.features is None else FeatureCosine(graph.features)
    for block in ends.split(_ENDS_AT_ONCE):
        lists = [*zip(*nearest(graph, known.forbidden, block, depth), strict=True)]
        if cosine:
            similar = top_unseen(cosine.in_blocks(block), known.forbidden, block, depth)
            scores = cosine.of_pairs(block, similar.clamp(min=0)) * (similar >= 0)
            lists.append((similar.where(scores > 0, -1), scores))
        drawn, valid = law.draw(block, 2 * depth, generator)
        lists.append((drawn.where(valid, -1), torch.zeros(drawn.shape)))
        # Sorting by node and then by rank puts each node's best rank first.
        keys = torch.cat([nodes * 2**32 + _ranks(scores, depth) for nodes, scores in lists], 1)
        keys = torch.from_numpy(np.sort(keys.numpy()))
        nodes, ranks = keys >> 32, keys & (2**32 - 1)
        first = nodes.diff(prepend=torch.full((len(block), 1), -1)) > 0
        yield nodes, ranks.where(first, torch.inf)


def _ranks(scores: Tensor, depth: int) -> Tensor:
    """Ties share their worst rank. Ranks past `depth` decide nothing; a zero score comes last."""
    best_first = -scores.topk(depth).values
    return torch.searchsorted(best_first, -scores.contiguous(), right=True).where(
        scores > 0, depth + 1
    )


def heart_mask(edges: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor]:
    """Each end's row of `candidates` (edges, 2), and which of its entries count for that edge."""
    rows = torch.searchsorted(edges.unique(), edges)
    listed = candidates[rows]
    usable = (listed >= 0) & (listed != edges.flip(1)[..., None])
    return rows, usable & (usable.cumsum(2, dtype=torch.int16) <= PER_END)


@torch.no_grad()
def heart_standing(
    model: ScoresPairs, edges: Tensor, positive: Tensor, candidates: Tensor
) -> Standing:
    pieces = (
        edges.unique().split(_ENDS_AT_ONCE),
        candidates.long().clamp(min=0).split(_ENDS_AT_ONCE),
    )
    scores = finite(torch.cat(list(map(model.score, *pieces))))
    rows, usable = heart_mask(edges, candidates)
    return Standing.among_own(positive, scores[rows].flatten(1), usable.flatten(1))
