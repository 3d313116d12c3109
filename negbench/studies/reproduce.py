"""Running a study, and setting its results beside the published ones."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import torch

from negbench.core.progress import note
from negbench.core.registry import MODELS, TASKS
from negbench.data.builtin.manifests import manifests
from negbench.errors import InputError, unknown
from negbench.reporting.blanks import LEFT_OUT, explained
from negbench.reporting.claims import Claim
from negbench.reporting.render.page import Table
from negbench.reporting.rows import (
    GAP,
    NOT_RUN,
    OF_CURVES,
    TIMES,
    Estimate,
    Row,
    Section,
    grouped,
    sums_in,
    with_floor,
)
from negbench.reporting.tables import scale_of
from negbench.results.record import Record
from negbench.studies.cell import Cell, Options
from negbench.studies.executors.execution import Execution
from negbench.studies.study import (
    DatasetEntry,
    SamplerEntry,
    Study,
    built_in_studies,
    find_study,
    labelled,
    read_study,
)
from negbench.studies.winners import StoredSettings
from negbench.tasks.link.negatives import KINDS
from negbench.training.rescore import rescore


def winners_file(study_file: Path) -> Path:
    """Where the preset `tuned` looks."""
    prefix = "" if study_file.name == "study.yaml" else f"{study_file.stem}."
    return study_file.with_name(f"{prefix}tuned.yaml")


def study_options(
    file: Path,
    preset: str,
    execution: Execution | None = None,
    quick: bool = False,
    fetch: bool = True,
) -> Options:
    if preset not in ("tuned", "paper"):
        raise unknown("preset", preset, ["tuned", "paper"])
    stored = borrowed = StoredSettings()
    if preset == "tuned":
        stored, borrowed = _winners(file), _borrowed(read_study(file))
    return Options(
        execution.device_kind() if execution else "cpu",
        "paper" if preset == "paper" else None,
        stored,
        {"epochs": 1} if quick else {},
        missing_data_is_fatal=False,
        fetch=fetch,
        borrowed=borrowed,
    )


def _winners(study_file: Path) -> StoredSettings:
    path = winners_file(study_file)
    return StoredSettings.read(path) if path.exists() else StoredSettings()


def _borrowed(study: Study) -> StoredSettings:
    file = find_study(study.tuned_in) if study.tuned_in else None
    labels = read_study(file).row_labels if file else []
    for row in study.samplers:
        if row.tuned_as and row.tuned_as not in labels:
            raise unknown("row of the study in tuned_in", row.tuned_as, labels)
    return _winners(file) if file else StoredSettings()


def result_name(name: str, file: Path, preset: str, quick: bool) -> str:
    """Under which a study's output is kept. A smoke run never takes the place of a result."""
    own = file.resolve().parent.name if file.name == "study.yaml" else file.stem
    base = name.lower().strip("/") if file in built_in_studies().values() else own
    return base + "-paper" * (preset == "paper") + "-quick" * quick


def narrowed(
    study: Study,
    datasets: Sequence[str] = (),
    samplers: Sequence[str] = (),
    seeds: int | None = None,
    splits: int | None = None,
    models: Sequence[str] = (),
    rows: Sequence[str] = (),
) -> Study:
    """With only `datasets`, which need not be its own, `models` and `rows`; and more `samplers`."""
    entries = [
        entry
        for name in datasets
        for entry in [
            e for e in study.datasets if name.lower() in (e.name.lower(), str(e.label).lower())
        ]
        or [_newcomer(study, name)]
    ]
    repeats = {key: count for key, count in (("seeds", seeds), ("splits", splits)) if count}
    wanted = [entry.label or entry.name for entry in labelled(study.models, models)]
    kept = labelled(study.samplers, rows, "row") or study.samplers

    def against_all(claim: Claim) -> Claim:
        """Leaving a rival out must not let a claim hold."""
        others = [label for label in [*study.row_labels, *samplers] if label != claim.better]
        return claim.model_copy(update={"than": claim.rivals or others}) if rows else claim

    def narrow(entry: DatasetEntry) -> DatasetEntry:
        own = [m for m in wanted if entry.models is None or m in entry.models]
        entry = entry.with_rows(lambda listed: [*listed, *samplers])
        return entry.model_copy(update=repeats | ({"models": own} if models else {}))

    return study.model_copy(
        update={
            "datasets": list(map(narrow, entries or study.datasets)),
            "claims": list(map(against_all, study.claims)),
            "samplers": [*kept, *(SamplerEntry(name=name) for name in samplers)],
        }
    )


def _newcomer(study: Study, name: str) -> DatasetEntry:
    """A user's file is read for the study's task, and split as often as its first dataset."""
    first = study.datasets[0]
    manifest = manifests().get(first.name.lower())
    chosen = (first.model_extra or {}).get("task")
    task = chosen or (manifest and manifest.task)
    own = (
        {"task": chosen} if name.lower() in manifests() else {"task": task, "splits": first.splits}
    )
    return DatasetEntry.model_validate({"name": name} | own)


def check_names(study: Study, cells: Sequence[Cell]) -> None:
    """Refuses a claim or a metric that the finished runs could not answer."""
    for kind in set(study.negatives) - set(KINDS):
        raise unknown("kind of negatives", kind, KINDS)
    labels = {cell.label for cell in cells} | {TASKS.load(task).floor for task in TASKS.names}
    labels |= set(study.row_labels)
    names = [entry.label or entry.name for entry in study.datasets]
    datasets = [f"{n} against {kind}" for n in names for kind in study.negatives] or names
    for claim in study.claims:
        for label in (claim.better, *claim.rivals):
            if label not in labels:
                raise unknown("row in a claim", label, labels)
        if claim.dataset and claim.dataset not in datasets:
            raise unknown("dataset in a claim", claim.dataset, datasets)
        models = {cell.model for cell in cells} | {m.label or m.name for m in study.models}
        for model in filter(None, [claim.model, claim.than_model]):
            if model not in models:
                raise unknown("model in a claim", model, models)
    for cell in cells:
        for job, (_, facts) in zip(cell.jobs()[:1], cell.splits, strict=False):
            monitor = [job.config.training.monitor] if job.config.training else []
            task, kind = TASKS.load(facts.task), MODELS.load(job.config.model.name)
            recorded = [*(task.affordable(m, kind) for m in facts.metrics), *monitor, *TIMES]
            claimed = [c.metric for c in study.claims if c.dataset in (None, cell.dataset)]
            if training := job.config.training:
                if GAP in claimed and not (training.track and job.data.task == "link"):
                    raise InputError(f"A claim on the {GAP} needs link runs with 'track: true'.")
                claimed = [metric for metric in claimed if metric not in OF_CURVES]
            for metric in filter(None, [cell.metric, *claimed] if cell.row else []):
                if metric not in recorded:
                    raise unknown(f"metric for {cell.dataset}", metric, set(recorded))
            if study.negatives and job.data.task != "link":
                raise InputError(f"'negatives' is for link prediction, and {cell.dataset} is not.")


def plan_table(cells: Sequence[Cell], execution: Execution) -> Table:
    lines = []
    for group in grouped((cell for cell in cells if not cell.unasked), lambda cell: cell.dataset):
        if not (group := [cell for cell in group if cell.missing != LEFT_OUT]):
            continue
        stored = [
            execution.stored(job) for job in {j.id: j for c in group for j in c.jobs()}.values()
        ]
        statuses = [record.status if record else "to run" for record in stored]
        counts = [statuses.count(status) for status in ("done", "skipped", "to run")]
        lines.append(
            [group[0].dataset, group[0].missing or "ready", *map(str, [len(group), *counts])]
        )
    return Table(
        "Plan", ["Dataset", "Data", "Cells", "Finished", "Skipped", "To run"], lines, (), 2
    )


def _place_of(cell: Cell, execution: Execution) -> Execution:
    if not cell.unasked:
        return execution
    return replace(execution, store=execution.store.references, force=False)


def expect(cells: Sequence[Cell], execution: Execution) -> None:
    """Tells the forecast of their runs that are not stored."""
    places = ((job, _place_of(cell, execution)) for cell in cells for job in cell.jobs())
    execution.forecast.expect({j.id: j for j, place in places if not place.stored(j)}.values())


def run_cells(cells: Sequence[Cell], execution: Execution) -> list[list[Record]]:
    """Each cell's records."""
    jobs = {cell.name: cell.jobs() for cell in cells}
    records: dict[str, Record] = {}
    with execution.opened() as opened:
        expect(cells, opened)
        for alike in grouped(cells, lambda cell: cell.unasked):
            # Split by split, so that a worker loads each one once.
            splits = grouped((j for cell in alike for j in jobs[cell.name]), lambda j: j.data.id)
            finished = _place_of(alike[0], opened).run([job for each in splits for job in each])
            records |= {record.id: record for record in finished}
    return [[records[job.id] for job in own] for own in jobs.values()]


RowOf = Callable[[Cell, str | None], Row]  # for a cell and a kind of evaluation negatives


def measure(cells: Sequence[Cell], execution: Execution) -> RowOf:
    """Runs the cells."""
    records = dict(zip((cell.name for cell in cells), run_cells(cells, execution), strict=True))

    def row_of(cell: Cell, negatives: str | None) -> Row:
        sums = sums_in(_place_of(cell, execution).store)
        row = Row(cell.model, cell.row, records[cell.name], cell.point, cell.missing, sums)
        if negatives and not row.problem:
            note(f"Scoring {cell.name} against {negatives} negatives")
            return _against(negatives, row, execution)
        return row

    return row_of


def sections_of(study: Study, file: Path, cells: Sequence[Cell], row_of: RowOf) -> list[Section]:
    """The cells' rows, with the published figures beside them."""
    sections = []
    for group in grouped(cells, lambda cell: cell.dataset):
        for kind in study.kinds_of_negatives:
            rows = [row_of(cell, kind) for cell in group if not cell.unasked]
            rows = [explained(row, group[0].dataset, study.blank) for row in rows]
            name = group[0].dataset + f" against {kind}" * bool(kind)
            sections.append(Section(name, with_floor(rows), group[0].metric))
            sections[-1].add_best([row_of(cell, kind) for cell in group if cell.unasked])
    _add_published(sections, read_published(file))
    return sections


def _against(kind: str, row: Row, execution: Execution) -> Row:
    try:
        folders = (execution.store.folder(record.id) for record in row.records)
        records = [rescore(folder, (), kind, torch.device("cpu"))[0] for folder in folders]
        return replace(row, records=records)
    except InputError as error:
        return replace(row, records=[], missing=str(error))


def read_published(study_file: Path) -> list[dict[str, str]]:
    """The rows of the published.csv beside a study.yaml: row, dataset, model, mean and std."""
    path = study_file.with_name("published.csv")
    if study_file.name != "study.yaml" or not path.exists():
        return []
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = list(csv.DictReader(file, restval=""))
    try:
        for row in rows:
            _ = row["row"], row["dataset"], row["model"], float(row["mean"]), float(row["std"] or 0)
    except (KeyError, ValueError) as error:
        raise InputError(
            f"{path} needs row,dataset,model,mean,std, with numbers last: {error}"
        ) from None
    return rows


def _add_published(sections: Sequence[Section], published: Sequence[dict[str, str]]) -> None:
    """A published row that the study does not run is added, to keep the paper's table whole."""
    for section in sections:
        scale = scale_of(next(iter(section.metrics), ""))
        for entry in (entry for entry in published if entry["dataset"] == section.name):
            found = [
                r for r in section.rows if (r.model, r.label) == (entry["model"], entry["row"])
            ]
            if not found:
                found = [Row(entry["model"], entry["row"], [], missing=NOT_RUN)]
                section.rows += found
            std = float(entry["std"]) / scale if entry["std"] else None
            found[0].published = Estimate(float(entry["mean"]) / scale, std)
