"""`train`, `evaluate` and `tune`. Each imports torch only once its arguments are found good."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from negbench.api.arguments import Grid, Outcome, Where
from negbench.core.files import digest, locked, writable
from negbench.core.progress import note
from negbench.errors import InputError
from negbench.reporting.render.page import Page
from negbench.reporting.rows import summarise
from negbench.reporting.tables import results_table
from negbench.results.record import Record
from negbench.results.store import RunStore
from negbench.studies.study import built_in_studies, find_study, read_study
from negbench.studies.winners import StoredSettings, Winner


def train(
    grid: Grid,
    where: Where,
    finished: Callable[[Record], None] = lambda record: None,
    with_reference: bool = False,
) -> Outcome[Record]:
    """`finished` gets each record as soon as there is one."""
    cells, execution = grid.planned(grid.study(), where)

    from negbench.studies.references import unasked_references
    from negbench.studies.reproduce import expect, run_cells

    for cell in cells:
        if cell.row and cell.options.stored.winners and not cell.tuned:
            note(f"{grid.config} has no tuned settings for {cell.name}, so it uses the defaults.")
    records, references = [], unasked_references(cells) if with_reference else []
    with execution.opened() as opened:
        expect([*cells, *references], opened)
        for record in opened.run([job for cell in cells for job in cell.jobs()]):
            records.append(record)
            finished(record)
        if any(record.status == "done" for record in records):
            run_cells(references, opened)
    if all(record.status == "skipped" for record in records):
        reason = str(records[0].reason).rstrip(".")
        return Outcome(Page("", []), records, nothing=f"Nothing was run: {reason}.")
    sections = summarise(records, execution.store, across_splits=grid.splits > 1)
    page = Page("", list(map(results_table, sections)))
    return Outcome(page, records, any(record.status == "failed" for record in records))


def evaluate(
    run_id: str, metrics: Sequence[str], negatives: str | None, where: Where
) -> Outcome[Record]:
    store = RunStore(Path(where.runs))
    folder = store.find(run_id)

    from negbench.training.hardware import choose_device
    from negbench.training.rescore import rescore

    record, _ = rescore(folder, metrics, negatives, choose_device(where.device, where.threads))
    (section,) = summarise([record], store)
    section.only = list(record.metrics["test"]) if metrics else ()
    return Outcome(Page("", [results_table(section)]), [record])


def tune(
    grid: Grid,
    where: Where,
    trials: int | None,
    study: str | None = None,
    out: Path | None = None,
    write: bool = True,
    added: Sequence[str] = (),
) -> Outcome[Winner]:
    """With a `study`, the grid only narrows it. Given `added` rows, only those are tuned."""
    from negbench.studies import newcomers, tuning
    from negbench.studies.plan import plan
    from negbench.studies.reproduce import narrowed, study_options, winners_file

    if trials is not None and trials < 1:
        raise InputError("trials must be 1 or more.")
    if added and (not study or grid.samplers):
        raise InputError("--add-sampler is for --study, and takes the place of --sampler.")
    if study:
        if grid.losses or not isinstance(grid.seeds, int) or any(grid.data.values()):
            raise InputError("A study has its own data options, losses and seeds.")
        file = find_study(study)
        whole, rows = read_study(file), list(grid.samplers)
        if rows and whole.model_tuned_for:  # the other rows start from its result
            rows.append(whole.model_tuned_for)
        chosen = narrowed(whole, grid.datasets, added, grid.seeds, grid.splits, grid.models, rows)
        out = out or (None if file in built_in_studies().values() else winners_file(file))
    else:
        chosen = grid.study()
    out = out or Path("tuned.yaml")
    # A file of another kind is refused now, and not after hours.
    earlier = StoredSettings.to_extend(out).winners if write else []
    cells, execution = grid.planned(chosen, where, missing_data_is_fatal=not study)
    if study and any(cell.tuned_from for cell in cells):
        options = study_options(file, "tuned")
        lenders = [*options.borrowed.winners, *options.stored.winners, *earlier]
        cells = [cell.with_lender(lenders) for cell in cells]
    if added:
        tuned = plan(chosen, replace(study_options(file, "tuned"), typed=cells[0].options.typed))
        searches = newcomers.searched(cells, tuned, chosen, len(added), trials, execution)
    else:
        searches = tuning.tune(cells, trials, execution, chosen.model_tuned_for)
    winners = [winner for search in searches if (winner := search.winner(by_cell=bool(study)))]
    if write:
        with locked(writable("locks") / digest(str(out.resolve())), str(out)):
            StoredSettings.to_extend(out).write_with(out, winners)
        note(f"Wrote the winners to {out}")
    page = Page("", [tuning.winners_table(searches)])
    expected = sum(not search.skipped for search in searches)
    return Outcome(page, winners, failed=len(winners) < max(expected, 1))
