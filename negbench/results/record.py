"""What is known about a run. `--json` prints this."""

from typing import Any, Literal

from pydantic import BaseModel, field_validator

from negbench.results.config import RunConfig
from negbench.results.split_info import SplitInfo

RECORD_FORMAT = 2
Metrics = dict[str, dict[str, float]]  # "valid" or "test" -> metric -> fraction


class Epoch(BaseModel):
    epoch: int
    loss: float
    seconds: float  # of training, so far
    valid: dict[str, float] | None
    tracked: Metrics = {}  # other parts, if `track` asks for them
    negatives: dict[str, float] = {}  # the diagnostics' shares, if a step of this epoch was probed


class Floor(BaseModel):
    """A reference model on the same split: what a trained one has to beat."""

    model: str
    metrics: Metrics


class Tuning(BaseModel):
    """How the settings were chosen, which a table has to say."""

    source: Literal["tuned", "validated defaults", "unvalidated defaults"]
    trials: int = 0
    stale: bool = False  # tuned for an earlier revision of one of its parts


class Record(BaseModel):
    format: int = RECORD_FORMAT
    id: str
    status: Literal["done", "failed", "skipped"]
    reason: str | None = None
    reused: bool = False
    dataset: str
    split: str
    model: str
    sampler: str | None
    loss: str | None
    seed: int | None
    config: RunConfig
    tuning: Tuning | None = None  # none for a reference, or under the paper's settings
    metrics: Metrics = {"valid": {}, "test": {}}
    floor: Floor | None = None
    epochs: int = 0
    best_epoch: int | None = None
    seconds: dict[str, float] = {"train": 0.0, "evaluate": 0.0}
    diagnostics: dict[str, float] = {}
    remarks: list[str] = []  # what every table must say about this run
    history: list[Epoch] = []
    data: SplitInfo
    environment: dict[str, Any]
    inputs: dict[str, str] = {}  # the digests of the files that plug-ins read during the run
    created: str

    @field_validator("diagnostics", mode="before")
    @classmethod
    def _without_gaps(cls, figures: Any) -> Any:
        """Format 1 stored a NaN as null."""
        is_dict = isinstance(figures, dict)
        return {k: v for k, v in figures.items() if v is not None} if is_dict else figures

    @property
    def epochs_in_all(self) -> int:
        return self.epochs + self.config.refit * (self.best_epoch or 0)

    @property
    def title(self) -> str:
        return f"{self.model} + {self.sampler}, seed {self.seed}" if self.sampler else self.model

    @property
    def machine(self) -> str:
        """Times compare only where this is equal."""
        if "hardware" not in self.environment:
            return ""
        threads = self.environment["threads"]
        return f"{self.environment['hardware']}, {threads} thread{'s' * (threads != 1)}"
