"""A batch's negatives, as a loss sees them. samplers/negatives.py has their other shapes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import pad

from negbench.kernels.logsumexp import masked_logsumexp
from negbench.kernels.tiles import Reduction
from negbench.models.batch import Batch
from negbench.models.view import View

# The log-probability (batch, k) that one draw for each of the anchors (batch,) gives its targets.
Law = Callable[[Tensor, Tensor], Tensor]


@dataclass(frozen=True, eq=False)
class Negatives:
    """Targets for each anchor of the batch."""

    targets: Tensor  # (batch, k)
    valid: Tensor  # (batch, k); where false, the target is only a placeholder
    law: Law | None = None  # where it is known

    def head(self, n: int) -> Self:
        """Those of the batch's first n rows."""
        by_row = {k: v[:n] for k, v in vars(self).items() if isinstance(v, Tensor) and v.ndim > 1}
        return replace(self, **by_row)  # type: ignore[arg-type]

    def pairs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Both ends (batch, k) of every negative."""
        return batch.anchors[:, None].expand_as(self.valid), self.targets.expand_as(self.valid)

    def listed(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Both ends (batch, 1 + k) of each row's positive and negatives. Anchors may broadcast."""
        targets = torch.cat([batch.positives[:, None], self.targets.expand_as(self.valid)], 1)
        return batch.anchors[:, None], targets

    def scores(self, batch: Batch, scorer: View) -> tuple[Tensor, Tensor]:
        """The positives' scores (batch,) and the negatives' (batch, k)."""
        return first_and_rest(scorer.score(batch.anchors, self.listed(batch)[1]))

    def listed_with_scores(self, batch: Batch, scorer: View) -> tuple[Tensor, Tensor, Tensor]:
        """Both ends, and the scores (batch, 1 + k)."""
        anchors, targets = self.listed(batch)
        if type(self).scores is Negatives.scores:
            return anchors, targets, scorer.score(batch.anchors, targets)
        return anchors, targets, torch.column_stack(self.scores(batch, scorer))

    @property
    def known_law(self) -> Law:
        if self.law is None:
            raise ValueError("the loss needs log-probabilities, and these negatives have no law")
        return self.law

    def log_probabilities(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Likewise. A positive gets the value that it would have as one of the candidates."""
        positive = self.known_law(batch.anchors, batch.positives[:, None])[:, 0]
        return positive, self.known_law(batch.anchors, self.targets)

    def softmax_terms(
        self, batch: Batch, scorer: View, scale: float, corrected: bool = False
    ) -> tuple[Tensor, Tensor]:
        """Of the scores times `scale`: the positives', and the valid negatives' log-sum-exp.

        If `corrected`, each term of that sum is divided by the negative's probability.
        """
        positive, negative = self.scores(batch, scorer)
        if corrected:
            negative = negative.sub(self.known_law(batch.anchors, self.targets), alpha=1 / scale)
        return scale * positive, masked_logsumexp(negative, self.valid, scale)

    def reduced(
        self, batch: Batch, scorer: View, reduction: Reduction, gaps: float | None = None
    ) -> tuple[Tensor, Tensor]:
        """The positives' scores, and `reduction` of the negatives' scores and their mask.

        With `gaps`, it gets that multiple of each score's lead over its positive's.
        """
        positive, negative = self.scores(batch, scorer)
        given = negative if gaps is None else gaps * (negative - positive[:, None])
        return positive, reduction(given, self.valid)

    def counts(self) -> Tensor:
        """Each row's number of valid negatives (batch,)."""
        valid = self.valid
        return valid.flatten().int() if valid.shape[1] == 1 else valid.sum(1, dtype=torch.int32)

    def squared_norm(self, batch: Batch, scorer: View) -> Tensor:
        """The sum over the batch's learned rows, once per occurrence.

        A positive's negatives count as one together, so that `l2` is as strong for every sampler.
        """
        nodes = torch.cat([batch.anchors, batch.positives, self.targets.flatten()])
        return scorer.squared_norm(nodes, pad(self._shares.flatten(), (2 * len(batch), 0), value=1))

    @property
    def _shares(self) -> Tensor:
        return self.valid.view(torch.uint8).float().mul_(1 / max(1, self.valid.shape[1]))


def first_and_rest(scores: Tensor) -> tuple[Tensor, Tensor]:
    """Of the columns. Slices would each have a zeroed gradient of the whole."""
    first, rest = scores.split_with_sizes([1, scores.shape[1] - 1], 1)
    return first.squeeze(1), rest
