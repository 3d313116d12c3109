"""`export` and `clean`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, confirm

from negbench.api.arguments import Where
from negbench.cli import options as o
from negbench.cli.output import finish
from negbench.errors import InputError
from negbench.reporting.render.page import Page


def export(
    run_id: o.RunId,
    out: Annotated[Path, Option(help="The folder to write.")],
    top: Annotated[int, Option(min=1, help="This many items for each user.")] = 20,
    hide_test: Annotated[
        bool, Option("--hide-test", help="Also leave out each user's test items, for serving.")
    ] = False,
    device: o.DeviceName = o.Device.AUTO,
    threads: o.Threads = None,
    runs: o.Runs = o.DEFAULT_RUNS,
    as_json: o.Json = False,
) -> None:
    """Write a run's recommendations and embeddings under your own ids."""
    from negbench.api import keeping

    finish(keeping.export(run_id, out, top, hide_test, Where(runs, device, threads)), as_json)


def clean(
    run_ids: Annotated[
        list[str] | None, Argument(metavar="[RUN_ID]...", help="Ids, or their starts.")
    ] = None,
    failed: Annotated[bool, Option("--failed", help="Runs that failed or are damaged.")] = False,
    stale: Annotated[
        bool, Option("--stale", help="Runs whose code has changed, which no command would reuse.")
    ] = False,
    everything: Annotated[bool, Option("--all", help="Every run, without asking.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only list them.")] = False,
    runs: o.Runs = o.DEFAULT_RUNS,
    as_json: o.Json = False,
) -> None:
    """Delete stored runs and tuning trials, and nothing else."""
    from negbench.api import keeping
    from negbench.reporting.render.terminal import show

    chosen = bool(run_ids or failed or stale)
    if everything and chosen:
        raise InputError("Give --all, or else ids, --failed or --stale.")

    def agreed(listing: Page) -> bool:
        if everything or chosen:
            return True
        show(listing, stderr=True)
        if not sys.stdin.isatty():
            raise InputError("Nothing was deleted. Give --all, or else ids, --failed or --stale.")
        return confirm("Delete them all?", abort=True, err=True)

    finish(keeping.clean(runs, run_ids or (), failed, stale, dry_run, agreed), as_json)
