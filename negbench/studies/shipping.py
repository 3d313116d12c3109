"""A built-in study's shipped results: which of them still answer its plan, and adding to them."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from negbench.core.files import PACKAGE, digest
from negbench.data.builtin.manifests import manifests
from negbench.data.request import DataRequest
from negbench.errors import InputError, MissingDataError
from negbench.reporting.blanks import LEFT_OUT
from negbench.reporting.rows import NOT_MEASURED, STALE, Row, grouped
from negbench.results.identity import plug_ins_of, revisions_of
from negbench.results.record import Record
from negbench.results.shipped import (
    Processors,
    ShippedRun,
    curves,
    read_runs,
    results_file,
    shipped_tables,
    usual_processors,
)
from negbench.results.split_info import SplitInfo
from negbench.studies.cell import Cell, Options
from negbench.studies.configs import SplitFacts
from negbench.studies.leaderboard import LEADERBOARD
from negbench.studies.plan import plan, requests_of
from negbench.studies.references import unasked_references
from negbench.studies.reproduce import RowOf
from negbench.studies.study import Study
from negbench.training.job import Job


def commit() -> str | None:
    """The checkout's, marked if the package has edits. None for an installed copy."""
    if not (PACKAGE.parent / ".git").exists():
        return None

    def git(*words: str) -> str:
        return subprocess.check_output(["git", "-C", PACKAGE, *words], text=True).strip()

    try:
        return git("rev-parse", "--short", "HEAD") + "-dirty" * bool(git("status", "-s", "."))
    except (OSError, subprocess.CalledProcessError):
        return None


def _request_key(request: DataRequest) -> str:
    manifest = manifests().get(request.dataset.lower())
    protocol = manifest and [manifest.split, manifest.node_split, manifest.ratios, manifest.content]
    usual = [manifest.data] if manifest and manifest.data else []
    return digest([request.model_dump(mode="json", exclude_defaults=True), protocol, *usual])


def _with_budget_of(job: Job, run: ShippedRun) -> ShippedRun:
    return run.model_copy(update={"record": run.record.model_copy(update={"tuning": job.tuning})})


@dataclass
class Shipment:
    """The shipped runs of one study under one preset."""

    runs: list[ShippedRun]
    others: Sequence[ShippedRun] = ()  # of other tables. One serves any cell that asks for it

    @classmethod
    def read(cls, study: str, preset: str) -> "Shipment":
        # `compare` reads the leaderboard's file alone, so that one holds all of its runs.
        tables = [t for t in shipped_tables() if t != (study, preset) and study != LEADERBOARD]
        others = [run for table in tables for run in read_runs(results_file(*table))]
        return cls(read_runs(results_file(study, preset)), others)

    def planned(self, study: Study, options: Options) -> list[Cell]:
        """The study's cells today, on the splits that these runs describe. It reads no data."""
        cells = plan(study, replace(options, known_splits=self._splits), for_a_table=True)
        return [*cells, *unasked_references(cells)]

    def _splits(self, requests: Sequence[DataRequest]) -> list[tuple[SplitInfo, SplitFacts]]:
        # Should a request ever give another split, the newest run shows the others to be stale.
        newest_last = (sorted(r, key=lambda r: r.record.created) for r in (self.others, self.runs))
        known = {run.request: run for runs in newest_last for run in runs}
        if not known.keys() >= set(map(_request_key, requests)):
            raise MissingDataError("no runs are shipped for these splits")
        found = []
        for run in (known[_request_key(request)] for request in requests):
            info, manifest = run.record.data, manifests().get(run.record.dataset)
            n_targets = info.counts.get("items") or info.counts["nodes"]
            facts = SplitFacts(
                **run.facts, n_targets=n_targets, check_metric=str.lower, manifest=manifest
            )
            found.append((info, facts))
        return found

    @cached_property
    def _by_cell(self) -> dict[tuple[str, str | None], list[ShippedRun]]:
        groups = grouped(self.runs, lambda run: [run.cell, run.negatives])
        return {(group[0].cell, group[0].negatives): group for group in groups}

    def answering(self, cell: Cell, negatives: str | None) -> tuple[list[ShippedRun], str | None]:
        """A run for each of the cell's jobs, or else none and the reason."""
        if cell.missing == LEFT_OUT:
            return [], LEFT_OUT
        jobs = cell.jobs()
        runs, reason = self._own(cell.name, negatives, jobs)
        if not runs and jobs:
            lent = list(takewhile(bool, (self._lent(job, negatives) for job in jobs)))
            if len(lent) == len(jobs):
                return [run for run in lent if run], None
        return runs, reason

    @cached_property
    def _by_job(self) -> dict[tuple[Any, ...], list[ShippedRun]]:
        found: dict[tuple[Any, ...], list[ShippedRun]] = {}
        for run in (run for run in self.others if run.record.status == "done"):
            made = run.record
            key = made.dataset, made.split, made.seed, made.model, made.sampler, run.negatives
            found.setdefault(key, []).append(run)
        return found

    def _lent(self, job: Job, negatives: str | None) -> ShippedRun | None:
        model, sampler = job.config.model.name, job.config.sampler and job.config.sampler.name
        key = job.data.dataset, job.data.id, job.seed, model, sampler, negatives
        for run in self._by_job.get(key, []):
            if set(job.also) <= run.record.metrics["test"].keys() and not run.staleness(job.config):
                return _with_budget_of(job, run)
        return None

    def _own(
        self, cell: str, negatives: str | None, jobs: Sequence[Job]
    ) -> tuple[list[ShippedRun], str | None]:
        if not (own := self._by_cell.get((cell, negatives), [])):
            return [], NOT_MEASURED
        by_job = {(run.record.split, run.record.seed): run for run in own}
        runs = [run for job in jobs if (run := by_job.get((job.data.id, job.seed)))]
        if not runs or len(runs) < len(jobs):
            return [], f"{STALE}: it was measured on other splits or seeds"
        for run, job in zip(runs, jobs, strict=True):
            if reason := run.staleness(job.config):
                return [], f"{STALE}: {reason}"
        return runs, None

    @cached_property
    def _processors(self) -> Processors:
        return usual_processors(self.others) | usual_processors(self.runs)

    def row(self, cell: Cell, negatives: str | None) -> Row:
        runs, missing = self.answering(cell, negatives)
        users = {run.record.id: run.users for run in runs}
        records = [run.restored(self._processors) for run in runs]
        return Row(cell.model, cell.row, records, cell.point, missing, lambda r: users.get(r.id))

    def in_use(self, study: Study, cells: Sequence[Cell]) -> list[ShippedRun]:
        """The runs that answer these cells, in their order."""
        kinds = study.kinds_of_negatives
        return [run for cell in cells for kind in kinds for run in self.answering(cell, kind)[0]]

    def settled(self, study: Study, cell: Cell) -> bool:
        """Whether training the cell again would add nothing."""
        found = [self.answering(cell, kind)[0] for kind in study.kinds_of_negatives]
        return all(found) and all(run.record.status == "done" for runs in found for run in runs)

    def with_row(
        self, study: Study, cell: Cell, negatives: str | None, row: Row, made_at: str
    ) -> "Shipment":
        """With this row in the place of the cell's earlier runs."""
        dataset = next(d for d in study.datasets if (d.label or d.name) == cell.dataset)
        requests = zip(requests_of(study, dataset, cell.options), cell.splits, strict=True)
        splits = {info.id: (_request_key(request), facts) for request, (info, facts) in requests}

        def shipped(record: Record) -> ShippedRun:
            request, facts = splits[record.split]
            plain = {f.name for f in fields(facts)} - {"check_metric", "manifest", "n_targets"}
            return ShippedRun(
                cell=cell.name,
                negatives=negatives,
                request=request,
                facts={name: getattr(facts, name) for name in sorted(plain)},
                revisions=revisions_of(record.data.task, record.config),
                commit=made_at,
                record=record.model_copy(update={"history": [], "reused": False}),
                curves=curves(record.history),
                users=row.user_sums(record),
            )

        rest = [run for run in self.runs if (run.cell, run.negatives) != (cell.name, negatives)]
        return Shipment([*rest, *map(shipped, row.records)], self.others)

    def tidied(self, whole: Study, options: Options) -> list[ShippedRun]:
        """In the study's order, without the cells that it has lost, and with today's budgets.

        More trials may find the same winner, which leaves a run valid but for its budget.
        """
        kept = []
        for cell in self.planned(whole, options):
            for kind in whole.kinds_of_negatives:
                runs, _ = self._own(cell.name, kind, jobs := cell.jobs())
                runs = list(map(_with_budget_of, jobs, runs))
                if runs or self.answering(cell, kind)[1] not in (None, LEFT_OUT):
                    kept += runs or self._by_cell.get((cell.name, kind), [])
        return kept


def refuse_plug_ins(jobs: Sequence[Job]) -> None:
    for job in jobs:
        for name in plug_ins_of(job.config):
            raise InputError(f"{name} is a plug-in, and only built-in parts are shipped.")


def among_shipped(
    shipment: Shipment, shipped: Sequence[Cell], trained_row: RowOf, trained: Sequence[Cell]
) -> RowOf:
    """Each row says where it is from. A shipped one loses its times beside another machine's."""
    names = {cell.name for cell in shipped}
    rows = (trained_row(cell, None) for cell in trained if not cell.unasked)
    here = {record.machine for row in rows for record in row.records if record.status == "done"}

    def row_of(cell: Cell, negatives: str | None) -> Row:
        if cell.name not in names:
            return replace(trained_row(cell, negatives), source="trained")
        row = shipment.row(cell, negatives)
        if here - {record.machine for record in row.records}:
            row.records = [record.model_copy(update={"seconds": {}}) for record in row.records]
        return replace(row, source="shipped")

    return row_of
