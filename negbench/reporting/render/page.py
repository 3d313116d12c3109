"""What a report is made of, before it takes a format. Every string in it is plain text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from negbench.core.files import digest


@dataclass(frozen=True)
class Ranked:
    """An entry that is the best (1) or the second best (2) of its column."""

    text: str
    place: int
    starred: bool = False  # its lead is significant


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
    groups: Sequence[str] = ()  # for each column, a heading above it that neighbours may share
    rules: Sequence[int] = ()  # the rows that start a block
    minor: Sequence[int] = ()  # columns to leave out where there is little room
    anchor: str = ""  # what a LaTeX document refers to it by
    folded: bool = False  # a detail, which Markdown shows only on a click

    @property
    def flat_header(self) -> list[str]:
        above = self.groups or [""] * len(self.header)
        return [f"{group} {name}".strip() for group, name in zip(above, self.header, strict=True)]

    def narrowed(self) -> "Table":
        if not self.minor:
            return self
        kept = [column for column in range(len(self.header)) if column not in self.minor]
        left_out = ", ".join(self.header[column] for column in self.minor)
        return replace(
            self,
            header=[self.header[column] for column in kept],
            rows=[[row[column] for column in kept] for row in self.rows],
            notes=[*self.notes, f"Also recorded, for 'negbench report --metric': {left_out}."],
            minor=(),
        )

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
    spread: dict[str, list[float]] = field(default_factory=dict)  # of each y, over the runs
    tags: dict[str, list[str]] = field(default_factory=dict)  # to write beside each point
    levels: dict[str, float] = field(default_factory=dict)  # of y, as lines across
    panels: Sequence["Chart"] = ()  # side by side, in the place of series

    @property
    def fingerprint(self) -> str:
        """Of all that it shows, to six digits. Its SVG file holds this."""
        rounded = re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.6g}", repr(self))
        return digest(rounded)


@dataclass(frozen=True)
class Command:
    """A line to copy into a shell."""

    text: str


@dataclass(frozen=True)
class Page:
    title: str
    blocks: Sequence[Table | Chart | str]
    conclusion: Sequence[str | Command] = ()  # a web page starts with it, and the others end so

    @property
    def in_order(self) -> list[Table | Chart | str | Command]:
        return [*self.blocks, *self.conclusion]

    @property
    def charts(self) -> list[Chart]:
        return [block for block in self.blocks if isinstance(block, Chart)]
