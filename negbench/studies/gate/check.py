"""Running a study's cells for the gate: to compare them with a baseline, or to make one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from statistics import fmean

from negbench.errors import InputError
from negbench.reporting.gate_page import Finding
from negbench.reporting.rows import Row
from negbench.studies.cell import Cell
from negbench.studies.executors.execution import Execution
from negbench.studies.gate.baseline import HELD_OUT, Baseline, Measured
from negbench.studies.gate.evidence import Cells, gather, seeds_to_run, seeds_to_store
from negbench.studies.gate.findings import as_accepted, judge, time_finding
from negbench.studies.gate.yardstick import Timer
from negbench.studies.reproduce import run_cells


@dataclass(frozen=True)
class Limits:
    tolerance: float
    time_tolerance: float | None
    max_seeds: int

    def __post_init__(self) -> None:
        if not 0 <= self.tolerance <= 1:
            raise InputError("The tolerance is a share of the score, from 0 to 1.")
        if self.time_tolerance is not None and not self.time_tolerance >= 0:
            raise InputError("The time tolerance must be 0 or more.")
        if not 1 <= self.max_seeds <= 1000:
            raise InputError("max_seeds must be from 1 to 1,000.")


class Gate:
    def __init__(self, cells: Sequence[Cell], execution: Execution, limits: Limits) -> None:
        if any(cell.row and not cell.missing and len(cell.jobs()) < 2 for cell in cells):
            raise InputError("One run cannot show its own noise. Give the study seeds: 3 or more.")
        self.cells, self.execution, self.limits = {c.name: c for c in cells}, execution, limits
        self.rows = {c.name: Row(c.model, c.row, [], c.point, c.missing) for c in cells}
        self.timer = Timer()

    def check(self, baseline: Cells) -> list[Finding]:
        for name in self.cells:
            if name in baseline and (other := self._other_split(name, baseline[name])):
                raise InputError(
                    f"The baseline of {name} is from {other}, so the scores do not compare. "
                    "If that is intended, write a new one with --update."
                )
        limits = self.limits.tolerance, self.limits.max_seeds
        now = gather(
            self._measure,
            lambda now: seeds_to_run(baseline, now, self._metrics(now, baseline), *limits),
        )
        findings = self._unfinished(expected=baseline) + self._compared(baseline, now)
        findings += [
            Finding(name, "", "missing", "in the baseline, but no longer in the study")
            for name in baseline
            if name not in self.cells
        ]
        findings += [
            Finding(name, "", "not compared", "not in the baseline")
            for name in now
            if name not in baseline
        ]
        return sorted(findings, key=lambda finding: not finding.fails)

    def update(self, old: Cells) -> tuple[Baseline | None, list[Finding]]:
        """The new baseline, unless a run failed or data is missing, and what it changes."""
        limits = self.limits.tolerance, self.limits.max_seeds
        now = gather(self._measure, lambda now: seeds_to_store(now, self._metrics(now), *limits))
        findings = self._unfinished(expected={})
        if any(finding.fails for finding in findings):
            return None, findings
        if not now:
            raise InputError("Every cell of this study was skipped, so it could check nothing.")
        reasons = {n: self._other_split(n, old[n]) if n in old else "" for n in now}
        comparable = {name: old[name] for name, reason in reasons.items() if reason is None}
        findings += map(as_accepted, self._compared(comparable, now))
        for name, metric in self._metrics(now).items():
            if name not in comparable:
                detail = f"the old one was from {reasons[name]}" if reasons[name] else ""
                mean, runs = fmean(now[name].metrics[metric]), len(now[name].splits)
                findings.append(Finding(name, metric, "added", detail, now=mean, runs=runs))
        findings += [Finding(name, "", "removed") for name in old if name not in now]
        return Baseline(cells=dict(now)), findings

    def _measure(self, n_seeds: Mapping[str, int]) -> Cells:
        """At first the study's own seeds, and then the lowest others."""
        cells = [self._with_more(name, n) for name, n in n_seeds.items()] or [*self.cells.values()]
        for cell, records in zip(cells, run_cells(cells, self.execution), strict=True):
            self.rows[cell.name].records += records
        return {
            name: Measured.of(row.records).model_copy(
                update={"yardstick": self.timer.beside(row.records[0]) if row.sampler else None}
            )
            for name, row in self.rows.items()
            if not row.problem
        }

    def _with_more(self, name: str, n_seeds: int) -> Cell:
        used = {record.seed for record in self.rows[name].records}
        unused = (seed for seed in count() if seed not in used)
        return replace(self.cells[name], seeds=list(islice(unused, n_seeds - len(used))))

    def _metrics(self, now: Cells, baseline: Cells | None = None) -> dict[str, str]:
        """Of each cell that both have: the study's metric, or else the one that picks the epoch."""
        chosen, before = {}, now if baseline is None else baseline
        for name in (name for name in now if name in before):
            cell, old = self.cells[name], before[name]
            monitor = now[name].settings.get("monitor", cell.splits[0][1].monitor)
            preferred = [cell.metric or monitor, monitor]
            # An older baseline may have only plain Hits@K.
            names = [each for m in preferred for each in (m, m.removeprefix("expected-"))]
            shared = [m for m in now[name].metrics if m in old.metrics and m != HELD_OUT]
            if not shared:
                raise InputError(f"The baseline of {name} has none of this study's metrics.")
            chosen[name] = next((m for m in names if m in shared), shared[0])
        return chosen

    def _compared(self, baseline: Cells, now: Cells) -> list[Finding]:
        metrics = self._metrics(now, baseline)
        return judge(baseline, now, metrics, self.limits.tolerance) + [
            time_finding(name, baseline[name], now[name], self.limits.time_tolerance)
            for name in metrics
            if now[name].trained
        ]

    def _unfinished(self, expected: Cells) -> list[Finding]:
        """A pairing that cannot work is only a fault if the baseline has scores for it."""
        findings = []
        for name, row in self.rows.items():
            if any(record.status == "failed" for record in row.records):
                findings.append(Finding(name, "", "failed", str(row.problem)))
            elif row.missing or (row.problem and name in expected):
                findings.append(Finding(name, "", "missing", str(row.problem)))
            elif row.problem:
                findings.append(Finding(name, "", "not compared", row.problem))
        return findings

    def _other_split(self, name: str, before: Measured) -> str | None:
        cell = self.cells[name]
        if cell.missing or set(before.splits) == {info.id for info, _ in cell.splits}:
            return None
        now = cell.splits[0][0].protocol
        changed = [key for key in now | before.protocol if now.get(key) != before.protocol.get(key)]
        return "another split or protocol" + f" ({', '.join(changed)} changed)" * bool(changed)
