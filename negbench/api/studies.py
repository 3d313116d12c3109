"""`reproduce`."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from negbench.api.arguments import Outcome, Where
from negbench.core.progress import note
from negbench.reporting.render.page import Page
from negbench.reporting.render.terminal import show
from negbench.reporting.study_page import measured_rows, write_study
from negbench.studies import publish
from negbench.studies import reproduce as steps
from negbench.studies.plan import plan
from negbench.studies.study import Study, find_study, read_study

Flat = dict[str, Any]


@dataclass(frozen=True)
class Request:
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

    def of(self, whole: Study) -> Study:
        repeats = self.seeds or int(self.quick), self.splits or int(self.quick)
        return steps.narrowed(whole, self.datasets, self.added, *repeats, self.models, self.rows)

    @property
    def command(self) -> str:
        words = ["negbench", "reproduce", self.study, "--preset", self.preset]
        words += ["--quick"] * self.quick
        only = {"--dataset": self.datasets, "--model": self.models, "--sampler": self.rows}
        options: list[tuple[str, Any]] = [(flag, ",".join(names)) for flag, names in only.items()]
        options += [("--seeds", self.seeds), ("--splits", self.splits)]
        for flag, value in [*options, *(("--add-sampler", name) for name in self.added)]:
            words += [flag, str(value)] if value else []
        return shlex.join(words)


def reproduce(
    request: Request,
    where: Where,
    out: Path | None = None,
    *,
    dry_run: bool = False,
    write: bool = True,
) -> Outcome[Flat]:
    file, quick = find_study(request.study), request.quick
    whole = read_study(file)
    study, execution, failed = request.of(whole), where.execution(), False
    options = steps.study_options(file, request.preset, execution, quick, fetch=not dry_run)

    if study.kind == "statistics":
        rows = publish.statistics_rows(study, options, steps.read_published(file))
        page = publish.statistics_page(study, rows, [publish.provenance(request.command)])
        measured = any(row["measured"] for row in rows)
    else:
        cells = plan(study, options)
        steps.check_names(whole, cells)
        settings = publish.settings_used(cells, request.preset)
        note(settings)
        overview = steps.plan_table(cells, execution)
        if dry_run:
            keys = list(map(str.lower, overview.header))
            lines = [dict(zip(keys, line, strict=True)) for line in overview.rows]
            return Outcome(Page("", [overview]), lines)
        show(Page("", [overview]), stderr=True)
        sections = steps.measure(study, file, cells, execution)
        statuses = {r.status for section in sections for row in section.rows for r in row.records}
        failed, measured = "failed" in statuses, "done" in statuses
        preface = [publish.provenance(request.command, sections), settings]
        page = publish.study_page(study, sections, execution.store, preface, quick)
        rows = measured_rows(sections, publish.NO_RESULT if quick else None)

    outcome = Outcome(page, rows, failed)
    if not measured and not failed:
        return replace(outcome, nothing="Nothing could be measured, so nothing was written.")
    if write and not dry_run:
        name = steps.result_name(request.study, file, request.preset, quick)
        folder = out or Path("results", name)
        write_study(page, rows, folder)
        note(f"Wrote table.md, table.tex, table.html and measured.csv to {folder}")
    return outcome
