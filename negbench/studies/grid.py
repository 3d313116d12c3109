"""A grid of datasets, models, samplers, losses and seeds. All of it is checked before any runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import torch

from negbench.data.manifests import Manifest, manifests
from negbench.data.prepare import prepare_all
from negbench.data.request import DataRequest
from negbench.errors import InputError, unknown
from negbench.runs.config import Training
from negbench.runs.overrides import Overrides, scoped
from negbench.runs.record import Record
from negbench.runs.registry import LOSSES, MODELS, SAMPLERS, TASKS
from negbench.runs.store import RunStore
from negbench.studies.cells import Cell, resolve
from negbench.tasks.base import Task
from negbench.training.runner import Runner

_ROLES = ("", "data", "model", "sampler", "loss")


@dataclass
class Grid:
    """An empty list of names means the task's default."""

    data: Sequence[DataRequest]
    models: Sequence[str] = ()
    samplers: Sequence[str] = ()
    losses: Sequence[str] = ()
    seeds: Sequence[int] = (0,)
    preset: str | None = None
    stored: Overrides = field(default_factory=dict)  # a file, which may cover other methods too
    typed: Overrides = field(default_factory=dict)  # the command line, where all must be used

    def __post_init__(self) -> None:
        """Spells every name properly, or refuses it before any data is fetched."""
        for role, registry in (("models", MODELS), ("samplers", SAMPLERS), ("losses", LOSSES)):
            setattr(self, role, [registry.canonical(name) for name in getattr(self, role)])
        if self.preset not in (None, "paper"):
            raise unknown("preset", str(self.preset), ["paper"])

    def cells(self, task: Task[Any], manifest: Manifest | None) -> list[Cell]:
        cells: list[Cell] = []
        losses: Sequence[str | None] = self.losses or (None,)
        for model, sampler, loss in product(
            self.models or [task.default_model],
            self.samplers or [task.default_sampler],
            losses,
        ):
            cell = resolve(
                task, model, sampler, loss, self.preset, [self.stored, self.typed], manifest
            )
            if cell not in cells:
                cells.append(cell)
        return cells


def run_grid(grid: Grid, store: RunStore, device: torch.device, force: bool) -> Iterator[Record]:
    plan = []
    for split, info in prepare_all(grid.data):
        task = TASKS.load(split.task)(split, device)
        plan.append(
            (Runner(task, info, store, force), grid.cells(task, manifests().get(info.dataset)))
        )
    _refuse_unused(grid, [cell for _, cells in plan for cell in cells])

    while plan:
        runner, cells = plan.pop(0)
        for cell in cells:
            for seed in grid.seeds if cell.config.training else [None]:
                yield runner.run(cell.config, seed, cell.obstacle)


def _refuse_unused(grid: Grid, cells: Sequence[Cell]) -> None:
    """A setting that nothing reads would pass for one that had no effect."""
    known = [*_ROLES, *MODELS.names, *SAMPLERS.names, *LOSSES.names, *grid.samplers]
    for key in [*grid.stored, *grid.typed]:
        if not any(scoped({key: None}, scope) for scope in known):
            raise unknown("settings group", key.rpartition(".")[0], set(known[1:]))
        if "." not in key and key not in Training.model_fields:
            raise unknown("training setting", key, Training.model_fields)

    used = {"", "data", "model"}
    for config in (cell.config for cell in cells):
        used |= {choice.name for choice in (config.model, config.sampler, config.loss) if choice}
        used |= {"sampler"} if config.sampler else set()
        used |= {"loss"} if config.loss and config.loss.name in LOSSES.entries else set()
    for scope in known:
        if scope not in used and (settings := scoped(grid.typed, scope)):
            raise InputError(f"No run of this command uses {scope}.{next(iter(settings))}.")
