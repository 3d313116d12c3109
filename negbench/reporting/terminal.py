"""A page in the terminal. Charts are left out."""

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from negbench.progress import printable
from negbench.reporting.page import Cell, Page, Ranked, Table, text_of

_MARKS = {1: ("*", "bold"), 2: ("+", "underline")}


def show(page: Page, stderr: bool = False) -> None:
    console = Console(stderr=stderr)
    if not console.is_terminal:
        console.width = 1000  # a pipe has no edge to fold at
    if page.title:
        console.print(_text(page.title), style="bold", end="\n\n")
    for block in page.blocks:
        if isinstance(block, Table):
            _show_table(console, block)
        elif isinstance(block, str):
            console.print(_text(block), end="\n\n")


def _show_table(console: Console, table: Table) -> None:
    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for column, name in enumerate(table.header):
        # When the terminal is narrow, words give way before figures do.
        numeric = table.is_numeric(column)
        widest = max((len(_text(row[column])) for row in table.rows), default=0)
        grid.add_column(
            _text(name),
            justify="right" if numeric else "left",
            overflow="fold",
            min_width=widest if numeric else None,
        )
    for row in table.rows:
        grid.add_row(*map(_text, row))
    if table.title:
        console.print(_text(table.title), style="bold")
    console.print(grid)
    ranked = any(isinstance(cell, Ranked) for row in table.rows for cell in row)
    notes = [*(["* best, + second best"] if ranked else []), *table.notes]
    if notes:
        console.print(Text("\n").join(map(_text, notes)), end="\n\n")


def _text(cell: Cell) -> Text:
    mark, style = _MARKS[cell.place] if isinstance(cell, Ranked) else ("", "")
    return Text(mark + printable(text_of(cell)), style)
