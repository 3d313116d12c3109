"""`compare`: shipped rows where they hold, and for the rest equal tuning and the same seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from negbench.core.overrides import Overrides, scoped
from negbench.core.progress import duration, note
from negbench.core.registry import MODELS, TASKS
from negbench.errors import InputError
from negbench.models.base import Model
from negbench.reporting.choice import FEWEST_USERS, too_few_users
from negbench.reporting.rows import NOT_MEASURED, STALE, Section
from negbench.studies.budget import Budget
from negbench.studies.cell import Cell, Options
from negbench.studies.executors.execution import Execution
from negbench.studies.leaderboard import Comparison, Leaderboard
from negbench.studies.methods import method_row
from negbench.studies.plan import plan, splits_of
from negbench.studies.reproduce import measure, study_options
from negbench.studies.shipping import Shipment, among_shipped
from negbench.studies.study import DatasetEntry, Entry, SamplerEntry, Study
from negbench.studies.tuning import with_winners
from negbench.studies.winners import StoredSettings

USUAL_TRIALS, USUAL_SECONDS = Study.model_fields["trials"].default, 30 * 60
_PROTOCOL = ("monitor", "refit")  # a row with others is no baseline


@dataclass(frozen=True)
class Wanted:
    """What is left as None follows the shipped rows, if there are any."""

    methods: Sequence[str]
    data: Mapping[str, Any]
    splits: int
    model: str | None
    trials: int | None
    seeds: int | None
    seconds: float | None
    settings: Overrides
    retrain: bool


class _Planner:
    """Cells on one dataset, which is read once."""

    def __init__(self, dataset: str, wanted: Wanted, execution: Execution) -> None:
        self.shipped = Leaderboard()
        self.board, self.wanted = self.shipped.study, wanted
        self.winners = study_options(self.shipped.file, "tuned").stored
        entry = DatasetEntry(name=dataset, splits=wanted.splits, **wanted.data)
        if wanted.splits == 1 and not any(wanted.data.values()):
            entry = next((d for d in self.board.datasets if d.name == dataset.lower()), entry)
        self.entry = entry.model_copy(update={"models": None, "samplers": None})
        self.is_listed = entry in self.board.datasets
        self.trials = entry.trials or self.board.trials
        options = Options(execution.device_kind(), typed=wanted.settings)
        self.splits = splits_of(self.board, self.entry, options)
        self.options = replace(options, known_splits=lambda requests: self.splits)

        self.info = self.splits[0][0]
        task = TASKS.entries[self.info.task]
        usual, self.shortlist = next(iter(task.shortlist.items()))
        self.model = MODELS.canonical(wanted.model or usual)
        if not issubclass(MODELS.load(self.model), Model):
            raise InputError(f"{self.model} takes no negatives. Give --model {usual} or the like.")
        self.references = [TASKS.load(self.info.task).floor, *task.references]
        self.rows = [
            row.model_copy(update={"models": None})
            for row in self.board.samplers
            if self.model in (row.models or [self.model])
        ]

    def cells(
        self,
        rows: Sequence[SamplerEntry],
        references: Sequence[str],
        typed: Overrides,
        seeds: int | None,
        winners: StoredSettings,
    ) -> list[Cell]:
        """`model.KEY` is for the model alone, and not for the references."""
        of_model = {key: value for key, value in typed.items() if key.startswith("model.")}
        own = {entry.name: entry.set for entry in self.board.models} if self.is_listed else {}
        models = [Entry(name=self.model, set=own.get(self.model, {}) | of_model)] * bool(rows)
        changes = {
            "datasets": [self.entry.model_copy(update={"seeds": seeds or self.entry.seeds})],
            "models": [*models, *(Entry(name=name, set=own.get(name, {})) for name in references)],
            "samplers": rows,
        }
        rest = {key: value for key, value in typed.items() if key not in of_model}
        options = replace(self.options, typed=rest, stored=winners)
        return plan(self.board.model_copy(update=changes), options) if changes["models"] else []

    def baselines(self) -> list[Cell]:
        """The leaderboard's rows, under those of the user's settings that all rows must share."""
        scopes = "model", self.model, *self.references
        shared = {
            key: value
            for key, value in self.wanted.settings.items()
            if key in _PROTOCOL or any(scoped({key: value}, scope) for scope in scopes)
        }
        return self.cells(self.rows, self.references, shared, None, self.winners)


def compared(dataset: str, wanted: Wanted, execution: Execution) -> tuple[Comparison, list[str]]:
    """Also gives the labels of the methods that were named."""
    clock = Budget(wanted.seconds or USUAL_SECONDS, execution)
    planner = _Planner(dataset, wanted, execution)
    if (users := planner.info.test_users) is not None and users < FEWEST_USERS:
        note(too_few_users(planner.info, users))
    of_methods = {k: v for k, v in wanted.settings.items() if k.startswith(("sampler.", "loss."))}
    if of_methods and not wanted.methods:
        raise InputError(f"{next(iter(of_methods))} is for the methods that you name. Name one.")
    rows = (method_row(method, planner.info.task, planner.rows) for method in wanted.methods)
    named = {row.label or row.name: row.model_copy(update={"set": of_methods}) for row in rows}

    shipment = Shipment(
        [run for run in planner.shipped.runs if run.record.split == planner.info.id]
    )
    baselines = planner.baselines() if shipment.runs else []
    reasons = {cell.label: shipment.answering(cell, None)[1] for cell in baselines}
    stale = [label for label, why in reasons.items() if why and why.startswith(STALE)]
    on_board = any(cell.row and not reasons[cell.label] for cell in baselines)
    tuned_here = any(not key.startswith("data.") for key in wanted.settings) or wanted.trials
    kept = [
        cell
        for cell in baselines
        if not (wanted.retrain or reasons[cell.label] or (cell.label in named and tuned_here))
        and (on_board or not tuned_here)
    ]

    # What the leaderboard leaves blank may take hours, so it is trained only if it is named.
    listed_models = {entry.name for entry in planner.board.models}
    blank = [
        c.label for c in baselines if reasons[c.label] == NOT_MEASURED and c.model in listed_models
    ]
    others = [] if on_board else [method_row(m, planner.info.task) for m in planner.shortlist]
    if wanted.retrain and any(run.record.model == planner.model for run in shipment.runs):
        others = [row for row in planner.rows if (row.label or row.name) not in blank]
    labels = {cell.label for cell in kept}
    listed = {row.label or row.name: row for row in others} | named
    cells = planner.cells(
        [row for label, row in listed.items() if label not in labels],
        [name for name in planner.references if name not in [*labels, *blank * on_board]],
        {key: value for key, value in wanted.settings.items() if key not in of_methods},
        wanted.seeds,
        planner.winners if shipment.runs and not tuned_here else StoredSettings(),
    )
    for cell in (cell for cell in cells if cell.label in named):
        if obstacle := cell.jobs()[0].obstacle:
            raise InputError(f"{cell.label} cannot run here: {obstacle.rstrip('.')}.")

    theirs = max((cell.winner.trials for cell in kept if cell.row and cell.winner), default=None)
    trials = wanted.trials or theirs or (planner.trials if kept or on_board else USUAL_TRIALS)
    budget = clock if wanted.seconds or not (on_board or wanted.trials or wanted.retrain) else None
    cells = _tuned(cells, named, trials, budget, execution)
    row_of = among_shipped(shipment, kept, measure(cells, execution), cells)

    every = [*kept, *cells]
    notes = []
    if on_board and kept:
        notes = planner.shipped.notes(dataset, planner.model, [*stale, *(c.label for c in every)])
        if fresh := [c.label for c in cells if c.row and c.tuned_from and not c.lent]:
            notes.append(
                f"{', '.join(fresh)} had no winner on {planner.entry.tuned_from} to start from, "
                "and started from the defaults. More --trials would make up for that."
            )
    if left_out := [label for label in stale if label not in {cell.label for cell in every}]:
        notes.append(
            f"Left out: {', '.join(left_out)}. The first is {reasons[left_out[0]]}. "
            "--retrain trains them."
        )
    if budget and budget.left_out:
        too_slow = ", ".join(budget.left_out)
        notes.append(f"Left out as too slow for {duration(budget.seconds)}: {too_slow}.")
    section = Section(every[0].dataset, [row_of(cell, None) for cell in every], every[0].metric)
    return Comparison(section, {cell.label: _settings(cell) for cell in every}, notes), [*named]


def _tuned(
    cells: list[Cell],
    named: Mapping[str, Any],
    trials: int,
    budget: Budget | None,
    execution: Execution,
) -> list[Cell]:
    if budget and cells:
        cells = budget.fitted(cells, named, trials)
        execution.forecast.at_most = budget.seconds
        return with_winners(cells, trials, execution, {}, budget.allows_another)
    return with_winners(cells, trials, execution, {})


def _settings(cell: Cell) -> Overrides:
    """Those that were searched or given, as far as this run has them."""
    given = {key: v for layer in cell.layers for key, v in layer.items() if key.startswith("data.")}
    used = cell.jobs()[0].config.flat()
    return given | {key: used[key] for key in (*cell.tuned, *cell.fixed()) if key in used}
