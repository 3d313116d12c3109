"""How long a command's runs will take: said before the first, and corrected after each."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from negbench.core.progress import LONG_SECONDS, duration, foretell
from negbench.core.registry import MODELS, TASKS
from negbench.data.splits.split import stored_split
from negbench.results.identity import plug_ins_of
from negbench.results.record import Record
from negbench.results.store import RunFolder
from negbench.training.job import Job
from negbench.training.pace import Pace, pace_of, usual_epochs
from negbench.training.runner import with_plug_ins

Kind = tuple[str | None, ...]  # of runs that take about as long as each other
_PAIRS_WORTH_TIMING = 2e6  # over all the epochs of a command


def kind_of(run: Job | Record) -> Kind:
    parts = run.config.model, run.config.sampler, run.config.loss
    return run.data.dataset, *(part.name if part else None for part in parts)


def reference_seconds(job: Job) -> float:
    kind, counts = MODELS.load(job.config.model.name), job.data.counts
    config = kind.Config.parse(job.config.model.name, job.config.model.settings)
    sizes = counts.get("users", 0), counts.get("items", 0), counts["train"]
    return float(kind.seconds(config, *sizes)) * (1 + job.config.refit)


class Forecast:
    def __init__(self, workers: int = 1, here: bool = True) -> None:
        """Runs that are not `here` are first timed by their own records."""
        self.workers, self.here = workers, here
        self.at_most = inf  # a budget, within which the command drops runs
        self._examples: dict[Kind, Job] = {}
        self._expected: Counter[Kind] = Counter()
        self._paces: dict[Kind, Pace | None] = {}
        self._took: dict[Kind, list[float]] = {}
        self._task: Any = None
        self._said: float | None = None
        self._started = time.monotonic()

    def expect(self, jobs: Iterable[Job]) -> None:
        """That runs like these are to come, if no more than that are expected already."""
        possible = [job for job in jobs if not job.obstacle]
        self._examples = {kind_of(job): job for job in possible} | self._examples
        self._expected |= Counter(map(kind_of, possible))

    def announce(self) -> None:
        """Once. A run that is trained alone gives its own estimate, after its first epoch."""
        if self._said is not None:
            return
        counts = [(self._examples[kind], count) for kind, count in self._expected.items()]
        trained = [(job, n) for job, n in counts if job.config.training]
        work = sum(n * job.data.counts["train"] * _usual_epochs(job) for job, n in trained)
        if self._expected.total() > 1 and work > _PAIRS_WORTH_TIMING:
            known = [self.pace(job) or kind_of(job) in self._took for job, _ in trained]
            if not any(known):  # it has to wait for a record
                return
        self._task, left = None, self.left()
        self._said = left if left > LONG_SECONDS else 0
        foretell("This", left, whole=True)

    def pace(self, job: Job) -> Pace | None:
        kind, plug_ins = kind_of(job), plug_ins_of(job.config).values()
        # With processes of their own, a plug-in that crashes is to take no other run with it.
        if kind not in self._paces and self.here and not (plug_ins and self.workers > 1):
            try:
                with with_plug_ins(job, job.record(status="done"), RunFolder(Path(job.id))):
                    self._paces[kind] = pace_of(self._task_of(job), job.config)
            except (Exception, SystemExit):  # the run itself will say what is wrong
                self._paces[kind] = None
            self._task = None if plug_ins else self._task  # they may change its graph
        return self._paces.get(kind)

    def _task_of(self, job: Job) -> Any:
        if self._task is None or self._task.split.id != job.data.id:
            split = stored_split(job.data.id)
            self._task = TASKS.load(job.data.task)(split, torch.device(job.device))
        return self._task

    def _seconds(self, kind: Kind) -> float | None:
        job = self._examples[kind]
        if kind in self._took:
            return fmean(self._took[kind])
        if not job.config.training:
            return reference_seconds(job)
        pace = self._paces.get(kind)
        return pace.seconds(_usual_epochs(job)) if pace else None

    def left(self) -> float:
        each = {kind: self._seconds(kind) for kind in self._examples}
        known = [s for kind, s in each.items() if s and self._examples[kind].config.training]
        usual = fmean(known) if known else 0
        total = sum(n * (usual if (s := each[k]) is None else s) for k, n in self._expected.items())
        room = max(0, self.at_most - (time.monotonic() - self._started))
        return min(room, total / max(1, min(self.workers, self._expected.total())))

    def passed(self, records: Sequence[Record]) -> None:
        """These need no more work."""
        self._expected -= Counter(map(kind_of, records))
        for record in (record for record in records if record.status == "done"):
            seconds = record.seconds["train"] + record.seconds["evaluate"]
            self._took.setdefault(kind_of(record), []).append(seconds)
        if not self._expected:
            self._said = None

    def status(self) -> str:
        gone, left = time.monotonic() - self._started, f"about {duration(self.left())} left"
        said = f"{duration(gone)} gone of the {duration(self._said or 0)} expected, "
        return said * bool(self._said) + left

    @property
    def goes_on(self) -> bool:
        return bool(self._expected)


def _usual_epochs(job: Job) -> float:
    assert job.config.training
    return usual_epochs(job.config.training) * (1.7 if job.config.refit else 1)
