"""`check`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from negbench.cli import options as o
from negbench.cli.groups import ExecOptions, with_options
from negbench.cli.reproduce import PresetName, StudyName, StudyPreset
from negbench.core.progress import note
from negbench.errors import InputError


@with_options
def check(
    where: ExecOptions,
    study: StudyName,
    baseline: Annotated[Path, Option(help="The JSON file of scores to compare with.")],
    update: Annotated[bool, Option("--update", help="Write the baseline instead.")] = False,
    tolerance: Annotated[
        float, Option(min=0, max=1, help="A drop within this share of the baseline never fails.")
    ] = 0.02,
    time_tolerance: Annotated[
        float | None, Option(min=0, help="Also fail if epochs are slower by more than this share.")
    ] = None,
    junit: Annotated[Path | None, Option(help="Write JUnit XML to this file.")] = None,
    summary: Annotated[Path | None, Option(help="Append a Markdown summary to this file.")] = None,
    preset: PresetName = StudyPreset.TUNED,
    as_json: o.Json = False,
) -> None:
    """Exit with 1 if a score has dropped since the baseline, or a run fails or is missing."""
    from negbench.core.files import write_atomically
    from negbench.reporting.gate_page import as_junit, summary_page
    from negbench.reporting.render.documents import markdown
    from negbench.reporting.render.terminal import show
    from negbench.reporting.rows import Row
    from negbench.studies import gate
    from negbench.studies.plan import plan
    from negbench.studies.reproduce import run_cells, study_options
    from negbench.studies.study import find_study, read_study

    file = find_study(study)
    # Also before --update, so that it never overwrites a file of another kind.
    before = gate.Baseline.read(baseline) if baseline.exists() or not update else None
    checked = read_study(file)
    if checked.negatives:
        raise InputError(
            "check compares scores against the split's own negatives: remove 'negatives'."
        )
    execution = where.where().execution(force_plug_ins=True)
    cells = plan(checked, study_options(file, preset, execution))
    gate.refuse_unfit(cells, None if update else before)
    rows = {
        cell.name: Row(cell.model, cell.row, records, cell.point, cell.missing)
        for cell, records in zip(cells, run_cells(cells, execution), strict=True)
    }

    if update or before is None:
        findings = gate.unfinished(rows, expected=set())
        if not any(finding.fails for finding in findings):
            gate.Baseline.of(rows).write(baseline)
            note(f"Wrote {baseline}")
            return
        note(f"{baseline} was not written.")
    else:
        findings = gate.judge(before, rows, tolerance, time_tolerance)
    page = summary_page(findings)
    if junit:
        write_atomically(junit, as_junit(study, findings))
    if summary:
        summary.parent.mkdir(parents=True, exist_ok=True)
        with summary.open("a", encoding="utf-8") as opened:
            opened.write(markdown(page))
    if as_json:
        print("\n".join(json.dumps(asdict(finding)) for finding in findings))
    else:
        show(page)
    if any(finding.fails for finding in findings):
        raise Exit(1)
