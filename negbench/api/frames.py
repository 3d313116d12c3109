"""The commands as functions that return DataFrames."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack

import pandas as pd

from negbench.api import comparing, gate, keeping, reports, studies
from negbench.api import runs as running
from negbench.api.arguments import Grid, StudyRequest, Where
from negbench.api.data import DataOptions, DatasetLike, dataset_name
from negbench.api.listing import listed
from negbench.errors import InputError
from negbench.results.record import Record

Names = str | Sequence[str]
Device = Literal["auto", "cpu", "cuda"]


def train(
    dataset: "DatasetLike | Sequence[DatasetLike]" = "simulated",
    model: Names = (),
    sampler: Names = (),
    loss: Names = (),
    *,
    seeds: int | Sequence[int] = 1,
    splits: int = 1,
    preset: Literal["paper"] | None = None,
    settings: Mapping[str, Any] | None = None,
    config: str | Path | None = None,
    device: Device = "auto",
    threads: int | None = None,
    jobs: int = 1,
    force: bool = False,
    runs: str | Path = "runs",
    **data: Unpack[DataOptions],
) -> pd.DataFrame:
    """A row for each run of the grid. `seeds` is their number, or the seeds themselves."""
    datasets = map(dataset_name, dataset if isinstance(dataset, list | tuple) else [dataset])
    methods = _listed(model), _listed(sampler), _listed(loss)
    grid = Grid(list(datasets), data, *methods, seeds, splits, preset, settings or {}, config)
    return _frame(running.train(grid, Where(runs, device, threads, jobs, force=force)).lines)


def tune(
    dataset: DatasetLike = "simulated",
    model: Names = (),
    sampler: Names = (),
    loss: Names = (),
    *,
    trials: int = 8,
    settings: Mapping[str, Any] | None = None,
    device: Device = "auto",
    threads: int | None = None,
    jobs: int = 1,
    runs: str | Path = "runs",
    **data: Unpack[DataOptions],
) -> pd.DataFrame:
    """A row for each winner. Its `set` can be passed to `train` as `settings`."""
    methods = _listed(model), _listed(sampler), _listed(loss)
    grid = Grid([dataset_name(dataset)], data, *methods, settings=settings or {})
    winners = running.tune(grid, Where(runs, device, threads, jobs), trials, write=False).lines
    return pd.DataFrame(winner.model_dump(exclude={"cell"}) for winner in winners)


def compare(
    methods: Names = (),
    dataset: "DatasetLike | None" = None,
    *,
    model: str | None = None,
    trials: int | None = None,
    seeds: int | None = None,
    splits: int = 1,
    budget: str | None = None,
    retrain: bool = False,
    settings: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    device: Device = "auto",
    threads: int | None = None,
    jobs: int = 1,
    runs: str | Path = "runs",
    **data: Unpack[DataOptions],
) -> pd.DataFrame:
    """A row for each method, the best first. `attrs["decision"]` says what to use, in words."""
    datasets = [] if dataset is None else [dataset_name(dataset)]
    effort = trials, seeds, budget
    request = comparing.CompareRequest(
        _listed(methods), datasets, data, splits, model, *effort, settings or {}, retrain
    )
    where = Where(runs, device, threads, jobs)
    outcome = comparing.compare(request, where, Path(out) if out else None)
    if outcome.nothing:
        raise InputError(outcome.nothing)
    rows = pd.DataFrame(outcome.lines)
    lines = (line if isinstance(line, str) else line.text for line in outcome.page.conclusion)
    rows.attrs["decision"] = "\n".join(lines)
    return rows


def export(
    run_id: str,
    *,
    top: int = 20,
    hide_test: bool = False,
    device: Device = "auto",
    runs: str | Path = "runs",
) -> dict[str, pd.DataFrame]:
    """The tables of `negbench export` by name. Each has config.yaml's content as its `attrs`."""
    config, tables = keeping.export_tables(run_id, top, hide_test, Where(runs, device))
    frames = {name: table.to_pandas() for name, table in tables.items()}
    for frame in frames.values():
        frame.attrs.update(config)
    return frames


def reproduce(
    study: str | Path,
    *,
    preset: Literal["tuned", "paper"] = "tuned",
    dataset: Names = (),
    model: Names = (),
    sampler: Names = (),
    seeds: int | None = None,
    splits: int | None = None,
    add_sampler: Names = (),
    shipped: bool = False,
    retrain: bool = False,
    device: Device = "auto",
    threads: int | None = None,
    jobs: int = 1,
    runs: str | Path = "runs",
) -> pd.DataFrame:
    """The rows of a study's measured.csv."""
    only = _listed(dataset), _listed(model), _listed(sampler)
    request = StudyRequest(
        str(study), preset, *only, seeds, splits, _listed(add_sampler), retrain=retrain
    )
    where = Where(runs, device, threads, jobs)
    return pd.DataFrame(studies.reproduce(request, where, shipped=shipped, write=False).lines)


def check(
    study: str | Path,
    baseline: str | Path,
    *,
    update: bool = False,
    tolerance: float = 0.02,
    time_tolerance: float | None = None,
    max_seeds: int = 100,
    junit: str | Path | None = None,
    summary: str | Path | None = None,
    preset: Literal["tuned", "paper"] = "tuned",
    device: Device = "auto",
    threads: int | None = None,
    jobs: int = 1,
    force: bool = False,
    runs: str | Path = "runs",
) -> pd.DataFrame:
    """A row for each finding. The check has passed if no row `fails`, as `attrs["passed"]` says."""
    limits = tolerance, time_tolerance, max_seeds
    request = gate.CheckRequest(str(study), Path(baseline), update, *limits, preset)
    files = (None if file is None else Path(file) for file in (junit, summary))
    outcome = gate.check(request, Where(runs, device, threads, jobs, force=force), *files)
    findings = pd.DataFrame(outcome.lines)
    findings.attrs["passed"] = not outcome.failed
    return findings


def evaluate(
    run_id: str,
    metrics: Names = (),
    *,
    negatives: str | None = None,
    device: Device = "auto",
    runs: str | Path = "runs",
) -> pd.DataFrame:
    return _frame(running.evaluate(run_id, _listed(metrics), negatives, Where(runs, device)).lines)


def list_runs(runs: str | Path = "runs") -> pd.DataFrame:
    return _frame(listed("runs", runs).lines)


def report(
    runs: str | Path = "runs", *, across_splits: bool = False, metric: Names = ()
) -> pd.DataFrame:
    """The rows of `negbench report --format csv`."""
    found = reports.report(
        runs, across_splits=across_splits, metrics=_listed(metric), may_be_empty=True
    )
    return pd.DataFrame(found.rows())


def _listed(names: Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _frame(records: Iterable[Record]) -> pd.DataFrame:
    names = "id status reason reused dataset split model sampler loss seed epochs best_epoch"
    return pd.DataFrame(
        {name: getattr(record, name) for name in names.split()}
        | record.metrics["test"]
        | {f"valid_{name}": value for name, value in record.metrics["valid"].items()}
        | {f"{name}_seconds": value for name, value in record.seconds.items()}
        | record.diagnostics
        | {"settings": record.config.flat(), "remarks": record.remarks}
        for record in records
    )
