"""Metrics of one ranked list per user, with binary relevance and trec_eval's definitions.

Each takes `hits` (users, K), which marks the relevant places of the list cut at K, and each
user's number of relevant items.
"""

from collections.abc import Callable

import torch
from torch import Tensor


def recall(hits: Tensor, relevant: Tensor) -> Tensor:
    return hits.sum(1) / relevant


def ndcg(hits: Tensor, relevant: Tensor) -> Tensor:
    gains = 1 / (_ranks(hits) + 1).log2()
    return hits @ gains / gains.cumsum(0)[relevant.clamp(max=len(gains)) - 1]


def hit_rate(hits: Tensor, relevant: Tensor) -> Tensor:
    return hits.amax(1)


def reciprocal_rank(hits: Tensor, relevant: Tensor) -> Tensor:
    return (hits / _ranks(hits)).amax(1)


def _ranks(hits: Tensor) -> Tensor:
    return torch.arange(1, hits.shape[1] + 1, dtype=hits.dtype, device=hits.device)


RANKING_METRICS: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "recall": recall,
    "ndcg": ndcg,
    "hr": hit_rate,
    "mrr": reciprocal_rank,
}
