"""One run that is wanted. It is small enough to send to another process or machine."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from negbench.core.files import digest
from negbench.results.config import RunConfig
from negbench.results.identity import code_digest
from negbench.results.record import Record, Tuning
from negbench.results.split_info import SplitInfo


@dataclass(frozen=True, eq=False)
class Job:
    data: SplitInfo
    config: RunConfig
    seed: int | None
    device: str  # "cpu" or "cuda"
    obstacle: str | None = None  # why it cannot run
    tested: bool = True  # false for a tuning trial, which is never scored on the test pairs
    tuning: Tuning | None = None
    also: tuple[str, ...] = ()  # metrics beyond the usual ones

    @cached_property
    def code(self) -> str:
        return code_digest(self.data.task, self.config)

    @cached_property
    def id(self) -> str:
        """The hash of all that decides the run's numbers."""
        config = self.config.model_dump(mode="json")
        data = self.data.dataset, self.data.id
        return digest([config, *data, self.seed, self.device, self.code, *self.also])

    def record(self, environment: dict[str, Any] | None = None, **outcome: Any) -> Record:
        config = self.config
        return Record(
            id=self.id,
            dataset=self.data.dataset,
            split=self.data.id,
            model=config.model.name,
            sampler=config.sampler.name if config.sampler else None,
            loss=config.loss.name if config.loss else None,
            seed=self.seed,
            config=config,
            tuning=self.tuning,
            data=self.data,
            environment={"code": self.code, "device": self.device} | (environment or {}),
            created=datetime.now(UTC).isoformat(),
            **outcome,
        )
