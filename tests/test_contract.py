"""The contract suite, over every registered sampler and the settings that change its path."""

import importlib
import inspect
import pkgutil
from dataclasses import replace

import pytest
import torch
from scipy.stats import chisquare

from negbench import testing
from negbench.core.registry import LOSSES, MODELS, SAMPLERS
from negbench.errors import BrokenPartError, InputError
from negbench.losses.base import Loss
from negbench.losses.negatives import Negatives
from negbench.models.base import Model
from negbench.samplers.base import Sampler
from negbench.samplers.fixed.uniform import Uniform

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

# On so small a graph, its usual corruption leaves too little to learn for some seeds.
GENTLER = {"gca": {"edge_drop_1": 0.1, "edge_drop_2": 0.1, "normalise_features": False}}
TRAINED = [name for name in MODELS.entries if issubclass(MODELS.load(name), Model)]
SUITES = [
    *((testing.SamplerContract, name, {}) for name in SAMPLERS.entries),
    *((testing.SamplerContract, name, settings) for name, settings in VARIANTS),
    *((testing.LossContract, name, {}) for name in LOSSES.entries),
    (testing.LossContract, "debiased", {"adaptive": False}),
    (testing.LossContract, "bsl", {"by_anchor": True}),
    (testing.LossContract, "sl-at-k", {"every": 1}),
    *((testing.ModelContract, name, GENTLER.get(name, {})) for name in TRAINED),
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


def test_layers_that_were_not_asked_for_are_refused_and_not_guessed(trial, monkeypatch):
    monkeypatch.setattr(Uniform, "sample", lambda self, batch, model: model.layers)
    with pytest.raises(InputError, match="needs"):
        trial.trainer().run_epoch()


def test_even_anchors_gives_every_user_the_same_share(trial):
    sampler = replace(trial, settings={"even_anchors": True}).trainer().sampler
    pairs = torch.cat([sampler.positives(epoch) for epoch in range(20)])
    assert sampler.graph.adjacency.contains(*pairs.T).all()
    assert chisquare(pairs[:, 0].unique(return_counts=True)[1]).pvalue > 0.001
    assert len(pairs.unique(dim=0)) > 0.9 * len(sampler.graph.edges)
