"""`list`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from negbench.cli import options as o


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
    if kind == Kind.RUNS:
        _list_runs(runs, as_json)
        return
    entries = {Kind.DATASETS: _datasets, Kind.STUDIES: _studies}.get(kind, lambda: _methods(kind))()
    if as_json:
        print("\n".join(map(json.dumps, entries)))
        return
    shown = [
        key for key in ("name", "task", "summary", "aliases") if any(e.get(key) for e in entries)
    ]
    rows = [
        [", ".join(entry[key]) if key == "aliases" else entry[key] for key in shown]
        for entry in entries
    ]
    _show([key.capitalize() for key in shown], rows)


def _show(header: list[str], rows: list[list[str]]) -> None:
    from negbench.reporting.render.page import Page, Table
    from negbench.reporting.render.terminal import show

    show(Page("", [Table("", header, rows)]))


def _studies() -> list[dict[str, Any]]:
    from negbench.studies.study import built_in_studies, read_study

    return [
        {"name": name, "summary": read_study(file).title}
        for name, file in built_in_studies().items()
    ]


def _datasets() -> list[dict[str, Any]]:
    from negbench.data.builtin.manifests import manifests

    fields = {"name", "task", "summary", "split", "counts", "licence", "citation"}
    return [manifest.model_dump(include=fields) for manifest in manifests().values()]


def _methods(kind: Kind) -> list[dict[str, Any]]:
    from negbench.core.registry import LOSSES, MODELS, SAMPLERS

    registry = {Kind.MODELS: MODELS, Kind.SAMPLERS: SAMPLERS, Kind.LOSSES: LOSSES}[kind]
    return [
        {
            "name": name,
            "summary": registry.entries[name][1] if name in registry.entries else "A plug-in",
            "aliases": [alias for alias, target in registry.aliases.items() if target == name],
        }
        for name in registry.names
    ]


def _list_runs(runs: Path, as_json: bool) -> None:
    from negbench.results.store import RunStore

    records = RunStore(runs).records()
    if as_json:
        for record in records:
            print(record.model_dump_json())
        return
    rows = []
    for record in records:
        tested = [f"{name} {value:.2%}" for name, value in record.metrics["test"].items()]
        rows.append([record.id, record.status, record.dataset, record.title, "".join(tested[:1])])
    _show(["Id", "Status", "Dataset", "Run", "Test"], rows)
