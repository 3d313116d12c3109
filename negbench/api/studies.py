"""`reproduce`: a study's table from new runs or from shipped ones, and shipping its runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

from negbench.api.arguments import Outcome, StudyRequest, Where
from negbench.core.files import digest, home, locked, write_atomically
from negbench.core.files import shipped as shipped_folder
from negbench.core.progress import note
from negbench.errors import InputError
from negbench.reporting.front_page import FrontPage, Result
from negbench.reporting.render.page import Chart, Page
from negbench.reporting.render.terminal import show
from negbench.reporting.rows import NOT_MEASURED, STALE, Section
from negbench.reporting.study_page import figures, measured_rows, study_files, update, write_study
from negbench.reporting.verdicts import judge
from negbench.results.shipped import results_file, shipped_tables, write_runs
from negbench.studies import newcomers, publish
from negbench.studies import reproduce as steps
from negbench.studies.cell import Cell
from negbench.studies.executors.execution import Execution
from negbench.studies.leaderboard import LEADERBOARD
from negbench.studies.plan import plan
from negbench.studies.references import unasked_references
from negbench.studies.shipping import Shipment, among_shipped, commit, refuse_plug_ins
from negbench.studies.study import Study, built_in_studies, find_study, read_study

_NOTHING = "Nothing could be measured, so nothing was written."


@dataclass(frozen=True)
class StudyOutcome(Outcome[dict[str, Any]]):
    result: Result = field(default_factory=lambda: Result((), ()))

    @property
    def verdicts(self) -> list[dict[str, Any]]:
        return [judgement.flat() for judgement in self.result.judgements]

    def files(self) -> dict[str, str]:
        return study_files(self.page, self.lines, self.verdicts)

    def write(self, folder: Path) -> None:
        if not self.nothing:
            files = self.files()
            write_study(self.page, files, folder)
            note(f"Wrote {', '.join(files)} and table.html to {folder}")


def reproduce(
    request: StudyRequest,
    where: Where,
    out: Path | None = None,
    *,
    dry_run: bool = False,
    shipped: bool = False,
    write: bool = True,
) -> StudyOutcome:
    if shipped and (dry_run or request.quick or request.retrain or where.force):
        raise InputError(
            "--shipped trains nothing, so it takes no --dry-run, --quick, --retrain or --force."
        )
    outcome = rendered(request) if shipped else _measured(request, where, dry_run)
    if write and not dry_run:
        file = find_study(request.study)
        name = steps.result_name(request.study, file, request.preset, request.quick)
        outcome.write(out or Path("results", name))
    return outcome


def _measured(request: StudyRequest, where: Where, dry_run: bool) -> StudyOutcome:
    file = find_study(request.study)
    whole, published = read_study(file), steps.read_published(file)
    study, execution = request.narrowed(whole), where.execution()
    options = steps.study_options(file, request.preset, execution, request.quick, not dry_run)
    if study.kind == "statistics":
        rows = publish.statistics_rows(study, options, published)
        page = publish.statistics_page(study, rows, [publish.provenance(request.command)])
        measured = any(row["measured"] for row in rows)
        return StudyOutcome(page, rows, nothing=None if measured else _NOTHING)

    cells = plan(study, options, for_a_table=True)
    steps.check_names(whole, cells)
    cells += unasked_references(cells) if request.reference and not request.quick else []
    shipment = _shipment_beside_added_rows(request, file, where)
    kept = newcomers.answered(shipment, study, cells) if shipment.runs or shipment.others else []
    if kept:
        note(f"{len(kept)} of {len(cells)} cells are shipped. --retrain trains them too.")
    if dry_run:
        note(publish.settings_used(cells, request.preset))
        table = steps.plan_table(_without(kept, cells), execution)
        lines = [dict(zip(map(str.lower, table.header), row, strict=True)) for row in table.rows]
        return StudyOutcome(Page("", [table]), lines)
    with execution.opened() as opened:
        if request.added and not request.quick:
            steps.expect(_without(kept, cells), opened)
            cells = newcomers.with_newcomers_tuned(cells, study, len(request.added), opened)
        note(settings := publish.settings_used(cells, request.preset))
        row_of = _run(trained := _without(kept, cells), opened)
    row_of = among_shipped(shipment, kept, row_of, trained) if kept else row_of
    sections = steps.sections_of(study, file, cells, row_of)
    preface = [publish.provenance(request.command, sections), settings]
    return _outcome(study, sections, preface, request.quick)


def _shipment_beside_added_rows(request: StudyRequest, file: Path, where: Where) -> Shipment:
    """Without an added row, the point of the command is to measure the study's own."""
    names = [name for name, own in built_in_studies().items() if own.resolve() == file.resolve()]
    if not (names and request.added) or request.retrain or request.quick or where.force:
        return Shipment([])
    return Shipment.read(names[0], request.preset)


def _without(kept: Sequence[Cell], cells: Sequence[Cell]) -> list[Cell]:
    names = {cell.name for cell in kept}
    return [cell for cell in cells if cell.name not in names]


def _run(cells: Sequence[Cell], execution: Execution) -> steps.RowOf:
    if (table := steps.plan_table(cells, execution)).rows:
        show(Page("", [table]), stderr=True)
    return steps.measure(cells, execution)


def _outcome(
    study: Study, sections: Sequence[Section], preface: Sequence[str], quick: bool = False
) -> StudyOutcome:
    statuses = {r.status for section in sections for row in section.rows for r in row.records}
    judgements = [] if quick else judge(study.claims, sections)
    return StudyOutcome(
        publish.study_page(study, sections, judgements, preface, quick),
        measured_rows(sections, publish.NO_RESULT if quick else None),
        "failed" in statuses,
        None if statuses & {"done", "failed"} else _NOTHING,
        Result(sections, judgements),
    )


def _built_in(request: StudyRequest) -> tuple[str, Path]:
    file = find_study(request.study).resolve()
    for name, own in built_in_studies().items():
        if own.resolve() == file:
            return name, own
    raise InputError("Only built-in studies have shipped results. See 'negbench list studies'.")


def _looked_up(name: str, preset: str, study: Study) -> tuple[Shipment, list[Cell], list[Section]]:
    file, shipment = built_in_studies()[name], Shipment.read(name, preset)
    cells = shipment.planned(study, steps.study_options(file, preset))
    return shipment, cells, steps.sections_of(study, file, cells, shipment.row)


def has_page(name: str, preset: str) -> bool:
    """If it was shipped, or if the tuned runs of the study in its `tuned_in` measure a claim."""
    study, tables = read_study(built_in_studies()[name]), shipped_tables()
    if (name, preset) in tables:
        return True
    if preset != "tuned" or (study.tuned_in, preset) not in tables:
        return False
    judgements = judge(study.claims, _looked_up(name, preset, study)[2])
    return any(judgement.verdict != NOT_MEASURED for judgement in judgements)


def pages() -> list[tuple[str, str]]:
    """Each study and preset that renders from shipped results."""
    return [pair for pair in product(built_in_studies(), ("tuned", "paper")) if has_page(*pair)]


def rendered(request: StudyRequest) -> StudyOutcome:
    """From the shipped results alone. A stale row has no figures, and says why."""
    name, file = _built_in(request)
    if not has_page(name, request.preset):
        known = ", ".join(study for study, preset in pages() if preset == request.preset)
        raise InputError(
            f"No results of {name} are shipped for the preset {request.preset}: leave out "
            f"--shipped to train them. Shipped: {known or 'none'}."
        )
    study = request.narrowed(read_study(file))
    shipment, cells, sections = _looked_up(name, request.preset, study)
    command = f"{replace(request, study=name).command} --shipped"
    preface = [publish.shipped_provenance(command, shipment.in_use(study, cells))]
    kind = study.kinds_of_negatives[0]
    shown = [cell for cell in cells if shipment.answering(cell, kind)[0]]
    outcome = _outcome(study, sections, [*preface, publish.settings_used(shown, request.preset)])
    if stale := [line["notes"] for line in outcome.lines if line["notes"].startswith(STALE)]:
        note(f"Rows left blank because they are stale: {len(stale)}. The first is {stale[0]}.")
    return outcome


def ship(request: StudyRequest, where: Where) -> StudyOutcome:
    """Measures the cells whose shipped runs are missing or stale, and renders the whole table."""
    name, file = _built_in(request)
    whole, path = read_study(file), results_file(name, request.preset)
    study, execution = request.narrowed(whole), where.execution()
    _refuse_unshippable(request, whole, study)
    options = steps.study_options(file, request.preset, execution)
    cells = plan(study, options)
    for lack in dict.fromkeys(f"{cell.dataset}: {cell.missing}" for cell in cells if cell.missing):
        note(f"Not shipping {lack}")
    cells = [cell for cell in cells if not cell.missing]
    steps.check_names(whole, cells)
    refuse_plug_ins([job for cell in cells for job in cell.jobs()[:1]])
    if not cells:
        raise InputError("None of these datasets is at hand. See 'negbench download'.")

    named = {model.name for model in whole.models}
    cells += [cell for cell in unasked_references(cells) if cell.model not in named]
    earlier, made_at = Shipment.read(name, request.preset), commit()
    assert made_at
    wanted = [cell for cell in cells if where.force or not earlier.settled(study, cell)]
    note(f"{len(cells) - len(wanted)} of {len(cells)} cells are shipped already.")
    row_of = _run(wanted, execution)
    rows = [
        (cell, kind, row_of(cell, kind)) for cell in wanted for kind in study.kinds_of_negatives
    ]
    # Another command may have shipped other cells of this study meanwhile.
    with locked(home() / "locks" / digest(str(path)), str(path)):
        shipment = Shipment.read(name, request.preset)
        for cell, kind, row in rows:
            shipment = shipment.with_row(study, cell, kind, row, made_at)
        write_runs(path, shipment.tidied(whole, options))
        outcome = write_page(name, request.preset)
    note(f"Rewrote {page_folder(name, request.preset)}. 'make tables' rewrites the other pages.")
    return outcome


def _refuse_unshippable(request: StudyRequest, whole: Study, study: Study) -> None:
    if commit() is None:
        raise InputError("--ship writes into tables/, so it needs a git checkout of negbench.")
    if request.quick:
        raise InputError("A --quick run is no result, so it cannot be shipped.")
    if whole.kind != "runs":
        raise InputError(f"{request.study} has no runs to ship.")
    foreign = {entry.name for entry in study.datasets} - {entry.name for entry in whole.datasets}
    if request.seeds or request.splits or request.added or foreign:
        raise InputError(
            "--ship takes the datasets, rows, seeds and splits that the study file fixes "
            "beforehand. Change them there."
        )


def page_folder(name: str, preset: str) -> Path:
    """Where the checkout keeps the page of a shipped table."""
    folder = built_in_studies()[name].parent
    return folder if preset == "tuned" else folder / preset


def write_page(name: str, preset: str) -> StudyOutcome:
    outcome, folder = rendered(StudyRequest(name, preset)), page_folder(name, preset)
    if not outcome.nothing:
        update(folder, outcome.files(), figures(outcome.page))
    return outcome


def front_pages(outcomes: Mapping[tuple[str, str], StudyOutcome]) -> tuple[dict[Path, str], Chart]:
    """The text of both READMEs, given these pages of studies, and their figure."""
    tables = shipped_folder("tables")
    folders = {page_folder(*pair).relative_to(tables).as_posix(): o for pair, o in outcomes.items()}
    results = {f: o.result for f, o in sorted(folders.items(), key=_in_order) if not o.nothing}
    studies = (name for name, file in built_in_studies().items() if read_study(file).kind == "runs")
    page = FrontPage(results, [name for name in studies if name not in results])
    roots = {tables / "README.md": "", tables.parent / "README.md": "tables/"}
    texts = {
        path: replace(page, root=root).filled(path.read_text()) for path, root in roots.items()
    }
    return texts, page.figure(LEADERBOARD)


def _in_order(entry: tuple[str, Any]) -> tuple[bool, str]:
    """A paper's tables come before its figures."""
    return "/figure" in entry[0], entry[0]


def write_pages() -> None:
    outcomes = {pair: write_page(*pair) for pair in pages()}
    texts, figure = front_pages(outcomes)
    update(shipped_folder("tables"), {}, {"figure-1.svg": figure})
    for path, text in texts.items():
        write_atomically(path, text)
