"""The model as samplers and tasks see it: encoded once, then asked for any number of scores."""

from collections.abc import Sequence
from typing import Protocol

from torch import Tensor
from torch.nn.functional import embedding, normalize

from negbench.ops.pairs import score_pairs


class ScoresAll(Protocol):
    def score_all(self, anchors: Tensor) -> Tensor:
        """Scores (batch, targets) against every target, in a tensor that the caller may change."""


class ScoresPairs(Protocol):
    def score(self, anchors: Tensor, targets: Tensor) -> Tensor:
        """Scores (batch, k) of anchors (batch,) against their own targets (batch, k)."""


class Represents(Protocol):
    @property
    def representations(self) -> Tensor:
        """What a classifier gets to see of each node (nodes, width)."""


class View:
    """Node embeddings (nodes, dim), scored by their dot product.

    `score` works for every model. The other scores are there for a sampler that lists
    "dot-product scores" among its needs, and `layers` for one that lists "layers".
    """

    def __init__(
        self, embeddings: Tensor, first_target: int = 0, layers: Sequence[Tensor] = ()
    ) -> None:
        self.embeddings = embeddings
        self.first_target = first_target
        self.layers = layers or [embeddings]  # their mean is `embeddings`

    def score(self, anchors: Tensor, targets: Tensor) -> Tensor:
        """Scores (batch, k) of anchors (batch,) against their own targets (batch, k)."""
        return score_pairs(self.embeddings, self.embeddings, anchors, targets)

    def score_each(self, anchors: Tensor, targets: Tensor) -> Tensor:
        """Scores of the pairs in two tensors of the same shape."""
        return self.score(anchors.flatten(), targets.reshape(-1, 1)).view(targets.shape)

    def score_shared(self, anchors: Tensor, targets: Tensor) -> Tensor:
        """Scores (batch, k) of anchors (batch,) against the same targets (k,)."""
        return embedding(anchors, self.embeddings) @ embedding(targets, self.embeddings).T

    def score_vectors(self, anchors: Tensor, vectors: Tensor) -> Tensor:
        """Scores (batch, k) of anchors (batch,) against made-up embeddings (batch, k, dim)."""
        return (embedding(anchors, self.embeddings)[:, None] * vectors).sum(-1)

    def score_all(self, anchors: Tensor) -> Tensor:
        return embedding(anchors, self.embeddings) @ self.embeddings[self.first_target :].T

    def squared_norms(self, nodes: Tensor) -> Tensor:
        """Of the first layer's rows, in the shape of `nodes`, for the L2 penalty."""
        flat, rows = nodes.flatten(), self.layers[0]
        return score_pairs(rows, rows, flat, flat[:, None]).view(nodes.shape)

    def heads(self) -> Sequence["View"]:
        """The ways of scoring whose losses are added up. Evaluation uses `score` alone."""
        return [self]

    def by_cosine(self) -> "View":
        return _CosineView(normalize(self.embeddings), self.first_target, self.layers)


class _CosineView(View):
    def score_vectors(self, anchors: Tensor, vectors: Tensor) -> Tensor:
        return super().score_vectors(anchors, normalize(vectors, dim=-1))
