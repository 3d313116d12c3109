"""`reproduce`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from negbench.api.arguments import StudyRequest
from negbench.cli import options as o
from negbench.cli.groups import ExecOptions, with_options
from negbench.cli.output import finish
from negbench.errors import InputError


class StudyPreset(StrEnum):
    TUNED = "tuned"
    PAPER = "paper"


StudyName = Annotated[str, Argument(help="A name from 'list studies', or a YAML file.")]
PresetName = Annotated[
    StudyPreset, Option("--preset", help="tuned: the settings stored with the study, or defaults.")
]


@with_options
def reproduce(
    options: ExecOptions,
    study: StudyName,
    preset: PresetName = StudyPreset.TUNED,
    quick: Annotated[bool, Option("--quick", help="One epoch and one seed: no result.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the plan and stop.")] = False,
    dataset: Annotated[str | None, Option(help="Only these; others take their place.")] = None,
    model: Annotated[str | None, Option(help="Only these of the study's models.")] = None,
    sampler: Annotated[str | None, Option(help="Only these rows, by their labels.")] = None,
    seeds: o.Seeds = None,
    splits: Annotated[int | None, Option(min=1, max=1000, help="Run this many splits.")] = None,
    add_sampler: Annotated[list[str] | None, Option(help="Add a row, tuned like the rest.")] = None,
    retrain: o.Retrain = False,
    reference: o.Reference = True,
    out: Annotated[Path | None, Option(help="The folder to write. Default: results/NAME.")] = None,
    shipped: Annotated[
        bool, Option("--shipped", help="Use the results that come with negbench; train nothing.")
    ] = False,
    ship: Annotated[
        bool, Option("--ship", help="In a checkout: store the runs and their page in tables/.")
    ] = False,
    as_json: o.Json = False,
) -> None:
    """Run a study, and write its table beside the published one."""
    if ship and (shipped or dry_run or out):
        raise InputError("--ship writes into tables/, and takes no --shipped, --dry-run or --out.")
    added = [name for listed in add_sampler or [] for name in o.names(listed)]
    only = o.names(dataset), o.names(model), o.names(sampler)
    request = StudyRequest(study, preset, *only, seeds, splits, added, quick, reference, retrain)

    from negbench.api import studies

    if ship:
        outcome = studies.ship(request, options.where())
    else:
        outcome = studies.reproduce(request, options.where(), out, dry_run=dry_run, shipped=shipped)
    finish(outcome, as_json)
