"""Tuning: the same number of trials for every cell, judged on validation alone.

Optuna keeps no storage here. Each cell's search is seeded and sequential, and finished trials are
reused from the run store, so running the command again replays it up to where it stopped.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from negbench.core.component import Range, SearchSpace
from negbench.core.overrides import Overrides
from negbench.core.progress import note
from negbench.core.registry import TASKS
from negbench.errors import InputError, unknown
from negbench.reporting.render.page import Table
from negbench.results.identity import plug_ins_of
from negbench.results.record import Record
from negbench.results.store import RunStore
from negbench.studies.cell import Cell
from negbench.studies.executors.execution import Execution
from negbench.studies.parts import Part
from negbench.studies.search import FAILED, Group, Search


def _groups(cell: Cell) -> tuple[Group, Group]:
    """The model's settings and the method's own, less those that are fixed or of no use here."""
    parts = cell.parts()
    left_alone = {*cell.fixed(), *TASKS.entries[cell.splits[0][0].task].untuned}

    def space(part: Part) -> SearchSpace:
        as_in_its_paper = part.entry.recipe and part.kind.search is part.parent.search
        listed = {**part.entry.search, **({} if as_in_its_paper else part.kind.search)}
        own = {key if "." in key else f"{part.name}.{key}".lower(): listed[key] for key in listed}
        return {
            key: Range(**values) if isinstance(values, dict) else values
            for key, values in parts.addressed(own, inherited=True).items()
            if key not in left_alone
        }

    shared, *own = spaces = list(map(space, parts))
    known = cell.jobs()[0].config.flat()
    if strays := [key for each in spaces for key in each if key not in known]:
        raise unknown(f"setting in a search of {cell.name}", strays[0], known)
    return Group(shared), Group({key: each[key] for each in own for key in each})


GoOn = Callable[[Sequence[Record]], bool]  # after a round of trials: whether to go on
Starts = Mapping[tuple[str, str], Overrides]  # by dataset and model: its settings, once fixed


def _always(records: Sequence[Record]) -> bool:
    return True


def is_tunable(cell: Cell) -> bool:
    return not (cell.missing or cell.jobs()[0].obstacle) and bool(
        cell.row or _groups(cell)[0].space
    )


def tune(
    cells: Sequence[Cell],
    trials: int | None,
    execution: Execution,
    model_row: str | None = None,
    starts: Starts | None = None,
) -> list[Search]:
    """With `model_row`, each model is tuned once, for that row, and then each sampler alone.

    Without `trials`, each cell has its own.
    """
    for cell in cells:
        if reason := cell.missing or cell.jobs()[0].obstacle:
            note(f"Not tuning {cell.name}: {reason}")
    runnable = list(filter(is_tunable, cells))
    if not runnable:
        raise InputError("There is nothing to tune: nothing with settings to search can run here.")
    searches: list[Search] = []
    with execution.opened() as opened:
        turns = [*runnable, *(cell for cell in runnable if cell.label == model_row)]
        opened.forecast.expect([j for c in turns for j in c.jobs() * (trials or c.trials)])
        # In the study's order, so that a dataset can start from winners that were just found.
        for (count, _), stage in groupby(runnable, lambda c: (trials or c.trials, c.tuned_from)):
            found = [winner for search in searches if (winner := search.winner(by_cell=True))]
            alike = [cell.with_lender(found) for cell in stage]
            for cell in (cell for cell in alike if cell.tuned_from and not cell.lent):
                note(f"{cell.name} starts from its defaults: {cell.tuned_from} has no winner.")
            fixed = _model_settings(alike, model_row, count, opened) if model_row else starts
            searches += searched(alike, count, opened, fixed or {})
    return searches


def searched(
    cells: Sequence[Cell], trials: int, execution: Execution, starts: Starts, go_on: GoOn = _always
) -> list[Search]:
    searches = []
    for cell in cells:
        shared, own = _groups(cell)
        start = starts.get(_pair(cell))
        searches.append(Search(cell, [shared, own] if start is None else [own], start or {}))
    _try(searches, trials, execution, go_on)
    for search in searches:
        _hand_on(search, execution.store.trials, execution.store)
    return searches


def with_winners(
    cells: Sequence[Cell], trials: int, execution: Execution, starts: Starts, go_on: GoOn = _always
) -> list[Cell]:
    """Those without a current winner get one, from their first split and seed."""
    firsts = [
        replace(cell, splits=cell.splits[:1], seeds=cell.seeds[:1])
        for cell in cells
        if not cell.is_tuned and is_tunable(cell)
    ]
    # The best trial is also the first run, unless it is a plug-in's.
    tried = [
        job
        for cell in firsts
        for job in cell.jobs()
        for _ in range(trials - (bool(cell.row) and not plug_ins_of(job.config)))
    ]
    execution.forecast.expect([*tried, *(job for cell in cells for job in cell.jobs())])
    searches = searched(firsts, trials, execution, starts, go_on)
    winners = {search.cell.name: search.winner(by_cell=False) for search in searches}
    return [
        replace(cell, tuned=won.set, winner=won) if (won := winners.get(cell.name)) else cell
        for cell in cells
    ]


def model_settings(tuned: Cell) -> Starts:
    """What its winner says of the model, for other samplers to start from."""
    space = _groups(tuned)[0].space
    return {_pair(tuned): {key: value for key, value in tuned.tuned.items() if key in space}}


def _model_settings(
    cells: Sequence[Cell], model_row: str, trials: int, execution: Execution
) -> Starts:
    first = [Search(cell, [_groups(cell)[0]]) for cell in cells if cell.label == model_row]
    if not first:
        raise unknown("row in model_tuned_for", model_row, {cell.label for cell in cells})
    if lacking := {_pair(cell) for cell in cells if cell.row} - {_pair(s.cell) for s in first}:
        dataset, model = min(lacking)
        raise InputError(f"{model_row}, which tunes the model, cannot run {model} on {dataset}.")
    _try(first, trials, execution, _always)
    return {_pair(search.cell): search.searched() for search in first}


def _pair(cell: Cell) -> tuple[str, str]:
    return cell.dataset, cell.model


def _try(searches: list[Search], trials: int, execution: Execution, go_on: GoOn) -> None:
    # Trials are kept apart from the results, so that no report shows them.
    execution = replace(execution, store=execution.store.trials)
    for number in range(1, trials + 1):
        asked = [(search, jobs) for search in searches if (jobs := search.ask())]
        if not asked:
            break
        note(f"Trial {number} of {trials}")
        to_run = [search.pruned(jobs) for search, jobs in asked]
        records = {r.id: r for r in execution.run([job for jobs in to_run for job in jobs])}
        for (search, jobs), ran in zip(asked, to_run, strict=True):
            search.tell(jobs, [records[job.id] for job in ran])
            for lost in (trial for trial in search.tried.values() if trial is not search.best):
                for run_id in lost.ran.values():
                    execution.store.folder(run_id).checkpoint.unlink(missing_ok=True)
        if not go_on([*records.values()]):
            break


def _hand_on(search: Search, trials: RunStore, results: RunStore) -> None:
    """The best trial's last checkpoint becomes that of the same run, which then only tests."""
    resumes = not plug_ins_of(search.best.job.config)  # whose state a checkpoint may not hold
    for run_id, trial_id in search.best.ran.items():
        kept, folder = trials.folder(trial_id).checkpoint, results.folder(run_id)
        if resumes and kept.exists() and not folder.finished():
            with folder.claimed():
                kept.replace(folder.checkpoint)
        kept.unlink(missing_ok=True)


def winners_table(searches: Sequence[Search]) -> Table:
    lines, notes = [], []
    for search in searches:
        default, best = next(iter(search.tried.values())), search.best
        usual = default.job.config.flat()
        changes = [
            f"{key}={value}" for key, value in search.searched().items() if usual[key] != value
        ]
        none = "skipped" if search.skipped else "failed"
        scores = [none if t.score == FAILED else f"{100 * t.score:.2f}" for t in (default, best)]
        names = search.cell.name, search.cell.monitor, ", ".join(changes) or "none"
        lines.append([*names, str(len(search.tried)), *scores])
        if (winner := search.winner(by_cell=False)) and winner.at_edge:
            edges = ", ".join(winner.at_edge)
            notes.append(f"{search.cell.name}: more --trials would try {edges} further out.")
    lenders = {s.cell.dataset: s.cell.tuned_from for s in searches if s.cell.lent}
    notes += [f"On {d}, the first trial was the winner on {other}." for d, other in lenders.items()]
    first = "First" if lenders else "Default"
    header = ["Cell", "Metric", "Changes", "Trials", first, "Best"]
    return Table("Tuning: validation, percent", header, lines, notes, text_columns=3)
