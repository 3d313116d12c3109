"""Every registered part on a second device, without a GPU. `-k NAME` picks one part or task."""

from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from itertools import cycle

import numpy as np
import pytest
import torch

from negbench.core.registry import MODELS, SAMPLERS, TASKS
from negbench.kernels.compiler.jit import array
from negbench.kernels.sampling.non_neighbours import NonNeighbours
from negbench.losses.bpr import Bpr
from negbench.models.recommend.lightgcn import LightGcn
from negbench.samplers.fixed.uniform import Uniform
from negbench.studies.configs import SplitFacts, resolve
from negbench.testing import Trial, small_split
from negbench.training.assembly import build, judged
from negbench.training.checkpoint import restore, save
from tests.emulated_gpu import DEVICE, HOST, EmulatedGpu
from tests.test_contract import SUITES, TRAINED

# They take subgraphs or counts from the CPU in every step. No other step may wait.
MODELS_THAT_WAIT = {"seal", "neo-gnn", "elph", "buddy", "ncn"}
small = cache(small_split)


def trials():
    for contract, name, settings in SUITES:
        role = contract.role
        for task in MODELS.load(name).tasks if role == "model" else TASKS.entries:
            hosts = [None, "mf"] if task == "recommend" and role != "model" else [None]
            for host in hosts:
                parts = {"sampler": "uniform", "model": host, role: name}
                overrides = {f"{role}.{key}": value for key, value in settings.items()}
                words = [task, host, role, name, *(f"{k}={v}" for k, v in settings.items())]
                yield pytest.param(task, parts, overrides, id="-".join(filter(None, words)))


def trial_of(task, sampler="uniform", **parts):
    return Trial(sampler, {}, small(task), DEVICE, **parts)


def train_and_resume(trial, checkpoint):
    """Gives what the steps waited for, once their caches were warm."""
    with EmulatedGpu() as gpu:
        trainer = trial.trainer(batch_size=512)
        trainer.run_epoch()
        save(trainer.state, checkpoint)
        restore(trainer.state, checkpoint)
        step, waits = trainer.step, set()

        def watched(batch):
            gpu.reset()
            step(batch)
            waits.update(gpu.waits)
            assert gpu.operations["_fused_adam_"], "the step ran on the device"

        trainer.step = watched
        trainer.state.progress.steps = 0  # so that the diagnostics run too
        trainer.run_epoch()
        assert trainer.diagnostics()["negatives_per_epoch"] > 0 or trainer.sampler.needs_none
    return waits


@pytest.mark.parametrize(("task", "parts", "overrides"), list(trials()))
def test_it_trains_and_no_step_waits(task, parts, overrides, tmp_path):
    waits = train_and_resume(trial_of(task, **parts, overrides=overrides), tmp_path / "saved")
    assert bool(waits) == (parts["model"] in MODELS_THAT_WAIT), waits


@pytest.mark.parametrize(
    ("name", "task"), [(name, task) for name in MODELS.entries for task in MODELS.load(name).tasks]
)
def test_a_model_scores_as_on_the_cpu(name, task):
    def tested(device):
        there = TASKS.load(task)(small(task), device)
        layers = [{"model.dim": 16}] if name in TRAINED else []
        config, _ = resolve(SplitFacts.of(there), name, there.default_sampler, None, None, layers)
        torch.manual_seed(0)
        model = build(MODELS, config.model, there.graph)
        model = model.to(device) if name in TRAINED else model
        found = there.test(judged(there, config, model, "test"), there.metrics_for(type(model)))
        return found.metrics | found.breakdown

    with EmulatedGpu():
        on_device = tested(DEVICE)
    assert on_device == pytest.approx(tested(HOST), abs=0.01, nan_ok=True)


def on_both(trial, epochs, monkeypatch, **settings):
    """The loss and weights from the CPU's kernels and from plain PyTorch, on the same draws."""
    monkeypatch.setattr(NonNeighbours, "draw", NonNeighbours.draw_located)
    monkeypatch.setattr("negbench.kernels.sampling.gumbel.is_cpu_float", lambda _: False)
    for device in (HOST, DEVICE):
        with EmulatedGpu() if device == DEVICE else nullcontext():
            trainer = replace(trial, device=device).trainer(**settings)
            for _ in range(epochs):
                trainer.run_epoch()
            weights = [parameter.detach().cpu() for parameter in trainer.model.parameters()]
        yield trainer.state.progress.history[-1].loss, weights


@pytest.mark.parametrize("task", TASKS.entries)
@pytest.mark.parametrize("name", SAMPLERS.entries)
def test_a_sampler_has_the_loss_that_it_has_on_the_cpu(name, task, monkeypatch):
    monkeypatch.setattr("negbench.kernels.dropout.is_cpu_float", lambda _: False)  # the same masks
    (here, _), (there, _) = on_both(trial_of(task, name), 1, monkeypatch)
    # srns draws for each row there and for each anchor here, so only its law is the same.
    assert there == pytest.approx(here, rel=0.05 if name == "srns" else 1e-3)


@pytest.mark.parametrize("model", ["mf", "lightgcn"])
def test_the_kernels_for_whole_lanes_train_like_plain_pytorch(model, monkeypatch):
    trial = trial_of("recommend", model=model)
    (_, here), (_, there) = on_both(trial, 3, monkeypatch, lr=1e-3, **{"model.dim": 64})
    torch.testing.assert_close(there, here, atol=1e-4, rtol=0)


def plant(monkeypatch, owner, method, bug):
    original = getattr(owner, method)

    def planted(self, batch, *arguments):
        if batch is not None:
            bug(batch.anchors)
        return original(self, batch, *arguments)

    monkeypatch.setattr(owner, method, planted)


CRASHES = {
    "a table on the host": (lambda ids: torch.ones(999)[ids], "same device"),
    "a range on the host": (lambda ids: ids + torch.arange(len(ids)), "same device"),
    "a list on the host": (lambda ids: torch.cat([ids, torch.tensor([1])]), "same device"),
    "a total on the host": (lambda ids: torch.zeros(()).add_(ids.sum()), "same device"),
    "numpy": (lambda ids: ids.numpy(), "numpy"),
    "numpy, unasked": (lambda ids: np.unique(ids), "numpy"),
    "a kernel": (lambda ids: array(ids), "numpy"),
    "the host's generator": (
        lambda ids: torch.rand(3, device=ids.device, generator=torch.Generator()),
        "generator",
    ),
    "a draw on the host": (
        lambda ids: torch.rand(3, generator=torch.Generator(ids.device)),
        "generator",
    ),
}
WAITS = {
    "item": lambda ids: ids.max().item(),
    "if": lambda ids: 1 if (ids > 0).any() else 0,
    "tolist": lambda ids: ids.tolist(),
    "mask": lambda ids: ids[ids > 3],
    "unique": lambda ids: ids.unique(),
    "bincount": lambda ids: ids.bincount(),
    "repeat_interleave": lambda ids: ids.repeat_interleave(ids),
    "a new tensor": lambda ids: torch.tensor([1, 2], device=ids.device),
    "a list as an index": lambda ids: ids[[0, 1]],
    "a number put at indices": lambda ids: ids.clone().__setitem__(ids[:1] * 0, 1),
    "a tensor as a size": lambda ids: torch.zeros(ids.max()),
}
PLACES = [(Uniform, "sample"), (Bpr, "forward"), (LightGcn, "forward")]


@pytest.mark.parametrize(("bug", "place"), list(zip(CRASHES, cycle(PLACES))))
def test_a_planted_crash_is_caught(bug, place, monkeypatch, tmp_path):
    plant(monkeypatch, *place, CRASHES[bug][0])
    with pytest.raises((RuntimeError, TypeError), match=CRASHES[bug][1]):
        train_and_resume(trial_of("recommend"), tmp_path / "saved")


@pytest.mark.parametrize(("bug", "place"), list(zip(WAITS, cycle(PLACES))))
def test_a_planted_wait_is_caught_and_its_line_named(bug, place, monkeypatch, tmp_path):
    plant(monkeypatch, *place, WAITS[bug])
    waits = train_and_resume(trial_of("recommend"), tmp_path / "saved")
    line = f"test_emulated_gpu.py:{WAITS[bug].__code__.co_firstlineno}"
    assert waits and all(wait.endswith(line) for wait in waits)


def test_what_a_gpu_allows_passes_without_a_wait():
    with EmulatedGpu() as gpu:
        ids = torch.arange(4, device=gpu.device)
        gpu.reset()
        ids[ids > 2], ids[:1] = 7, 5
        ids = (ids * torch.tensor(2)).repeat_interleave(ids * 0 + 1, output_size=4).unsqueeze_(0)
        assert not gpu.waits and gpu.operations["mul"] == 2
        assert ids.shape == (1, 4) and ids.tolist() == [[10, 2, 4, 14]]
