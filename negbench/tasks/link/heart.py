"""HeaRT (Li et al. 2023): a held-out edge (a, b) is ranked against 250 hard (a, v) and 250 (v, b).

Candidates are ranked by resource allocation, personalised PageRank and feature cosine, and each
takes its best rank of the three. They are stored per node, with one to spare in case it is the
edge's other end.
"""

import torch
from torch import Tensor

from negbench.core.progress import progress_bar
from negbench.kernels.graph import Graph
from negbench.kernels.sampling.non_neighbours import random_fractions
from negbench.kernels.sampling.weighted_draws import allowed_targets, blocks
from negbench.kernels.sparse.proximity import FeatureCosine, Proximity
from negbench.models.view import ScoresPairs
from negbench.tasks.link.metrics import Standing, finite

PER_END = 250
_ENDS_AT_ONCE = 512


def heart_candidates(
    graph: Graph, known: Graph, edges: Tensor, generator: torch.Generator
) -> Tensor:
    """A row for each distinct end of `edges`, hardest first, outside `known`, padded with -1."""
    proximity = Proximity(graph)
    heuristics = [proximity.resource_allocation, proximity.pagerank]
    if graph.features is not None:
        heuristics.append(FeatureCosine(graph.features))
    ends, depth = edges.unique(), min(PER_END + 1, graph.n_nodes)
    rows = []
    with progress_bar("HeaRT negatives", len(ends)) as update:
        for block in blocks(ends, graph.n_nodes):
            allowed = allowed_targets(known, block)
            ranks = torch.stack([_ranks(h(block) * allowed, depth) for h in heuristics]).amin(0)
            ties = random_fractions(len(block), graph.n_nodes, generator)
            best = (ranks + ties).where(allowed, torch.inf).topk(depth, largest=False)
            rows.append(best.indices.where(best.values.isfinite(), -1).int())
            done = sum(map(len, rows))
            update(done, f"{done:,} of {len(ends):,} nodes")
    return torch.cat(rows)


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
