"""`train`, `evaluate` and `tune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from negbench.cli import options as o
from negbench.cli.groups import Grid, with_options
from negbench.core.files import digest, home, locked
from negbench.core.progress import note
from negbench.errors import InputError


@with_options
def train(grid: Grid, as_json: o.Json = False) -> None:
    """Train one run, or a grid. Finished runs are reused and broken ones resume."""
    cells, execution = grid.planned(grid.study())

    from negbench.reporting.render.page import Page
    from negbench.reporting.render.terminal import show
    from negbench.reporting.rows import summarise
    from negbench.reporting.tables import results_table

    for cell in cells:
        if cell.row and cell.options.stored.winners and not cell.tuned:
            note(f"{grid.config} has no tuned settings for {cell.name}, so it uses the defaults.")
    records = []
    for record in execution.run([job for cell in cells for job in cell.jobs()]):
        records.append(record)
        if as_json:
            print(record.model_dump_json(), flush=True)
        elif record.reused:
            note(f"Run {record.id} reused: {record.dataset}, {record.title}")
    if all(record.status == "skipped" for record in records):
        raise InputError(f"Nothing was run: {str(records[0].reason).rstrip('.')}.")
    if not as_json:
        show(Page("", list(map(results_table, summarise(records, across_splits=grid.splits > 1)))))
    if any(record.status == "failed" for record in records):
        raise Exit(1)


def evaluate(
    run_id: Annotated[str, Argument(help="A run's id, or its start. See 'negbench list runs'.")],
    metrics: Annotated[
        list[str] | None, Option("--metric", help="Such as recall@50. May be repeated.")
    ] = None,
    negatives: Annotated[
        str | None,
        Option(help="For a link run: uniform-pairs, uniform, feature-similarity or heart."),
    ] = None,
    device: o.DeviceName = o.Device.AUTO,
    threads: o.Threads = None,
    runs: o.Runs = o.DEFAULT_RUNS,
    as_json: o.Json = False,
) -> None:
    """Score a finished run again, with any metrics."""
    from negbench.results.store import RunStore

    folder = RunStore(runs).find(run_id)

    from negbench.reporting.render.page import Page
    from negbench.reporting.render.terminal import show
    from negbench.reporting.rows import summarise
    from negbench.reporting.tables import results_table
    from negbench.training.hardware import choose_device
    from negbench.training.rescore import rescore

    wanted = [name for given in metrics or [] for name in o.names(given)]
    record = rescore(folder, wanted, negatives, choose_device(device, threads))
    if as_json:
        print(record.model_dump_json())
    else:
        show(Page("", [results_table(summarise([record])[0])]))


@with_options
def tune(
    grid: Grid,
    trials: Annotated[
        int, Option(min=1, max=1000, help="For each sampler; the first is its defaults.")
    ] = 8,
    study: Annotated[
        str | None, Option(help="Tune each row of this study instead of a grid.")
    ] = None,
    out: Annotated[
        Path | None, Option(help="Add the winners here. Default: tuned.yaml, or beside your study.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Search every sampler's settings with the same budget, on validation only."""
    from negbench.reporting.render.page import Page
    from negbench.reporting.render.terminal import show
    from negbench.studies import tuning
    from negbench.studies.reproduce import narrowed, winners_file
    from negbench.studies.study import built_in_studies, find_study, read_study
    from negbench.studies.winners import StoredSettings

    if study:
        if grid.losses or grid.seed or any(grid.data().values()):
            raise InputError("A study has its own data options, losses and seeds.")
        file = find_study(study)
        only = o.names(grid.dataset), (), grid.seeds or 1, grid.splits, o.names(grid.models)
        whole, rows = read_study(file), o.names(grid.samplers)
        if rows and whole.model_tuned_for:  # the other rows start from its result
            rows.append(whole.model_tuned_for)
        chosen = narrowed(whole, *only, rows)
        out = out or (None if file in built_in_studies().values() else winners_file(file))
    else:
        chosen = grid.study()
    out = out or Path("tuned.yaml")
    StoredSettings.to_extend(out)  # a file of another kind is refused now, and not after hours
    cells, execution = grid.planned(chosen, missing_data_is_fatal=not study)
    searches = tuning.tune(cells, trials, execution, chosen.model_tuned_for)
    winners = [search.winner(by_cell=bool(study)) for search in searches]
    found = [winner for winner in winners if winner]
    with locked(home() / "locks" / digest(str(out.resolve())), str(out)):
        StoredSettings.to_extend(out).write_with(out, found)
    note(f"Wrote the winners to {out}")
    if as_json:
        print("\n".join(winner.model_dump_json() for winner in found))
    else:
        show(Page("", [tuning.winners_table(searches)]))
    if len(found) < len(winners):
        raise Exit(1)
