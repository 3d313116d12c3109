"""How long a run will take, from a moment of its training."""

import time
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from statistics import median_low
from typing import Any

from torch import Tensor

from negbench.models.batch import Batch
from negbench.results.config import RunConfig, Training
from negbench.tasks.base import Task
from negbench.training.assembly import build_trainer
from negbench.training.checkpoint import Progress
from negbench.training.hardware import wait_for

_SECONDS_OF_STEPS, _FEWEST_STEPS = 0.15, 6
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
    steps: list[tuple[float, int]] = []  # the seconds and the pairs of each
    pairs = 0

    def first_batches(positives: Tensor, *more: Any) -> Iterator[Batch]:
        nonlocal pairs
        pairs = len(positives)
        for batch in task.batches(positives, *more):
            started = time.perf_counter()
            yield batch
            wait_for(task.device)
            steps.append((time.perf_counter() - started, len(batch)))
            spent = sum(seconds for seconds, _ in steps[1:])
            if spent > _SECONDS_OF_STEPS * (1 if len(steps) >= _FEWEST_STEPS else 10):
                return

    short: Any = copy(task)
    short.batches = first_batches
    once = config.training.model_copy(update={"epochs": 1})
    trainer = build_trainer(short, config.model_copy(update={"training": once}), seed=0)
    progress = trainer.state.progress
    setup = progress.train_seconds
    trainer.run_epoch()
    validating = progress.evaluate_seconds / config.training.eval_every
    between_steps = progress.train_seconds - setup - sum(seconds for seconds, _ in steps)
    # The first steps compile and ask for memory, which takes many times as long.
    stepping = pairs * median_low(seconds / size for seconds, size in steps[len(steps) // 2 :])
    return Pace(setup, max(between_steps, 0) + stepping + validating)
