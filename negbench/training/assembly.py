"""Building the parts that a config names, and scoring a finished model."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from negbench.core.registry import LOSSES, MODELS, SAMPLERS, Registry
from negbench.models.base import Model
from negbench.results.config import Choice, RunConfig
from negbench.results.record import Floor, Metrics
from negbench.samplers.base import Context
from negbench.tasks.base import Task
from negbench.training.loop import Trainer


def build(registry: Registry, choice: Choice, *arguments: object) -> Any:
    kind = registry.load(choice.name)
    return kind(kind.Config.parse(choice.name, choice.settings), *arguments)


def build_trainer(task: Task[Any], config: RunConfig, seed: int) -> Trainer:
    assert config.sampler and config.loss and config.training
    initial, order, sampling = map(int, np.random.SeedSequence(seed).generate_state(3))
    torch.manual_seed(initial)
    model: Model = build(MODELS, config.model, task.graph).to(task.device)
    loss = None if SAMPLERS.load(config.sampler.name).own_loss else build(LOSSES, config.loss)
    generator = torch.Generator(task.device).manual_seed(sampling)

    started = time.perf_counter()
    context = Context(task.graph, generator, loss, model.config.dim)
    sampler = build(SAMPLERS, config.sampler, context).to(task.device)
    setup_seconds = time.perf_counter() - started  # a sampler's tables are part of what it costs

    model.needed = sampler.requirements(sampler.config)
    order_generator = torch.Generator(task.device).manual_seed(order)
    trainer = Trainer(task, model, sampler, config.training, order_generator)
    trainer.state.progress.train_seconds = trainer.state.progress.sample_seconds = setup_seconds
    return trainer


@torch.no_grad()
def judged(task: Task[Any], choice: Choice, model: Any, part: str) -> Any:
    """What the task scores on `part`: the model, on the edges that it may use there."""
    graph = task.input_graph(part)
    if graph is not task.graph:
        trained, model = model, build(MODELS, choice, graph)
        if isinstance(model, Model):
            model.to(task.device).load_state_dict(trained.state_dict())
    return model.eval().encode() if isinstance(model, Model) else model


def score(task: Task[Any], choice: Choice, model: Any, metrics: Sequence[str]) -> Metrics:
    return {
        part: task.evaluate(judged(task, choice, model, part), part, metrics)
        for part in ("valid", "test")
    }


def floor_of(task: Task[Any], metrics: Sequence[str]) -> Floor:
    choice = Choice(name=task.floor)
    reference = build(MODELS, choice, task.graph)
    return Floor(model=task.floor, metrics=score(task, choice, reference, metrics))
