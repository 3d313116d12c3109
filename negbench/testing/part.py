"""What every sampler, loss and model must do."""

from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import pytest
import torch
from torch import Tensor

from negbench.core.registry import LOSSES, SAMPLERS, TASKS
from negbench.errors import InputError
from negbench.testing.trial import Trial, small_split
from negbench.training.checkpoint import restore, save
from negbench.training.loop import Trainer


def _weights(trainer: Trainer) -> Tensor:
    return torch.cat([p.detach().flatten() for p in trainer.state.modules.parameters()])


@torch.no_grad()
def _mistaken_for_twins(trainer: Trainer) -> float:
    """The share of the other view's nodes that outscore a node's own copy there."""
    nodes, twins = trainer.task.graph.edges.chunk(2)[0].T
    scores = [trainer.model.train().encode().score_shared(nodes, twins) for _ in range(10)]
    return torch.stack([s > s.diagonal()[:, None] for s in scores]).float().mean().item()


class PartContract:
    role: ClassVar[str]
    settings: ClassVar[dict[str, Any]] = {}
    device: ClassVar[str] = "cpu"

    def trial_on(self, task: str) -> Trial:
        names = {self.role: getattr(self, self.role)}
        usual = "loss" in names and LOSSES.ancestor(LOSSES.canonical(names["loss"])).sampler
        return Trial(
            SAMPLERS.canonical(names.get("sampler", usual or "uniform")),
            {},
            small_split(task),
            torch.device(self.device),
            names.get("model"),
            names.get("loss"),
            {f"{self.role}.{key}": value for key, value in self.settings.items()},
        )

    @pytest.fixture(params=list(TASKS.entries))
    def trial(self, request: pytest.FixtureRequest) -> Trial:
        return self.trial_on(request.param)

    def test_it_runs_on_some_task(self) -> None:
        """Or else every other test would be skipped, which looks like a pass."""
        reasons = []
        for task in TASKS.entries:
            try:
                self.trial_on(task).trainer()
                return
            except pytest.skip.Exception as skipped:
                reasons.append(str(skipped))
        pytest.fail("; ".join(reasons))

    def test_a_misspelt_setting_is_refused(self, trial: Trial) -> None:
        role = "sampler" if SAMPLERS.ancestor(trial.sampler).recipe else self.role
        with pytest.raises(InputError, match="num_negtives"):
            replace(trial, overrides={f"{role}.num_negtives": 5}).trainer()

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
        if trial.device.type == "cuda":  # where sums have no fixed order
            assert (_weights(resumed) - _weights(unbroken)).norm() < 0.02 * _weights(
                unbroken
            ).norm()
            return
        assert torch.equal(_weights(resumed), _weights(unbroken))
        assert _figures(resumed) == _figures(unbroken)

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
        # After a history, its NDCG@10 is about 0.1.
        least = {"recommend": 0.5, "next-item": 0.25, "link": 0.8}
        assert trainer.state.progress.best_score > least[trial.split.task]


def _figures(trainer: Trainer) -> dict[str, str]:
    figures = trainer.diagnostics().items()
    return {name: str(float(value)) for name, value in figures if not name.startswith("seconds")}
