"""A cell of a study, and the jobs that fill it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from negbench.core.overrides import Overrides
from negbench.core.registry import MODELS
from negbench.data.request import DataRequest
from negbench.reporting.rows import label_of
from negbench.results.config import RunConfig
from negbench.results.identity import revisions_of
from negbench.results.record import Tuning
from negbench.results.split_info import SplitInfo
from negbench.studies.configs import SplitFacts, has_validated_defaults, resolve
from negbench.studies.parts import Part, Parts
from negbench.studies.winners import StoredSettings, Winner
from negbench.training.job import Job


@dataclass(frozen=True)
class Options:
    """What a command adds to its study."""

    device: str
    preset: str | None = None
    stored: StoredSettings = field(default_factory=StoredSettings)  # may cover other methods too
    typed: Overrides = field(default_factory=dict)  # all of which must be used
    missing_data_is_fatal: bool = True
    fetch: bool = True
    borrowed: StoredSettings = field(default_factory=StoredSettings)  # from the study `tuned_in`
    # Stands in for the data, for a plan that only looks results up.
    known_splits: Callable[[list[DataRequest]], list[tuple[SplitInfo, SplitFacts]]] | None = None


@dataclass(frozen=True)
class Cell:
    """One model and one row on one dataset: a job for each split and seed."""

    dataset: str  # these three are labels
    model: str
    row: str  # empty for a reference model
    point: dict[str, Any]  # its values of the row's sweep
    metric: str | None
    methods: tuple[str, str, str | None]  # the names of the model, the sampler and any chosen loss
    layers: tuple[Overrides, ...]
    splits: Sequence[tuple[SplitInfo, SplitFacts]]
    seeds: Sequence[int]
    options: Options
    missing: str | None = None  # why it has no runs
    tuned: Overrides = field(default_factory=dict)  # under every layer that the user wrote
    winner: Winner | None = None  # where `tuned` came from
    unasked: bool = False  # a reference that its table shows only if it is the best one
    trials: int = 1  # its budget for tuning
    tuned_from: str | None = None  # the dataset whose winner its search starts from
    lent: Winner | None = None  # that winner
    steps: Sequence[dict[str, float]] = ()  # that its search takes before any random trial

    @property
    def label(self) -> str:
        return label_of(self.row or self.model, self.point)

    @property
    def name(self) -> str:
        return " / ".join([self.dataset, *([self.model] if self.row else []), self.label])

    def parts(self) -> Parts:
        if not self.row:
            return Parts(Part.named(MODELS, self.methods[0]))
        return Parts.named(self.splits[0][0].task, *self.methods)

    def with_lender(self, winners: Sequence[Winner]) -> "Cell":
        """With the last of these that was tuned for the same cell of `tuned_from`."""
        if not (self.tuned_from and self.splits):
            return self
        name = replace(self, dataset=self.tuned_from).name
        methods = self.methods[0], self.methods[1] * bool(self.row)
        loss = self.jobs()[0].config.loss
        alike = (w for w in reversed(winners) if w.cell == name and w.is_for(*methods))
        found = next((w for w in alike if w.has_loss(loss.name if loss else "")), None)
        return replace(self, lent=found or self.lent)

    @property
    def is_tuned(self) -> bool:
        """For today's revisions of its parts."""
        tuning = self.jobs()[0].tuning if self.winner else None
        return bool(tuning and not tuning.stale)

    @property
    def monitor(self) -> str:
        """The validation metric that it is judged by."""
        if training := self.jobs()[0].config.training:
            return training.monitor
        return self._asked_monitor(self.splits[0][1])

    def _asked_monitor(self, facts: SplitFacts) -> str:
        asked = [str(layer["monitor"]) for layer in self.layers if "monitor" in layer]
        return facts.check_metric(asked[-1]) if asked else facts.monitor

    def fixed(self) -> list[str]:
        """The settings that the user or the study gave."""
        return list(self.parts().merged([], self.layers))

    def jobs(self) -> list[Job]:
        return list(self._jobs)

    @cached_property
    def _jobs(self) -> list[Job]:
        jobs = []
        for info, facts in self.splits:
            layers = [self.tuned, *self.layers]
            config, obstacle = resolve(facts, *self.methods, self.options.preset, layers)
            seeds: Sequence[int | None] = self.seeds if config.training else (None,)
            tuning = self._tuning(info.task, config) if config.training or self.winner else None
            monitor = [] if self.row or obstacle else [self._asked_monitor(facts)]
            also = tuple(name for name in monitor if name not in facts.metrics)
            jobs += [
                Job(info, config, seed, self.options.device, obstacle, tuning=tuning, also=also)
                for seed in seeds
            ]
        return jobs

    def _tuning(self, task: str, config: RunConfig) -> Tuning | None:
        if self.winner:
            stale = self.winner.predates(revisions_of(task, config))
            return Tuning(source="tuned", trials=self.winner.trials, stale=stale)
        if self.options.preset == "paper":
            return None
        validated = has_validated_defaults(self.parts())
        return Tuning(source="validated defaults" if validated else "unvalidated defaults")
