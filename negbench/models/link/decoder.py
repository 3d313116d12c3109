"""The MLP that scores the product of two embeddings, and the layer that it is made of."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from negbench.kernels.dense import Linear
from negbench.kernels.dropout import relu_dropout
from negbench.models.view import View

_CPU_PAIRS, _GPU_PAIRS = 2**12, 2**18  # at once; on a CPU, what stays in the cache


class Block(Linear):
    """Linear, perhaps layer norm, ReLU and dropout."""

    def __init__(self, dim: int, rate: float, norm: bool) -> None:
        super().__init__(dim, dim)
        self.rate = rate
        self.norm = nn.LayerNorm(dim) if norm else nn.Identity()

    def forward(self, inputs: Tensor) -> Tensor:
        # A sampler that only looks at scores is spared this noise, though not the encoder's.
        rate = self.rate * (self.training and torch.is_grad_enabled())
        return relu_dropout(self.norm(super().forward(inputs)), rate)


class Mlp(nn.Module):
    """From (..., dim) to a logit (...), through `layers` linear maps."""

    def __init__(self, dim: int, layers: int, rate: float, norm: bool) -> None:
        super().__init__()
        self.hidden = nn.Sequential(*(Block(dim, rate, norm) for _ in range(layers - 1)))
        self.output = nn.Linear(dim, 1)

    def forward(self, inputs: Tensor) -> Tensor:
        logits: Tensor = self.output(self.hidden(inputs))
        return logits[..., 0]


class DecodedView(View):
    """Scores by `decode`, which has the signature of `score`, a piece at a time."""

    def __init__(self, embeddings: Tensor, decode: Callable[[Tensor, Tensor], Tensor]) -> None:
        super().__init__(embeddings)
        self.decode = decode

    def score(self, anchors: Tensor, targets: Tensor) -> Tensor:
        at_once = _CPU_PAIRS if anchors.is_cpu else _GPU_PAIRS
        if torch.is_grad_enabled():  # each piece adds a gradient for every node
            at_once = max(at_once, 2 * len(self.embeddings))
        size = at_once // targets.shape[1] + 1
        return torch.cat(list(map(self.decode, anchors.split(size), targets.split(size))))
