"""The learned propensity of `debiased` (Ground-Up, Section 5.3)."""

import torch
from torch import Tensor, nn

from negbench.kernels.embedding.pair_mlp import pair_mlp
from negbench.kernels.graph import Graph
from negbench.kernels.sampling.distinct import distinct
from negbench.kernels.thin import ThinLinear
from negbench.models.view import View


class PropensityNetwork(nn.Module):
    """Eq. 9: sigmoid(MLP([d_u; d_v; f(u); f(v); g])), kept above `floor` and starting at `start`.

    Its inputs carry no gradient, so the model cannot lower its loss by steering phi.
    """

    def __init__(self, graph: Graph, width: int, hidden: int, start: float, floor: float) -> None:
        super().__init__()
        self.floor, degrees = floor, graph.degrees
        self.log_degrees = degrees.float().log1p()[:, None] / degrees.max().float().log1p()
        # The first layer is linear in its five inputs, so no pair needs a product of its own.
        self.of_anchor = ThinLinear(1 + width, hidden)
        self.of_target = ThinLinear(1 + width, hidden, bias=False)
        self.of_score = nn.Parameter(torch.randn(hidden) / (1 + width) ** 0.5)
        self.output = nn.Parameter(torch.zeros(hidden))
        self.bias = nn.Parameter(torch.tensor((start - floor) / (1 - floor)).logit(eps=1e-4))

    def forward(self, scorer: View, anchors: Tensor, targets: Tensor, g: Tensor) -> Tensor:
        """For targets (batch, n), and anchors of that shape or (batch, 1)."""
        anchors, rows = distinct(anchors.flatten(), not scorer.by_row)
        with torch.no_grad():
            own, (nodes, table, places) = scorer.anchor_vectors(anchors), scorer.table(targets)
        left, right = (
            layer(torch.cat([self.log_degrees.index_select(0, ids), vectors.detach()], dim=1))
            for layer, ids, vectors in (
                (self.of_anchor, anchors, own),
                (self.of_target, nodes, table),
            )
        )
        columns, x = (each.reshape(len(rows), -1) for each in (places, g.detach()))
        logits = pair_mlp(left, right, self.of_score, self.output, rows, columns, x).view_as(g)
        return self.floor + (1 - self.floor) * (logits + self.bias).sigmoid()
