"""One cell of a grid: names and overrides become a complete, checked config."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from negbench.models.base import Model
from negbench.runs.config import Choice, RunConfig, Training
from negbench.runs.overrides import Overrides, scoped
from negbench.runs.registry import LOSSES, MODELS, SAMPLERS
from negbench.tasks.base import Task


@dataclass(frozen=True)
class Cell:
    config: RunConfig
    obstacle: str | None  # why this pairing cannot run


def resolve(
    task: Task,
    model: str,
    sampler: str,
    loss: str | None,
    preset: str | None,
    overrides: Sequence[Overrides],
) -> Cell:
    """Later layers win: the model's defaults, the sampler's, the preset, then `overrides`."""
    model_class = MODELS.load(model)
    obstacle = None
    if task.split.task not in model_class.tasks:
        obstacle = f"{model} is for the {' or '.join(model_class.tasks)} task"
    if not issubclass(model_class, Model):
        return Cell(RunConfig(model=_choose("model", model, model_class, overrides)), obstacle)

    sampler_class = SAMPLERS.load(sampler)
    layers = [
        {
            "batch_size": model_class.default_batch_size(len(task.graph.edges)),
            "monitor": task.default_monitor,
        },
        model_class.defaults,
        sampler_class.defaults,
        model_class.paper if preset == "paper" else {},
        *overrides,
    ]
    if sampler_class.own_loss:
        chosen_loss = Choice(name=sampler)
        if loss:
            obstacle = obstacle or f"{sampler} brings its own loss and cannot use {loss}"
    else:
        loss = loss or sampler_class.default_loss or task.default_loss
        chosen_loss = _choose("loss", loss, LOSSES.load(loss), layers)
    chosen_sampler = _choose("sampler", sampler, sampler_class, layers)
    config = RunConfig(
        model=_choose("model", model, model_class, layers),
        sampler=chosen_sampler,
        loss=chosen_loss,
        training=_training(task, {model: model_class, sampler: sampler_class}, layers),
    )
    for need in sampler_class.requirements(sampler_class.Config(**chosen_sampler.settings)):
        if need not in (*model_class.offers, *task.offers):
            obstacle = obstacle or f"{sampler} needs {need}, which {model} on this data lacks"
    return Cell(config, obstacle)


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


def _training(task: Task, kinds: dict[str, Any], layers: Sequence[Overrides]) -> Training:
    values: dict[str, Any] = {}
    for layer in layers:
        values |= scoped(layer, "")
        for name, kind in kinds.items():
            values |= {k: v for k, v in scoped(layer, name).items() if _is_for_training(k, kind)}
    values["monitor"] = task.check_metric(str(values["monitor"]))
    return Training.parse("training", values)
