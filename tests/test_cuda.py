"""What only a GPU can show. Tests that take the `device` fixture run there too."""

import pytest
import torch

from negbench.core.registry import SAMPLERS, TASKS
from negbench.testing import Trial, small_split

pytestmark = pytest.mark.cuda


@pytest.mark.parametrize("task", TASKS.entries)
@pytest.mark.parametrize("sampler", SAMPLERS.entries)
def test_a_step_never_waits_for_the_gpu(sampler, task):
    trainer = Trial(sampler, {}, small_split(task), torch.device("cuda")).trainer()
    trainer.run_epoch()
    batches = trainer.sampler.batches(1, 64)
    trainer.state.progress.steps = 0  # so that the diagnostics run too
    trainer.state.modules.train()
    torch.cuda.set_sync_debug_mode("error")
    try:
        for batch in batches:
            trainer.step(batch)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert all(losses.is_cuda and losses.isfinite().all() for losses in trainer.losses)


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
