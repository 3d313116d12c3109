"""What samplers, losses and models have in common."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar

from negbench.core.settings import Settings
from negbench.errors import unknown


@dataclass(frozen=True)
class Range:
    """For `search`: any number between two, or any whole number if both are whole."""

    low: float
    high: float
    log: bool = False  # spread evenly over the logarithm

    def __post_init__(self) -> None:
        if self.low >= self.high or (self.log and self.low <= 0):
            raise ValueError(f"{self} needs low below high, and with log above 0")


SearchSpace = Mapping[str, Sequence[Any] | Range]


class Capability(StrEnum):
    """What one part of a run may need, and another part or the data may offer."""

    EMBEDDINGS = "embeddings"
    LAYERS = "layers"
    DOT_PRODUCTS = "dot-product scores"
    UNIT_LENGTH = "unit-length embeddings"
    LOG_PROBABILITIES = "log-probabilities"
    FEATURES = "features"
    PROPENSITIES = "known propensities"
    NO_NEGATIVES = "a sampler that draws nothing"
    EDGES = "edges to predict"
    TIMES = "times"
    NEIGHBOURHOODS = "anchors with neighbourhoods"  # a history so far has one edge, and no more
    ANY_ANCHOR = "anchors outside the batch"

    @classmethod
    def checked(cls, names: Iterable[str]) -> list["Capability"]:
        """Members or their texts. A misspelt need would otherwise skip every run."""
        listed = [names] if isinstance(names, str) else list(names)
        if strays := [name for name in listed if name not in list(cls)]:
            raise unknown("need or offer", str(strays[0]), map(str, cls))
        return list(map(cls, listed))


class Component:
    Config: ClassVar[type[Settings]] = Settings
    search: ClassVar[SearchSpace] = {}  # what `tune` tries
    needs: ClassVar[tuple[str, ...]] = ()  # of Capability
    offers: ClassVar[tuple[str, ...]] = ()
    defaults: ClassVar[dict[str, Any]] = {}  # for the rest of the run; keys as for --set
    citation: ClassVar[str] = ""  # its source paper
    revision: ClassVar[int] = 1  # raised when its results change, which makes shipped ones stale
    config: Any

    @classmethod
    def requirements(cls, config: Any) -> Iterable[str]:
        """`needs`, for a part whose settings change them."""
        return cls.needs

    @classmethod
    def provisions(cls, config: Any) -> Iterable[str]:
        """`offers`, likewise."""
        return cls.offers

    @classmethod
    def inner_samplers(cls, config: Any) -> list[str]:
        """The names of those that it builds, whose code and revision then count as its own."""
        return []
