"""Keeping a comparison within a time, with the same trials and the same limit for every method."""

import json
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import fmean

from negbench.core.files import digest, read_document, write_atomically
from negbench.core.progress import duration, note
from negbench.errors import DamagedError, InputError
from negbench.results.config import Training
from negbench.results.identity import plug_ins_of
from negbench.results.record import Record
from negbench.studies.cell import Cell
from negbench.studies.executors.execution import Execution
from negbench.studies.forecast import reference_seconds
from negbench.training.pace import Pace, usual_epochs

_FORMAT = 1
_FEWEST_TRIALS = 3  # that are worth a limit on the epochs
_SHARE_OF_A_REFERENCE = 0.25  # of the budget, for its trial and its final fit
Limits = dict[str, int]  # by label: the most epochs, or 0 for a row that is left out


class Budget:
    def __init__(self, seconds: float, execution: Execution) -> None:
        self.seconds, self.execution = seconds, execution
        self.left_out: list[str] = []
        self._started = self._last = time.monotonic()
        self._rounds: list[float] = []
        self._final_rounds = 0.0

    def fitted(self, cells: Sequence[Cell], named: Collection[str], trials: int) -> list[Cell]:
        """Less what is too slow, unless it was `named`, and with limits on the epochs."""
        jobs = [cell.jobs() for cell in cells]
        plug_in = any(plug_ins_of(own[0].config) for own in jobs)  # its best trial is run again
        self._final_rounds = max(map(len, jobs)) - 1 + plug_in
        # Timings vary, and other limits would be other runs, so a repeated command keeps these.
        key = digest([[own[0].id for own in jobs], self.seconds, trials, self.execution.jobs])
        path = self.execution.store.budgets / f"{key}.json"
        limits = None
        with suppress(FileNotFoundError, DamagedError):
            limits = read_document(path, _FORMAT).get("limits")
        if limits is None:
            limits = self._limits(cells, named, trials)
            write_atomically(path, json.dumps({"format": _FORMAT, "limits": limits}))
        self.left_out = [label for label, epochs in limits.items() if not epochs]
        self._last = time.monotonic()
        return [
            replace(cell, layers=(*cell.layers, {"epochs": limits[cell.label]}))
            if cell.label in limits
            else cell
            for cell in cells
            if cell.label not in self.left_out
        ]

    def _limits(self, cells: Sequence[Cell], named: Collection[str], trials: int) -> Limits:
        dropped, references, paces = {}, 0.0, {}
        for cell, job in ((cell, cell.jobs()[0]) for cell in cells if not cell.jobs()[0].obstacle):
            if job.config.training:
                if pace := self.execution.forecast.pace(job):
                    paces[cell.label] = pace, job.config.training
            elif 2 * (seconds := reference_seconds(job)) > _SHARE_OF_A_REFERENCE * self.seconds:
                dropped[cell.label] = 0
            else:
                references += seconds
        room = 0.9 * (self.seconds - self._gone) * min(self.execution.jobs, len(cells))

        def within(count: int) -> Limits:
            return _epochs(paces, (room - references * (count + 1)) / (count + self._final_rounds))

        for count in range(min(trials, _FEWEST_TRIALS), 0, -1):
            limits = within(count)
            if all(epochs >= usual_epochs(paces[label][1]) for label, epochs in limits.items()):
                break
        while len(paces) > 1 and (
            short := [k for k in limits if limits[k] < paces[k][1].patience and k not in named]
        ):
            slowest = min(short, key=limits.__getitem__)
            dropped[slowest], _ = 0, paces.pop(slowest)
            limits = within(1)
        if 0 in limits.values():
            epoch = sum(pace.seconds(settings.patience) for pace, settings in paces.values())
            least = self._gone + (2 * references + epoch * (1 + self._final_rounds)) / 0.9
            raise InputError(
                f"A budget of {duration(self.seconds)} is too small for this data. Give --budget "
                f"{least / 60 + 1:.0f}m or more."
            )
        return limits | dropped

    @property
    def _gone(self) -> float:
        return time.monotonic() - self._started

    def allows_another(self, records: Sequence[Record]) -> bool:
        """After a round of trials. Reused ones count with the time that they once took."""
        took, self._last = time.monotonic() - self._last, time.monotonic()
        spent = [(r.seconds["train"] + r.seconds["evaluate"], r.epochs > 0) for r in records]
        recorded = sum(seconds for seconds, _ in spent)
        self._rounds.append(max(took, recorded / min(self.execution.jobs, len(records))))
        # The final runs: each seed of what is trained, and each reference once.
        trained = sum(seconds for seconds, is_trained in spent if is_trained) / (recorded or 1)
        final = trained * self._final_rounds + (1 - trained)
        to_come = 1.15 * fmean(self._rounds) * (1 + final)
        if max(self._gone, sum(self._rounds)) + to_come <= self.seconds:
            return True
        note(f"The budget allows no trial after number {len(self._rounds)}.")
        return False


def _epochs(paces: Mapping[str, tuple[Pace, Training]], seconds: float) -> Limits:
    """Equal shares for a run of each. What one cannot use in all its epochs goes to the others."""
    limits: Limits = {}
    by_cost = sorted(paces, key=lambda k: paces[k][0].seconds(paces[k][1].epochs))
    for waiting, label in zip(range(len(paces), 0, -1), by_cost, strict=True):
        pace, settings = paces[label]
        epochs = max(0, min(settings.epochs, int((seconds / waiting - pace.setup) / pace.epoch)))
        seconds -= pace.seconds(epochs)
        limits |= {label: epochs} if epochs < settings.epochs else {}
    return limits
