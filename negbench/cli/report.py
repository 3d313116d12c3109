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


def report(
    dataset: Annotated[str | None, Option(help="Only these datasets.")] = None,
    model: Annotated[str | None, Option(help="Only these models.")] = None,
    sampler: Annotated[str | None, Option(help="Only these samplers.")] = None,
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
    """Tabulate the stored runs: the mean and standard deviation over seeds."""
    from negbench.files import write_atomically
    from negbench.reporting.results import results_csv, results_rows, results_table
    from negbench.reporting.summary import summarise
    from negbench.runs.registry import MODELS, SAMPLERS
    from negbench.runs.store import RunStore

    if as_json and format_:
        raise InputError("Give --json or --format, not both.")
    datasets = {Path(name).name.lower() for name in o.names(dataset)}
    models = {MODELS.canonical(name) for name in o.names(model)}
    samplers = {SAMPLERS.canonical(name) for name in o.names(sampler)}
    records = [
        record
        for record in RunStore(runs).records()
        if (not datasets or record.dataset.lower() in datasets)
        and (not models or record.model in models)
        and (not samplers or record.sampler in samplers)
    ]
    if not records:
        raise InputError(f"{runs} holds no such runs. 'negbench train' makes them.")
    sections = summarise(records, across_splits)

    if as_json:
        text = "".join(json.dumps(row) + "\n" for row in results_rows(sections))
    elif format_ == Format.CSV or (not format_ and out and out.suffix.lower() == ".csv"):
        text = results_csv(sections)
    elif format_ or out:
        text = "\n".join(results_table(section).markdown() for section in sections)
    else:
        for section in sections:
            results_table(section).show()
        return
    if out:
        write_atomically(out, text)
    else:
        print(text, end="")
