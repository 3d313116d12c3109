"""Building the parts that a config names, and scoring a finished model."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from negbench.core.component import Capability
from negbench.core.registry import LOSSES, MODELS, SAMPLERS, TASKS, Registry, replayed_names
from negbench.kernels.graph import Graph
from negbench.models.base import Model
from negbench.results.config import Choice, RunConfig
from negbench.results.identity import parts_of
from negbench.results.record import Floor
from negbench.samplers.base import Context, Sampler
from negbench.tasks.base import Task
from negbench.training.loop import Trainer, as_ranked


def build(registry: Registry, choice: Choice, *arguments: object) -> Any:
    kind = registry.load(choice.name)
    return kind(kind.Config.parse(choice.name, choice.settings), *arguments)


def build_sampler(
    sampler: Choice, loss: Choice | None, graph: Graph, width: int, generator: torch.Generator
) -> Sampler:
    """With its loss, unless that is its own."""
    own_loss = SAMPLERS.load(sampler.name).own_loss
    criterion = build(LOSSES, loss, graph, width) if loss and not own_loss else None
    built: Sampler = build(SAMPLERS, sampler, Context(graph, generator, criterion, width))
    return built.to(graph.device)


def can_replay(task: str, config: RunConfig) -> bool:
    """Never a plug-in, whose Python may do something new in each step."""
    parts = [(TASKS, task), *parts_of(config)]
    return all(name in replayed_names(registry.role) for registry, name in parts)


def build_trainer(task: Task[Any], config: RunConfig, seed: int) -> Trainer:
    assert config.sampler and config.training
    initial, order, sampling = map(int, np.random.SeedSequence(seed).generate_state(3))
    torch.manual_seed(initial)
    model: Model = build(MODELS, config.model, task.graph).to(task.device)
    generator = torch.Generator(task.device).manual_seed(sampling)

    started = time.perf_counter()
    sampler = build_sampler(config.sampler, config.loss, task.graph, model.config.dim, generator)
    setup_seconds = time.perf_counter() - started  # a sampler's tables are part of what it costs

    parts = filter(None, (sampler, sampler.context.loss))
    model.needed = {
        need for part in parts for need in Capability.checked(part.requirements(part.config))
    }
    order_generator = torch.Generator(task.device).manual_seed(order)
    replayed = task.device.type == "cuda" and can_replay(task.split.task, config)
    trainer = Trainer(task, model, sampler, config.training, order_generator, replayed)
    trainer.state.progress.train_seconds = trainer.state.progress.sample_seconds = setup_seconds
    return trainer


@torch.no_grad()
def judged(task: Task[Any], config: RunConfig, model: Any, part: str) -> Any:
    """What the task scores on `part`: the model, on the edges that it may use there."""
    task = fitted_on(task, config, part)
    graph = task.input_graph(part)
    if graph is not task.graph:
        trained, model = model, build(MODELS, config.model, graph)
        if isinstance(model, Model):
            model.to(task.device).load_state_dict(trained.state_dict())
    return as_ranked(model.eval().encode(), config.training) if isinstance(model, Model) else model


def fitted_on(task: Task[Any], config: RunConfig, part: str) -> Task[Any]:
    """The task whose graph the model that is scored on `part` is fitted to."""
    return task.refitting if config.refit and part == "test" else task


def floor_of(task: Task[Any], metrics: Sequence[str], refit: bool = False) -> Floor:
    config, scores = RunConfig(model=Choice(name=task.floor), refit=refit), {}
    for part in ("valid", "test"):
        reference = build(MODELS, config.model, fitted_on(task, config, part).input_graph(part))
        scores[part] = task.evaluate(reference, part, metrics)
    return Floor(model=task.floor, metrics=scores)
