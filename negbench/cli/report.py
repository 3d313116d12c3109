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
    PDF = "pdf"


_BY_ENDING = {".csv": Format.CSV, ".tex": Format.LATEX, ".html": Format.HTML, ".pdf": Format.PDF}


def report(
    dataset: Annotated[str | None, Option(help="Only these datasets.")] = None,
    model: Annotated[str | None, Option(help="Only these models.")] = None,
    sampler: Annotated[str | None, Option(help="Only these samplers.")] = None,
    against: Annotated[
        str | None, Option(help="Add each sampler's difference from this one, with intervals.")
    ] = None,
    metrics: Annotated[
        list[str] | None,
        Option("--metric", help="Such as recall@10,recall@20,ndcg@20: a table for a paper."),
    ] = None,
    ours: Annotated[
        str | None, Option(help="The row that such a table is about. Default: your plug-in.")
    ] = None,
    across_splits: Annotated[
        bool, Option("--across-splits", help="Average over splits that differ only in their seed.")
    ] = False,
    format_: Annotated[
        Format | None, Option("--format", help="Default: by the ending of --out, or the terminal.")
    ] = None,
    out: Annotated[Path | None, Option(help="Write to this file.")] = None,
    figures: Annotated[
        Path | None, Option(help="Also write each figure as a PDF to this folder.")
    ] = None,
    runs: o.Runs = o.DEFAULT_RUNS,
    as_json: o.Json = False,
) -> None:
    """Tabulate the stored runs, and say which sampler to take."""
    from negbench.api import reports
    from negbench.reporting.render.terminal import show
    from negbench.reporting.study_page import write_figures

    if as_json and format_:
        raise InputError("Give --json or --format, not both.")
    if format_ == Format.PDF and not out:
        raise InputError("A PDF needs a file: give --out.")
    wanted = [name for given in metrics or [] for name in o.names(given)]
    only = o.names(dataset), o.names(model), o.names(sampler)
    found = reports.report(runs, *only, against, across_splits, wanted, ours)
    if figures:
        write_figures(found.page(), figures)
    chosen = "json" if as_json else format_
    if out:
        found.write(out, chosen or _BY_ENDING.get(out.suffix.lower(), Format.MD))
    elif chosen:
        print(found.text(chosen), end="")
    else:
        show(found.page())
