"""Records become rows. Only runs that differ in nothing but the seed share a row."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from statistics import fmean, stdev
from typing import Any

from negbench.core.registry import LOSSES, SAMPLERS
from negbench.results.config import Choice, RunConfig
from negbench.results.record import Record, Tuning
from negbench.results.split_info import SplitInfo
from negbench.results.store import RunStore
from negbench.results.user_sums import UserSums

# What a study may tabulate in place of a metric. These are in seconds, and less is better.
TIMES: dict[str, Callable[[Record], float]] = {
    "seconds": lambda record: record.seconds["train"],
    "epoch-seconds": lambda record: record.seconds["train"] / max(record.epochs_in_all, 1),
}
STALE, NOT_MEASURED = "stale", "not measured"  # how the reason for a row without results may start
NOT_RUN = "this command did not run it"  # of a row that only has a published figure
GAP, CONVERGENCE = "gap", "convergence"
UNITS = dict.fromkeys(TIMES, "s") | {CONVERGENCE: "epochs"}  # of what is not a score
_CONVERGED = 0.95  # of a run's best validation score


@dataclass(frozen=True)
class Estimate:
    mean: float
    std: float | None = None  # the sample standard deviation; None for one value

    @classmethod
    def of(cls, values: Sequence[float]) -> "Estimate":
        return cls(fmean(values), stdev(values) if len(values) > 1 else None)


def label_of(name: str, point: dict[str, Any]) -> str:
    values = ", ".join(f"{key}={value}" for key, value in point.items())
    return f"{name} ({values})" if values else name


def sums_in(store: RunStore) -> Callable[[Record], UserSums | None]:
    return lambda record: UserSums.of(store.folder(record.id).per_user())


@dataclass
class Row:
    model: str
    sampler: str  # its label; empty for a reference model
    records: list[Record]
    point: dict[str, Any] = field(default_factory=dict)  # what tells it from rows of the same label
    missing: str | None = None  # why there are no records
    user_sums: Callable[[Record], UserSums | None] = lambda record: None
    published: Estimate | None = None
    best_of: Sequence[str] = ()  # the references that it was chosen among
    source: str | None = None  # "shipped" or "trained", in a table that may have both
    blank: str | None = None  # `missing` in a word or two, for its cell

    @property
    def label(self) -> str:
        return label_of(self.sampler or self.model, self.point)

    @property
    def is_own(self) -> bool:
        """Whether its sampler or its loss is a plug-in."""
        names = (name for record in self.records[:1] for name in (record.sampler, record.loss))
        return any(name not in (None, *SAMPLERS.entries, *LOSSES.entries) for name in names)

    @property
    def problem(self) -> str | None:
        """A mean over only the seeds that survived would flatter, so such a row has no figures."""
        bad = [record for record in self.records if record.status != "done"]
        read = Counter(name for name, _ in {i for r in self.records for i in r.inputs.items()})
        if not bad and (edited := sorted(name for name in read if read[name] > 1)):
            return f"{STALE}: its runs read different versions of {edited[0]}"
        if not bad:
            return self.missing
        share = (
            f" in {len(bad)} of {len(self.records)} runs" if len(bad) < len(self.records) else ""
        )
        return f"{bad[0].status}{share}: {bad[0].reason}"

    @property
    def tuning(self) -> Tuning | None:
        """The least that any of its runs had."""
        known = [record.tuning for record in self.records if record.tuning]
        return min(known, key=lambda tuning: (tuning.trials, not tuning.stale), default=None)

    def values(self, metric: str, part: str = "test") -> list[float]:
        """One for each record, or none at all."""
        if self.problem:
            return []
        if metric in TIMES:
            return [TIMES[metric](record) for record in self.records if record.seconds]
        if metric in OF_CURVES:
            return [OF_CURVES[metric](record) for record in self.records if record.history]
        return [r.metrics[part][metric] for r in self.records if metric in r.metrics[part]]

    def estimate(self, metric: str, part: str = "test") -> Estimate | None:
        return Estimate.of(values) if (values := self.values(metric, part)) else None

    def mean(self, figure: Callable[[Record], float | None]) -> float | None:
        values = [value for record in self.records if (value := figure(record)) is not None]
        return fmean(values) if values and not self.problem else None


def _gap(record: Record) -> float:
    """The monitor on training less test pairs, at the last epoch."""
    tracked = [epoch.tracked for epoch in record.history if epoch.tracked][-1]
    (train,), (test,) = tracked["train"].values(), tracked["test"].values()
    return train - test


def _epochs_to_converge(record: Record) -> float:
    """Between two validated epochs the score counts as a line, since shipped curves are thinned."""
    curve = [(e.epoch, score) for e in record.history for score in (e.valid or {}).values()]
    goal = _CONVERGED * max(score for _, score in curve)
    if curve[0][1] >= goal:
        return curve[0][0]
    (start, low), (end, high) = next(pair for pair in pairwise(curve) if pair[1][1] >= goal)
    return start + (end - start) * (goal - low) / (high - low)


# What only a claim may be about. Less is better.
OF_CURVES = {GAP: _gap, CONVERGENCE: _epochs_to_converge}


@dataclass
class Section:
    """The rows of one dataset under one protocol."""

    name: str
    rows: list[Row]
    chosen_metric: str | None = None
    only: Sequence[str] = ()  # the metrics to show, if not all

    @property
    def data(self) -> SplitInfo | None:
        return next((record.data for row in self.rows for record in row.records), None)

    @cached_property
    def test_users(self) -> int | None:
        """How many the test rests on; with several splits, the smallest test."""
        counts: dict[str, int] = {}
        for row in self.rows:
            for record in (record for record in row.records if record.split not in counts):
                if record.data.test_users is not None:
                    counts[record.split] = record.data.test_users
                elif sums := row.user_sums(record):
                    counts[record.split] = sums.users
        return min(counts.values(), default=None)

    @property
    def metrics(self) -> list[str]:
        """The one that rows are judged by comes first."""
        if self.only:
            return list(self.only)
        records = [row.records[0] for row in self.rows if row.records]
        names = dict.fromkeys(name for record in records for name in record.metrics["test"])
        monitored = (r.config.training.monitor for r in records if r.config.training)
        tested = [r.metrics["test"] for r in records if r.config.training and r.metrics["test"]]
        common = (name for name in monitored if tested and all(name in each for each in tested))
        first = self.chosen_metric or next(common, None)
        return list(dict.fromkeys([first, *names] if first else names))

    def by_model(self) -> dict[str, list[Row]]:
        """The trained rows."""
        trained = grouped((row for row in self.rows if row.sampler), lambda row: row.model)
        return {rows[0].model: rows for rows in trained}

    def add_best(self, references: Sequence[Row]) -> None:
        """Adds the one that validates best, unless a reference among the rows is as good."""
        metric = next(iter(self.metrics), "")
        own = [row for row in self.rows if not row.sampler]
        fitted = [row for row in references if row.values(metric, "valid")]
        # The floor has no run of its own, and is in the table anyway.
        rivals = [row for row in own if row.values(metric, "valid") and row.records[0].id] + fitted
        if fitted and any(row.sampler and row.records for row in self.rows):
            best = max(rivals, key=lambda row: fmean(row.values(metric, "valid")))
            if any(best is row for row in fitted):
                best.best_of = [row.model for row in rivals]
                self.rows.insert(len(own), best)


def summarise(
    records: Iterable[Record], store: RunStore, across_splits: bool = False
) -> list[Section]:
    """With `across_splits`, splits that differ only in their seed share a section."""

    def section_key(record: Record) -> Any:
        data = record.data
        return data.dataset, [data.task, data.source, data.protocol] if across_splits else data.id

    sections, fitted = [], store.references.records()
    for group in grouped(records, section_key):
        section = Section(group[0].dataset, with_floor(_rows(group, store)))
        section.add_best(_references_on(section, fitted, store.references))
        sections.append(section)
    return sections


def _references_on(section: Section, fitted: Sequence[Record], store: RunStore) -> list[Row]:
    """The newest fit of each on every split of the section."""
    own = [record for row in section.rows for record in row.records]
    splits, asked = {r.split for r in own}, {r.model for r in own}
    metric, rows = next(iter(section.metrics), ""), []
    refit = any(record.config.refit for record in own)
    for family in grouped((r for r in fitted if r.config.refit == refit), lambda r: r.model):
        newest = {r.split: r for r in family if r.split in splits and metric in r.metrics["test"]}
        if newest.keys() == splits and family[0].model not in asked:
            rows.append(Row(family[0].model, "", [*newest.values()], user_sums=sums_in(store)))
    return rows


def _rows(records: list[Record], store: RunStore) -> list[Row]:
    rows = []
    for family in grouped(records, lambda record: [record.model, record.sampler]):
        groups = grouped(family, _settings)
        settings = [_settings(group[0]) for group in groups]
        differing = {
            key
            for own in settings
            for key in own | settings[0]
            if own.get(key) != settings[0].get(key)
        }
        if len({(s["loss"], s["code"]) for s in settings}) == len({s["loss"] for s in settings}):
            differing.discard("code")  # another loss is other code as a matter of course
        rows += [
            Row(
                group[0].model,
                group[0].sampler or "",
                group,
                {k: own[k] for k in own if k in differing},
                user_sums=sums_in(store),
            )
            for group, own in zip(groups, settings, strict=True)
        ]
    return sorted(rows, key=lambda row: (bool(row.sampler), row.model))


def with_floor(rows: list[Row]) -> list[Row]:
    """Adds the reference that each record carries, unless it was run in its own right."""
    records = [record for row in rows for record in row.records]
    ran = {record.model for record in records}
    # Runs of a costly model have fewer metrics, and so has their floor.
    fullest_last = sorted(records, key=lambda record: len(record.metrics["test"]))
    carriers = {r.split: r for r in fullest_last if r.floor and r.floor.model not in ran}
    floors = list(map(_floor_record, carriers.values()))
    return [Row(floors[0].model, "", floors), *rows] if floors else rows


def _floor_record(record: Record) -> Record:
    assert record.floor
    return Record(
        id="",
        status="done",
        model=record.floor.model,
        sampler=None,
        loss=None,
        seed=None,
        config=RunConfig(model=Choice(name=record.floor.model)),
        metrics=record.floor.metrics,
        seconds={},
        **{
            key: getattr(record, key)
            for key in ("dataset", "split", "data", "environment", "created")
        },
    )


def _settings(record: Record) -> dict[str, Any]:
    made_by = {key: record.environment[key] for key in ("device", "code")}
    return {"loss": record.loss} | record.config.flat() | made_by


def grouped[Item](items: Iterable[Item], key: Callable[[Item], Any]) -> list[list[Item]]:
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(json.dumps(key(item), sort_keys=True), []).append(item)
    return list(groups.values())
