"""What a sampler's negatives were like. It is measured out here, as it needs the held-out pairs."""

import torch
from torch import Tensor

from negbench.models.view import View
from negbench.samplers.negatives import Batch, Negatives
from negbench.tasks.base import Judged, Task

STEPS_BETWEEN_PROBES = 17  # a prime, so that it does not fall in step with epochs or refreshes
_MOST_PAIRS = 2**14
SHARES = (
    "negatives_above_positive",
    "negatives_popularity",
    "negatives_held_out",
    "negatives_in_training",
)


class Probe:
    def __init__(self, task: Task[Judged]) -> None:
        graph = self.graph = task.graph
        self.is_false = task.false_negatives()
        ordered = graph.degrees[graph.first_target :].sort().values
        below, up_to = (
            torch.searchsorted(ordered, graph.degrees, side=s) for s in ("left", "right")
        )
        self.percentile = (below + up_to) / (2 * len(ordered))

    @torch.no_grad()
    def __call__(self, batch: Batch, negatives: Negatives, model: View) -> Tensor:
        """Sums over some of the negatives: one for each of SHARES, and then their number."""
        rows = _MOST_PAIRS // negatives.targets.shape[-1] + 1  # batches are shuffled
        batch, negatives = batch.head(rows), negatives.head(rows)
        positive, negative = negatives.scores(batch, model)
        (anchors, targets), valid = negatives.pairs(batch), negatives.valid
        figures = (
            negative > positive[:, None],
            self.percentile[targets],
            self.is_false(anchors, targets),
            self.graph.forbidden.contains(anchors, targets),
            valid,
        )
        return torch.stack([(figure * valid).sum(dtype=torch.float64) for figure in figures])
