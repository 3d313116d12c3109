"""`report`."""

import json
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
    from negbench.core.files import write_atomically
    from negbench.core.registry import MODELS, SAMPLERS
    from negbench.reporting.render import documents
    from negbench.reporting.render.terminal import show
    from negbench.reporting.report import report_page
    from negbench.reporting.rows import summarise
    from negbench.reporting.tables import as_csv, results_rows
    from negbench.reporting.verdicts import with_differences
    from negbench.results.store import RunStore

    if as_json and format_:
        raise InputError("Give --json or --format, not both.")
    store, base = RunStore(runs), against and SAMPLERS.canonical(against)
    datasets = {Path(name).name.lower() for name in o.names(dataset)}
    models = {MODELS.canonical(name) for name in o.names(model)}
    samplers = {SAMPLERS.canonical(name) for name in o.names(sampler)}
    records = [
        record
        for record in store.records()
        if (not datasets or Path(record.dataset).name.lower() in datasets)
        and (not models or record.model in models)
        and (not samplers or record.sampler in samplers or (base and record.sampler == base))
    ]
    if not records:
        raise InputError(f"{runs} holds no such runs. 'negbench train' makes them.")
    if base and all(record.sampler != base for record in records):
        raise InputError(f"None of these runs used {base}, so there is nothing to compare against.")
    sections = summarise(records, across_splits)

    chosen = format_ or (out and _BY_ENDING.get(out.suffix.lower(), Format.MD))
    if as_json or chosen == Format.CSV:
        rows = with_differences(sections, base, store) if base else results_rows(sections)
        text = "".join(json.dumps(row) + "\n" for row in rows) if as_json else as_csv(rows)
    elif chosen:
        render = {Format.LATEX: documents.latex, Format.HTML: documents.web_page}
        text = render.get(chosen, documents.markdown)(report_page(sections, store, base))
    else:
        show(report_page(sections, store, base))
        return
    if out:
        write_atomically(out, text)
    else:
        print(text, end="")
