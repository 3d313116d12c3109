"""Node classification: learn without labels, then fit a linear probe to a few of them."""

from collections.abc import Callable, Sequence

import torch
from threadpoolctl import threadpool_limits
from torch import Tensor
from torch.nn.functional import normalize

from negbench.core.component import Capability
from negbench.errors import DivergedError, InputError
from negbench.kernels.graph import Graph, TwoViews
from negbench.models.view import Represents
from negbench.tasks.base import Task, Tested, thirds
from negbench.tasks.node.linear_probe import predictions


class Node(Task[Represents]):
    default_model = "grace"
    default_sampler = "uniform"
    default_loss = "softmax"
    negatives_per_positive = 8  # as in the Ground-Up paper
    floor = "raw-features"

    def _training_graph(self) -> Graph:
        edges, features = self.tensor("edges"), self.tensor("features")
        return TwoViews.of(Graph(edges, len(features), features=features))

    @property
    def offers(self) -> tuple[str, ...]:
        return Capability.FEATURES, Capability.NEIGHBOURHOODS, Capability.ANY_ANCHOR

    def false_negatives(self) -> Callable[[Tensor, Tensor], Tensor]:
        labels = self.tensor("labels").repeat(2)
        return lambda anchors, targets: (
            (labels[anchors] == labels[targets]) & (labels[anchors] >= 0)
        )

    @property
    def default_metrics(self) -> list[str]:
        return ["accuracy"]

    @property
    def default_monitor(self) -> str:
        return "accuracy"

    def metric_checker(self) -> Callable[[str], str]:
        return _checked

    def evaluate(self, model: Represents, part: str, metrics: Sequence[str]) -> dict[str, float]:
        return {"accuracy": self._correct(model, part).mean().item()}

    def test(self, model: Represents, metrics: Sequence[str]) -> Tested:
        correct = self._correct(model, "test")
        groups = thirds(self.graph.degrees[self.tensor("test")[:, 0]]).cpu()
        by_degree = {
            f"accuracy/{label}_degree": correct[groups == index].mean().item()
            for index, label in enumerate(("low", "middle", "high"))
            if (groups == index).any()
        }
        return Tested({"accuracy": correct.mean().item()}, by_degree)

    def _correct(self, model: Represents, part: str) -> Tensor:
        inputs, arrays = normalize(model.representations.detach()), self.split.arrays
        if not inputs.isfinite().all():
            raise DivergedError("the model's representations are not finite")
        train, valid, judged = (arrays[name][:, 0] for name in ("train", "valid", part))
        with threadpool_limits(1, "blas"):  # the products are small, and --threads must hold
            found = predictions(inputs.cpu().numpy(), arrays["labels"], train, valid)
        return torch.from_numpy(found[judged] == arrays["labels"][judged]).double()


def _checked(name: str) -> str:
    if name.strip().lower() != "accuracy":
        raise InputError(f"Unknown metric {name!r}. The node task has accuracy.")
    return "accuracy"
