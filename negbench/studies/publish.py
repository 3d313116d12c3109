"""What `reproduce` prints and writes, with where it came from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from negbench import __version__
from negbench.errors import MissingDataError
from negbench.reporting.advice import recommendations
from negbench.reporting.charts import charts
from negbench.reporting.render.page import Chart, Page, Table
from negbench.reporting.rows import Section, grouped
from negbench.reporting.study_page import overview
from negbench.reporting.tables import results_table
from negbench.reporting.verdicts import Judgement, claims_table
from negbench.results.record import Record
from negbench.results.shipped import ShippedRun
from negbench.studies.plan import Cell, Options, splits_of
from negbench.studies.shipping import commit
from negbench.studies.study import Study

NO_RESULT = "This is a smoke run of one epoch, and no result."


def settings_used(cells: Sequence[Cell], preset: str) -> str:
    if preset == "paper":
        return "Preset: paper (the published settings)."
    trained = [cell for cell in cells if cell.row and not cell.missing]
    started = "".join(map(_started_from, grouped(trained, lambda cell: cell.dataset)))
    tuned = sum(bool(cell.tuned) for cell in trained)
    rest = "; the others" if tuned else ", so all"
    rest += " use negbench's defaults, but for what the study sets"
    rest *= tuned < len(trained)
    return f"Preset: tuned. {tuned} of {len(trained)} cells have tuned settings{rest}.{started}"


def _started_from(cells: Sequence[Cell]) -> str:
    """For the cells of one dataset."""
    winners = [cell.winner for cell in cells if cell.winner]
    if not (lent := [winner for winner in winners if winner.started_from]):
        return ""
    which = "each search" if len(lent) == len(winners) else f"{len(lent)} of the searches"
    what = f"the row's winner on {lent[0].started_from}, less the settings that follow the data"
    if (trials := max(winner.trials for winner in lent)) == 1:
        return f" On {cells[0].dataset}, {which} tried nothing but {what}."
    return f" On {cells[0].dataset}, {which} had {trials} trials, the first with {what}."


def provenance(command: str, sections: Sequence[Section] = ()) -> str:
    rows = [row for section in sections for row in section.rows if row.source != "shipped"]
    records = [record for row in rows for record in row.records]
    made_at = f" at commit {found}" if (found := commit()) else ""
    return f"Made by '{command}' with negbench {__version__}{made_at}{_hardware(records)}."


def shipped_provenance(command: str, runs: Sequence[ShippedRun]) -> str:
    commits = " and ".join(sorted({run.commit for run in runs}))
    made = f", made at commit {commits}{_hardware([run.record for run in runs])}" * bool(runs)
    return f"Rendered by '{command}' from {len(runs)} shipped runs{made}."


def _hardware(records: Sequence[Record]) -> str:
    machines = sorted({record.machine for record in records if record.status == "done"})
    return f" on {'; '.join(machines)}" if machines else ""


def study_page(
    study: Study,
    sections: Sequence[Section],
    judgements: Sequence[Judgement],
    preface: Sequence[str],
    quick: bool,
) -> Page:
    blocks: list[Table | Chart | str] = [*[NO_RESULT] * quick, *preface, *study.notes]
    table = overview(sections)
    blocks.append(replace(table, title=f"{table.title}. {NO_RESULT}") if quick else table)
    measured = {(s.name, row.model) for s in sections for row in s.rows if row.records}
    if shown := [each for each in judgements if (each.dataset, each.model) in measured]:
        blocks.append(claims_table(shown))
    for section in sections:
        if section.data:
            table = results_table(replace(section, rows=[r for r in section.rows if not r.blank]))
            blocks.append(replace(table, notes=[*table.notes, NO_RESULT]) if quick else table)
    blocks += charts(sections, study.figures)
    advice = [line for section in sections if not quick for line in recommendations(section)]
    return Page(study.title, blocks, advice)


def statistics_rows(
    study: Study, options: Options, published: Sequence[dict[str, str]]
) -> list[dict[str, Any]]:
    """Each dataset's counts, beside those that the paper gives."""
    rows = []
    for dataset in study.datasets:
        name, counts, notes = dataset.label or dataset.name, {}, ""
        try:
            counts = splits_of(study, dataset, options)[0][0].counts
        except MissingDataError as error:
            notes = f"no data: {error}"
        theirs = {
            row["row"]: int(float(row["mean"])) for row in published if row["dataset"] == name
        }
        rows += [
            {
                "dataset": name,
                "count": key,
                "measured": counts.get(key),
                "published": theirs.get(key),
                "notes": notes,
            }
            for key in counts | theirs or ["all"]
        ]
    return rows


def statistics_page(study: Study, rows: Sequence[dict[str, Any]], preface: Sequence[str]) -> Page:
    lines = [
        [
            row["dataset"],
            row["count"],
            *(f"{row[k]:,}" if row[k] is not None else "-" for k in ("measured", "published")),
        ]
        for row in rows
    ]
    notes = list(dict.fromkeys(f"{row['dataset']}: {row['notes']}" for row in rows if row["notes"]))
    table = Table("Counts", ["Dataset", "Count", "Measured", "Published"], lines, notes, 2)
    return Page(study.title, [*preface, *study.notes, table])
