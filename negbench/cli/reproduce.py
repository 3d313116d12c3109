"""`reproduce`."""

import json
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from negbench.cli import options as o
from negbench.cli.groups import ExecOptions, with_options
from negbench.core.progress import note
from negbench.errors import InputError


class StudyPreset(StrEnum):
    TUNED = "tuned"
    PAPER = "paper"


StudyName = Annotated[str, Argument(help="A name from 'list studies', or a YAML file.")]
PresetName = Annotated[
    StudyPreset, Option("--preset", help="tuned: the settings stored with the study, or defaults.")
]


@with_options
def reproduce(
    where: ExecOptions,
    study: StudyName,
    preset: PresetName = StudyPreset.TUNED,
    quick: Annotated[bool, Option("--quick", help="One epoch and one seed: no result.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the plan and stop.")] = False,
    dataset: Annotated[str | None, Option(help="Only these; others take their place.")] = None,
    model: Annotated[str | None, Option(help="Only these of the study's models.")] = None,
    sampler: Annotated[str | None, Option(help="Only these rows, by their labels.")] = None,
    seeds: o.Seeds = None,
    splits: Annotated[int | None, Option(min=1, max=1000, help="Run this many splits.")] = None,
    add_sampler: Annotated[list[str] | None, Option(help="Add a row. May be repeated.")] = None,
    out: Annotated[Path | None, Option(help="The folder to write. Default: results/NAME.")] = None,
    as_json: o.Json = False,
) -> None:
    """Run a study, and write its table beside the published one."""
    from negbench.studies.study import find_study, read_study

    file = find_study(study)
    whole = read_study(file)

    from negbench.reporting.render.page import Page
    from negbench.reporting.render.terminal import show
    from negbench.reporting.study_page import measured_rows, write_study
    from negbench.studies import publish
    from negbench.studies import reproduce as steps
    from negbench.studies.plan import plan

    added = [name for listed in add_sampler or [] for name in o.names(listed)]
    repeats = seeds or int(quick), splits or int(quick)
    chosen = steps.narrowed(
        whole, o.names(dataset), added, *repeats, o.names(model), o.names(sampler)
    )
    execution = where.execution()
    options = steps.study_options(file, preset, execution, quick, fetch=not dry_run)
    words = ["negbench", "reproduce", study, "--preset", preset, *["--quick"] * quick]
    only = [("--dataset", dataset), ("--model", model), ("--sampler", sampler)]
    counts = [("--seeds", seeds), ("--splits", splits)]
    for flag, value in [*only, *counts, *(("--add-sampler", name) for name in added)]:
        words += [flag, str(value)] if value else []
    command, failed = shlex.join(words), False

    if chosen.kind == "statistics":
        rows = publish.statistics_rows(chosen, options, steps.read_published(file))
        page = publish.statistics_page(chosen, rows, [publish.provenance(command)])
        measured = any(row["measured"] for row in rows)
    else:
        cells = plan(chosen, options)
        steps.check_names(whole, cells)
        settings = publish.settings_used(cells, preset)
        note(settings)
        overview = steps.plan_table(cells, execution)
        show(Page("", [overview]), stderr=as_json or not dry_run)
        if dry_run:
            for line in overview.rows if as_json else ():
                print(json.dumps(dict(zip(map(str.lower, overview.header), line, strict=True))))
            return
        sections = steps.measure(chosen, file, cells, execution)
        statuses = {r.status for section in sections for row in section.rows for r in row.records}
        failed, measured = "failed" in statuses, "done" in statuses
        preface = [publish.provenance(command, sections), settings]
        page = publish.study_page(chosen, sections, execution.store, preface, quick)
        rows = measured_rows(sections, publish.NO_RESULT if quick else None)

    if as_json:
        print("\n".join(map(json.dumps, rows)))
    else:
        show(page)
    if not measured and not failed:
        raise InputError("Nothing could be measured, so nothing was written.")
    if not dry_run:
        folder = out or Path("results", steps.result_name(study, file, preset, quick))
        write_study(page, rows, folder)
        note(f"Wrote table.md, table.tex, table.html and measured.csv to {folder}")
    if failed:
        raise Exit(1)
