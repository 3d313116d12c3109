"""`list`."""

from enum import StrEnum
from typing import Annotated

from typer import Argument

from negbench.cli import options as o
from negbench.cli.output import finish


class Kind(StrEnum):
    DATASETS = "datasets"
    MODELS = "models"
    SAMPLERS = "samplers"
    LOSSES = "losses"
    STUDIES = "studies"
    RUNS = "runs"


def list_things(
    kind: Annotated[Kind, Argument()], runs: o.Runs = o.DEFAULT_RUNS, as_json: o.Json = False
) -> None:
    """Show what can be named, or the stored runs."""
    from negbench.api.listing import listed

    finish(listed(kind, runs), as_json)
