"""From a config to a stored record: reuse it, resume it, or train it."""

import time
import traceback
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from negbench.errors import DivergedError, InputError
from negbench.files import NewerFormatError
from negbench.models.base import Model
from negbench.progress import note, progress_bar
from negbench.runs.config import RunConfig
from negbench.runs.identity import code_digest, run_id
from negbench.runs.record import Floor, Record, SplitInfo
from negbench.runs.registry import MODELS
from negbench.runs.store import RunFolder, RunStore
from negbench.tasks.base import Task
from negbench.training.assembly import build, build_trainer, floor_of, judged, score
from negbench.training.checkpoint import State, write_tensors
from negbench.training.hardware import environment

WEIGHTS_FORMAT = 1


@dataclass
class Runner:
    """Runs configs on one split."""

    task: Task[Any]
    data: SplitInfo
    store: RunStore
    force: bool = False

    @cached_property
    def floor(self) -> Floor:
        return floor_of(self.task, self.task.default_metrics)

    def run(self, config: RunConfig, seed: int | None, obstacle: str | None = None) -> Record:
        record = self._blank(config, seed)
        if obstacle:
            return record.model_copy(update={"status": "skipped", "reason": obstacle})
        folder = self.store.folder(record.id)
        with folder.claimed():
            if self.force:
                folder.checkpoint.unlink(missing_ok=True)
            elif finished := _finished(folder):
                return finished.model_copy(update={"reused": True})
            try:
                self._complete(record, folder)
            except DivergedError as error:
                record.status, record.reason = "failed", f"diverged: {error}"
            except InputError as error:
                record.status, record.reason = "skipped", str(error)
                return record
            except OSError:
                raise  # a full disk is no result of the run, and its checkpoint must stay
            except Exception as error:
                traceback.print_exc()  # most likely in the user's own sampler
                record.status, record.reason = "failed", f"{type(error).__name__}: {error}"
            folder.write(record)
            folder.checkpoint.unlink(missing_ok=True)
        return record

    def _blank(self, config: RunConfig, seed: int | None) -> Record:
        device, data, code = self.task.device, self.data, code_digest(config)
        return Record(
            id=run_id(config, data.dataset, data.id, seed, device.type, code),
            status="done",
            dataset=data.dataset,
            split=data.id,
            model=config.model.name,
            sampler=config.sampler.name if config.sampler else None,
            loss=config.loss.name if config.loss else None,
            seed=seed,
            config=config,
            data=data,
            environment=environment(device, code),
            created=datetime.now(UTC).isoformat(),
        )

    def _complete(self, record: Record, folder: RunFolder) -> None:
        metrics, choice = self.task.default_metrics, record.config.model
        if training := record.config.training:
            metrics = list(dict.fromkeys([*metrics, training.monitor]))
            model = self._train(record, folder)
        else:
            started = time.perf_counter()
            model = build(MODELS, choice, self.task.graph)
            record.seconds["train"] = time.perf_counter() - started
        started = time.perf_counter()
        record.metrics = score(self.task, choice, model, metrics)
        scored = time.perf_counter()
        record.seconds["evaluate"] += scored - started
        record.diagnostics |= self.task.breakdown(judged(self.task, choice, model, "test"))
        probing = record.diagnostics.get("seconds_diagnosing", 0)
        record.diagnostics["seconds_diagnosing"] = probing + time.perf_counter() - scored
        record.floor = self.floor

    def _train(self, record: Record, folder: RunFolder) -> Model:
        assert record.seed is not None
        trainer = build_trainer(self.task, record.config, record.seed)
        settings = trainer.settings
        try:
            with progress_bar(record.title, settings.epochs) as update:
                trainer.fit(
                    folder.checkpoint,
                    lambda state: update(
                        len(state.progress.history), _status(state, settings.monitor)
                    ),
                )
        finally:
            progress = trainer.state.progress
            record.epochs, record.history = len(progress.history), progress.history
            record.seconds = {
                "train": progress.train_seconds,
                "evaluate": progress.evaluate_seconds,
            }
        record.best_epoch = progress.best_epoch
        record.diagnostics = trainer.diagnostics()
        record.remarks = trainer.sampler.remarks(progress.best_epoch)
        write_tensors(folder.weights, trainer.model.state_dict(), format=str(WEIGHTS_FORMAT))
        return trainer.model


def _status(state: State, monitor: str) -> str:
    progress = state.progress
    best = f", best valid {monitor} {progress.best_score:.2%}" if progress.best_epoch else ""
    return f"epoch {len(progress.history)}{best}"


def _finished(folder: RunFolder) -> Record | None:
    if not folder.record.exists():
        return None
    try:
        record = folder.read()
    except NewerFormatError:
        raise
    except InputError as error:
        note(f"{error} Running it again.")
        return None
    return record if record.status == "done" else None
