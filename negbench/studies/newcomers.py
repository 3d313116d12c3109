"""Rows that a command adds to a study. They are tuned as the study's own rows were."""

from collections.abc import Sequence
from dataclasses import replace

from negbench.core.progress import note
from negbench.core.registry import SAMPLERS
from negbench.reporting.rows import STALE, TIMES, grouped
from negbench.studies import tuning
from negbench.studies.cell import Cell
from negbench.studies.executors.execution import Execution
from negbench.studies.search import Search
from negbench.studies.shipping import Shipment
from negbench.studies.study import Study


def _new(cells: Sequence[Cell], study: Study, count: int) -> list[Cell]:
    """They are the study's last `count` rows."""
    labels = {SAMPLERS.canonical(row.name) for row in study.samplers[-count:]}
    return [cell for cell in cells if cell.row in labels]


def _like_the_others(cells: Sequence[Cell], study: Study) -> tuple[int, tuning.Starts]:
    """The trials of the winners among these cells, and what they fix of each model."""
    lenders = (cell for cell in cells if cell.winner and cell.label == study.model_tuned_for)
    starts = {key: start for cell in lenders for key, start in tuning.model_settings(cell).items()}
    trials = (cell.winner.trials for cell in cells if cell.winner and cell.row)
    return max(trials, default=0), starts


def searched(
    cells: Sequence[Cell],
    tuned: Sequence[Cell],
    study: Study,
    count: int,
    trials: int | None,
    execution: Execution,
) -> list[Search]:
    """`tuned` are the same cells with the study's winners."""
    usual = {
        alike[0].dataset: _like_the_others(alike, study)[0]
        for alike in grouped(tuned, lambda cell: cell.dataset)
    }
    new = [replace(c, trials=usual[c.dataset] or c.trials) for c in _new(cells, study, count)]
    return tuning.tune(new, trials, execution, starts=_like_the_others(tuned, study)[1])


def with_newcomers_tuned(
    cells: Sequence[Cell], study: Study, count: int, execution: Execution
) -> list[Cell]:
    """Beside rows that have no winners, they keep their defaults too."""
    tuned: dict[str, Cell] = {}
    for alike in grouped(cells, lambda cell: [cell.dataset, cell.model]):
        trials, starts = _like_the_others(alike, study)
        if trials and (new := _new(alike, study, count)):
            tuned |= {c.name: c for c in tuning.with_winners(new, trials, execution, starts)}
    return [tuned.get(cell.name, cell) for cell in cells]


def answered(shipment: Shipment, study: Study, cells: Sequence[Cell]) -> list[Cell]:
    """The cells that need no training. Times compare on one machine only, so they always do."""
    timed = {study.metric, *(claim.metric for claim in study.claims)} & TIMES.keys()
    usable = [cell for cell in cells if not (timed or cell.metric in TIMES or cell.missing)]
    for cell in usable:
        reason = shipment.answering(cell, study.kinds_of_negatives[0])[1]
        if reason and reason.startswith(STALE):
            note(f"Training {cell.name}, whose shipped row is {reason}.")
    return [cell for cell in usable if shipment.settled(study, cell)]
