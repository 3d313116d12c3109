"""A table of text, for the terminal or as Markdown. Its cells stay text in both."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from negbench.progress import printable


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    text_columns: int | None = None  # the columns after these hold numbers

    def _is_numeric(self, column: int) -> bool:
        return self.text_columns is not None and column >= self.text_columns

    def show(self) -> None:
        table = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for column, name in enumerate(self.header):
            justify = "right" if self._is_numeric(column) else "left"
            table.add_column(_text(name), justify=justify, overflow="fold")  # type: ignore[arg-type]
        for row in self.rows:
            table.add_row(*map(_text, row))
        console = Console()
        if not console.is_terminal:
            console.width = 1000  # a pipe has no edge to fold at
        if self.title:
            console.print(_text(self.title), style="bold")
        console.print(table)
        for line in self.notes:
            console.print(_text(line))

    def markdown(self) -> str:
        rule = ["---:" if self._is_numeric(column) else "---" for column in range(len(self.header))]
        lines = [map(_escaped, self.header), rule, *(map(_escaped, row) for row in self.rows)]
        grid = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
        return "\n\n".join([f"### {_escaped(self.title)}", grid, *map(_escaped, self.notes)]) + "\n"


def _text(cell: str) -> Text:
    return Text(printable(cell))


def _escaped(cell: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&~$#]|\b_|_\b", r"\\\g<0>", printable(cell))
