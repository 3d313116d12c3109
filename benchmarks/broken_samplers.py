"""`dns` with a bug each, for gate_calibration.py."""

from negbench.api import Negatives, View
from negbench.samplers.hard.dns import Dns


class Easiest(Dns):
    """A flipped sign: it takes the lowest-scoring candidate."""

    def sample(self, batch, model):
        flipped = model.embeddings.detach().clone()
        flipped[: self.graph.first_target] *= -1
        return super().sample(batch, View(flipped))


class FirstItemsOnly(Dns):
    """A wrong bound: candidates come only from the first half of the items."""

    def uniform(self, anchors, k):
        graph = self.graph
        targets = graph.first_target + (self.random(len(anchors), k) * graph.n_targets / 2).long()
        return Negatives(targets, ~graph.forbidden.contains(anchors[:, None], targets))
