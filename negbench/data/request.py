"""The DATA options of the command line."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
)

from negbench.core.overrides import Overrides, scoped
from negbench.core.settings import Settings

# These say how to read a user's files, and go into the split's protocol.
READING_OPTIONS = (
    "format",
    "columns",
    "where",
    "min_rating",
    "min_interactions",
    "date_order",
    "encoding",
)
NODE_FILES = ("features", "labels")

TaskName = Literal["recommend", "next-item", "link", "node"]
WITH_USERS = ("recommend", "next-item")
SplitKind = Literal["published", "leave-one-out", "per-user", "random", "temporal"]


class DataRequest(Settings):
    """Whatever is left as None follows the dataset's manifest, or the task."""

    dataset: str = "simulated"
    task: TaskName | None = None
    format: Literal["table", "adjacency"] | None = None
    columns: str | None = None
    where: list[str] | None = None
    min_rating: float | None = None
    min_interactions: PositiveInt | None = None
    date_order: Literal["day-first", "month-first", "year-first"] | None = None
    encoding: str | None = None
    features: Path | None = None
    labels: Path | None = None
    split: SplitKind | None = None
    cut: list[str] | None = None
    ratios: tuple[PositiveFloat, PositiveFloat, PositiveFloat] | None = None
    split_seed: NonNegativeInt = 0
    settings: dict[str, Any] = {}  # what `--set data.KEY=VALUE` gave

    @field_validator("task", "format", "date_order", "split", mode="before")
    @classmethod
    def _any_letter_case(cls, choice: Any) -> Any:
        return choice.strip().lower() if isinstance(choice, str) else choice

    @field_validator("where", mode="before")
    @classmethod
    def _one_or_several(cls, where: Any) -> Any:
        return [where] if isinstance(where, str) else where or None

    @field_validator("cut", mode="before")
    @classmethod
    def _one_date_or_two(cls, cut: Any) -> Any:
        if cut is None:
            return None
        dates = cut if isinstance(cut, list | tuple) else str(cut).split(",")
        if len(dates) not in (1, 2):
            raise ValueError("give one date or two, such as 2024-01-01,2024-02-01")
        return [str(date).strip() for date in dates]

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            "a".encode("utf-8" if encoding is None else encoding)
        except LookupError:
            raise ValueError("give an encoding such as latin-1, cp1252 or utf-16") from None
        return encoding

    @field_validator("ratios", mode="before")
    @classmethod
    def _three_shares(cls, ratios: Any) -> Any:
        if ratios is None:
            return None
        shares = ratios.split(",") if isinstance(ratios, str) else ratios
        if (
            not isinstance(shares, list | tuple)
            or len(shares) != 3
            or abs(sum(float(str(share)) for share in shares) - 1) > 1e-6
        ):
            raise ValueError("give three shares that add up to 1, such as 0.8,0.1,0.1")
        return shares


def data_requests(
    datasets: Sequence[str], splits: int, overrides: Overrides, options: Mapping[str, Any]
) -> list[DataRequest]:
    """`splits` requests for each dataset, with rising split seeds."""
    common = DataRequest.parse("data", {**options, "settings": scoped(overrides, "data")})
    return [
        common.model_copy(update={"dataset": name, "split_seed": common.split_seed + offset})
        for name in datasets
        for offset in range(splits)
    ]


class PairSettings(Settings):
    """The `data.` settings of recommendation."""

    times: bool = False  # keep the training pairs' times, for samplers

    @model_serializer(mode="wrap")
    def _times_only_if_kept(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Settings are part of a split's id, and stored splits were made without this one."""
        return {key: value for key, value in dump(self).items() if key != "times" or value}


class GraphSettings(PairSettings):
    """The `data.` settings of link prediction."""

    largest_component: bool = False
    valid_edges_at_test: bool = False  # as input to the model; it still trains without them


class HistorySettings(Settings):
    """The `data.` settings of next-item recommendation."""

    window: Annotated[int, Field(ge=1, le=1024)] = 50  # the most events that a model reads at once
    older: bool = True  # false trains on each user's latest window alone, as the papers' code does
    filter_seen: bool | None = None  # None: unless some user repeats an item in training
