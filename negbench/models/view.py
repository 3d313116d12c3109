"""The model as samplers and tasks see it: encoded once, then asked for any number of scores."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor
from torch.nn.functional import embedding, normalize

from negbench.ops.pairs import score_pairs


class Ranking(ABC):
    @abstractmethod
    def score_all(self, anchors: Tensor) -> Tensor:
        """Scores (batch, targets) against every target, in a tensor that the caller may change."""


@dataclass(frozen=True, eq=False)
class View(Ranking):
    """Node embeddings, scored by their dot product."""

    embeddings: Tensor  # (nodes, dim)
    layers: Sequence[Tensor]  # whose mean is `embeddings`; the first holds the learned rows
    first_target: int

    def score(self, anchors: Tensor, targets: Tensor) -> Tensor:
        """Scores (batch, k) of anchors (batch,) against their own targets (batch, k)."""
        return score_pairs(self.embeddings, self.embeddings, anchors, targets)

    def score_shared(self, anchors: Tensor, targets: Tensor) -> Tensor:
        """Scores (batch, k) of anchors (batch,) against the same targets (k,)."""
        return embedding(anchors, self.embeddings) @ embedding(targets, self.embeddings).T

    def score_vectors(self, anchors: Tensor, vectors: Tensor) -> Tensor:
        """Scores (batch, k) of anchors (batch,) against made-up embeddings (batch, k, dim)."""
        return (embedding(anchors, self.embeddings)[:, None] * vectors).sum(-1)

    def score_all(self, anchors: Tensor) -> Tensor:
        return embedding(anchors, self.embeddings) @ self.embeddings[self.first_target :].T

    def squared_norms(self, nodes: Tensor) -> Tensor:
        """Of the learned rows of `nodes` (n,), for the L2 penalty."""
        return score_pairs(self.layers[0], self.layers[0], nodes, nodes[:, None])[:, 0]

    def by_cosine(self) -> "View":
        return _CosineView(normalize(self.embeddings), self.layers, self.first_target)


class _CosineView(View):
    def score_vectors(self, anchors: Tensor, vectors: Tensor) -> Tensor:
        return super().score_vectors(anchors, normalize(vectors, dim=-1))
