"""The two networks with which SEAL's authors classify a subgraph."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool1d

from negbench.kernels.dropout import relu_dropout
from negbench.kernels.sparse.narrowing import narrowing
from negbench.kernels.sparse.propagate import normalised, propagate
from negbench.kernels.structural.subgraphs import Subgraphs
from negbench.models.link.gnn import glorot

FEWEST_POOLED = 10  # what DGCNN's pooling and the convolution after it need


class SubgraphNetwork(nn.Module):
    """GCN layers and a last MLP. `forward` gets each node's input times the first weight."""

    def __init__(self, widths: list[int], pooled: int, hidden: int, rate: float) -> None:
        super().__init__()
        self.dropout = rate
        self.weights = nn.ParameterList(map(glorot, widths, widths[1:]))
        self.biases = nn.ParameterList(torch.zeros(width) for width in widths[1:])
        self.hidden, self.output = nn.Linear(pooled, hidden), nn.Linear(hidden, 1)

    @property
    def rate(self) -> float:
        """A sampler that only looks at scores is spared the noise."""
        return self.dropout * (self.training and torch.is_grad_enabled())

    def logits(self, pooled: Tensor) -> Tensor:
        logits: Tensor = self.output(relu_dropout(self.hidden(pooled), self.rate))
        return logits[:, 0]


class EndsGcn(SubgraphNetwork):
    """A GCN, read out as the product of the pair's two ends."""

    def __init__(self, width: int, dim: int, layers: int, rate: float) -> None:
        super().__init__([width] + [dim] * layers, dim, dim, rate)

    def forward(self, subgraphs: Subgraphs, projected: Tensor) -> Tensor:
        # Only the ends are read, so each layer is needed on fewer nodes than the one before.
        ends = subgraphs.ends.flatten()
        steps, places = narrowing(normalised(subgraphs.adjacency), ends, len(self.weights))
        hidden = propagate(steps[0][0], projected, steps[0][1]) + self.biases[0]
        for layer, (matrix, transpose) in enumerate(steps[1:], 1):
            gathered = propagate(matrix, relu_dropout(hidden, self.rate), transpose)
            hidden = torch.addmm(self.biases[layer], gathered, self.weights[layer])
        left, right = hidden.index_select(0, places).chunk(2)
        return self.logits(left * right)


class Dgcnn(SubgraphNetwork):
    """DGCNN (Zhang et al. 2018): the first k nodes by the last channel, read as a sequence."""

    k: Tensor

    def __init__(self, width: int, dim: int, layers: int, rate: float, k: int) -> None:
        super().__init__([width] + [dim] * layers + [1], 32 * (k // 2 - 4), 128, rate)
        self.register_buffer("k", torch.tensor(k))
        self.per_node = nn.Linear(dim * layers + 1, 16)
        self.convolution = nn.Conv1d(16, 32, 5)

    def _load_from_state_dict(self, stored: Mapping[str, Any], prefix: str, *rest: Any) -> None:
        """Trained weights bring their own k, which another graph would not have chosen."""
        weight = stored.get(f"{prefix}hidden.weight", self.hidden.weight)
        if weight.shape != self.hidden.weight.shape:
            self.hidden = nn.Linear(weight.shape[1], 128, device=self.k.device)
        super()._load_from_state_dict(stored, prefix, *rest)

    def forward(self, subgraphs: Subgraphs, projected: Tensor) -> Tensor:
        adjacency = normalised(subgraphs.adjacency)
        layers: list[Tensor] = []
        for weight, bias in zip(self.weights, self.biases, strict=True):
            messages = layers[-1] @ weight if layers else projected
            layers.append((propagate(adjacency, messages) + bias).tanh_())
        sequences = self._sort_pool(layers, subgraphs.sizes).relu().transpose(1, 2)
        return self.logits(self.convolution(max_pool1d(sequences, 2)).relu().flatten(1))

    def _sort_pool(self, layers: list[Tensor], sizes: Tensor) -> Tensor:
        """(subgraphs, k, 16). Mapping the nodes comes first, so that the padding is narrow."""
        k, owners = int(self.k), torch.repeat_interleave(sizes)
        # One sort serves all the subgraphs, since a tanh lies within 1 of zero.
        order = (4 * owners - layers[-1].detach()[:, 0].double()).argsort(stable=True)
        ranks = torch.arange(len(order), device=sizes.device) - (sizes.cumsum(0) - sizes)[owners]
        kept = (ranks < k).nonzero()[:, 0]
        nodes, slots = order[kept], (owners * k + ranks)[kept]
        mapped = self.per_node(torch.cat([layer.index_select(0, nodes) for layer in layers], 1))
        padding = self.per_node.bias.expand(len(sizes) * k, -1)  # what a row of zeros maps to
        return padding.index_copy(0, slots, mapped).view(len(sizes), k, -1)
