"""`train`, `evaluate` and `tune`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from negbench.api.arguments import Where
from negbench.cli import options as o
from negbench.cli.groups import GridOptions, with_options
from negbench.cli.output import finish, print_json
from negbench.core.progress import note

if TYPE_CHECKING:
    from negbench.results.record import Record


@with_options
def train(options: GridOptions, reference: o.Reference = True, as_json: o.Json = False) -> None:
    """Train one run, or a grid. Finished runs are reused and broken ones resume."""
    from negbench.api import runs

    finished = print_json if as_json else _note_reuse
    outcome = runs.train(options.grid(), options.where(), finished, reference and not as_json)
    finish(replace(outcome, lines=()), as_json)


def _note_reuse(record: "Record") -> None:
    if record.reused:
        note(f"Run {record.id} reused: {record.dataset}, {record.title}")


def evaluate(
    run_id: o.RunId,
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
    from negbench.api.runs import evaluate

    wanted = [name for given in metrics or [] for name in o.names(given)]
    finish(evaluate(run_id, wanted, negatives, Where(runs, device, threads)), as_json)


@with_options
def tune(
    options: GridOptions,
    trials: Annotated[
        int | None,
        Option(
            min=1, max=1000, help="For each row, from its defaults. Default: the study's, or 8."
        ),
    ] = None,
    study: Annotated[
        str | None, Option(help="Tune each row of this study instead of a grid.")
    ] = None,
    add_sampler: Annotated[
        list[str] | None, Option(help="With --study: tune only this new row. May be repeated.")
    ] = None,
    out: Annotated[
        Path | None, Option(help="Add the winners here. Default: tuned.yaml, or beside your study.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Search every sampler's settings with the same budget, on validation only."""
    from negbench.api import runs

    grid = options.grid(narrowing=bool(study))
    added = [name for listed in add_sampler or [] for name in o.names(listed)]
    finish(runs.tune(grid, options.where(), trials, study, out, added=added), as_json)
