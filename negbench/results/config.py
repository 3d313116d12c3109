"""Everything that a run is told, with every default filled in."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, NonNegativeFloat, PositiveFloat, PositiveInt

from negbench.core.settings import Settings


class Training(Settings):
    epochs: PositiveInt = 300  # at most; early stopping usually comes first
    batch_size: Annotated[int, Field(ge=1, le=2**62)]
    together: Annotated[int, Field(ge=1, le=2**20)] = 1  # of one anchor's pairs come into a batch
    lr: PositiveFloat = 0.001
    momentum: Annotated[float, Field(ge=0, lt=1)] = 0.9  # Adam's; at 0, idle rows cost nothing
    schedule: Literal["constant", "cosine"] = "constant"  # cosine: lr falls to 0 over `epochs`
    l2: NonNegativeFloat = 0.0  # on the embedding rows of each batch, as in LightGCN
    weight_decay: NonNegativeFloat = 0.0  # Adam's, on every parameter
    patience: PositiveInt = 15  # epochs without a better validation score
    to_beat: float | None = None  # stop once this validation score is out of reach, as trials do
    eval_every: PositiveInt = 1
    monitor: str  # the validation metric that picks the epoch
    monitor_users: PositiveInt | None = None  # it is over a fixed sample, if there are more
    rank_by: Literal["score", "cosine"] = "score"  # set to cosine for a loss that trains on them
    track: bool = False  # also plot it on the training and test pairs, which decide nothing


RUN_KEYS = (*Training.model_fields, "refit")  # the settings that belong to no part


class Choice(BaseModel, frozen=True):
    """A named method with its settings."""

    name: str
    settings: dict[str, Any] = {}


class RunConfig(BaseModel, frozen=True):
    """A reference model has no sampler, loss or training."""

    model: Choice
    sampler: Choice | None = None
    loss: Choice | None = None
    training: Training | None = None
    refit: bool = False  # the model that is tested is fitted anew, with the validation pairs too

    def flat(self) -> dict[str, Any]:
        """Every setting under the key that `--set` takes."""
        flat = (self.training.model_dump() if self.training else {}) | {"refit": self.refit}
        for role in ("model", "sampler", "loss"):
            if choice := getattr(self, role):
                flat |= {f"{role}.{key}": value for key, value in choice.settings.items()}
        return flat
