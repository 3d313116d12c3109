"""`train` and `evaluate`."""

from typing import Annotated

from typer import Argument, Exit, Option

from negbench.cli import options as o
from negbench.cli.data import requests
from negbench.errors import InputError
from negbench.progress import note


def train(
    dataset: o.Dataset = None,
    task: o.TaskName = None,
    format_: o.FileFormat = None,
    columns: o.Columns = None,
    features: o.Features = None,
    min_rating: o.MinRating = None,
    split: o.SplitKind = None,
    ratios: o.Ratios = None,
    split_seed: o.SplitSeed = 0,
    splits: o.Splits = 1,
    models: o.Models = None,
    samplers: o.Samplers = None,
    losses: o.Losses = None,
    seed: o.Seed = None,
    seeds: o.Seeds = None,
    epochs: o.Epochs = None,
    batch_size: o.BatchSize = None,
    lr: o.LearningRate = None,
    preset: o.PresetName = None,
    assignments: o.Assignments = None,
    config: o.ConfigFile = None,
    device: o.DeviceName = o.Device.AUTO,
    threads: o.Threads = None,
    force: o.Force = False,
    runs: o.Runs = o.DEFAULT_RUNS,
    as_json: o.Json = False,
) -> None:
    """Train one run, or a grid. Finished runs are reused and broken ones resume."""
    from negbench.runs.overrides import from_assignments, from_file

    if seed is not None and seeds is not None:
        raise InputError("Give --seed or --seeds, not both.")
    stored = from_file(config) if config else {}
    flags = {"epochs": epochs, "batch_size": batch_size, "lr": lr}
    typed = {key: value for key, value in flags.items() if value is not None}
    typed |= from_assignments(assignments or [])
    data = requests(
        dataset,
        splits,
        stored | typed,
        task=task,
        format=format_,
        columns=columns,
        features=features,
        min_rating=min_rating,
        split=split,
        ratios=ratios,
        split_seed=split_seed,
    )

    from negbench.reporting.results import results_table
    from negbench.reporting.summary import summarise
    from negbench.runs.store import RunStore
    from negbench.studies.grid import Grid, run_grid
    from negbench.training.hardware import choose_device

    names = o.names(models), o.names(samplers), o.names(losses)
    chosen_seeds = range(seeds) if seeds else [seed or 0]
    grid = Grid(data, *names, chosen_seeds, preset, stored, typed)
    records = []
    for record in run_grid(grid, RunStore(runs), choose_device(device, threads), force):
        records.append(record)
        if as_json:
            print(record.model_dump_json(), flush=True)
        elif record.status != "skipped":
            note(f"Run {record.id} {'reused' if record.reused else record.status}: {record.title}")
    if all(record.status == "skipped" for record in records):
        raise InputError(f"Nothing was run: {str(records[0].reason).rstrip('.')}.")
    if not as_json:
        for section in summarise(records, across_splits=splits > 1):
            results_table(section).show()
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
    from negbench.runs.store import RunStore

    folder = RunStore(runs).find(run_id)

    from negbench.reporting.results import results_table
    from negbench.reporting.summary import summarise
    from negbench.training.hardware import choose_device
    from negbench.training.rescore import rescore

    wanted = [name for given in metrics or [] for name in o.names(given)]
    record = rescore(folder, wanted, negatives, choose_device(device, threads))
    if as_json:
        print(record.model_dump_json())
    else:
        results_table(summarise([record])[0]).show()
