"""Names and overrides become a complete, checked config."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from negbench.core.overrides import Overrides, scoped
from negbench.core.registry import MODELS, TASKS
from negbench.core.settings import Settings
from negbench.data.builtin.manifests import Manifest
from negbench.errors import InputError
from negbench.models.base import Model
from negbench.results.config import Choice, RunConfig, Training
from negbench.studies.parts import Part, Parts
from negbench.tasks.base import Task


@dataclass(frozen=True)
class SplitFacts:
    """What a config depends on of its split, without the split's arrays."""

    task: str
    n_edges: int
    n_targets: int
    offers: tuple[str, ...]
    metrics: list[str]
    monitor: str
    check_metric: Callable[[str], str]
    manifest: Manifest | None

    @classmethod
    def of(cls, task: Task[Any], manifest: Manifest | None = None) -> "SplitFacts":
        edges, metrics = len(task.graph.edges), task.default_metrics
        return cls(
            task.split.task,
            edges,
            len(task.split.ids) - task.split.n_users,
            task.offers,
            metrics,
            task.default_monitor,
            task.metric_checker(),
            manifest,
        )


def resolve(
    facts: SplitFacts,
    model: str,
    sampler: str,
    loss: str | None,
    preset: str | None,
    overrides: Sequence[Overrides],
) -> tuple[RunConfig, str | None]:
    """The config, and why it cannot run if it cannot."""
    encoder = Part.named(MODELS, model)
    wrong_task = None
    if facts.task not in encoder.kind.tasks:
        wrong_task = f"{model} is for the {' or '.join(encoder.kind.tasks)} task (see --task)"
    if not issubclass(encoder.kind, Model):
        settings = Parts(encoder).merged([], overrides)
        return RunConfig(model=encoder.choice(settings), refit=_refit(settings)), wrong_task

    def attempt(layers: Sequence[Overrides]) -> tuple[RunConfig, str | None]:
        parts = Parts.named(facts.task, model, sampler, loss)
        return _config(facts, parts, parts.merged(_defaults(facts, parts, preset), layers))

    try:
        config, obstacle = attempt(overrides)
    except InputError as error:
        try:
            attempt([])
        except InputError as own:
            if str(own) == str(error):  # not the user's doing, so the rest of a grid goes on
                config = RunConfig(model=Choice(name=model), sampler=Choice(name=sampler))
                return config, f"the defaults of {sampler} with {model} are invalid: {error}"
        raise
    return config, wrong_task or obstacle


def _defaults(facts: SplitFacts, parts: Parts, preset: str | None) -> list[Overrides]:
    """Later layers win."""
    assert parts.model and parts.sampler
    model, task, manifest = parts.model.kind, TASKS.load(facts.task), facts.manifest
    k = parts.sampler.kind.Config.model_fields.get("k")
    return [
        {"monitor": task.affordable(facts.monitor, model)},
        {"sampler.k": task.negatives_per_positive} if k and k.default == 1 else {},
        *parts.defaults(facts.n_targets, facts.n_edges),
        task.defaults | TASKS.entries[facts.task].set,
        parts.yielding(manifest.defaults) if manifest else {},
        model.paper if preset == "paper" else parts.yielding(_paired(parts)),
        manifest.paper if manifest and preset == "paper" else {},
    ]


def _config(facts: SplitFacts, parts: Parts, settings: Overrides) -> tuple[RunConfig, str | None]:
    assert parts.model and parts.sampler
    training = scoped(settings, "") | {"monitor": facts.check_metric(str(settings["monitor"]))}
    training.pop("refit", None)
    batch_size = parts.model.kind.batch_size_for(parts.model.config(settings), facts.n_edges)
    training.setdefault("batch_size", batch_size)
    if parts.loss and parts.loss.kind.by_cosine(parts.loss.config(settings)):
        training.setdefault("rank_by", "cosine")
    config = RunConfig(
        model=parts.model.choice(settings),
        sampler=parts.sampler.choice(settings),
        loss=parts.loss.choice(settings) if parts.loss else Choice(name=parts.sampler.name),
        training=Training.parse("training", training),
        refit=_refit(settings),
    )
    unmet = parts.unmet_needs(settings, facts.offers, f"this {parts.model.name} run")
    return config, parts.conflict or next(unmet, None)


class _Refit(Settings):
    refit: bool


def _refit(settings: Overrides) -> bool:
    return _Refit.parse("training", {"refit": settings.get("refit", False)}).refit


@cache
def _pairings() -> dict[str, dict[str, Overrides]]:
    listed: dict[str, Any] = yaml.safe_load(Path(__file__).with_name("pairings.yaml").read_bytes())
    return listed


def _paired(parts: Parts) -> Overrides:
    """What validated better with this model."""
    assert parts.model
    by_part = _pairings().get(parts.model.entry.name, {})
    return {f"{name}.{key}": value for name in by_part for key, value in by_part[name].items()}


def has_validated_defaults(parts: Parts) -> bool:
    assert parts.model and parts.sampler
    return parts.sampler.entry.name in _pairings().get(parts.model.entry.name, {})
