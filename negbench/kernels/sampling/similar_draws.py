"""Non-neighbours in proportion to max(cosine of the features, 0), without comparing every pair.

A uniform non-neighbour that is accepted with the chance of its cosine follows exactly that law.
"""

import torch
from torch import Tensor

from negbench.kernels.graph import Graph
from negbench.kernels.sampling.non_neighbours import NonNeighbours
from negbench.kernels.sampling.weighted_draws import blocks, draw_weighted
from negbench.kernels.sparse.proximity import FeatureCosine

_FEW_PAIRS = 2**26  # are as soon all compared
_PAIRS_FOR_A_TRY = 16  # that cost as much in a matrix product as one pair does alone


def draw_similar(
    graph: Graph, anchors: Tensor, k: int, cosine: FeatureCosine, generator: torch.Generator
) -> tuple[Tensor, Tensor]:
    """Targets (anchors, k) and a validity mask. Where no cosine is positive they are uniform."""
    if graph.n_anchors * graph.n_targets <= _FEW_PAIRS:
        return draw_weighted(graph, anchors, k, cosine, generator)
    law, anchors = NonNeighbours(graph), anchors.repeat_interleave(k)
    targets, valid = (each[:, 0].clone() for each in law.draw(anchors, 1, generator))
    waiting = (valid & cosine.unit.any(1)[anchors]).nonzero()[:, 0]
    tries = 2
    while len(waiting):
        if len(anchors[waiting].unique()) * graph.n_targets < _PAIRS_FOR_A_TRY * tries * len(
            waiting
        ):
            targets[waiting] = draw_weighted(graph, anchors[waiting], 1, cosine, generator)[0][:, 0]
            break
        rejected = []
        for places in blocks(waiting, tries * cosine.unit.shape[1] // 16 + tries):
            offered, _ = law.draw(anchors[places], tries, generator)
            chances = cosine.of_pairs(anchors[places], offered)
            luck = torch.rand(chances.shape, generator=generator, device=chances.device)
            accepted, first = (luck < chances).max(1)
            targets[places] = offered.gather(1, first[:, None])[:, 0]
            rejected.append(places[~accepted])
        waiting, tries = torch.cat(rejected), 2 * tries
    return targets.view(-1, k), valid.view(-1, k)
