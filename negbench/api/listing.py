"""`list`. Each kind imports only what it needs, so that the answer comes at once."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from negbench.api.arguments import Outcome
from negbench.reporting.render.page import Page, Table


def listed(kind: str, runs: str | Path) -> Outcome[Any]:
    """The stored runs as records, or else what can be named."""
    if kind == "runs":
        return _runs(Path(runs))
    entries = {"datasets": _datasets, "studies": _studies}.get(kind, lambda: _methods(kind))()
    shown = [key for key in ("name", "task", "summary") if key in entries[0]]
    if "paper" in entries[0]:  # a terminal has room for two columns of prose
        header, rows = ["Name", "Summary, paper and settings"], list(_method_lines(entries))
    else:
        header, rows = [k.capitalize() for k in shown], [[e[k] for k in shown] for e in entries]
    return Outcome(Page("", [Table("", header, rows)]), entries)


def _method_lines(entries: Sequence[dict[str, Any]]) -> Iterator[list[str]]:
    for entry in entries:
        names = ", ".join([entry["name"], *entry["aliases"]])
        yield [names, entry["summary"] + f" ({entry['paper']})" * bool(entry["paper"])]
        if settings := " ".join(f"{key}={value}" for key, value in entry["settings"].items()):
            yield ["", settings]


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
    from negbench.core.described import described
    from negbench.core.registry import LOSSES, MODELS, SAMPLERS, Entry

    registry, methods = {"models": MODELS, "samplers": SAMPLERS, "losses": LOSSES}[kind], []
    for name in registry.names:
        entry = registry.entries.get(name, Entry(summary="A plug-in"))
        halves = [described(registry, name)] if entry.code else []
        halves += [described(LOSSES, str(entry.loss))] if entry.recipe else []
        settings = {key: value for half in halves for key, value in half.settings.items()}
        for scope, _, key in (key.rpartition(".") for key in entry.set):
            if scope in ("sampler", "loss", name, entry.loss) and key in settings:
                settings[key] = entry.set[f"{scope}.{key}"]
        about = {"name": name, "summary": entry.summary, "aliases": entry.aliases}
        paper = entry.citation or (halves[-1].citation if halves else "")
        methods.append(about | {"paper": paper, "settings": settings})
    return methods


def _runs(runs: Path) -> Outcome[Any]:
    from negbench.results.store import RunStore

    records, rows = RunStore(runs).records(), []
    for record in records:
        tested = [f"{name} {value:.2%}" for name, value in record.metrics["test"].items()]
        rows.append([record.id, record.status, record.dataset, record.title, "".join(tested[:1])])
    return Outcome(Page("", [Table("", ["Id", "Status", "Dataset", "Run", "Test"], rows)]), records)
