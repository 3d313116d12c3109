"""The shipped leaderboard as it stands, without data, torch or pandas."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from negbench.core.described import described
from negbench.core.files import shipped
from negbench.core.overrides import Overrides, read_yaml
from negbench.core.registry import LOSSES, MODELS, SAMPLERS, TASKS
from negbench.reporting.rows import STALE, Row, Section, grouped
from negbench.results.shipped import ShippedRun, read_runs, results_file
from negbench.studies.winners import StoredSettings

LEADERBOARD = "negbench/leaderboard"
_REGISTRIES = {registry.role: registry for registry in (SAMPLERS, LOSSES, MODELS, TASKS)}


@dataclass
class Comparison:
    """One model's methods on one dataset, with the references."""

    section: Section
    settings: dict[str, Overrides]  # by label: what `train` has to be told to give that row
    notes: list[str] = field(default_factory=list)


def shipped_runs() -> list[ShippedRun]:
    return read_runs(results_file(LEADERBOARD, "tuned"))


def shipped_notes(accounted_for: Collection[str]) -> list[str]:
    """The study's own, and which of its rows have no results."""
    study = read_yaml(shipped("tables") / LEADERBOARD / "study.yaml")
    labels = (r if isinstance(r, str) else r.get("label", r["name"]) for r in study["samplers"])
    blank = ", ".join(label for label in labels if label not in accounted_for)
    lacking = f"Not measured, for lack of computing time: {blank}. Name one to train it."
    return [*study.get("notes", []), *[lacking] * bool(blank)]


def shipped_comparisons(datasets: Sequence[str], model: str | None) -> list[Comparison]:
    """For these datasets and this model, or without them for all."""
    winners = StoredSettings.to_extend(shipped("tables") / LEADERBOARD / "tuned.yaml").winners
    tuned, comparisons = {winner.cell: winner.set for winner in winners}, []
    for runs in grouped(shipped_runs(), lambda run: run.record.dataset):
        dataset, cells = runs[0].record.dataset, grouped(runs, lambda run: run.cell)
        if datasets and dataset not in map(str.lower, datasets):
            continue
        rows = [(_row(own), tuned.get(own[0].cell, {})) for own in cells]
        for name in dict.fromkeys(row.model for row, _ in rows if row.sampler):
            if model in (None, name):
                kept = [(row, own) for row, own in rows if row.model == name or not row.sampler]
                section = Section(dataset, [row for row, _ in kept])
                settings: dict[str, Overrides] = {row.label: own for row, own in kept}
                comparisons.append(Comparison(section, settings, shipped_notes(settings)))
    return comparisons


def _row(runs: Sequence[ShippedRun]) -> Row:
    first, users = runs[0].record, {run.record.id: run.users for run in runs}
    label = runs[0].cell.rpartition(" / ")[2] if first.sampler else ""
    stale = next(filter(None, map(_outdated, runs)), None)
    records = [] if stale else [run.restored() for run in runs]
    return Row(first.model, label, records, {}, stale, lambda r: users[r.id], source="shipped")


def _outdated(run: ShippedRun) -> str | None:
    for part, revision in run.revisions.items():
        role, name = part.split(" ")
        registry = _REGISTRIES[role]
        if name not in registry.entries or described(registry, name).revision != revision:
            return f"{STALE}: it used revision {revision} of the {part}, which has changed since"
    return None
