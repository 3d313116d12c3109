"""Tuning: the same number of trials for every cell, judged on validation alone.

Optuna keeps no storage here. Each cell's search is seeded and sequential, and finished trials are
reused from the run store, so running the command again replays it up to where it stopped.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

import optuna

from negbench.core.overrides import Overrides
from negbench.core.progress import note
from negbench.core.registry import MODELS, SAMPLERS, TASKS
from negbench.errors import InputError, unknown
from negbench.reporting.render.page import Table
from negbench.results.record import Record
from negbench.results.store import RunStore
from negbench.samplers.base import SearchSpace
from negbench.studies.executors.execution import Execution
from negbench.studies.plan import Cell
from negbench.studies.winners import Winner
from negbench.training.job import Job

_RANDOM_TRIALS = 4  # before the search starts to follow the results
_ASKS_FOR_A_NEW_CONFIG = 200
_FAILED = -1.0


@dataclass
class Search:
    cell: Cell
    space: SearchSpace
    start: Overrides = field(default_factory=dict)  # under every trial's own values
    scores: dict[str, tuple[float, Job]] = field(default_factory=dict)  # by each trial's first job
    bars: list[float] = field(default_factory=list)  # the best trial's score in each of its runs
    asked: optuna.Trial | None = None

    def __post_init__(self) -> None:
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        tpe = optuna.samplers.TPESampler(n_startup_trials=_RANDOM_TRIALS, seed=0)
        self.study = optuna.create_study(direction="maximize", sampler=tpe)

    def _jobs(self, values: dict[str, Any]) -> list[Job]:
        cell = replace(self.cell, tuned={**self.start, **values})
        return [replace(job, tested=False) for job in cell.jobs()]

    def pruned(self, jobs: Sequence[Job]) -> list[Job]:
        """The jobs, each to give up once the best trial's score on its data is out of reach."""
        return [_giving_up(job, bar) for job, bar in zip(jobs, self.bars, strict=False)] or [*jobs]

    def ask(self) -> list[Job]:
        """The defaults first, then configs not yet tried; none once there are no more."""
        if not self.scores:
            return self._jobs({})
        for _ in range(_ASKS_FOR_A_NEW_CONFIG):
            trial = self.study.ask()
            values = {key: trial.suggest_categorical(key, self.space[key]) for key in self.space}
            try:
                jobs = self._jobs(values)
            except InputError:  # these values do not go with one that the user fixed
                jobs = []
            if jobs and not jobs[0].obstacle and jobs[0].id not in self.scores:
                self.asked = trial
                return jobs
            # Telling it the worst, and not the score it knows, moves it off a config it has tried.
            self.study.tell(trial, _FAILED)
        return []

    def tell(self, jobs: Sequence[Job], records: Sequence[Record]) -> None:
        score = _FAILED
        if all(record.status == "done" for record in records):
            score = fmean(record.metrics["valid"][_monitor(jobs[0])] for record in records)
            if not self.scores or score > self.best[0]:
                self.bars = [_monitored(record) for record in records]
        self.scores[jobs[0].id] = score, jobs[0]
        if self.asked:
            self.study.tell(self.asked, score)

    @property
    def best(self) -> tuple[float, Job]:
        return max(self.scores.values(), key=lambda trial: trial[0])

    def winner(self, by_cell: bool) -> Winner | None:
        score, job = self.best
        if score == _FAILED:
            return None
        assert job.config.loss
        return Winner(
            dataset=job.data.dataset,
            model=self.cell.methods[0],
            sampler=self.cell.methods[1],
            loss=job.config.loss.name,
            cell=self.cell.name if by_cell else None,
            trials=len(self.scores),
            valid={_monitor(job): score},
            set=job.config.flat(),
        )


def _monitor(job: Job) -> str:
    assert job.config.training
    return job.config.training.monitor


def _monitored(record: Record) -> float:
    return max(score for epoch in record.history for score in (epoch.valid or {}).values())


def _giving_up(job: Job, bar: float) -> Job:
    assert job.config.training
    training = job.config.training.model_copy(update={"to_beat": bar})
    return replace(job, config=job.config.model_copy(update={"training": training}))


def _model_space(cell: Cell) -> SearchSpace:
    return dict(MODELS.load(cell.methods[0]).search)


def _sampler_space(cell: Cell) -> SearchSpace:
    own = SAMPLERS.load(cell.methods[1]).search
    space = {key if "." in key else f"sampler.{key}": values for key, values in own.items()}
    untuned = TASKS.load(cell.splits[0][0].task).untuned
    return {key: values for key, values in space.items() if key not in untuned}


def tune(
    cells: Sequence[Cell], trials: int, execution: Execution, model_row: str | None = None
) -> list[Search]:
    """With `model_row`, each model is tuned once, for that row, and then each sampler alone."""
    # Trials are kept apart from the results, so that no report shows them.
    execution = replace(execution, store=RunStore(execution.store.root / "tuning"))
    runnable = []
    for cell in cells:
        if reason := cell.missing or cell.jobs()[0].obstacle:
            note(f"Not tuning {cell.name}: {reason}")
        elif cell.row:
            runnable.append(cell)
    if not runnable:
        raise InputError("There is nothing to tune: no trained model can run here.")
    if not model_row:
        searches = [Search(c, {**_model_space(c), **_sampler_space(c)}) for c in runnable]
        return _searched(searches, trials, execution)

    first = [Search(cell, _model_space(cell)) for cell in runnable if cell.label == model_row]
    if not first:
        raise unknown("row in model_tuned_for", model_row, {cell.label for cell in runnable})
    if lacking := set(map(_pair, runnable)) - {_pair(s.cell) for s in first}:
        dataset, model = min(lacking)
        raise InputError(f"{model_row}, which tunes the model, cannot run {model} on {dataset}.")
    starts = {
        _pair(s.cell): {key: s.best[1].config.flat()[key] for key in s.space}
        for s in _searched(first, trials, execution)
    }
    searches = [Search(c, _sampler_space(c), starts[_pair(c)]) for c in runnable]
    return _searched(searches, trials, execution)


def _pair(cell: Cell) -> tuple[str, str]:
    return cell.dataset, cell.model


def _searched(searches: list[Search], trials: int, execution: Execution) -> list[Search]:
    for number in range(1, trials + 1):
        note(f"Trial {number} of {trials}")
        asked = [(search, jobs) for search in searches if (jobs := search.ask())]
        to_run = [search.pruned(jobs) for search, jobs in asked]
        records = {r.id: r for r in execution.run([job for jobs in to_run for job in jobs])}
        for (search, jobs), ran in zip(asked, to_run, strict=True):
            search.tell(jobs, [records[job.id] for job in ran])
    return searches


def winners_table(searches: Sequence[Search]) -> Table:
    lines = []
    for search in searches:
        (before, default), (best, job) = next(iter(search.scores.values())), search.best
        usual = default.config.flat()
        changes = [
            f"{key}={value}" for key, value in job.config.flat().items() if usual[key] != value
        ]
        scores = [
            "failed" if score == _FAILED else f"{100 * score:.2f}" for score in (before, best)
        ]
        lines.append(
            [
                search.cell.name,
                _monitor(job),
                ", ".join(changes) or "none",
                str(len(search.scores)),
                *scores,
            ]
        )
    header = ["Cell", "Metric", "Changes", "Trials", "Default", "Best"]
    return Table("Tuning: validation, percent", header, lines, text_columns=3)
