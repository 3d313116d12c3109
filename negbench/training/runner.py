"""From a config to a stored record: reuse it, resume it, or train it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import numpy as np
import torch

from negbench.errors import DivergedError, InputError
from negbench.files import NewerFormatError
from negbench.models.base import Model
from negbench.models.view import Ranking
from negbench.progress import note, progress_bar
from negbench.runs.config import Choice, RunConfig
from negbench.runs.identity import code_digest, run_id
from negbench.runs.record import Floor, Metrics, Record, SplitInfo
from negbench.runs.registry import LOSSES, MODELS, SAMPLERS, Registry
from negbench.runs.store import RunFolder, RunStore
from negbench.samplers.base import Context
from negbench.tasks.base import Task
from negbench.training.checkpoint import State, write_tensors
from negbench.training.hardware import default_generator, environment
from negbench.training.loop import Trainer

WEIGHTS_FORMAT = 1


def build(registry: Registry, choice: Choice, *arguments: object) -> Any:
    kind = registry.load(choice.name)
    return kind(kind.Config.parse(choice.name, choice.settings), *arguments)


def build_trainer(task: Task, config: RunConfig, seed: int) -> Trainer:
    assert config.sampler and config.loss and config.training
    initial, order, sampling = map(int, np.random.SeedSequence(seed).generate_state(3))
    torch.manual_seed(initial)
    model: Model = build(MODELS, config.model, task.graph).to(task.device)
    loss = None if SAMPLERS.load(config.sampler.name).own_loss else build(LOSSES, config.loss)
    generator = torch.Generator(task.device).manual_seed(sampling)
    sampler = build(SAMPLERS, config.sampler, Context(task.graph, generator, loss, model.width))
    trainer = Trainer(
        task,
        model,
        sampler.to(task.device),
        config.training,
        torch.Generator(task.device).manual_seed(order),
    )
    trainer.state.generators["dropout"] = default_generator(task.device)
    return trainer


def score(task: Task, model: Model | Ranking, metrics: Sequence[str]) -> Metrics:
    if isinstance(model, Model):
        with torch.no_grad():
            model = model.eval().encode()
    return {part: task.evaluate(model, part, metrics) for part in ("valid", "test")}


def floor_of(task: Task, metrics: Sequence[str]) -> Floor:
    reference = build(MODELS, Choice(name=task.floor), task.graph)
    return Floor(model=task.floor, metrics=score(task, reference, metrics))


@dataclass
class Runner:
    """Runs configs on one split."""

    task: Task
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
            folder.write(record)
            folder.checkpoint.unlink(missing_ok=True)
        return record

    def _blank(self, config: RunConfig, seed: int | None) -> Record:
        device, data = self.task.device, self.data
        return Record(
            id=run_id(config, data.dataset, data.id, seed, device.type, code_digest()),
            status="done",
            dataset=data.dataset,
            split=data.id,
            model=config.model.name,
            sampler=config.sampler.name if config.sampler else None,
            loss=config.loss.name if config.loss else None,
            seed=seed,
            config=config,
            data=data,
            environment=environment(device),
            created=datetime.now(UTC).isoformat(),
        )

    def _complete(self, record: Record, folder: RunFolder) -> None:
        metrics = self.task.default_metrics
        model: Model | Ranking
        if training := record.config.training:
            metrics = list(dict.fromkeys([*metrics, training.monitor]))
            model = self._train(record, folder)
        else:
            started = time.perf_counter()
            model = build(MODELS, record.config.model, self.task.graph)
            record.seconds["train"] = time.perf_counter() - started
        started = time.perf_counter()
        record.metrics = score(self.task, model, metrics)
        record.seconds["evaluate"] += time.perf_counter() - started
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
        record.diagnostics = {
            "negatives_per_epoch": progress.negatives / record.epochs,
            "negatives_per_positive": progress.negatives / progress.positives,
            "positives_skipped_per_epoch": progress.positives_skipped / record.epochs,
        } | trainer.sampler.diagnostics()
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
