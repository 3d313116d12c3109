"""What a sampler's negatives were like, and whether they were negatives at all.

It is measured out here, on a sample of the steps, as it needs the held-out pairs.
"""

from typing import Any

import torch

from negbench.errors import BrokenPartError
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.tasks.base import Task

STEPS_BETWEEN_PROBES = 17  # a prime, so that it does not fall in step with epochs or refreshes
_MOST_PAIRS = 2**14
SHARES = (
    "negatives_above_positive",
    "negatives_popularity",
    "negatives_held_out",
    "negatives_in_training",
)
_FAULTS = (
    "the batch was changed in place; work on a copy",
    "the sampler returned users, or numbers that are no target's, as negatives",
    "the sampler returned training pairs, or the anchor itself, as negatives",
)


def shares(reading: list[float]) -> dict[str, float]:
    *sums, count = reading
    return {name: total / count for name, total in zip(SHARES, sums, strict=True) if count}


class Probe:
    def __init__(self, task: Task[Any], positives_allowed: bool = False) -> None:
        graph = self.graph = task.graph
        self.positives_allowed = positives_allowed
        self.is_false = task.false_negatives()
        ordered = graph.degrees[graph.first_target :].sort().values
        below, up_to = (
            torch.searchsorted(ordered, graph.degrees, side=s) for s in ("left", "right")
        )
        self.percentile = (below + up_to) / (2 * len(ordered))
        # The sums stay on the device, and are read once an epoch.
        self.sums = graph.edges.new_zeros(len(_FAULTS) + len(SHARES) + 1, dtype=torch.float64)

    @torch.no_grad()
    def inspect(self, original: Batch, batch: Batch, negatives: Negatives, scorer: View) -> None:
        pairs = zip(vars(original).values(), vars(batch).values(), strict=True)
        changed = torch.stack([(was != now).sum(dtype=torch.float64) for was, now in pairs]).sum()

        if not negatives.targets.shape[-1]:
            self.sums[0] += changed
            return
        rows = _MOST_PAIRS // negatives.targets.shape[-1] + 1  # batches are shuffled
        batch, negatives, graph = original.head(rows), negatives.head(rows), self.graph
        positive, negative = negatives.scores(batch, scorer)
        (anchors, targets), valid = negatives.pairs(batch), negatives.valid
        known = graph.forbidden.contains(anchors.clamp(max=graph.n_anchors - 1), targets)
        figures = (
            (targets < graph.first_target) | (anchors >= graph.n_anchors),
            known & (not self.positives_allowed),
            negative > positive[:, None],
            self.percentile[targets],
            self.is_false(anchors, targets),
            known,
            valid,
        )
        self.sums += torch.stack(
            [changed, *((f * valid).sum(dtype=torch.float64) for f in figures)]
        )

    def read(self) -> list[float]:
        """The sums since the last reading: one for each of SHARES, and then their number."""
        sums = self.sums.tolist()
        self.sums.zero_()
        for fault, count in zip(_FAULTS, sums, strict=False):
            if count:
                raise BrokenPartError(fault)
        return sums[len(_FAULTS) :]
