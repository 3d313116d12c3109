"""Metrics of link prediction, from how each positive stands among its negatives."""

import sys
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from scipy.special import bdtr
from torch import Tensor

from negbench.errors import DivergedError


def finite(scores: Tensor) -> Tensor:
    """A NaN loses every comparison, and so would pass for a beaten negative."""
    if not scores.isfinite().all():
        raise DivergedError("the model's scores are not finite")
    return scores


@dataclass(frozen=True)
class Standing:
    """For each positive: how many negatives score higher, how many the same, and of how many."""

    higher: Tensor
    equal: Tensor
    total: Tensor
    shared: bool

    @classmethod
    def among_shared(cls, positive: Tensor, negative: Tensor) -> "Standing":
        ordered, positive = negative.sort().values, positive.contiguous()
        below, up_to = (torch.searchsorted(ordered, positive, side=s) for s in ("left", "right"))
        total = torch.full_like(below, len(negative))
        return cls(total - up_to, up_to - below, total, shared=True)

    @classmethod
    def among_own(cls, positive: Tensor, negative: Tensor, valid: Tensor) -> "Standing":
        higher, equal = negative > positive[:, None], negative == positive[:, None]
        return cls((higher & valid).sum(1), (equal & valid).sum(1), valid.sum(1), shared=False)

    @property
    def rank(self) -> Tensor:
        """The mean of the best and the worst."""
        return 1 + self.higher + self.equal.double() / 2

    def metric(self, name: str) -> Tensor:
        """Each positive's value, as OGB defines it."""
        if name == "mrr":
            return 1 / self.rank
        if name == "auc":
            return 1 - (self.rank - 1) / self.total
        k = int(name.removeprefix("hits@"))
        # Against a shared set a tie is a miss.
        return (self.higher + self.equal < k if self.shared else self.rank <= k).double()

    def expected_hits(self, k: int, n: int) -> Tensor:
        """Each positive's chance of a hit among `n` negatives that are drawn like these."""
        share = (self.higher + self.equal).double() / self.total
        return torch.from_numpy(bdtr(k - 1, n, share.cpu().numpy())).to(share.device)


def ogb_hits(dataset: str, k: int, positive: Tensor, negative: Tensor) -> float:
    evaluator = _evaluator(dataset)
    evaluator.K = k
    return float(evaluator.eval({"y_pred_pos": positive, "y_pred_neg": negative})[f"hits@{k}"])


@cache
def _evaluator(dataset: str) -> Any:
    # If ogb can import `outdated`, it looks up its version online, in a thread that blocks exit.
    sys.modules.setdefault("outdated", None)  # type: ignore[arg-type]
    from ogb.linkproppred import Evaluator

    return Evaluator(dataset)
