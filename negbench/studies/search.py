"""The search over one cell's settings.

After the defaults, trials take turns between two groups: the model's settings, such as the learning
rate, and the method's own. Each keeps the other group at the best trial's values. So the shared
settings get the same first trials for every method, however many settings of its own it has.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

import optuna

from negbench.core.component import Range, SearchSpace
from negbench.core.overrides import Overrides
from negbench.data.builtin.manifests import manifests
from negbench.errors import InputError
from negbench.results.identity import revisions_of
from negbench.results.record import Record
from negbench.studies.cell import Cell
from negbench.studies.winners import Winner
from negbench.training.job import Job

FAILED = -1.0
_RANDOM_TRIALS = 3  # of each group, before its search starts to follow the results
_ASKS_FOR_A_NEW_CONFIG = 100
_EDGE = 0.1  # of a range, at either end


class Group:
    """Settings that Optuna's TPE varies together."""

    def __init__(self, space: SearchSpace) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self.space = dict(space)
        tpe = optuna.samplers.TPESampler(n_startup_trials=_RANDOM_TRIALS, seed=0)
        self.study = optuna.create_study(direction="maximize", sampler=tpe)

    def ask(self) -> tuple[optuna.Trial, dict[str, Any]]:
        trial = self.study.ask()
        return trial, {key: _suggested(trial, key, values) for key, values in self.space.items()}

    def beyond(self, values: Overrides) -> dict[str, tuple[Range, float]]:
        """For each value at the edge of its range: a wider range, and a value in the new part."""
        found = {}
        for key, span in self.space.items():
            if isinstance(span, Range) and key in values and (values[key] > 0 or not span.log):
                scale, back = (math.log, math.exp) if span.log else (float, float)
                low, width = scale(span.low), scale(span.high) - scale(span.low)
                place = (scale(values[key]) - low) / width
                if not _EDGE < place < 1 - _EDGE:
                    ends = (-0.5, 1, -0.25) if place < 0.5 else (0, 1.5, 1.25)
                    new_low, new_high, probe = (_like(span, back(low + e * width)) for e in ends)
                    found[key] = Range(new_low, new_high, span.log), probe
        return found


def _suggested(trial: optuna.Trial, key: str, values: Sequence[Any] | Range) -> Any:
    if not isinstance(values, Range):
        return trial.suggest_categorical(key, list(values))
    return _like(values, trial.suggest_float(key, values.low, values.high, log=values.log))


def _like(span: Range, value: float) -> float:
    """A whole number, or two digits, so that winners are easy to read and near twins are one."""
    if isinstance(span.low, int) and isinstance(span.high, int):
        return max(round(value), 1) if span.log else round(value)
    return _two_digits(value)


def _two_digits(value: float) -> float:
    return float(f"{value:.2g}")


@dataclass(frozen=True)
class Tried:
    score: float
    values: Overrides
    job: Job  # its first
    ran: dict[str, str]  # for each job's id, that of the trial which stood for it
    skipped: bool  # as the method cannot run on this data


@dataclass
class Search:
    cell: Cell
    groups: list[Group]
    start: Overrides = field(default_factory=dict)  # under every trial's own values
    tried: dict[str, Tried] = field(default_factory=dict)  # by their jobs' ids
    bars: list[float] = field(default_factory=list)  # the best trial's score in each of its runs
    asked: tuple[Group, optuna.Trial] | None = None
    values: Overrides = field(default_factory=dict)  # of the trial that was asked for
    steps_taken: int = 0

    @property
    def _lent(self) -> Winner | None:
        """None for a recipe whose defaults follow the data's size: they are a better start."""
        facts = self.cell.splits[0][1]
        sized = (part.sized_defaults(facts.n_targets, facts.n_edges) for part in self.cell.parts())
        return None if any(sized) else self.cell.lent

    def _first(self) -> Overrides:
        """The lent winner's values, less those for which either dataset has its own default."""
        if not self._lent:
            return {}
        both = self.cell.splits[0][1].manifest, manifests().get(self._lent.dataset)
        local = self.cell.parts().merged([each.defaults for each in both if each], [])
        searched = {key for group in self.groups for key in group.space} - local.keys()
        usual, lent = self._jobs({})[0].config.flat(), self._lent.set
        return {
            key: value for key, value in lent.items() if key in searched and value != usual[key]
        }

    @property
    def best(self) -> Tried:
        return max(self.tried.values(), key=lambda trial: trial.score)

    @property
    def skipped(self) -> bool:
        return all(trial.skipped for trial in self.tried.values())

    def ask(self) -> list[Job]:
        """The defaults or a lent winner first, then configs not yet tried, while there are any."""
        if not self.tried:
            self.values = self._first()
            return self._jobs(self.values)
        if jobs := self._step():
            return jobs
        for turn in range(len(self.groups)):
            group = self.groups[(len(self.tried) - 1 + turn) % len(self.groups)]
            self._widen(group)
            for _ in range(_ASKS_FOR_A_NEW_CONFIG if group.space else 0):
                trial, values = group.ask()
                self.values, self.asked = {**self.best.values, **values}, (group, trial)
                if jobs := self._new_jobs(self.values):
                    return jobs
                # The worst score, and not the one it knows, moves it off a config it has tried.
                group.study.tell(trial, FAILED)
        return []

    def _step(self) -> list[Job]:
        """The best trial times the next factors that bear on a setting which it searches."""
        for factors in self.cell.steps[self.steps_taken :]:
            self.steps_taken += 1
            best = {key: v for key, v in self.searched().items() if type(v) in (int, float)}
            scaled = {key: best[key] * factors[key] for key in factors if key in best}
            self.values = {**self.best.values, **{k: _two_digits(v) for k, v in scaled.items()}}
            if jobs := self._new_jobs(self.values):
                return jobs
        return []

    def _widen(self, group: Group) -> None:
        """Where the best trial lies at an edge, the next one looks beyond it."""
        if edges := self._edges(group):
            group.space |= {key: span for key, (span, _) in edges.items()}
            kept = {key: value for key, value in self.best.values.items() if key in group.space}
            group.study.enqueue_trial(kept | {key: probe for key, (_, probe) in edges.items()})

    def _edges(self, group: Group) -> dict[str, tuple[Range, float]]:
        """Less those that are the setting's own limit."""
        values = self.best.values
        return {
            key: wider
            for key, wider in group.beyond(values).items()
            if self._new_jobs({**values, key: wider[1]})
        }

    def _jobs(self, values: Overrides) -> list[Job]:
        cell = replace(self.cell, tuned={**self.start, **values}, winner=None)
        return [replace(job, tested=False) for job in cell.jobs()]

    def _new_jobs(self, values: Overrides) -> list[Job]:
        try:
            jobs = self._jobs(values)
        except InputError:  # out of bounds, or at odds with a value that the user fixed
            return []
        return [] if jobs[0].obstacle or jobs[0].id in self.tried else jobs

    def pruned(self, jobs: Sequence[Job]) -> list[Job]:
        """The jobs, each to give up once the best trial's score on its data is out of reach."""
        return [_giving_up(job, bar) for job, bar in zip(jobs, self.bars, strict=False)] or [*jobs]

    def tell(self, jobs: Sequence[Job], records: Sequence[Record]) -> None:
        score = FAILED
        if all(record.status == "done" for record in records):
            score = fmean(record.metrics["valid"][self.cell.monitor] for record in records)
            if not self.tried or score > self.best.score:
                self.bars = [_monitored(record) for record in records if record.history]
        ran = {job.id: record.id for job, record in zip(jobs, records, strict=True)}
        skipped = all(record.status == "skipped" for record in records)
        self.tried[jobs[0].id] = Tried(score, self.values, jobs[0], ran, skipped)
        if self.asked:
            self.asked[0].study.tell(self.asked[1], score)

    def searched(self) -> dict[str, Any]:
        """The best trial's value of every setting that was searched, and of no other."""
        keys = {*self.start, *(key for group in self.groups for key in group.space)}
        return {key: value for key, value in self.best.job.config.flat().items() if key in keys}

    def winner(self, by_cell: bool) -> Winner | None:
        score, job = self.best.score, self.best.job
        if score == FAILED:
            return None
        flat = job.config.flat()
        return Winner(
            dataset=job.data.dataset,
            model=self.cell.methods[0],
            sampler=self.cell.methods[1] * bool(self.cell.row),
            loss=job.config.loss.name if job.config.loss else "",
            split=job.data.protocol["split"],
            cell=self.cell.name if by_cell else None,
            trials=len(self.tried),
            started_from=self.cell.tuned_from if self._lent else None,
            valid={self.cell.monitor: score},
            set=self.searched(),
            fixed={key: flat[key] for key in self.cell.fixed() if key in flat},
            at_edge=[key for group in self.groups for key in self._edges(group)],
            revisions=revisions_of(job.data.task, job.config),
            optuna=optuna.__version__,
        )


def _monitored(record: Record) -> float:
    return max(score for epoch in record.history for score in (epoch.valid or {}).values())


def _giving_up(job: Job, bar: float) -> Job:
    assert job.config.training
    training = job.config.training.model_copy(update={"to_beat": bar})
    return replace(job, config=job.config.model_copy(update={"training": training}))
