"""The one training loop, for every task, model, sampler and device."""

import math
import time
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from negbench.errors import BrokenPartError, DivergedError, InputError
from negbench.kernels.embedding.adam import Adam
from negbench.kernels.memory import FreedMemory
from negbench.losses.negatives import Negatives
from negbench.models.base import Model
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.results.config import Training
from negbench.results.record import Epoch, Metrics
from negbench.samplers.base import Sampler
from negbench.tasks.base import Task
from negbench.training.checkpoint import State, restore, save
from negbench.training.diagnostics import STEPS_BETWEEN_PROBES, Probe, shares
from negbench.training.hardware import default_generator, wait_for, without_denormals
from negbench.training.replay import Replay

SECONDS_BETWEEN_CHECKPOINTS = 10.0


def as_ranked(scorer: View, settings: Training | None) -> View:
    return scorer.by_cosine() if settings and settings.rank_by == "cosine" else scorer


class Trainer:
    def __init__(
        self,
        task: Task[Any],
        model: Model,
        sampler: Sampler,
        settings: Training,
        order: torch.Generator,
        replayed: bool = False,
    ) -> None:
        self.task, self.model, self.sampler, self.settings = task, model, sampler, settings
        self.order = order  # apart from the sampler's, so that its draws do not reorder the batches
        self.optimiser = Adam(
            [*model.parameters(), *sampler.co_trained_parameters()],
            settings.lr,
            settings.weight_decay,
            lent=model.tables(),
            momentum=settings.momentum,
        )
        self.state = State(
            nn.ModuleDict({"model": model, "sampler": sampler}),
            [self.optimiser, *sampler.all_optimisers()],
            [order, sampler.generator, default_generator(task.device)],
        )
        self.replay = Replay(self._step, sampler.generator) if replayed else None
        self.probe = Probe(task, sampler.leaves_positives_in)
        steps = task.steps_per_epoch(settings.batch_size)
        self.probe_every = STEPS_BETWEEN_PROBES * (1 + steps // 100)
        self.freed_memory = FreedMemory()
        # An epoch's figures stay on the device, and are read once at its end.
        self.losses: list[Tensor] = []
        self.counts: list[Tensor] = []  # of each positive's negatives
        self.probed: list[float] = []

    def fit(
        self,
        checkpoint: Path,
        on_epoch: Callable[[State], None],
        keep: bool = False,
        epochs: int | None = None,
    ) -> None:
        """Trains until validation stops improving, and leaves the model at its best epoch.

        With `keep`, the checkpoint is that of the end. Given `epochs`, it trains for so many and
        never looks at the validation pairs.
        """
        state = self.state
        restore(state, checkpoint)
        due = time.monotonic() + SECONDS_BETWEEN_CHECKPOINTS
        while len(state.progress.history) < epochs if epochs else not self._finished():
            self.run_epoch(validated=not epochs)
            on_epoch(state)
            if (started := time.monotonic()) >= due:
                save(state, checkpoint)
                # A large model is saved less often, so that saving stays a small part of the run.
                pause = SECONDS_BETWEEN_CHECKPOINTS * max(1, 2 * (time.monotonic() - started))
                due = time.monotonic() + pause
        self.freed_memory.keep(False)
        if keep:
            save(state, checkpoint)
        if not epochs:
            self.model.load_state_dict(state.best_weights)

    def _finished(self) -> bool:
        progress = self.state.progress
        epoch = len(progress.history)
        if not epoch or progress.history[-1].valid is None:
            return False
        stale = epoch - max(progress.best_epoch, self.sampler.protected_epochs)
        if epoch >= self.settings.epochs or stale >= self.settings.patience:
            return True
        return self.settings.to_beat is not None and self._best_hope() < self.settings.to_beat

    def _best_hope(self) -> float:
        """The score after five more stretches like the last `patience` epochs, and 5% on top.

        Progress is judged, not standing, and generously: uniform negatives learn slowly and in
        fits, so a stricter rule would cut them short and flatter the hard samplers.
        """
        progress, settings = self.state.progress, self.settings
        earlier = progress.history[: -settings.patience]
        # A slow start lingers at the score of popularity, and looks like no progress at all.
        if len(earlier) < self.sampler.protected_epochs + 2 * settings.patience:
            return math.inf
        before = max((e.valid[settings.monitor] for e in earlier if e.valid), default=-math.inf)
        return 1.05 * (progress.best_score + 5 * (progress.best_score - before))

    def run_epoch(self, validated: bool = True) -> None:
        progress, settings, sampler = self.state.progress, self.settings, self.sampler
        epoch = len(progress.history) + 1
        started, probing = time.perf_counter(), progress.probe_seconds
        batches = self.task.batches(sampler.start_epoch(epoch - 1), settings, self.order)
        progress.sample_seconds += time.perf_counter() - started
        loss = self._optimise(batches)
        trained = time.perf_counter()
        self.state.modules.eval()
        view = None
        # This encoding is part of what a sampler costs only if it looks at it.
        if type(sampler).end_epoch is not Sampler.end_epoch:
            with torch.no_grad():
                view = self.model.encode()
                sampler.end_epoch(sampler.as_trained(view))
            wait_for(self.task.device)
            progress.sample_seconds += time.perf_counter() - trained
            trained = time.perf_counter()
        progress.train_seconds += trained - started - (progress.probe_seconds - probing)

        valid, tracked = None, {}
        if validated and (epoch % settings.eval_every == 0 or epoch == settings.epochs):
            tracked = self._monitored(view)
            valid = tracked.pop("valid")
            progress.evaluate_seconds += time.perf_counter() - trained
            if valid[settings.monitor] > progress.best_score:
                progress.best_score, progress.best_epoch = valid[settings.monitor], epoch
                self.state.best_weights = {k: v.clone() for k, v in self.model.state_dict().items()}
        progress.history.append(
            Epoch(
                epoch=epoch,
                loss=loss,
                seconds=progress.train_seconds,
                valid=valid,
                tracked=tracked,
                negatives=shares(self.probed),
            )
        )

    @torch.no_grad()
    def _monitored(self, view: View | None) -> Metrics:
        settings, metric = self.settings, self.settings.monitor
        view = as_ranked(view or self.model.encode(), settings)
        return {
            part: {metric: self.task.monitored(view, part, metric, settings.monitor_users)}
            for part in ("valid", *(self.task.tracked_parts if settings.track else ()))
        }

    def _learning_rate(self) -> float:
        settings, done = self.settings, len(self.state.progress.history)
        cosine = (1 + math.cos(math.pi * done / settings.epochs)) / 2
        return (
            settings.lr * self.sampler.lr_factor * (cosine if settings.schedule == "cosine" else 1)
        )

    def _optimise(self, batches: Iterable[Batch]) -> float:
        progress = self.state.progress
        self.state.modules.train()
        self.optimiser.param_groups[0]["lr"] = self._learning_rate()
        self.losses, self.counts = [], []
        with without_denormals(), self.replay.epoch() if self.replay else nullcontext():
            for batch in batches:
                self.step(batch)
                self.freed_memory.after_step()
        self.probed = self.probe.read()
        progress.probed = [a + b for a, b in zip(progress.probed, self.probed, strict=True)]
        counts = torch.cat(self.counts)
        counted = self.sampler.counted(counts)
        loss = (torch.cat(self.losses) * counted).sum().item()
        negatives, used = counts.sum(), counted.count_nonzero()
        if not math.isfinite(loss):
            raise DivergedError("the loss is not finite")
        if not used:
            raise InputError("There is no negative to draw: every candidate counts as a positive.")
        progress.positives += len(counts)
        progress.negatives += int(negatives)
        progress.positives_used += int(used)
        return float(loss / used)

    def step(self, batch: Batch) -> None:
        progress = self.state.progress
        probed = progress.steps % self.probe_every == 0
        if self.replay and not probed and len(batch) == self.settings.batch_size:
            rows, counts = self.replay(batch)
        else:
            rows, counts = self._step(batch, probed)
        self.losses.append(rows)
        self.counts.append(counts)
        progress.steps += 1

    def _step(self, batch: Batch, probed: bool = False) -> tuple[Tensor, Tensor]:
        """Gives each row's loss and number of negatives."""
        progress, sampler = self.state.progress, self.sampler
        original = batch.copy() if probed else None

        scorer = sampler.as_trained(self.model.encode(batch))
        started = time.perf_counter()
        negatives = sampler.sample(batch, scorer)
        sampled = time.perf_counter()
        rows = sampler.loss(batch, negatives, scorer)

        progress.sample_seconds += sampled - started
        if original is not None:
            started = time.perf_counter()
            self.probe.inspect(original, batch, negatives, scorer)
            progress.probe_seconds += time.perf_counter() - started
        return rows.detach(), self._descend(rows, batch, negatives, scorer)

    def _descend(self, rows: Tensor, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        """Down the mean of loss + l2 / 2 * norm, and the model's own penalty."""
        if rows.shape != batch.rows.shape:
            raise BrokenPartError(
                f"the loss must have a value a row, not the shape {[*rows.shape]}"
            )
        # A row without a negative has no weight. Weighing in the backward pass saves operations.
        counts = negatives.counts()
        terms, weights = [rows], [self.sampler.counted(counts) * (1 / len(batch))]
        if self.settings.l2:
            scorer.norms_are_read = False
            terms.append(negatives.squared_norm(batch, scorer))
            weights.append(rows.new_full((), self.settings.l2 / 2 / len(batch)))
        if scorer.penalty is not None:
            terms.append(scorer.penalty)
            weights.append(rows.new_ones(()))
        self.optimiser.descend(terms, weights)
        return counts

    def diagnostics(self) -> dict[str, float]:
        progress = self.state.progress
        epochs = len(progress.history)
        return {
            "negatives_per_epoch": progress.negatives / epochs,
            "negatives_per_positive": progress.negatives / progress.positives_used,
            "positives_skipped_per_epoch": (progress.positives - progress.positives_used) / epochs,
            **shares(progress.probed),
            # A GPU runs behind the clock, so the parts of its steps cannot be timed from here.
            **(
                {"seconds_sampling": progress.sample_seconds}
                if self.task.graph.edges.is_cpu
                else {}
            ),
            "seconds_diagnosing": progress.probe_seconds,
            **(loss.diagnostics() if (loss := self.sampler.context.loss) else {}),
            **self.sampler.diagnostics(),
        }
