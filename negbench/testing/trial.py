"""Small data and short runs, for the contracts."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pytest
import torch
from torch import Tensor

from negbench.core.registry import TASKS
from negbench.data.dataset import PARTS
from negbench.data.request import GraphSettings
from negbench.data.simulator import SimulatedHistories, Simulation, simulate
from negbench.data.splits.graphs import distinct_non_edges
from negbench.data.splits.histories import history_split
from negbench.data.splits.split import Split
from negbench.data.splits.splitting import at_random, leave_one_out
from negbench.kernels.histories import Histories
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.studies.configs import SplitFacts, resolve
from negbench.training.assembly import build_trainer
from negbench.training.loop import Trainer


def small_split(task: str = "recommend") -> Split:
    """A split with structure enough to be learnt in a second."""
    if task == "next-item":
        return _small_histories()
    if task != "recommend":
        return _small_graph(task)
    data = simulate(Simulation(users=120, items=80, interactions=1800, tastes=3, liked=0.3))
    parts = at_random(data, (0.8, 0.1, 0.1), np.random.default_rng(0))
    arrays = {part: data.pairs[parts == index] for index, part in enumerate(PARTS)}
    return Split(task, data.ids, data.n_users, arrays | data.arrays)


def _small_histories() -> Split:
    sizes = {"users": 64, "items": 60, "interactions": 640, "window": 12}
    settings = SimulatedHistories.parse("data", sizes | {"tastes": 2, "liked": 0.3, "skew": 0.3})
    data, random = simulate(settings), np.random.default_rng(0)
    data.arrays["item_features"] = random.random((len(data.ids), 8), np.float32)
    return history_split(data, leave_one_out(data, (1, 0, 0), random), settings, random, [])


def _small_graph(task: str, n_nodes: int = 120) -> Split:
    """Points on a sphere, linked when close and labelled by hemisphere. Features are noise."""
    random = np.random.default_rng(0)
    points = random.normal(size=(n_nodes, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    edges = random.permutation(np.argwhere(np.triu(points @ points.T > 0.75, 1)))
    negatives = distinct_non_edges(edges, n_nodes, 200, random)
    arrays = {
        "train": edges[200:],
        "valid": edges[:100],
        "test": edges[100:200],
        "valid_negatives": negatives[:100],
        "test_negatives": negatives[100:],
        "features": random.normal(size=(n_nodes, 32)).astype(np.float32),
    }
    ids = [str(node) for node in range(n_nodes)]
    if task == "link":
        options = GraphSettings().model_dump() | {"negatives": "uniform-pairs"}
        return Split(task, ids, 0, arrays, options)
    parts = dict(zip(PARTS, np.arange(n_nodes).reshape(3, -1, 1), strict=True))
    whole = {"edges": edges, "labels": (points[:, 0] > 0) * 1, "features": arrays["features"]}
    return Split(task, ids, 0, parts | whole)


def training_pairs(split: Split) -> list[tuple[int, int]]:
    return [(u, v) for u, v in split.arrays["edges" if split.task == "node" else "train"].tolist()]


def with_training_pairs(split: Split, pairs: list[tuple[int, int]]) -> Split:
    if split.task == "next-item":
        events = np.array(sorted(dict.fromkeys(pairs), key=lambda pair: pair[0]))
        in_order = {"train": events, "train_times": np.arange(len(events), dtype=float)}
        return replace(split, arrays=split.arrays | in_order)
    name = "edges" if split.task == "node" else "train"
    return replace(split, arrays=split.arrays | {name: np.array(sorted(set(pairs)))})


@dataclass(frozen=True)
class Trial:
    """A few epochs of one sampler on one task, with a model and a loss that suit it."""

    sampler: str
    settings: dict[str, Any]  # the sampler's
    split: Split
    device: torch.device
    model: str | None = None
    loss: str | None = None
    overrides: dict[str, Any] = field(default_factory=dict)  # keys as for --set

    def trainer(self, seed: int = 0, **overrides: Any) -> Trainer:
        task = TASKS.load(self.split.task)(self.split, self.device)
        settings = {f"sampler.{key}": value for key, value in self.settings.items()}
        small = {"model.dim": 16, "batch_size": 256, "lr": 0.02, "epochs": 3}
        if self.split.task == "next-item":
            small |= {"batch_size": 32, "sasrec.blocks": 1, "sasrec.dropout": 0.1}
        layers = [small, settings, self.overrides, overrides]
        for model in [self.model] if self.model else [task.default_model, "lightgcn"]:
            config, obstacle = resolve(
                SplitFacts.of(task), model, self.sampler, self.loss, None, layers
            )
            if not obstacle:
                return build_trainer(task, config, seed)
        pytest.skip(str(obstacle))

    def draws(self, seed: int = 0, epochs: int = 3) -> list[tuple[Tensor, Tensor]]:
        """Both ends of the valid negatives of every training step."""
        trainer = self.trainer(seed)
        trainer.replay = None  # which would pass by the spy
        drawn, sample = [], trainer.sampler.sample

        def recording(batch: Batch, scorer: View) -> Negatives:
            negatives = sample(batch, scorer)
            assert negatives.valid.dtype == torch.bool
            assert negatives.valid.ndim == 2 and len(negatives.valid) == len(batch)
            anchors, targets = negatives.pairs(batch)
            if isinstance(graph := trainer.task.graph, Histories):  # as the split numbers them
                anchors, targets = graph.users[anchors], targets - graph.n_anchors + graph.n_users
            drawn.append((anchors[negatives.valid].cpu(), targets[negatives.valid].cpu()))
            return negatives

        trainer.sampler.sample = recording  # type: ignore[method-assign]
        for _ in range(epochs):
            trainer.run_epoch()
        return drawn

    def assert_only_negatives_are_drawn(self) -> None:
        edges = set(training_pairs(self.split))
        first, n_nodes = self.split.n_users, len(self.split.ids)
        if self.split.task == "node":  # a node's only positive is itself in the second view
            edges, n_nodes = {(node, node + n_nodes) for node in range(n_nodes)}, 2 * n_nodes
        pairs = {
            pair
            for draw in self.draws()
            for pair in zip(*(end.tolist() for end in draw), strict=True)
        }
        assert pairs
        for u, v in pairs:
            assert 0 <= u < (first or n_nodes) and first <= v < n_nodes, f"{u, v} is out of range"
            assert u != v and (u, v) not in edges and (v, u) not in edges, f"{u, v} is no negative"
