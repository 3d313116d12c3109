"""`download` and `split`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from negbench.cli import options as o
from negbench.cli.data_options import DataOptions, datasets
from negbench.cli.groups import with_options
from negbench.core.progress import note, printable
from negbench.errors import InputError


def download(
    names: Annotated[list[str], Argument(help="See 'negbench list datasets'.")],
    source: Annotated[
        Path | None, Option("--from", help="Import the files from this folder.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Fetch and verify datasets, or import files that are already on disk."""
    from negbench.data.builtin.cache import obtain
    from negbench.data.builtin.manifests import manifest_of

    for manifest in [manifest_of(name) for given in names for name in o.names(given)]:
        origin, path = "generated", None
        if manifest.layouts:
            copy = obtain(manifest, source)
            origin, path = copy.origin, str(copy.folder)
        if as_json:
            print(json.dumps({"dataset": manifest.name, "origin": origin, "path": path}))
        elif path:
            print(printable(f"{manifest.name}: verified ({origin} files) in {path}"))
            note(f"Licence: {manifest.licence}. Cite: {manifest.citation}")
        else:
            print(f"{manifest.name}: generated when it is used, so there is nothing to fetch")


@with_options
def split(
    options: DataOptions,
    assignments: o.Assignments = None,
    export: Annotated[
        Path | None, Option(help="Write train.tsv, valid.tsv and test.tsv to this folder.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Freeze a split, and show its id and counts."""
    from negbench.core.overrides import from_assignments
    from negbench.data.prepare import prepare_all
    from negbench.data.request import data_requests
    from negbench.reporting.tables import describe

    overrides = from_assignments(assignments or [])
    if others := [key for key in overrides if not key.startswith("data.")]:
        raise InputError(f"A split takes only data settings, and {others[0]} is not one.")
    wanted = data_requests(datasets(options.dataset), options.splits, overrides, options.data())
    for made, info in prepare_all(wanted):
        if export:
            made.export(export if len(wanted) == 1 else export / info.id)
        if as_json:
            print(info.model_dump_json())
        else:
            counts = ", ".join(f"{count:,} {what}" for what, count in info.counts.items())
            print(printable(f"{info.id}  {info.dataset}, {describe(info)}: {counts}"))
