"""What a report is made of, before it takes a format. Every string in it is plain text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Ranked:
    """An entry that is the best (1) or the second best (2) of its column."""

    text: str
    place: int


Content = str | Ranked


def text_of(entry: Content) -> str:
    return entry if isinstance(entry, str) else entry.text


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Content]]
    notes: Sequence[str] = ()
    text_columns: int | None = None  # the columns after these hold numbers

    def is_numeric(self, column: int) -> bool:
        return self.text_columns is not None and column >= self.text_columns


@dataclass(frozen=True)
class Chart:
    """`series` maps a label to (x, y) points. In a heat map the label is the other axis."""

    title: str
    kind: Literal["lines", "sweep", "points", "bars", "heat"]
    x: str
    y: str
    series: dict[str, list[tuple[float | str, float]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Page:
    title: str
    blocks: Sequence[Table | Chart | str]
