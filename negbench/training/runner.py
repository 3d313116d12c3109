"""From a job to a stored record: reuse it, resume it, or train it."""

import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from math import isfinite
from pathlib import Path
from typing import Any

import torch

from negbench.core.inputs import watching
from negbench.core.plugins import running
from negbench.core.progress import duration, foretell, progress_bar
from negbench.core.registry import MODELS, TASKS
from negbench.core.tensors import write_tensors
from negbench.data.splits.split import Split
from negbench.errors import BrokenPartError, DivergedError, InputError, WriteError
from negbench.models.base import Model
from negbench.results.identity import code_digest, plug_ins_of
from negbench.results.record import Record
from negbench.results.store import RunFolder, RunStore
from negbench.tasks.base import Task
from negbench.training.assembly import build, build_trainer, floor_of, judged
from negbench.training.checkpoint import State
from negbench.training.hardware import environment
from negbench.training.job import Job
from negbench.training.pace import time_left


class Runner:
    """Runs jobs on one split."""

    def __init__(self, split: Split, device: str) -> None:
        self.task: Task[Any] = TASKS.load(split.task)(split, torch.device(device))
        self.floor = cache(partial(floor_of, self.task))

    def run(self, job: Job, store: RunStore) -> Record:
        record = job.record(environment(self.task.device), status="done")
        folder = store.folder(job.id)
        with folder.claimed():
            if not folder.retraining.exists() and (finished := folder.finished()):
                return finished
            try:
                with with_plug_ins(job, record, folder):
                    self._complete(job, record, folder)
            except (DivergedError, BrokenPartError) as error:
                prefix = "diverged: " * isinstance(error, DivergedError)
                record.status, record.reason = "failed", f"{prefix}{error}"
            except InputError as error:
                record.status, record.reason = "skipped", str(error)
                return record
            except WriteError:
                raise
            except (Exception, SystemExit) as error:
                if _is_interrupt(error):
                    raise KeyboardInterrupt from error
                traceback.print_exc()  # most likely in the user's own code
                record.status, record.reason = "failed", f"{type(error).__name__}: {error}"
                folder.write(record)
                return record  # memory may be free next time, so the checkpoint stays
            folder.write(record)
            if job.tested:  # a trial that wins is handed on
                folder.drop_checkpoints()
        return record

    def _complete(self, job: Job, record: Record, folder: RunFolder) -> None:
        task, config = self.task, job.config
        metrics = (*task.metrics_for(MODELS.load(config.model.name)), *job.also)
        if training := config.training:
            metrics = tuple(dict.fromkeys([*metrics, training.monitor]))
        whole = task.refitting if config.refit else None
        kept = config.refit or not job.tested
        model = self._train(record, folder, kept) if training else _fitted(task, record)

        started = time.perf_counter()
        record.metrics["valid"] = task.evaluate(
            judged(task, config, model, "valid"), "valid", metrics
        )
        if not job.tested:
            return
        record.seconds["evaluate"] += time.perf_counter() - started
        if training:
            write_tensors(
                folder.weights_before_refit if whole else folder.weights, model.state_dict()
            )
        if whole:
            model = _refitted(whole, record, folder) if training else _fitted(whole, record)

        started = time.perf_counter()
        tested = task.test(judged(task, config, model, "test"), metrics)
        record.seconds["evaluate"] += time.perf_counter() - started
        record.metrics["test"], record.floor = tested.metrics, self.floor(metrics, config.refit)
        record.diagnostics |= tested.breakdown
        if tested.per_user:
            write_tensors(folder.users, tested.per_user)

    def _train(self, record: Record, folder: RunFolder, keep: bool) -> Model:
        assert record.seed is not None
        trainer = build_trainer(self.task, record.config, record.seed)
        monitor = trainer.settings.monitor

        def after_epoch(state: State) -> None:
            record.inputs.update(state.progress.inputs)  # of the epochs before a resumption
            state.progress.inputs = dict(record.inputs)
            done, status = _status(state, monitor)
            left = time_left(trainer.settings, state.progress)
            if done == 1:
                foretell(record.title, left)
            update(done, f"{status}, about {duration(left)} left")

        try:
            with progress_bar(record.title, trainer.settings.epochs) as update:
                trainer.fit(folder.checkpoint, after_epoch, keep)
        finally:
            progress = trainer.state.progress
            record.epochs, record.history = len(progress.history), progress.history
            record.seconds = {
                "train": progress.train_seconds,
                "evaluate": progress.evaluate_seconds,
            }
        record.best_epoch = progress.best_epoch
        figures = {name: float(value) for name, value in trainer.diagnostics().items()}
        record.diagnostics = {name: value for name, value in figures.items() if isfinite(value)}
        record.remarks = [
            *trainer.sampler.remarks(progress.best_epoch),
            *(f"{name} was {figures[name]}" for name in figures if name not in record.diagnostics),
        ]
        return trainer.model


def _fitted(task: Task[Any], record: Record) -> Any:
    started = time.perf_counter()
    reference = build(MODELS, record.config.model, task.graph)
    record.seconds["train"] += time.perf_counter() - started
    return reference


def _refitted(whole: Task[Any], record: Record, folder: RunFolder) -> Model:
    """Trained from the start, for the epochs that validation chose."""
    assert record.seed is not None and record.best_epoch
    trainer = build_trainer(whole, record.config, record.seed)
    with progress_bar(f"{record.title}, refit", record.best_epoch) as update:

        def after_epoch(state: State) -> None:
            update(len(state.progress.history), f"epoch {len(state.progress.history)}")

        trainer.fit(folder.refit_checkpoint, after_epoch, epochs=record.best_epoch)
    record.seconds["refit"] = trainer.state.progress.train_seconds
    record.seconds["train"] += record.seconds["refit"]
    write_tensors(folder.weights, trainer.model.state_dict())
    return trainer.model


@contextmanager
def with_plug_ins(job: Job, record: Record, folder: RunFolder) -> Iterator[None]:
    """Notes in the record what they read."""
    plug_ins = plug_ins_of(job.config).values()
    if not plug_ins:
        yield
        return
    if code_digest(job.data.task, job.config) != job.code:
        raise BrokenPartError("a plug-in's files changed while this command was running")
    named = {Path(value) for value in job.config.flat().values() if isinstance(value, str)}
    for plug_in in plug_ins:
        record.inputs.update(plug_in.read_in_runs)
        named |= plug_in.named
    try:
        with running(plug_ins), watching(record.inputs, folder.path, named=named):
            yield
    finally:
        for plug_in in plug_ins:
            plug_in.read_in_runs.update(record.inputs)


def _is_interrupt(error: BaseException | None) -> bool:
    """Ctrl-C inside compiled code comes out wrapped in a SystemError."""
    return error is not None and (
        isinstance(error, KeyboardInterrupt) or _is_interrupt(error.__context__)
    )


def _status(state: State, monitor: str) -> tuple[int, str]:
    progress = state.progress
    best = f", best valid {monitor} {progress.best_score:.2%}" if progress.best_epoch else ""
    return len(progress.history), f"epoch {len(progress.history)}{best}"
