"""One cell of a grid: names and overrides become a complete, checked config."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from negbench.data.manifests import Manifest
from negbench.models.base import Model
from negbench.runs.config import Choice, RunConfig, Training
from negbench.runs.overrides import Overrides, scoped
from negbench.runs.registry import LOSSES, MODELS, SAMPLERS, TASKS
from negbench.samplers.base import Sampler
from negbench.tasks.base import Task

_REMEDIES = {
    "dot-product scores": " (model.decoder=dot gives them)",
    "unit-length embeddings": " (model.unit_length=true gives them)",
}


@dataclass(frozen=True)
class Cell:
    config: RunConfig
    obstacle: str | None  # why this pairing cannot run


def resolve(
    task: Task[Any],
    model: str,
    sampler: str,
    loss: str | None,
    preset: str | None,
    overrides: Sequence[Overrides],
    manifest: Manifest | None = None,
) -> Cell:
    """Later layers win: the model's defaults, the sampler's, the data's, the preset, the user's."""
    model_class = MODELS.load(model)
    obstacles = []
    if task.split.task not in model_class.tasks:
        obstacles.append(f"{model} is for the {' or '.join(model_class.tasks)} task")
    if not issubclass(model_class, Model):
        config = RunConfig(model=_choose("model", model, model_class, overrides))
        return Cell(config, next(iter(obstacles), None))

    sampler_class = SAMPLERS.load(sampler)
    layers = [
        {
            "batch_size": model_class.default_batch_size(len(task.graph.edges)),
            "monitor": task.default_monitor,
        },
        model_class.defaults,
        sampler_class.defaults,
        manifest.defaults if manifest else {},
        model_class.paper if preset == "paper" else {},
        manifest.paper if manifest and preset == "paper" else {},
        *overrides,
    ]
    if sampler_class.own_loss:
        chosen_loss = Choice(name=sampler)
        obstacles += [f"{sampler} brings its own loss and cannot use {loss}"] if loss else []
    else:
        loss = loss or default_loss(sampler_class, task.split.task)
        chosen_loss = _choose("loss", loss, LOSSES.load(loss), layers)
    config = RunConfig(
        model=_choose("model", model, model_class, layers),
        sampler=_choose("sampler", sampler, sampler_class, layers),
        loss=chosen_loss,
        training=_training(task, {model: model_class, sampler: sampler_class}, layers),
    )
    return Cell(config, next(chain(obstacles, _unmet_needs(task, config)), None))


def default_loss(sampler_class: type[Sampler], task: str) -> str:
    own = sampler_class.default_loss
    return own if isinstance(own, str) else own.get(task) or TASKS.load(task).default_loss


def _unmet_needs(task: Task[Any], config: RunConfig) -> Iterator[str]:
    assert config.sampler and config.loss
    model_class, sampler_class = MODELS.load(config.model.name), SAMPLERS.load(config.sampler.name)
    model_config = model_class.Config(**config.model.settings)
    offered = {*model_class.offers(model_config), *task.offers, f"the {config.loss.name} loss"}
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


def _training(task: Task[Any], kinds: dict[str, Any], layers: Sequence[Overrides]) -> Training:
    values: dict[str, Any] = {}
    for layer in layers:
        values |= scoped(layer, "")
        for name, kind in kinds.items():
            values |= {k: v for k, v in scoped(layer, name).items() if _is_for_training(k, kind)}
    values["monitor"] = task.check_metric(str(values["monitor"]))
    return Training.parse("training", values)
