"""The contract that every sampler keeps, as pytest tests that a sampler's author can inherit.

class TestMine(SamplerContract):
    sampler = "my_sampler.py:Mine"
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pytest
import torch
from torch import Tensor

from negbench.core.registry import SAMPLERS, TASKS
from negbench.data.dataset import PARTS
from negbench.data.request import GraphSettings
from negbench.data.simulator import Simulation, simulate
from negbench.data.splits.graphs import distinct_non_edges
from negbench.data.splits.split import Split
from negbench.data.splits.splitting import at_random
from negbench.errors import InputError
from negbench.models.view import View
from negbench.samplers.negatives import Batch, Negatives
from negbench.studies.configs import SplitFacts, resolve
from negbench.training.assembly import build_trainer
from negbench.training.checkpoint import restore, save
from negbench.training.loop import Trainer


def small_split(task: str = "recommend") -> Split:
    """A split with structure enough to be learnt in a second."""
    if task != "recommend":
        return _small_graph(task)
    data = simulate(Simulation(users=120, items=80, interactions=1800, tastes=3, liked=0.3))
    parts = at_random(data, (0.8, 0.1, 0.1), np.random.default_rng(0))
    arrays = {part: data.pairs[parts == index] for index, part in enumerate(PARTS)}
    return Split(task, data.ids, data.n_users, arrays | data.arrays)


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
    name = "edges" if split.task == "node" else "train"
    return replace(split, arrays=split.arrays | {name: np.array(sorted(set(pairs)))})


@dataclass(frozen=True)
class Trial:
    """A sampler on one task."""

    sampler: str
    settings: dict[str, Any]
    split: Split
    device: torch.device

    def trainer(self, seed: int = 0, **overrides: Any) -> Trainer:
        task = TASKS.load(self.split.task)(self.split, self.device)
        settings = {f"sampler.{key}": value for key, value in self.settings.items()}
        small = {"model.dim": 16, "batch_size": 256, "lr": 0.02, "epochs": 3}
        layers = [small, settings, overrides]
        for model in (task.default_model, "lightgcn"):
            config, obstacle = resolve(SplitFacts.of(task), model, self.sampler, None, None, layers)
            if not obstacle:
                return build_trainer(task, config, seed)
        pytest.skip(str(obstacle))

    def draws(self, seed: int = 0, epochs: int = 3) -> list[tuple[Tensor, Tensor]]:
        """Both ends of the valid negatives of every training step."""
        trainer = self.trainer(seed)
        drawn, sample = [], trainer.sampler.sample

        def recording(batch: Batch, model: View) -> Negatives:
            negatives = sample(batch, model)
            assert negatives.valid.dtype == torch.bool
            assert negatives.valid.ndim == 2 and len(negatives.valid) == len(batch)
            anchors, targets = negatives.pairs(batch)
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


def _same(draws: list[tuple[Tensor, Tensor]], others: list[tuple[Tensor, Tensor]]) -> bool:
    return all(all(map(torch.equal, a, b)) for a, b in zip(draws, others, strict=True))


def _weights(trainer: Trainer) -> Tensor:
    return torch.cat([p.detach().flatten() for p in trainer.state.modules.parameters()])


@torch.no_grad()
def _mistaken_for_twins(trainer: Trainer) -> float:
    """The share of the other view's nodes that outscore a node's own copy there."""
    nodes, twins = trainer.task.graph.edges.chunk(2)[0].T
    scores = [trainer.model.train().encode().score_shared(nodes, twins) for _ in range(10)]
    return torch.stack([s > s.diagonal()[:, None] for s in scores]).float().mean().item()


class SamplerContract:
    sampler: ClassVar[str]  # as for --sampler
    settings: ClassVar[dict[str, Any]] = {}
    device: ClassVar[str] = "cpu"

    @pytest.fixture(params=list(TASKS.entries))
    def trial(self, request: pytest.FixtureRequest) -> Trial:
        name = SAMPLERS.canonical(self.sampler)
        return Trial(name, self.settings, small_split(request.param), torch.device(self.device))

    def test_a_misspelt_setting_is_refused(self, trial: Trial) -> None:
        with pytest.raises(InputError, match="num_negtives"):
            replace(trial, settings={"num_negtives": 5}).trainer()

    def test_only_negatives_are_drawn(self, trial: Trial) -> None:
        trial.assert_only_negatives_are_drawn()

    def test_an_anchor_with_every_target_gets_no_negative(self, trial: Trial) -> None:
        split = trial.split
        everything = [(0, target) for target in range(split.n_users or 1, len(split.ids))]
        crowded = with_training_pairs(split, [*training_pairs(split), *everything])
        replace(trial, split=crowded).assert_only_negatives_are_drawn()

    def test_nodes_without_a_training_pair_do_no_harm(self, trial: Trial) -> None:
        kept = [(u, v) for u, v in training_pairs(trial.split) if u % 3 and v % 3]
        sparse = with_training_pairs(trial.split, kept)
        replace(trial, split=sparse).assert_only_negatives_are_drawn()

    def test_a_complete_graph_ends_with_a_message(self, trial: Trial) -> None:
        if trial.split.task == "node":
            pytest.skip("there, neighbours are negatives too")
        first, n_nodes = trial.split.n_users, len(trial.split.ids)
        pairs = [(u, v) for u in range(first or n_nodes) for v in range(first or u + 1, n_nodes)]
        complete = replace(trial, split=with_training_pairs(trial.split, pairs))
        with pytest.raises(InputError, match="no negative"):
            complete.trainer(batch_size=4096).run_epoch()

    def test_the_seed_decides_the_draws(self, trial: Trial) -> None:
        draws = trial.draws(seed=7)
        assert _same(draws, trial.draws(seed=7))
        assert not _same(draws, trial.draws(seed=8))

    def test_held_out_pairs_do_not_steer_the_draws(self, trial: Trial) -> None:
        arrays = trial.split.arrays
        fewer = arrays | {part: arrays[part][::2] for part in ("valid", "test")}
        assert _same(
            trial.draws(), replace(trial, split=replace(trial.split, arrays=fewer)).draws()
        )

    def test_a_resumed_run_equals_an_unbroken_one(self, trial: Trial, tmp_path: Path) -> None:
        unbroken = trial.trainer()
        for epoch in range(8):
            if epoch == 3:
                save(unbroken.state, tmp_path / "checkpoint")
            unbroken.run_epoch()
        resumed = trial.trainer()
        restore(resumed.state, tmp_path / "checkpoint")
        for _ in range(5):
            resumed.run_epoch()
        assert torch.equal(_weights(resumed), _weights(unbroken))
        assert resumed.sampler.diagnostics() == unbroken.sampler.diagnostics()

    def test_the_model_learns(self, trial: Trial, tmp_path: Path) -> None:
        trainer = trial.trainer(epochs=25, patience=25)
        if trial.split.task == "node":  # where even an untrained encoder has a good accuracy
            before = _mistaken_for_twins(trainer)
            for _ in range(25):
                trainer.run_epoch()
            assert _mistaken_for_twins(trainer) < 0.9 * before
            return
        trainer.fit(tmp_path / "checkpoint", lambda state: None)
        # A random ranking has a Recall@20 of about 0.3 here, and an AUC of 0.5.
        assert trainer.state.progress.best_score > {"recommend": 0.5, "link": 0.8}[trial.split.task]
