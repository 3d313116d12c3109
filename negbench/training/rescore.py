"""Scoring a finished run again, with other metrics. Nothing in the store changes."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from math import isclose
from typing import Any

import torch

from negbench.core.plugins import running
from negbench.core.registry import MODELS, TASKS
from negbench.core.tensors import read_tensors
from negbench.data.splits.split import stored_split
from negbench.errors import DamagedError, InputError
from negbench.results.record import Record
from negbench.results.store import RunFolder
from negbench.results.user_sums import UserSums
from negbench.tasks.base import Task
from negbench.training.assembly import build, fitted_on, floor_of, judged


def rescore(
    folder: RunFolder, metrics: Sequence[str], negatives: str | None, device: torch.device
) -> tuple[Record, UserSums | None]:
    record = folder.read()
    with reopened(record, device) as task:
        return _rescored(record, folder, task, metrics, negatives)


def task_of(record: Record, device: torch.device) -> Task[Any]:
    split = stored_split(record.split)
    if split is None:
        raise InputError(
            f"Split {record.split} of {record.dataset} is not under NEGBENCH_HOME. Make it again "
            "with 'negbench split' and the data options of the run."
        )
    task: Task[Any] = TASKS.load(split.task)(split, device)
    return task


@contextmanager
def reopened(record: Record, device: torch.device) -> Iterator[Task[Any]]:
    """The task of a finished run, with any plug-in model ready to be built."""
    if record.status != "done":
        raise InputError(f"Run {record.id} {record.status} ({record.reason}), so it has no model.")
    plug_in = MODELS.plug_in(record.model)
    with running([plug_in]) if plug_in else nullcontext():
        yield task_of(record, device)


def _rescored(
    record: Record,
    folder: RunFolder,
    task: Task[Any],
    metrics: Sequence[str],
    negatives: str | None,
) -> tuple[Record, UserSums | None]:
    config = record.config
    models = dict.fromkeys(("valid", "test"), trained_model(record, folder, task))
    if config.refit:
        models["valid"] = trained_model(record, folder, task, "valid")
    if negatives:
        task = task.against(negatives)
        record.data.protocol["negatives"] = negatives
    kind = MODELS.load(record.config.model.name)
    usual = task.metrics_for(kind) if negatives else record.metrics["test"]
    names = list(map(task.metric_checker(), metrics or usual))

    started = time.perf_counter()
    valid = task.evaluate(judged(task, config, models["valid"], "valid"), "valid", names)
    tested = task.test(judged(task, config, models["test"], "test"), names)
    record.metrics = {"valid": valid, "test": tested.metrics}
    record.seconds["evaluate"] = time.perf_counter() - started
    record.floor = floor_of(task, names, config.refit)
    return record, UserSums.of({name: v.cpu().numpy() for name, v in tested.per_user.items()})


def trained_model(record: Record, folder: RunFolder, task: Task[Any], part: str = "test") -> Any:
    """The model that was scored on `part`. With `refit` there is one for each."""
    config = record.config
    path = folder.weights_before_refit if config.refit and part == "valid" else folder.weights
    model = build(MODELS, config.model, fitted_on(task, config, part).graph)
    if not config.training:
        return model
    try:
        weights, _ = read_tensors(path)
    except DamagedError as error:
        raise InputError(f"{error} Train the run again with --force.") from error
    misfit = InputError(f"{path} does not fit today's {record.model}. Train the run again.")
    try:
        model.to(task.device).load_state_dict(weights)
    except RuntimeError as error:
        raise misfit from error
    # An edit may have changed what the same weights compute.
    if MODELS.plug_in(record.model) and not (config.refit and part == "test"):
        monitor = config.training.monitor
        today = task.evaluate(judged(task, config, model, "valid"), "valid", [monitor])[monitor]
        if not isclose(today, record.metrics["valid"][monitor], rel_tol=0.01):
            raise misfit
    return model
