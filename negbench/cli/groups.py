"""The RUN and EXEC options, each declared once and handed to a command as one object."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from typing import TYPE_CHECKING, Any

from negbench.cli import options as o
from negbench.cli.data_options import DataOptions, datasets
from negbench.errors import InputError

if TYPE_CHECKING:
    from negbench.studies.executors.execution import Execution
    from negbench.studies.plan import Cell
    from negbench.studies.study import Study


@dataclass(frozen=True)
class ExecOptions:
    device: o.DeviceName = o.Device.AUTO
    threads: o.Threads = None
    jobs: o.Jobs = 1
    ray: o.Ray = None
    force: o.Force = False
    runs: o.Runs = o.DEFAULT_RUNS

    def execution(self, force_plug_ins: bool = False) -> "Execution":
        from negbench.results.store import RunStore
        from negbench.studies.executors.execution import Execution

        store = RunStore(self.runs)
        return Execution(
            store, self.device, self.threads, self.jobs, self.ray, self.force, force_plug_ins
        )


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
class Grid(ExecOptions, RunOptions, DataOptions):
    def study(self) -> "Study":
        from negbench.studies.grid import grid_study

        if self.seed is not None and self.seeds is not None:
            raise InputError("Give --seed or --seeds, not both.")
        return grid_study(
            datasets(self.dataset),
            self.data(),
            o.names(self.models),
            o.names(self.samplers),
            o.names(self.losses),
            self.seeds or [self.seed or 0],
            self.splits,
        )

    def planned(
        self, study: "Study", missing_data_is_fatal: bool = True
    ) -> "tuple[list[Cell], Execution]":
        from negbench.core.overrides import from_assignments
        from negbench.studies.plan import Options, plan
        from negbench.studies.winners import StoredSettings

        flags = {"epochs": self.epochs, "batch_size": self.batch_size, "lr": self.lr}
        typed = {key: value for key, value in flags.items() if value is not None}
        typed |= from_assignments(self.assignments or [])
        stored = StoredSettings.read(self.config) if self.config else StoredSettings()
        execution = self.execution()
        options = Options(
            execution.device_kind(), self.preset, stored, typed, missing_data_is_fatal
        )
        return plan(study, options), execution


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
