"""`dns` with one change each, for gate_calibration.py."""

import torch

from negbench.api import Negatives
from negbench.core.files import home
from negbench.data.splits.split import stored_split
from negbench.kernels.graph import Graph
from negbench.samplers.hard.dns import Dns


class OtherNumbers(Dns):
    """No fault: it only draws other random numbers."""

    def setup(self):
        self.random(1)


class LastItemsMissed(Dns):
    """A wrong bound: the last 5% of the items are never candidates."""

    def uniform(self, anchors, k):
        drawn = super().uniform(anchors, k)
        missed = drawn.targets >= self.graph.n_nodes - 0.05 * self.graph.n_targets
        return _without(drawn, missed)


class AvoidsHeldOut(Dns):
    """A leak: it looks its split up, and steers round the held-out pairs."""

    parts = ("valid", "test")

    def setup(self):
        splits = filter(None, (stored_split(path.name) for path in (home() / "splits").iterdir()))
        own = next(s for s in splits if torch.tensor(s.arrays["train"]).equal(self.graph.edges))
        pairs = torch.cat([torch.tensor(own.arrays[part]) for part in self.parts])
        self.answers = Graph(pairs, self.graph.n_nodes).adjacency

    def uniform(self, anchors, k):
        drawn = super().uniform(anchors, k)
        return _without(drawn, self.answers.contains(anchors[:, None], drawn.targets))


class AvoidsTest(AvoidsHeldOut):
    parts = ("test",)


def _without(drawn, unwanted):
    """The first other candidate of its row takes the place of each unwanted one."""
    other = drawn.targets.gather(1, unwanted.byte().argmin(1, keepdim=True))
    return Negatives(drawn.targets.where(~unwanted, other), drawn.valid)
