"""Neo-GNN (Yun et al. 2021): a GCN mixed with a learned count of overlapping neighbourhoods.

With A' = A + beta A^2, a node weighs x_w = f_node(sum over t of f_edge(A'_tw)), and a pair scores
g(sum over w of A'_uw A'_vw x_w^2).
"""

from collections.abc import Callable, Sequence
from typing import Annotated

import torch
from pydantic import Field
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from negbench.core.component import Capability, Range
from negbench.kernels.graph import Graph, PairSet
from negbench.kernels.sparse.propagate import SparseMatrix, propagate
from negbench.kernels.structural.overlap import Neighbourhoods
from negbench.models.link.gcn import Gcn
from negbench.models.link.gnn import Gnn
from negbench.models.link.messages import Messages
from negbench.models.link.pairwise import NoCosine, PairwiseView
from negbench.models.view import View

_PAIRS_AT_ONCE = 2**14
_Logits = Callable[[Tensor, Tensor], Tensor]


class NeoGnn(Gcn):
    class Config(Gcn.Config):
        unit_length: NoCosine = False
        beta: Annotated[float, Field(ge=0, le=1)] = 0.1

    config: Config
    citation = "Yun et al. 2021"
    search = {**Gnn.search, "beta": Range(0.0, 0.2)}
    defaults = Gnn.defaults
    # The authors' settings for ogbl-collab. They give none for the small graphs.
    paper = {
        "lr": 0.001,
        "epochs": 200,
        "patience": 200,
        "batch_size": 1024,
        "model.dim": 256,
        "model.layers": 3,
        "model.dropout": 0.0,
        "model.decoder_layers": 3,
        "model.decoder_dropout": 0.0,
        "model.beta": 0.1,
    }

    def __init__(self, config: Config, graph: Graph) -> None:
        super().__init__(config, graph)
        self.structure = _Structure(graph, config.beta)
        self.f_edge, self.f_node, self.g = _scalar_mlp(8), _scalar_mlp(128), _scalar_mlp(128)
        self.shares = nn.Parameter(torch.zeros(2))  # of the structure and the GCN, before a softmax

    @classmethod
    def provisions(cls, config: Gcn.Config) -> tuple[str, ...]:
        return (Capability.EMBEDDINGS,)

    def on(self, messages: Messages) -> View:
        own = self.structure
        if messages is not self.all_messages:
            own = _Structure(messages.graph, self.config.beta)
        sums = propagate(own.counts[0], self.f_edge(own.values[:, None]), own.counts[1])
        gcn, squares = super().on(messages), self.f_node(sums)[:, 0].square()  # of the paper's x

        def both(left: Tensor, right: Tensor) -> Tensor:
            overlaps = own.neighbourhoods.overlap(squares, left, right)[:, None]
            structure = torch.cat([self.g(piece) for piece in overlaps.split(_PAIRS_AT_ONCE)])
            return torch.stack([structure[:, 0], gcn.score_each(left, right)])

        return _Mixture(gcn.embeddings, both, self.shares)


class _Structure:
    """A' has few distinct entries, so f_edge runs once on each and not on the whole matrix."""

    def __init__(self, graph: Graph, beta: float) -> None:
        self.neighbourhoods = Neighbourhoods(graph, beta)
        values, counts = self.neighbourhoods.value_counts()
        self.values = values.to(graph.device)
        self.counts = _sparse(counts, graph.device), _sparse(counts.T.tocsr(), graph.device)


def mixed_logits(logits: Tensor, shares: Tensor) -> Tensor:
    """The logit of the mean of probabilities (parts, pairs), finite where a sigmoid saturates."""
    log_shares = shares.log_softmax(0)[:, None]
    linked, unlinked = ((log_shares + logsigmoid(side)).logsumexp(0) for side in (logits, -logits))
    return linked - unlinked


class _Head(PairwiseView):
    def __init__(self, embeddings: Tensor, function: _Logits) -> None:
        super().__init__(embeddings)
        self.function = function

    def logits(self, left: Tensor, right: Tensor) -> Tensor:
        return self.function(left, right)


class _Mixture(PairwiseView):
    def __init__(self, embeddings: Tensor, both: _Logits, shares: Tensor) -> None:
        super().__init__(embeddings)
        self.both, self.shares = both, shares

    def logits(self, left: Tensor, right: Tensor) -> Tensor:
        return mixed_logits(self.both(left, right), self.shares)

    def heads(self) -> Sequence[View]:
        """The mixture, the structure alone and the GCN alone, from one pass over the pairs."""
        both = _Remembered(self.both)
        return [
            _Mixture(self.embeddings, both, self.shares),
            _Head(self.embeddings, lambda left, right: both(left, right)[0]),
            _Head(self.embeddings, lambda left, right: both(left, right)[1]),
        ]


class _Remembered:
    """Gives its last answer again when it is asked about the same pairs."""

    def __init__(self, function: _Logits) -> None:
        self.function = function
        self.last: tuple[Tensor, bool, Tensor] | None = None

    def __call__(self, left: Tensor, right: Tensor) -> Tensor:
        pairs, with_gradients = torch.stack([left, right]), torch.is_grad_enabled()
        if not (self.last and self.last[0].equal(pairs) and self.last[1] == with_gradients):
            self.last = pairs, with_gradients, self.function(left, right)
        return self.last[2]


def _scalar_mlp(width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(1, width), nn.ReLU(), nn.Linear(width, 1))


def _sparse(matrix: csr_array, device: torch.device) -> SparseMatrix:
    """`matrix` has sorted columns and no stored zero, so its values are in the pattern's order."""
    pairs = torch.stack([torch.from_numpy(side) for side in matrix.nonzero()], 1).long().to(device)
    return SparseMatrix(PairSet.of(pairs, *matrix.shape), torch.from_numpy(matrix.data).to(device))
