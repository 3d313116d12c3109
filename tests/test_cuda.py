"""What only a GPU can show. Tests that take the `device` fixture run there too."""

import pytest
import torch

from negbench.core.registry import SAMPLERS, TASKS, replayed_names
from negbench.testing import Trial, small_split
from negbench.training.replay import Replay

pytestmark = pytest.mark.cuda
CUDA = torch.device("cuda")


@pytest.mark.parametrize("task", TASKS.entries)
@pytest.mark.parametrize("sampler", SAMPLERS.entries)
def test_a_step_never_waits_for_the_gpu(sampler, task):
    trainer = Trial(sampler, {}, small_split(task), CUDA).trainer()
    trainer.replay = None
    trainer.run_epoch()
    positives = trainer.sampler.start_epoch(1)
    batches = list(trainer.task.batches(positives, trainer.settings, trainer.order))
    trainer.state.progress.steps = 0  # so that the diagnostics run too
    trainer.state.modules.train()
    torch.cuda.set_sync_debug_mode("error")
    try:
        for batch in batches:
            trainer.step(batch)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert all(losses.is_cuda and losses.isfinite().all() for losses in trainer.losses)


HOSTS = [("recommend", "mf"), ("recommend", "lightgcn"), ("link", "gcn")]
SHORT_PHASES = {"sensei.first_phase": 2, "sl-at-k.every": 2, "schedule": "cosine"}
RECORDED = [
    *((*host, sampler, None, {}) for host in HOSTS for sampler in replayed_names("sampler")),
    *((*HOSTS[0], "shared", loss, {}) for loss in replayed_names("loss")),
    (*HOSTS[0], "shared", "bsl", {"momentum": 0, "model.dropout": 0.1, "loss.by_anchor": True}),
]


@pytest.mark.parametrize(("task", "model", "sampler", "loss", "settings"), RECORDED)
def test_a_recorded_step_does_what_the_step_does(task, model, sampler, loss, settings):
    settings = settings | SHORT_PHASES | {"batch_size": 64, "lr": 0.003, "epochs": 4}
    trial = Trial(sampler, {}, small_split(task), CUDA, model, loss, settings)

    def state_after_training(recorded):
        trainer = trial.trainer()
        trainer.replay = Replay(trainer._step, trainer.sampler.generator) if recorded else None
        for _ in range(3):
            trainer.run_epoch()
        assert not recorded or trainer.replay.graph
        losses = torch.tensor([epoch.loss for epoch in trainer.state.progress.history])
        return trainer.state.modules.state_dict() | {"losses": losses}

    torch.testing.assert_close(
        state_after_training(True), state_after_training(False), rtol=1e-3, atol=1e-3
    )


def test_weights_trained_on_a_gpu_score_the_same_on_a_cpu(train, cli):
    record = train("--sampler debiased --device cuda --json").one
    assert record["environment"]["device"] == "cuda"
    again = cli("evaluate --device cpu --json", record["id"]).one
    assert again["metrics"]["test"] == pytest.approx(record["metrics"]["test"], abs=1e-6)


def test_the_two_devices_learn_equally_well(cli):
    command = "train --sampler debiased --epochs 4 --json --device"
    on_cpu, on_gpu = (cli(command, device).one for device in ("cpu", "cuda"))
    assert on_cpu["id"] != on_gpu["id"]
    assert on_gpu["metrics"]["test"] == pytest.approx(on_cpu["metrics"]["test"], rel=0.05)


def test_references_agree_across_devices(train):
    on_cpu, on_gpu = (
        train("--model most-popular,ease --json --device", d).lines for d in ("cpu", "cuda")
    )
    for ours, theirs in zip(on_gpu, on_cpu, strict=True):
        assert ours["metrics"]["test"] == pytest.approx(theirs["metrics"]["test"], abs=0.01)
