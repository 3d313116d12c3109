"""Records become rows. Only runs that differ in nothing but the seed share a row."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any, TypeVar

from negbench.runs.config import Choice, RunConfig
from negbench.runs.record import Record

Item = TypeVar("Item")


@dataclass(frozen=True)
class Estimate:
    mean: float
    std: float | None  # the sample standard deviation; None for one value

    @classmethod
    def of(cls, values: Sequence[float]) -> "Estimate":
        return cls(fmean(values), stdev(values) if len(values) > 1 else None)


@dataclass(frozen=True)
class Row:
    records: list[Record]
    distinction: str = ""  # the settings that tell it from other rows of the same methods

    @property
    def first(self) -> Record:
        return self.records[0]

    @property
    def problem(self) -> str | None:
        """A mean over only the seeds that survived would flatter, so such a row has no figures."""
        bad = [record for record in self.records if record.status != "done"]
        if not bad:
            return None
        share = f" in {len(bad)} of {len(self.records)} runs" if len(self.records) > 1 else ""
        return f"{bad[0].status}{share}: {bad[0].reason}"

    def estimate(self, part: str, metric: str) -> Estimate | None:
        if self.problem or metric not in self.first.metrics[part]:
            return None
        return Estimate.of([record.metrics[part][metric] for record in self.records])

    def mean(self, figure: Callable[[Record], float | None]) -> float | None:
        values = [value for record in self.records if (value := figure(record)) is not None]
        return fmean(values) if values and not self.problem else None


@dataclass(frozen=True)
class Section:
    """The rows of one split."""

    rows: list[Row]

    @property
    def first(self) -> Record:
        return self.rows[0].first

    @property
    def metrics(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row.first.metrics["test"]))


def summarise(records: Iterable[Record], across_splits: bool = False) -> list[Section]:
    """With `across_splits`, splits that differ only in their seed share a section."""

    def section_key(record: Record) -> Any:
        data = record.data
        return data.dataset, [data.task, data.source, data.protocol] if across_splits else data.id

    return [_section(group) for group in _groups(records, section_key)]


def _section(records: list[Record]) -> Section:
    groups = _groups(records, lambda record: [_methods(record), _settings(record)])
    groups.sort(key=lambda g: (g[0].sampler is not None, g[0].model))
    rows = []
    for group in groups:
        siblings = [_settings(g[0]) for g in groups if _methods(g[0]) == _methods(group[0])]
        differing = [
            f"{key}={value}"
            for key, value in _settings(group[0]).items()
            if any(other.get(key) != value for other in siblings)
        ]
        rows.append(Row(group, ", ".join(differing)))
    return Section(_floor_row(records) + rows)


def _floor_row(records: list[Record]) -> list[Row]:
    """The reference that each record carries, unless it was run in its own right."""
    floors = {
        record.split: record.model_copy(
            update={
                "id": "",
                "model": record.floor.model,
                "sampler": None,
                "loss": None,
                "seed": None,
                "config": RunConfig(model=Choice(name=record.floor.model)),
                "metrics": record.floor.metrics,
                "best_epoch": None,
                "seconds": {},
                "diagnostics": {},
                "remarks": [],
            }
        )
        for record in records
        if record.floor
    }
    ran = {record.model for record in records}
    return [Row(rest)] if (rest := [f for f in floors.values() if f.model not in ran]) else []


def _methods(record: Record) -> list[str | None]:
    return [record.model, record.sampler, record.loss]


def _settings(record: Record) -> dict[str, Any]:
    return record.config.flat() | {key: record.environment[key] for key in ("device", "code")}


def _groups(items: Iterable[Item], key: Callable[[Item], Any]) -> list[list[Item]]:
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(json.dumps(key(item), sort_keys=True), []).append(item)
    return list(groups.values())
