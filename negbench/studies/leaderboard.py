"""The shipped leaderboard as it stands, without data, torch or pandas."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from negbench.core.described import described
from negbench.core.overrides import Overrides
from negbench.core.registry import LOSSES, MODELS, SAMPLERS, TASKS
from negbench.reporting.blanks import LEFT_OUT, blank_notes, explained
from negbench.reporting.rows import NOT_MEASURED, STALE, Row, Section, grouped, label_of
from negbench.results.shipped import (
    Processors,
    ShippedRun,
    read_runs,
    results_file,
    usual_processors,
)
from negbench.studies.study import DatasetEntry, find_study, labelled, read_study
from negbench.studies.winners import StoredSettings, Winner, starts_note

LEADERBOARD = "negbench/leaderboard"
_REGISTRIES = {registry.role: registry for registry in (SAMPLERS, LOSSES, MODELS, TASKS)}


@dataclass
class Comparison:
    """One model's methods on one dataset, with the references."""

    section: Section
    settings: dict[str, Overrides]  # by label: what `train` has to be told to give that row
    notes: list[str] = field(default_factory=list)


class Leaderboard:
    def __init__(self) -> None:
        self.file = find_study(LEADERBOARD)
        self.study, self.runs = read_study(self.file), read_runs(results_file(LEADERBOARD, "tuned"))

    @property
    def usual_model(self) -> str:
        return self.study.models[0].name

    @cached_property
    def _winners(self) -> list[Winner]:
        return StoredSettings.to_extend(self.file.with_name("tuned.yaml")).winners

    @cached_property
    def _processors(self) -> Processors:
        return usual_processors(self.runs)

    def sections(self, datasets: Sequence[str] = (), model: str | None = None) -> list[Section]:
        """Of these datasets and this model, or else of all. Blank rows say why they are."""
        found = []
        for entry in self.study.datasets:
            if not datasets or entry.name in map(str.lower, datasets):
                rows = (
                    row
                    for row in self._rows(entry)
                    if not row.sampler or model in (None, row.model)
                )
                found.append(Section(entry.label or entry.name, list(rows)))
        return found

    def _rows(self, entry: DatasetEntry) -> Iterator[Row]:
        name, models = entry.label or entry.name, self.study.models
        own = (run for run in self.runs if run.cell.startswith(f"{name} / "))
        rows = (_row(runs, self._processors) for runs in grouped(own, lambda run: run.cell))
        shipped = {(row.model, row.sampler): row for row in rows}
        yield from (row for row in shipped.values() if not row.sampler)
        for model in (each.name for each in labelled(models, entry.models or []) or models):
            is_reference = MODELS.entries[model].summary.startswith("Reference")
            if is_reference and (model, "") not in shipped:
                yield explained(Row(model, "", [], missing=NOT_MEASURED), name, self.study.blank)
            for row in self.study.samplers * (not is_reference):
                label = row.label or row.name
                missing = NOT_MEASURED if entry.runs(model, label) else LEFT_OUT
                for point in row.points() if model in (row.models or [model]) else ():
                    blank = explained(Row(model, label, [], point, missing), name, self.study.blank)
                    yield shipped.get((model, label_of(label, point)), blank)

    def comparisons(self, sections: Sequence[Section]) -> Iterator[Comparison]:
        """One for each model that has runs."""
        tuned = {winner.cell: winner.set for winner in self._winners}
        for section in sections:
            for model, trained in section.by_model().items():
                if all(row.blank for row in trained):
                    continue
                rows = [r for r in section.rows if r.model == model or not r.sampler]
                cells = {r.label: [section.name, r.model, r.sampler] for r in rows if not r.blank}
                settings: dict[str, Overrides] = {
                    label: tuned.get(" / ".join(filter(None, names)), {})
                    for label, names in cells.items()
                }
                kept = Section(section.name, [row for row in rows if not row.blank])
                yield Comparison(kept, settings, self._notes(section, model, settings))

    def notes(self, dataset: str, model: str, accounted_for: Collection[str]) -> list[str]:
        """The study's own, and which of its rows have no results on this dataset."""
        sections = self.sections([dataset], model)
        return self._notes(sections[0], model, accounted_for) if sections else self.study.notes

    def _notes(self, section: Section, model: str, accounted_for: Collection[str]) -> list[str]:
        rows = (row for row in section.rows if row.model == model or not row.sampler)
        blank = [
            (r.label, str(r.missing)) for r in rows if r.blank and r.label not in accounted_for
        ]
        own = [w for w in self._winners if str(w.cell).startswith(f"{section.name} / {model} / ")]
        notes = [*self.study.notes, starts_note(section.name, own), *blank_notes(blank)]
        return [*filter(None, notes), *["Name a method to train it."] * bool(blank)]


def _row(runs: Sequence[ShippedRun], usual: Processors) -> Row:
    first, users = runs[0].record, {run.record.id: run.users for run in runs}
    label = runs[0].cell.rpartition(" / ")[2] if first.sampler else ""
    stale = next(filter(None, map(_outdated, runs)), None)
    records = [] if stale else [run.restored(usual) for run in runs]
    return Row(first.model, label, records, {}, stale, lambda r: users[r.id], source="shipped")


def _outdated(run: ShippedRun) -> str | None:
    for part, revision in run.revisions.items():
        if _revision(part) != revision:
            return f"{STALE}: it used revision {revision} of the {part}, which has changed since"
    return None


@cache
def _revision(part: str) -> int | None:
    role, name = part.split(" ")
    registry = _REGISTRIES[role]
    return described(registry, name).revision if name in registry.entries else None
