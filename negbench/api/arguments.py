"""What several commands are given, and what each gives back. No torch until a run is planned."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from negbench.reporting.render.page import Page

if TYPE_CHECKING:
    from negbench.studies.cell import Cell
    from negbench.studies.executors.execution import Execution
    from negbench.studies.study import Study


@dataclass(frozen=True)
class Outcome[Line]:
    page: Page  # for a reader
    lines: Sequence[Line]  # for a program: what `--json` prints, and a DataFrame holds
    failed: bool = False
    nothing: str | None = None  # why there is no result at all


@dataclass(frozen=True)
class Where:
    """The EXEC options."""

    runs: str | Path = "runs"
    device: str = "auto"
    threads: int | None = None
    jobs: int = 1
    ray: str | None = None
    force: bool = False

    def execution(self, force_plug_ins: bool = False) -> "Execution":
        from negbench.results.store import RunStore
        from negbench.studies.executors.execution import Execution

        store = RunStore(Path(self.runs))
        return Execution(
            store, self.device, self.threads, self.jobs, self.ray, self.force, force_plug_ins
        )


@dataclass(frozen=True)
class Grid:
    """The DATA and RUN options. An empty list of names means the task's default."""

    datasets: Sequence[str]
    data: Mapping[str, Any] = field(default_factory=dict)
    models: Sequence[str] = ()
    samplers: Sequence[str] = ()
    losses: Sequence[str] = ()
    seeds: int | Sequence[int] = 1  # their number, or the seeds themselves
    splits: int = 1
    preset: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    config: str | Path | None = None

    def study(self) -> "Study":
        from negbench.studies.grid import grid_study

        methods = self.models, self.samplers, self.losses
        return grid_study(self.datasets, self.data, *methods, self.seeds, self.splits)

    def planned(
        self, study: "Study", where: Where, missing_data_is_fatal: bool = True
    ) -> "tuple[list[Cell], Execution]":
        from negbench.core.overrides import normalised
        from negbench.studies.cell import Options
        from negbench.studies.plan import plan
        from negbench.studies.winners import StoredSettings

        stored = StoredSettings.read(Path(self.config)) if self.config else StoredSettings()
        execution, typed = where.execution(), normalised(self.settings)
        options = Options(
            execution.device_kind(), self.preset, stored, typed, missing_data_is_fatal
        )
        return plan(study, options), execution


@dataclass(frozen=True)
class StudyRequest:
    """A study, and how it is narrowed or extended."""

    study: str
    preset: str = "tuned"
    datasets: Sequence[str] = ()
    models: Sequence[str] = ()
    rows: Sequence[str] = ()
    seeds: int | None = None
    splits: int | None = None
    added: Sequence[str] = ()  # samplers
    quick: bool = False
    reference: bool = True
    retrain: bool = False  # also the rows that are shipped, beside an added one

    def __post_init__(self) -> None:
        from negbench.studies.study import find_study, read_study

        read_study(find_study(self.study))  # a bad file is refused without a wait for torch

    def narrowed(self, whole: "Study") -> "Study":
        from negbench.studies.reproduce import narrowed

        repeats = self.seeds or int(self.quick), self.splits or int(self.quick)
        return narrowed(whole, self.datasets, self.added, *repeats, self.models, self.rows)

    @property
    def command(self) -> str:
        words = ["negbench", "reproduce", self.study, "--preset", self.preset]
        words += ["--quick"] * self.quick + ["--retrain"] * self.retrain
        only = {"--dataset": self.datasets, "--model": self.models, "--sampler": self.rows}
        options: list[tuple[str, Any]] = [(flag, ",".join(names)) for flag, names in only.items()]
        options += [("--seeds", self.seeds), ("--splits", self.splits)]
        for flag, value in [*options, *(("--add-sampler", name) for name in self.added)]:
            words += [flag, str(value)] if value else []
        return shlex.join(words)
