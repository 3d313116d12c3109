"""`compare`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from negbench.cli import options as o
from negbench.cli.data_options import DataOptions, datasets
from negbench.cli.groups import ExecOptions, with_options
from negbench.cli.output import finish


@dataclass(frozen=True)
class CompareOptions(ExecOptions, DataOptions):
    pass


@with_options
def compare(
    options: CompareOptions,
    methods: Annotated[
        list[str] | None,
        Argument(
            metavar="[METHOD]...",
            help="A sampler, a loss or SAMPLER+LOSS, each built in or FILE.py:Class.",
            show_default=False,
        ),
    ] = None,
    model: Annotated[str | None, Option(help="Default: mf, or the task's own.")] = None,
    trials: Annotated[
        int | None, Option(min=1, max=1000, help="For each method. Default: as shipped, or 8.")
    ] = None,
    seeds: Annotated[int | None, Option(min=1, max=1000, help="Default: 3.")] = None,
    budget: Annotated[
        str | None,
        Option(metavar="TIME", help="Such as 20m. Default where no rows are shipped: 30m."),
    ] = None,
    retrain: o.Retrain = False,
    assignments: o.Assignments = None,
    out: Annotated[
        Path | None, Option(help="Write the table, figures, protocol and BibTeX to this folder.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Say which method to use: from the shipped results, with yours among them, or on your data."""
    from negbench.api import comparing
    from negbench.core.overrides import from_assignments

    request = comparing.CompareRequest(
        [name for given in methods or [] for name in o.names(given)],
        [] if options.dataset is None else datasets(options.dataset),
        options.data(),
        options.splits,
        model,
        trials,
        seeds,
        budget,
        from_assignments(assignments or []),
        retrain,
    )
    finish(comparing.compare(request, options.where(), out), as_json)
