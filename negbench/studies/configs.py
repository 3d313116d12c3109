"""Names and overrides become a complete, checked config."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from negbench.core.overrides import Overrides, scoped
from negbench.core.registry import LOSSES, MODELS, SAMPLERS, TASKS
from negbench.data.builtin.manifests import Manifest
from negbench.models.base import Model
from negbench.results.config import Choice, RunConfig, Training
from negbench.samplers.base import Sampler
from negbench.tasks.base import Task

_REMEDIES = {
    "dot-product scores": " (model.decoder=dot gives them)",
    "unit-length embeddings": " (model.unit_length=true gives them)",
}


@dataclass(frozen=True)
class SplitFacts:
    """What a config depends on of its split, without the split's arrays."""

    task: str
    n_edges: int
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
    """The config, and why it cannot run if it cannot.

    Later layers win: the model's defaults, the sampler's, the task's, the data's, the model's
    for this sampler or else the preset, and the user's.
    """
    model_class = MODELS.load(model)
    obstacles = []
    if facts.task not in model_class.tasks:
        obstacles.append(f"{model} is for the {' or '.join(model_class.tasks)} task (see --task)")
    if not issubclass(model_class, Model):
        config = RunConfig(model=_choose("model", model, model_class, overrides))
        return config, next(iter(obstacles), None)

    sampler_class, manifest = SAMPLERS.load(sampler), facts.manifest
    layers = [
        {
            "batch_size": model_class.default_batch_size(facts.n_edges),
            "monitor": TASKS.load(facts.task).affordable(facts.monitor, model_class),
        },
        model_class.defaults,
        sampler_class.defaults,
        TASKS.load(facts.task).defaults,
        manifest.defaults if manifest else {},
        model_class.paper if preset == "paper" else model_class.sampler_defaults,
        manifest.paper if manifest and preset == "paper" else {},
        *overrides,
    ]
    if sampler_class.own_loss:
        chosen_loss = Choice(name=sampler)
        obstacles += [f"{sampler} brings its own loss and cannot use {loss}"] if loss else []
    else:
        loss = loss_name(sampler, loss, facts.task)
        chosen_loss = _choose("loss", loss, LOSSES.load(loss), layers)
    config = RunConfig(
        model=_choose("model", model, model_class, layers),
        sampler=_choose("sampler", sampler, sampler_class, layers),
        loss=chosen_loss,
        training=_training(facts, {model: model_class, sampler: sampler_class}, layers),
    )
    return config, next(chain(obstacles, _unmet_needs(facts, config)), None)


def loss_name(sampler: str, chosen: str | None, task: str) -> str:
    sampler_class: type[Sampler] = SAMPLERS.load(sampler)
    if sampler_class.own_loss:
        return sampler
    own = chosen or sampler_class.default_loss
    return own if isinstance(own, str) else own.get(task) or TASKS.load(task).default_loss


def _unmet_needs(facts: SplitFacts, config: RunConfig) -> Iterator[str]:
    assert config.sampler and config.loss
    model_class, sampler_class = MODELS.load(config.model.name), SAMPLERS.load(config.sampler.name)
    model_config = model_class.Config(**config.model.settings)
    offered = {*model_class.provisions(model_config), *facts.offers, f"the {config.loss.name} loss"}
    offered |= {"unit-length embeddings"} if model_config.unit_length else set()
    needs = sampler_class.requirements(sampler_class.Config(**config.sampler.settings))
    if config.loss.settings.get("cosine"):
        needs = (*needs, "dot-product scores")
    for need in needs:
        if need not in offered:
            lacking = f"which this {config.model.name} run lacks{_REMEDIES.get(need, '')}"
            yield f"{config.sampler.name} needs {need}, {lacking}"


def _is_for_training(key: str, kind: Any) -> bool:
    """`dns.lr` is the learning rate of the runs with `dns`."""
    return key in Training.model_fields and key not in kind.Config.model_fields


def _choose(role: str, name: str, kind: Any, layers: Sequence[Overrides]) -> Choice:
    values: dict[str, Any] = {}
    for layer in layers:
        values |= scoped(layer, role)
        values |= {
            key: value
            for key, value in scoped(layer, name).items()
            if role == "loss" or not _is_for_training(key, kind)
        }
    return Choice(name=name, settings=kind.Config.parse(name, values).model_dump(mode="json"))


def _training(facts: SplitFacts, kinds: dict[str, Any], layers: Sequence[Overrides]) -> Training:
    values: dict[str, Any] = {}
    for layer in layers:
        values |= scoped(layer, "")
        for name, kind in kinds.items():
            values |= {k: v for k, v in scoped(layer, name).items() if _is_for_training(k, kind)}
    values["monitor"] = facts.check_metric(str(values["monitor"]))
    return Training.parse("training", values)
