"""The model as samplers and tasks see it: encoded once, then asked for any number of scores."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Protocol

import torch
from torch import Tensor
from torch.nn.functional import normalize

from negbench.errors import InputError
from negbench.kernels.dense import DotProducts, linear
from negbench.kernels.dropout import dropout
from negbench.kernels.embedding.dot_products import score_pairs
from negbench.kernels.embedding.gather import gather, unit_rows
from negbench.kernels.embedding.penalty import squared_norm


class ScoresAll(Protocol):
    def score_blocks(self, anchors: Tensor, width: int) -> Iterable[Tensor]:
        """Scores against every target, about `width` at a time. The caller may change them."""


class ScoresPairs(Protocol):
    def score(self, anchors: Tensor, targets: Tensor) -> Tensor:
        """Scores (batch, k) of anchors (batch,) against their own targets (batch, k)."""


class Represents(Protocol):
    @property
    def representations(self) -> Tensor:
        """What a classifier gets to see of each node (nodes, width)."""


class View:
    """Node embeddings (nodes, dim), scored by their dot product.

    A subclass with another decoder overrides `score`, and the other scores follow it.
    """

    penalty: Tensor | None = None  # a scalar that the model adds to the batch's mean loss
    cosine = False
    by_row = False  # whether two rows of a batch may score differently with the same anchor
    norms_are_read = True  # the training loop needs only their gradient
    _unscaled: Tensor  # of a view by cosine
    _with_gradients: bool
    anchor_dropout = 0.0  # where a gradient is taken, and before any scaling to unit length

    def __init__(
        self,
        embeddings: Tensor,
        first_target: int = 0,
        layers: Sequence[Tensor | None] = (),
        penalty: Tensor | None = None,
    ) -> None:
        """Layers after the first are None if the model knew that they would not be needed."""
        self.embeddings = embeddings
        self.first_target = first_target
        self._layers = layers or [embeddings]
        self.penalty = penalty

    @cached_property
    def embeddings(self) -> Tensor:
        """A view by cosine scales the whole table only if someone asks for it."""
        with torch.set_grad_enabled(self._with_gradients):
            return unit_rows(self._unscaled)

    def vectors(self, nodes: Tensor) -> Tensor:
        """The embeddings (n, dim) of nodes (n,)."""
        if "embeddings" in vars(self):
            return gather(self.embeddings, nodes)
        return unit_rows(self._unscaled, nodes)

    def anchor_vectors(self, anchors: Tensor) -> Tensor:
        if not self._drops:
            return self.vectors(anchors)
        dropped = dropout(self.vectors(anchors), self.anchor_dropout)
        return unit_rows(dropped) if self.cosine else dropped

    def table(self, targets: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Nodes (m,) among which the targets are, their vectors (m, dim), and each target's row."""
        return self._targets(), self.target_embeddings, targets - self.first_target

    @property
    def target_embeddings(self) -> Tensor:
        return self.embeddings[self.first_target :]

    @property
    def _drops(self) -> bool:
        return self.anchor_dropout > 0 and torch.is_grad_enabled()

    @property
    def layers(self) -> list[Tensor]:
        """Their mean is `embeddings`."""
        kept = [layer for layer in self._layers if layer is not None]
        if len(kept) < len(self._layers):
            raise InputError('A sampler that reads model.layers must set needs = ("layers",).')
        return kept

    def score(self, anchors: Tensor, targets: Tensor) -> Tensor:
        """Scores (batch, k) of anchors (batch,) against their own targets (batch, k)."""
        few = "embeddings" not in vars(self) and 2 * targets.numel() < len(self._unscaled)
        if not (few or self._drops):
            return score_pairs(self.embeddings, self.embeddings, anchors, targets)
        places = torch.arange(max(targets.numel(), len(anchors)), device=anchors.device)
        left, rows = self.anchor_vectors(anchors), places[: len(anchors)]
        if few:
            columns = places[: targets.numel()].view_as(targets)
            return score_pairs(left, self.vectors(targets.flatten()), rows, columns)
        return score_pairs(left, self.embeddings, rows, targets)

    def score_each(self, anchors: Tensor, targets: Tensor) -> Tensor:
        """Scores of the pairs in two tensors of the same shape."""
        return self.score(anchors.flatten(), targets.reshape(-1, 1)).view(targets.shape)

    def score_shared(self, anchors: Tensor, targets: Tensor) -> Tensor:
        """Scores (batch, k) of anchors (batch,) against the same targets (k,)."""
        if self.has_decoder:
            return self.score(anchors, targets.repeat(len(anchors), 1))
        return linear(self.anchor_vectors(anchors), self.vectors(targets))

    def score_vectors(self, anchors: Tensor, vectors: Tensor) -> Tensor:
        """Scores (batch, k) of anchors (batch,) against made-up embeddings (batch, k, dim)."""
        if self.has_decoder:
            raise InputError("Made-up embeddings need dot-product scores, which this model lacks.")
        vectors = normalize(vectors, dim=-1) if self.cosine else vectors
        return (self.anchor_vectors(anchors)[:, None] * vectors).sum(-1)

    def score_all(self, anchors: Tensor) -> Tensor:
        if self.has_decoder:
            return self.score_shared(anchors, self._targets())
        return linear(self.anchor_vectors(anchors), self.target_embeddings)

    def score_blocks(self, anchors: Tensor, width: int) -> Iterable[Tensor]:
        if self.has_decoder:
            return (self.score_shared(anchors, block) for block in self._targets().split(width))
        return DotProducts(self.anchor_vectors(anchors), self.target_embeddings, width)

    @property
    def has_decoder(self) -> bool:
        return type(self).score is not View.score

    def _targets(self) -> Tensor:
        return torch.arange(self.first_target, len(self.embeddings), device=self.embeddings.device)

    def squared_norm(self, nodes: Tensor, weights: Tensor) -> Tensor:
        """The weighted sum over these nodes' rows of the first layer, for the L2 penalty."""
        assert self._layers[0] is not None
        return squared_norm(self._layers[0], nodes, weights, self.norms_are_read)

    def heads(self) -> Sequence["View"]:
        """The ways of scoring whose losses are added up. Evaluation uses `score` alone."""
        return [self]

    def by_cosine(self) -> "View":
        """The same scorer, with any decoder that it has, on embeddings of unit length."""
        view = copy(self)
        if not self.cosine:
            view._unscaled = vars(view).pop("embeddings")
            view._with_gradients, view.cosine = torch.is_grad_enabled(), True
        return view
