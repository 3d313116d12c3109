"""What `reproduce` prints and writes, with where it came from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from negbench import __version__
from negbench.errors import MissingDataError
from negbench.reporting.advice import choices_table, standings_of
from negbench.reporting.blanks import blank_notes
from negbench.reporting.charts import charts, in_panels
from negbench.reporting.overview import columns_of, empty_notes, overview
from negbench.reporting.render.page import Chart, Page, Table
from negbench.reporting.rows import Section, grouped
from negbench.reporting.tables import results_table
from negbench.reporting.verdicts import Judgement, claims_table
from negbench.results.record import Record
from negbench.results.shipped import ShippedRun
from negbench.studies.cell import Cell, Options
from negbench.studies.plan import splits_of
from negbench.studies.shipping import commit
from negbench.studies.study import Study
from negbench.studies.winners import starts_note

NO_RESULT = "This is a smoke run of one epoch, and no result."


def settings_used(cells: Sequence[Cell], preset: str) -> str:
    if preset == "paper":
        return "Preset: paper (the published settings)."
    trained = [cell for cell in cells if cell.row and not cell.missing]
    tuned = sum(bool(cell.tuned) for cell in trained)
    rest = "; the others" if tuned else ", so all"
    rest += " use negbench's defaults, but for what the study sets"
    rest *= tuned < len(trained)
    starts = (
        starts_note(alike[0].dataset, [cell.winner for cell in alike if cell.winner])
        for alike in grouped(trained, lambda cell: cell.dataset)
    )
    count = f"Preset: tuned. {tuned} of {len(trained)} cells have tuned settings{rest}."
    return " ".join([count, *filter(None, starts)])


def provenance(command: str, sections: Sequence[Section] = ()) -> str:
    rows = [row for section in sections for row in section.rows if row.source != "shipped"]
    records = [record for row in rows for record in row.records]
    made_at = f" at commit {found}" if (found := commit()) else ""
    return f"Made by '{command}' with negbench {__version__}{made_at}{_hardware(records)}."


def shipped_provenance(command: str, runs: Sequence[ShippedRun]) -> str:
    commits = sorted({run.commit for run in runs})
    at = (
        f"commit {commits[0]}" if len(commits) == 1 else f"{len(commits)} commits, which they name,"
    )
    made = f", made at {at}{_hardware([run.record for run in runs])}" * bool(runs)
    return f"Rendered by '{command}' from {len(runs)} shipped runs{made}."


def _hardware(records: Sequence[Record]) -> str:
    machines = sorted({record.machine for record in records if record.status == "done"})
    return f" on {'; '.join(machines)}" if machines else ""


def study_page(
    study: Study,
    sections: Sequence[Section],
    judgements: Sequence[Judgement],
    origin: Sequence[str],
    quick: bool,
) -> Page:
    """The scores, the claims, what to use and the figures; then the details and the `origin`."""
    columns = list(columns_of(sections))
    details = [
        results_table(replace(section, rows=[row for row in section.rows if not row.blank]))
        for section in sections
        if section.data and not all(c.is_empty for c in columns if c.section is section)
    ]
    filled = [column for column in columns if not column.is_empty]
    if len(filled) == 1 and not any(row.published for row in filled[0].rows):
        # An overview would only repeat a column of the details.
        blank = [(row.label, str(row.missing)) for row in filled[0].rows if row.blank]
        notes = [*details[0].notes, *blank_notes(blank), *empty_notes(columns)]
        top, details = replace(details[0], notes=notes).narrowed(), []
    else:
        top = overview(sections)
    blocks: list[Table | Chart | str] = [*[NO_RESULT] * quick, *study.notes]
    blocks.append(replace(top, title=f"{top.title}. {NO_RESULT}") if quick else top)
    measured = {(s.name, row.model) for s in sections for row in s.rows if row.records}
    if shown := [each for each in judgements if (each.dataset, each.model) in measured]:
        blocks.append(claims_table(shown))
    if not quick and (standings := list(standings_of(sections))):
        blocks.append(choices_table(standings))
    blocks += in_panels(charts(sections, study.figures))
    for table in details:
        blocks.append(replace(table, notes=[*table.notes, *[NO_RESULT] * quick], folded=True))
    return Page(study.title, [*blocks, *origin])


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
