"""The regression gate: today's runs against a stored baseline."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev, variance
from typing import Any

from pydantic import BaseModel, ValidationError

from negbench.core.files import read_document, write_atomically
from negbench.errors import InputError
from negbench.reporting.gate_page import Finding, Status
from negbench.reporting.rows import Row
from negbench.reporting.statistics import LEVEL, Noise, holm
from negbench.studies.plan import Cell

BASELINE_FORMAT = 1
_COLLAPSE_SPREADS, _COLLAPSE_SHARE = 15, 0.25


class Measured(BaseModel):
    """One cell's test scores: for each metric, one value a run."""

    protocol: dict[str, Any]
    splits: list[str]  # of each run
    metrics: dict[str, list[float]]
    trained: bool
    epoch_seconds: float
    machine: str

    @classmethod
    def of(cls, row: Row) -> "Measured":
        first = row.records[0]
        return cls(
            protocol=first.data.protocol,
            splits=[record.split for record in row.records],
            metrics={metric: row.values(metric) for metric in first.metrics["test"]},
            trained=bool(row.sampler),
            epoch_seconds=fmean(row.values("epoch-seconds")),
            machine="; ".join(sorted({record.machine for record in row.records})),
        )


class Baseline(BaseModel):
    format: int = BASELINE_FORMAT
    cells: dict[str, Measured]

    @classmethod
    def of(cls, rows: dict[str, Row]) -> "Baseline":
        cells = {name: Measured.of(row) for name, row in rows.items() if not row.problem}
        if not cells:
            raise InputError("Every cell of this study was skipped, so it could check nothing.")
        return cls(cells=cells)

    @classmethod
    def read(cls, path: Path) -> "Baseline":
        if not path.exists():
            raise InputError(f"{path} does not exist. Add --update to write it.")
        try:
            return cls.model_validate(read_document(path, BASELINE_FORMAT))
        except ValidationError as error:
            raise InputError(f"{path} is not a negbench baseline.") from error

    def write(self, path: Path) -> None:
        write_atomically(path, json.dumps(self.model_dump(), indent=1) + "\n")


def refuse_unfit(cells: Sequence[Cell], baseline: Baseline | None) -> None:
    """Before anything runs: the noise must be measurable, and the protocol the baseline's."""
    for cell in (cell for cell in cells if not cell.missing):
        if cell.row and len(cell.jobs()) < 2:
            raise InputError("One run cannot show its own noise. Give the study seeds: 3 or more.")
        before = baseline.cells.get(cell.name) if baseline else None
        splits = {info.id for info, _ in cell.splits}
        if before and set(before.splits) != splits:
            now = cell.splits[0][0].protocol
            changed = [
                key for key in now | before.protocol if now.get(key) != before.protocol.get(key)
            ]
            cause = f" ({', '.join(changed)} changed)" if changed else ""
            raise InputError(
                f"The baseline of {cell.name} is from another split or protocol{cause}, so the "
                "scores do not compare. If that is intended, write a new one with --update."
            )


def chance_of_drop(before: Measured, now: Measured, metric: str) -> float:
    """That the seeds alone would make the mean fall this far."""
    old, new = before.metrics[metric], now.metrics[metric]
    if not now.trained:
        return float(fmean(new) >= fmean(old))
    if len(splits := set(now.splits)) > 1:
        drops = [_on_split(before, metric, s) - _on_split(now, metric, s) for s in splits]
        return Noise.of_mean(drops).chance_above(fmean(drops))
    # Pooled, because unchanged code has the same spread on both sides, and seeds are few.
    freedom = len(old) + len(new) - 2
    pooled = sum((len(values) - 1) * variance(values) for values in (old, new)) / freedom
    noise = Noise(pooled * (1 / len(old) + 1 / len(new)), freedom)
    return noise.chance_above(fmean(old) - fmean(new))


def collapsed(before: Measured, now: Measured, metric: str, tolerance: float) -> bool:
    """Whether one run fell far out of the baseline's range.

    A fault that strikes only some seeds widens the very spread that the t test goes by.
    """
    spread = stdev(before.metrics[metric]) if before.trained else 0
    for split, value in zip(now.splits, now.metrics[metric], strict=True):
        usual = _on_split(before, metric, split)
        if usual - value > max(_COLLAPSE_SPREADS * spread, max(_COLLAPSE_SHARE, tolerance) * usual):
            return True
    return False


def _on_split(measured: Measured, metric: str, split: str) -> float:
    return fmean(
        v for s, v in zip(measured.splits, measured.metrics[metric], strict=True) if s == split
    )


def compare_scores(
    baseline: dict[str, Measured], now: dict[str, Measured], tolerance: float
) -> list[Finding]:
    """A regression is a drop past both the noise, after Holm's correction, and the tolerance."""
    tests = [
        (name, m)
        for name in now
        if name in baseline
        for m in baseline[name].metrics
        if m in now[name].metrics
    ]
    adjusted = holm([chance_of_drop(baseline[name], now[name], metric) for name, metric in tests])
    findings = []
    for (name, metric), p in zip(tests, adjusted, strict=True):
        old, new = (fmean(side[name].metrics[metric]) for side in (baseline, now))
        dropped = p < LEVEL and old - new > tolerance * old + 1e-12
        fell = not dropped and collapsed(baseline[name], now[name], metric, tolerance)
        status: Status = "regression" if dropped or fell else "ok"
        findings.append(Finding(name, metric, status, "a run collapsed" * fell, old, new, p))
    return findings


def judge(
    baseline: Baseline, rows: dict[str, Row], tolerance: float, time_tolerance: float | None
) -> list[Finding]:
    now = {name: Measured.of(row) for name, row in rows.items() if not row.problem}
    findings = compare_scores(baseline.cells, now, tolerance)
    findings += unfinished(rows, expected=set(baseline.cells))
    findings += [
        Finding(name, "", "missing", "in the baseline, but no longer in the study")
        for name in baseline.cells
        if name not in rows
    ]
    for name, measured in now.items():
        before = baseline.cells.get(name)
        if before is None:
            findings.append(Finding(name, "", "not compared", "not in the baseline"))
        elif measured.trained:
            findings.append(_compare_time(name, before, measured, time_tolerance))
    return sorted(findings, key=lambda finding: not finding.fails)


def unfinished(rows: dict[str, Row], expected: set[str]) -> list[Finding]:
    """A pairing that cannot work is only a fault if the baseline has scores for it."""
    findings = []
    for name, row in rows.items():
        if any(record.status == "failed" for record in row.records):
            findings.append(Finding(name, "", "failed", str(row.problem)))
        elif row.problem:
            needed = row.missing or name in expected
            findings.append(Finding(name, "", "missing" if needed else "not compared", row.problem))
    return findings


def _compare_time(name: str, before: Measured, now: Measured, tolerance: float | None) -> Finding:
    if before.machine != now.machine:
        return Finding(
            name, "epoch-seconds", "not compared", f"the baseline ran on {before.machine}"
        )
    old, new = before.epoch_seconds, now.epoch_seconds
    if tolerance is None:
        return Finding(
            name, "epoch-seconds", "ok", "shown only; --time-tolerance checks it", old, new
        )
    return Finding(
        name, "epoch-seconds", "regression" if new > (1 + tolerance) * old else "ok", "", old, new
    )
