"""`report`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from negbench.cli import options as o
from negbench.errors import InputError


class Format(StrEnum):
    MD = "md"
    CSV = "csv"
    LATEX = "latex"
    HTML = "html"


_BY_ENDING = {".csv": Format.CSV, ".tex": Format.LATEX, ".html": Format.HTML}


def report(
    dataset: Annotated[str | None, Option(help="Only these datasets.")] = None,
    model: Annotated[str | None, Option(help="Only these models.")] = None,
    sampler: Annotated[str | None, Option(help="Only these samplers.")] = None,
    against: Annotated[
        str | None, Option(help="Add each sampler's difference from this one, with intervals.")
    ] = None,
    across_splits: Annotated[
        bool, Option("--across-splits", help="Average over splits that differ only in their seed.")
    ] = False,
    format_: Annotated[
        Format | None, Option("--format", help="Default: by the ending of --out, or the terminal.")
    ] = None,
    out: Annotated[Path | None, Option(help="Write to this file.")] = None,
    runs: o.Runs = o.DEFAULT_RUNS,
    as_json: o.Json = False,
) -> None:
    """Tabulate the stored runs, and say which sampler to take."""
    from negbench.api import reports
    from negbench.core.files import write_atomically
    from negbench.reporting.render.terminal import show

    if as_json and format_:
        raise InputError("Give --json or --format, not both.")
    only = o.names(dataset), o.names(model), o.names(sampler)
    found = reports.report(runs, *only, against, across_splits)
    chosen = "json" if as_json else format_
    if out:
        write_atomically(out, found.text(chosen or _BY_ENDING.get(out.suffix.lower(), Format.MD)))
    elif chosen:
        print(found.text(chosen), end="")
    else:
        show(found.page())
