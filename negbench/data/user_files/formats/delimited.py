"""Text with a row on each line: separated fields, or adjacency lists."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from negbench.data.user_files.formats.fields import SAMPLED_ROWS, Batch, Fields
from negbench.data.user_files.formats.file import MAX_COLUMNS, MAX_LINE, File, limit
from negbench.data.user_files.formats.layout import (
    ADJACENCY_HINT,
    COMMENT,
    IsHeader,
    Layout,
    fields_of,
    find_layout,
)
from negbench.data.user_files.formats.quotes import LINE_BREAK, strictly_quoted
from negbench.errors import InputError

_KONECT = {"bip": "bipartite", "sym": "graph", "asym": "graph"}


def open_delimited(file: File, is_header: IsHeader, ids: Container[str]) -> Fields:
    lines = _first_lines(file)
    layout = find_layout(file.name, lines, is_header, ids)
    limit(file.name, layout.width, MAX_COLUMNS, "columns")
    below = [line for line in lines[layout.first_row :] if not COMMENT.match(line)]
    rows = [fields_of(line, layout.separator) for line in below]
    rows = [row for row in rows if any(row) and row != layout.header]
    # The shorter ones may be pieces of a field with line breaks.
    rows = [row for row in rows if len(row) >= layout.width] or rows
    samples = [["".join(row[p : p + 1]) for row in rows] for p in range(layout.width)]
    konect = re.match(r"%\s*(bip|a?sym)\b", "".join(lines[:1]))
    declares: Any = konect and _KONECT[konect[1]]
    batches = partial(_batches, file, layout)
    details = "line", layout.separator, layout.title_lines, declares
    return Fields(file.name, layout.header, samples, batches, *details)


def _first_lines(file: File) -> list[str]:
    """Enough to show the table's layout, however long a licence stands above it."""
    lines, rows = [], 0
    for line in (line for block in file.blocks(2**16) for line in block[:-1].split("\n")):
        limit(file.name, len(line), MAX_LINE, "characters", "has a line")
        lines.append(line)
        rows += bool(line) and not COMMENT.match(line)
        if rows == SAMPLED_ROWS or len(lines) == 100 * SAMPLED_ROWS:
            break
    return lines


def _body(file: File, layout: Layout) -> Iterator[str]:
    """The lines from the first row on, with a separator of one character."""
    above = layout.first_row
    for block in file.blocks():
        if above:
            *skipped, block = block.split("\n", above)
            above -= len(skipped)
        if layout.separator == "::":
            block = block.replace("::", "\t")
        elif layout.separator == " ":
            if "\t" in block or "  " in block:
                block = re.sub(r'("[^"\n]*")|[ \t]{2,}|\t', lambda found: found[1] or " ", block)
            block = block.replace(" \n", "\n").replace("\n ", "\n").removeprefix(" ")
        if block:
            yield block


def _batches(file: File, layout: Layout, positions: Sequence[int]) -> Iterator[Batch]:
    separator, last_line = layout.separator.replace("::", "\t"), layout.first_row
    for text in strictly_quoted(_body(file, layout), separator, layout.width):
        spans = np.ones(text.count("\n"), np.int64)
        if LINE_BREAK in text:
            spans += [row.count(LINE_BREAK) for row in text[:-1].split("\n")]
        lines = last_line + spans.cumsum() - spans + 1
        last_line += int(spans.sum())
        text, comments = COMMENT.subn("", text) if "#" in text or "%" in text else (text, 0)
        try:
            columns = _parsed(text, separator, layout.width, positions)
        except pa.ArrowInvalid:
            rows = zip(lines, text.split("\n"), strict=False)
            text = "".join(_fitted(file, layout, separator, *row) + "\n" for row in rows)
            columns = _parsed(text, separator, layout.width, positions)
        # Only a row whose first wanted field is empty can be a blank one.
        empty = pc.equal(pc.ascii_trim_whitespace(columns[0]), "")
        if pc.any(empty).as_py():
            filled = np.array(
                [bool(row.strip(separator + '\t "')) for row in text[:-1].split("\n")]
            )
            columns, lines = [column.filter(filled) for column in columns], lines[filled]
        yield Batch(columns, lines, comments)


def _parsed(text: str, separator: str, width: int, positions: Sequence[int]) -> list[Any]:
    content, wanted = text.encode(), [str(position) for position in positions]
    names = [str(position) for position in range(width)]
    table = csv.read_csv(
        pa.BufferReader(content),
        csv.ReadOptions(use_threads=False, block_size=len(content) + 1, column_names=names),
        csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
        csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(wanted, pa.string()),
            include_columns=wanted,
        ),
    )
    return [column.combine_chunks() for column in table.columns]


def _fitted(file: File, layout: Layout, separator: str, line: int, row: str) -> str:
    """The row with as many fields as the table, by adding or removing empty ones at its end."""
    row = row.rstrip(separator + " ")
    unquoted = re.sub(f'(?<![^{separator}])"(?:[^"]|"")*"', "", row) if '"' in row else row
    lacking = layout.width - 1 - unquoted.count(separator)
    # Read as a table, adjacency lines would lose all but each user's first item.
    if lacking < 0 or (lacking and row and separator == " " and not layout.header):
        raise InputError(
            f"{file.name}, line {line}: {row[:60]!r} has {layout.width - lacking} fields, and the "
            f"first row has {layout.width}. "
            + (
                "Put quotes round a field that holds the separator."
                if layout.header
                else ADJACENCY_HINT
            )
        )
    return row + separator * lacking


def open_adjacency(file: File) -> Fields:
    """A row for each item of a line, and one with no item for a user who has none."""

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        last_line = 0
        for block in file.blocks():
            lists = [line.split() for line in COMMENT.sub("", block)[:-1].split("\n")]
            users = pa.array(["".join(ids[:1]) for ids in lists], pa.string())
            items = [ids[1:] or [""] * len(ids) for ids in lists]
            owners = np.repeat(np.arange(len(lists)), list(map(len, items)))
            columns = users.take(owners), pa.array(items, pa.list_(pa.string())).flatten()
            yield Batch([columns[position] for position in positions], last_line + owners + 1)
            last_line += len(lists)

    return Fields(file.name, ["user", "item"], [[], []], batches, "line", " ")
