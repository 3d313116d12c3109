"""A page in the terminal. Charts are left out."""

from collections.abc import Iterator
from dataclasses import replace

import rich.table
from rich.console import Console, JustifyMethod
from rich.text import Text

from negbench.core.progress import printable
from negbench.reporting.render.page import Command, Content, Page, Ranked, Table, text_of

_MARKS = {1: ("*", "bold"), 2: ("+", "underline")}
_NARROWEST = 8


def show(page: Page, stderr: bool = False) -> None:
    console = Console(stderr=stderr)
    if not console.is_terminal:
        console.width = 1000  # a pipe has no edge to fold at
    if page.title:
        console.print(_text(page.title), style="bold", end="\n\n")
    for block in page.in_order:
        if isinstance(block, Table):
            _show_table(console, replace(block, header=block.flat_header).narrowed())
        elif isinstance(block, Command):
            console.print(_text(f"  {block.text}"), soft_wrap=True, end="\n\n")
        elif isinstance(block, str):
            console.print(_text(block), end="\n\n")


def _show_table(console: Console, table: Table) -> None:
    if table.title:
        console.print(_text(table.title), style="bold", end="\n\n")
    lines = [table.header, *table.rows]
    widths = [max(_text(entry).cell_len for entry in column) for column in zip(*lines, strict=True)]
    gap = 2 if sum(widths) + 2 * len(widths) <= console.width else 1
    for panel in _panels(table, widths, gap, console.width):
        grid = rich.table.Table(box=None, padding=(0, gap, 0, 0), pad_edge=False)
        for column in panel:
            justify: JustifyMethod = "right" if table.is_numeric(column) else "left"
            grid.add_column(
                _text(table.header[column]), justify=justify, overflow="fold", width=widths[column]
            )
        for row in table.rows:
            grid.add_row(*(_text(row[column]) for column in panel))
        console.print(grid, "")
    ranked = [entry for row in table.rows for entry in row if isinstance(entry, Ranked)]
    legend = "* best, + second best" + ", ** starred" * any(entry.starred for entry in ranked)
    notes = [*[legend] * bool(ranked), *table.notes]
    if notes:
        console.print(Text("\n").join(map(_text, notes)), end="\n\n")


def _panels(table: Table, widths: list[int], gap: int, room: int) -> Iterator[list[int]]:
    """Groups of columns that fit, each led by those that name a row. Narrows text if it must."""

    def fits(columns: list[int]) -> bool:
        return sum(widths[column] + gap for column in columns) - gap <= room

    columns = list(range(len(widths)))
    texts = [column for column in columns if not table.is_numeric(column)]
    names = columns if table.text_columns is None else texts[:2]
    widest_other = sorted(columns[len(names) :], key=widths.__getitem__)[-1:]
    while not fits([*names, *widest_other]) and max(widths[c] for c in texts) > _NARROWEST:
        widths[max(texts, key=widths.__getitem__)] -= 1
    panel = list(names)
    for column in columns[len(names) :]:
        if not fits([*panel, column]) and panel != names:
            yield panel
            panel = list(names)
        panel.append(column)
    yield panel


def _text(entry: Content) -> Text:
    mark, style = _MARKS[entry.place] if isinstance(entry, Ranked) else ("", "")
    mark *= 1 + (isinstance(entry, Ranked) and entry.starred)
    return Text(mark + printable(text_of(entry)), style)
