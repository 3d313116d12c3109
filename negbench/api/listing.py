"""`list`. Each kind imports only what it needs, so that the answer comes at once."""

from pathlib import Path
from typing import Any

from negbench.api.arguments import Outcome
from negbench.reporting.render.page import Page, Table


def listed(kind: str, runs: str | Path) -> Outcome[Any]:
    """The stored runs as records, or else what can be named."""
    if kind == "runs":
        return _runs(Path(runs))
    entries = {"datasets": _datasets, "studies": _studies}.get(kind, lambda: _methods(kind))()
    shown = [
        key for key in ("name", "task", "summary", "aliases") if any(e.get(key) for e in entries)
    ]
    rows = [
        [", ".join(entry[key]) if key == "aliases" else entry[key] for key in shown]
        for entry in entries
    ]
    return Outcome(Page("", [Table("", [key.capitalize() for key in shown], rows)]), entries)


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


def _methods(kind: str) -> list[dict[str, Any]]:
    from negbench.core.registry import LOSSES, MODELS, SAMPLERS

    registry = {"models": MODELS, "samplers": SAMPLERS, "losses": LOSSES}[kind]
    return [
        {
            "name": name,
            "summary": registry.entries[name].summary if name in registry.entries else "A plug-in",
            "aliases": registry.entries[name].aliases if name in registry.entries else [],
        }
        for name in registry.names
    ]


def _runs(runs: Path) -> Outcome[Any]:
    from negbench.results.store import RunStore

    records, rows = RunStore(runs).records(), []
    for record in records:
        tested = [f"{name} {value:.2%}" for name, value in record.metrics["test"].items()]
        rows.append([record.id, record.status, record.dataset, record.title, "".join(tested[:1])])
    return Outcome(Page("", [Table("", ["Id", "Status", "Dataset", "Run", "Test"], rows)]), records)
