"""How long a run will take, from a moment of its training."""

import time
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any

from torch import Tensor

from negbench.models.batch import Batch
from negbench.results.config import RunConfig, Training
from negbench.tasks.base import Task
from negbench.training.assembly import build_trainer
from negbench.training.checkpoint import Progress
from negbench.training.hardware import wait_for

_SECONDS_OF_STEPS = 0.15
_USUAL_PATIENCES = 3.5  # the median run of the shipped tables stops after about so many


def usual_epochs(settings: Training) -> int:
    return min(settings.epochs, round(_USUAL_PATIENCES * settings.patience))


def time_left(settings: Training, progress: Progress) -> float:
    done, best = len(progress.history), progress.best_epoch
    end = best + settings.patience
    if done - best < settings.patience / 2:  # it is still improving
        end = max(usual_epochs(settings), end + best // 3)
    end = min(end, settings.epochs)
    return max(end - done, 0) * (progress.train_seconds + progress.evaluate_seconds) / done


@dataclass(frozen=True)
class Pace:
    setup: float  # seconds, as is an epoch's with its share of validation
    epoch: float

    def seconds(self, epochs: float) -> float:
        return self.setup + epochs * self.epoch


def pace_of(task: Task[Any], config: RunConfig) -> Pace:
    """Trains a model of its own for a few steps, and validates it once."""
    assert config.training
    skipped = 0.0  # the seconds that the rest of the epoch would have taken

    def first_batches(positives: Tensor, *more: Any) -> Iterator[Batch]:
        nonlocal skipped
        left, timed, started = len(positives), 0, 0.0
        for batch in task.batches(positives, *more):
            yield batch
            wait_for(task.device)
            left -= len(batch)
            timed += len(batch) * bool(started)  # the first step warms up
            started = started or time.perf_counter()
            if timed and (spent := time.perf_counter() - started) > _SECONDS_OF_STEPS:
                skipped = spent * left / timed
                return

    short: Any = copy(task)
    short.batches = first_batches
    once = config.training.model_copy(update={"epochs": 1})
    trainer = build_trainer(short, config.model_copy(update={"training": once}), seed=0)
    progress = trainer.state.progress
    setup = progress.train_seconds
    trainer.run_epoch()
    validating = progress.evaluate_seconds / config.training.eval_every
    return Pace(setup, progress.train_seconds - setup + skipped + validating)
