"""The RUN and EXEC options, each declared once and handed to a command as one object."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any

from negbench.api.arguments import Grid, Where
from negbench.cli import options as o
from negbench.cli.data_options import DataOptions, datasets
from negbench.errors import InputError


@dataclass(frozen=True)
class ExecOptions:
    device: o.DeviceName = o.Device.AUTO
    threads: o.Threads = None
    jobs: o.Jobs = 1
    ray: o.Ray = None
    force: o.Force = False
    runs: o.Runs = o.DEFAULT_RUNS

    def where(self) -> Where:
        return Where(self.runs, self.device, self.threads, self.jobs, self.ray, self.force)


@dataclass(frozen=True)
class RunOptions:
    models: o.Models = None
    samplers: o.Samplers = None
    losses: o.Losses = None
    seed: o.Seed = None
    seeds: o.Seeds = None
    epochs: o.Epochs = None
    batch_size: o.BatchSize = None
    lr: o.LearningRate = None
    preset: o.PresetName = None
    assignments: o.Assignments = None
    config: o.ConfigFile = None


@dataclass(frozen=True)
class GridOptions(ExecOptions, RunOptions, DataOptions):
    def grid(self, narrowing: bool = False) -> Grid:
        """One that is only `narrowing` a study has no default dataset."""
        from negbench.core.overrides import from_assignments

        if self.seed is not None and self.seeds is not None:
            raise InputError("Give --seed or --seeds, not both.")
        flags = {"epochs": self.epochs, "batch_size": self.batch_size, "lr": self.lr}
        typed = {key: value for key, value in flags.items() if value is not None}
        return Grid(
            o.names(self.dataset) if narrowing else datasets(self.dataset),
            self.data(),
            o.names(self.models),
            o.names(self.samplers),
            o.names(self.losses),
            [self.seed] if self.seed else self.seeds or 1,
            self.splits,
            self.preset,
            typed | from_assignments(self.assignments or []),
            self.config,
        )


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer each field of the command's first parameter as an option, in its place."""
    first, *own = inspect.signature(command).parameters.values()
    group = first.annotation

    @wraps(command)
    def expanded(**values: Any) -> None:
        command(group(**{field.name: values.pop(field.name) for field in fields(group)}), **values)

    parameters = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for parameter in (*own, *inspect.signature(group).parameters.values())
    ]
    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded
