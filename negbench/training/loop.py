"""The one training loop, for every task, model, sampler and device."""

import math
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from negbench.errors import DivergedError, InputError
from negbench.models.base import Model
from negbench.models.view import View
from negbench.runs.config import Training
from negbench.runs.record import Epoch
from negbench.samplers.base import Sampler
from negbench.samplers.negatives import Batch
from negbench.tasks.base import Task
from negbench.training.checkpoint import State, restore, save

SECONDS_BETWEEN_CHECKPOINTS = 10.0


class Trainer:
    def __init__(
        self, task: Task, model: Model, sampler: Sampler, settings: Training, order: torch.Generator
    ) -> None:
        self.task, self.model, self.sampler, self.settings = task, model, sampler, settings
        self.order = order  # apart from the sampler's, so that samplers see the same batches
        modules = nn.ModuleDict({"model": model, "sampler": sampler})
        optimiser = torch.optim.Adam(
            modules.parameters(), settings.lr, weight_decay=settings.weight_decay, fused=True
        )
        self.state = State(modules, optimiser, {"order": order, "sampler": sampler.generator})

    def fit(self, checkpoint: Path, on_epoch: Callable[[State], None]) -> None:
        """Trains until validation stops improving, and leaves the model at its best epoch."""
        state = self.state
        restore(state, checkpoint)
        saved_at = time.monotonic()
        while not self._finished():
            self.run_epoch()
            if time.monotonic() - saved_at >= SECONDS_BETWEEN_CHECKPOINTS:
                save(state, checkpoint)
                saved_at = time.monotonic()
            on_epoch(state)
        self.model.load_state_dict(state.best_weights)

    def _finished(self) -> bool:
        progress = self.state.progress
        epoch = len(progress.history)
        if not epoch or progress.history[-1].valid is None:
            return False
        stale = epoch - progress.best_epoch
        return epoch >= self.settings.epochs or stale >= self.settings.patience

    def run_epoch(self) -> None:
        progress, settings = self.state.progress, self.settings
        epoch = len(progress.history) + 1
        started = time.perf_counter()
        loss = self.optimise(self.sampler.positives(epoch - 1))
        self.state.modules.eval()
        with torch.no_grad():
            view = self.model.encode()
            self.sampler.end_epoch(self._for_training(view))
        trained = time.perf_counter()
        progress.train_seconds += trained - started

        valid = None
        if epoch % settings.eval_every == 0 or epoch == settings.epochs:
            valid = self.task.evaluate(view, "valid", [settings.monitor])
            progress.evaluate_seconds += time.perf_counter() - trained
            if valid[settings.monitor] > progress.best_score:
                progress.best_score, progress.best_epoch = valid[settings.monitor], epoch
                self.state.best_weights = {k: v.clone() for k, v in self.model.state_dict().items()}
        progress.history.append(
            Epoch(epoch=epoch, loss=loss, seconds=progress.train_seconds, valid=valid)
        )

    def optimise(self, pairs: Tensor) -> float:
        """One pass over the pairs. Totals stay on the device, and are read once at the end."""
        self.state.modules.train()
        totals = torch.zeros(3, dtype=torch.float64, device=pairs.device)
        shuffled = torch.randperm(len(pairs), generator=self.order, device=pairs.device)
        for rows in shuffled.split(self.settings.batch_size):
            totals += self.step(Batch.of(pairs, rows))
        loss, negatives, used = totals.tolist()
        if not math.isfinite(loss):
            raise DivergedError("the loss is not finite")
        if not used:
            raise InputError("There is no negative to draw: every candidate is a training pair.")
        self.state.progress.negatives += int(negatives)
        self.state.progress.positives += int(used)
        self.state.progress.positives_skipped += len(pairs) - int(used)
        return float(loss / used)

    def step(self, batch: Batch) -> Tensor:
        """Returns the summed loss, the number of negatives, and of positives that had one."""
        view = self._for_training(self.model.encode())
        negatives = self.sampler.sample(batch, view)
        counts = negatives.valid.sum(1)
        used = counts > 0
        loss = (self.sampler.loss(batch, negatives, view) * used).sum()
        objective = loss
        if self.settings.l2:
            objective = loss + self.settings.l2 / 2 * negatives.squared_norm(batch, view)
        self.state.optimiser.zero_grad()
        (objective / len(batch)).backward()
        self.state.optimiser.step()
        return torch.stack([loss.detach().double(), counts.sum().double(), used.sum().double()])

    def _for_training(self, view: View) -> View:
        loss = self.sampler.context.loss
        return view.by_cosine() if loss and loss.by_cosine else view
