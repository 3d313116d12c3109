"""The contract suite, over every registered sampler and the settings that change its path."""

import importlib
import inspect
import pkgutil
from dataclasses import replace

import pytest
import torch
from scipy.stats import chisquare
from torch.utils._python_dispatch import TorchDispatchMode

from negbench import testing
from negbench.core.registry import LOSSES, MODELS, SAMPLERS, TASKS
from negbench.errors import BrokenPartError, InputError
from negbench.kernels.sampling.non_neighbours import NonNeighbours
from negbench.losses.base import Loss
from negbench.losses.negatives import Negatives
from negbench.models.base import Model
from negbench.samplers.base import Sampler
from negbench.samplers.fixed.uniform import Uniform
from negbench.studies.configs import SplitFacts, resolve
from negbench.training.assembly import build_trainer

VARIANTS = [
    ("debiased", {"form": "exact", "tau": 1}),
    ("debiased", {"propensity": "oracle"}),
    ("dns", {"k": 3, "pool": 4, "top": 2}),
    ("in-batch", {"uniform": 16}),
    ("logq", {"form": "corrected", "uniform": 16}),
    ("random-walk", {"scope": "local"}),
    ("rans", {"eta": 0.1, "delta": 0.5, "oversample": 2}),
    ("rans", {"eta": 0.1, "delta": 0.5, "oversample": 2, "base": "mcns", "base.steps": 2}),
    ("sensei", {"first_phase": 2}),
    ("uniform", {"even_anchors": True}),
    ("uniform", {"refresh": "never"}),
    ("uniform-pairs", {"refresh": 2, "k": 2}),
]

TRAINED = [name for name in MODELS.entries if issubclass(MODELS.load(name), Model)]
SUITES = [
    *((testing.SamplerContract, name, {}) for name in SAMPLERS.entries),
    *((testing.SamplerContract, name, settings) for name, settings in VARIANTS),
    *((testing.LossContract, name, {}) for name in LOSSES.entries),
    (testing.LossContract, "debiased", {"adaptive": False}),
    (testing.LossContract, "bsl", {"by_anchor": True}),
    (testing.LossContract, "sl-at-k", {"every": 1}),
    *((testing.ModelContract, name, {}) for name in TRAINED),
]

for contract, name, settings in SUITES:
    for device, marks in (("cpu", []), ("cuda", [pytest.mark.cuda])):
        words = ["Test", contract.role, name, *(f"{k}={v}" for k, v in settings.items()), device]
        own = {contract.role: name, "settings": settings, "device": device, "pytestmark": marks}
        globals()["_".join(words)] = type("_".join(words), (contract,), own)
del contract


@pytest.mark.parametrize(
    ("registry", "base"), [(SAMPLERS, Sampler), (LOSSES, Loss), (MODELS, Model)]
)
def test_no_part_escapes_the_suite(registry, base):
    package = importlib.import_module(registry.package)
    written = {
        f"{kind.__module__}:{kind.__name__}"
        for module in pkgutil.walk_packages(package.__path__, f"{registry.package}.")
        for _, kind in inspect.getmembers(importlib.import_module(module.name), inspect.isclass)
        if issubclass(kind, base) and not inspect.isabstract(kind)
    }
    assert written <= {f"{registry.package}.{entry.code}" for entry in registry.entries.values()}


@pytest.fixture
def trial():
    return testing.Trial("uniform", {}, testing.small_split(), torch.device("cpu"))


def test_the_suite_catches_a_sampler_that_returns_positives(trial, monkeypatch):
    def sample(self, batch, model):
        return Negatives(batch.positives[:, None], torch.ones(len(batch), 1, dtype=torch.bool))

    monkeypatch.setattr(Uniform, "sample", sample)
    with pytest.raises(BrokenPartError, match="training pairs"):
        testing.SamplerContract().test_only_negatives_are_drawn(trial)


def test_the_suite_catches_state_that_no_checkpoint_holds(trial, monkeypatch, tmp_path):
    def sample(self, batch, model):
        self.calls = getattr(self, "calls", 0) + 1
        return self.uniform(batch.anchors, self.calls)

    monkeypatch.setattr(Uniform, "sample", sample)
    with pytest.raises(AssertionError):
        testing.SamplerContract().test_a_resumed_run_equals_an_unbroken_one(trial, tmp_path)


@pytest.mark.parametrize("task", TASKS.entries)
@pytest.mark.parametrize("name", SAMPLERS.entries)
def test_the_branches_that_a_gpu_takes_train_like_the_cpus(name, task, monkeypatch):
    """Without a GPU, this is as near as a test gets: no tensor admits to being on the CPU."""
    trial = testing.Trial(name, {}, testing.small_split(task), torch.device("cpu"))
    losses = []
    monkeypatch.setattr(NonNeighbours, "draw", NonNeighbours.draw_located)  # the same draws
    for _ in range(2):
        trainer = trial.trainer(**{"gcn.dropout": 0, "gcn.decoder_dropout": 0})
        trainer.run_epoch()
        losses.append(trainer.state.progress.history[0].loss)
        monkeypatch.setattr(torch.Tensor, "is_cpu", False, raising=False)
    # srns draws for each row there and for each anchor here, so only its law is the same.
    assert losses[1] == pytest.approx(losses[0], rel=0.05 if name == "srns" else 1e-3)


class Waits(TorchDispatchMode):
    """Lists the operations whose result, or its shape, a GPU would have to send to the host."""

    def __init__(self):
        super().__init__()
        self.found = set()

    def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
        name, tags = operation.overloadpacket.__name__, set(operation.tags)
        if name.startswith("index") and isinstance(arguments[1], list):
            waits = any(index is not None and index.dtype == torch.bool for index in arguments[1])
        else:
            waits = tags & {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}
        if waits or name == "lift_fresh":  # which is a tensor made from Python's values
            self.found.add(name)
        return operation(*arguments, **keywords or {})


@pytest.mark.parametrize("task", TASKS.entries)
@pytest.mark.parametrize("name", SAMPLERS.entries)
def test_the_branches_that_a_gpu_takes_never_read_a_value_back(name, task, monkeypatch):
    monkeypatch.setattr(torch.Tensor, "is_cpu", False, raising=False)
    trainer = testing.Trial(name, {}, testing.small_split(task), torch.device("cpu")).trainer()
    trainer.run_epoch()
    batch = next(trainer.sampler.batches(1, 64))
    trainer.state.progress.steps = 0  # so that the diagnostics run too
    trainer.state.modules.train()
    monkeypatch.setattr(torch.Tensor, "numpy", None)
    with Waits() as waits:
        trainer.step(batch)
        assert not waits.found
        batch.anchors[batch.anchors > 0].sum().item()
    assert len(waits.found) == 2


def test_layers_that_were_not_asked_for_are_refused_and_not_guessed(trial, monkeypatch):
    monkeypatch.setattr(Uniform, "sample", lambda self, batch, model: model.layers)
    with pytest.raises(InputError, match="needs"):
        trial.trainer().run_epoch()


@pytest.mark.parametrize("model", ["mf", "lightgcn"])
def test_the_kernels_for_whole_lanes_train_like_plain_pytorch(model, monkeypatch):
    task, rows = TASKS.load("recommend")(testing.small_split(), torch.device("cpu")), []
    config, _ = resolve(SplitFacts.of(task), model, "uniform", None, None, [{"model.dim": 64}])
    monkeypatch.setattr(NonNeighbours, "draw", NonNeighbours.draw_located)  # the same draws
    for _ in range(2):
        trainer = build_trainer(task, config, 0)
        for _ in range(3):
            trainer.run_epoch()
        rows.append(trainer.model.rows)
        monkeypatch.setattr(torch.Tensor, "is_cpu", False, raising=False)
    torch.testing.assert_close(*rows, atol=1e-4, rtol=0)


def test_even_anchors_gives_every_user_the_same_share(trial):
    sampler = replace(trial, settings={"even_anchors": True}).trainer().sampler
    pairs = torch.cat([sampler.positives(epoch) for epoch in range(20)])
    assert sampler.graph.adjacency.contains(*pairs.T).all()
    assert chisquare(pairs[:, 0].unique(return_counts=True)[1]).pvalue > 0.001
    assert len(pairs.unique(dim=0)) > 0.9 * len(sampler.graph.edges)
