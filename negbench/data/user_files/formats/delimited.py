"""Text with a row on each line: separated fields, or adjacency lists.

Python's csv reads any block row by row. pyarrow gives the same fields far faster, but takes only
plain blocks, since it neither checks quotes nor counts lines.
"""

import csv
import re
from collections import deque
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice, tee
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from negbench.data.user_files.formats.fields import SAMPLED_ROWS, Batch, Fields
from negbench.data.user_files.formats.file import MAX_COLUMNS, MAX_LINE, Block, File, limit
from negbench.data.user_files.formats.layout import (
    ADJACENCY_HINT,
    COMMENT,
    IsHeader,
    Layout,
    csv_rows,
    find_layout,
    split_line,
)
from negbench.errors import InputError

_KONECT = {"bip": "bipartite", "sym": "graph", "asym": "graph"}
_FEW_LINES = 200
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


def open_delimited(file: File, is_header: IsHeader, ids: Container[str]) -> Fields:
    lines = _first_lines(file)
    layout = find_layout(file.name, lines, is_header, ids)
    limit(file.name, layout.width, MAX_COLUMNS, "columns")
    blocks = _body(file, layout)
    rows = (row for block in blocks for _, row in _rows(file, layout, block, blocks))
    first = list(islice((row for row in rows if row and row != layout.header), SAMPLED_ROWS))
    samples = [_column(first, position) for position in range(layout.width)]
    konect = re.match(r"%\s*(bip|a?sym)\b", "".join(lines[:1]))
    declares: Any = konect and _KONECT[konect[1]]
    details = "line", layout.separator, layout.title_lines, declares
    return Fields(file.name, layout.header, samples, partial(_batches, file, layout), *details)


def _first_lines(file: File) -> list[str]:
    """Enough to show the table's layout, however long a licence stands above it."""
    lines, rows = [], 0
    for line in (line for block in file.blocks(2**16) for _, line in block.lines()):
        limit(file.name, len(line), MAX_LINE, "characters", "has a line")
        lines.append(line)
        rows += bool(line) and not COMMENT.match(line)
        if rows == SAMPLED_ROWS or len(lines) == 100 * SAMPLED_ROWS:
            break
    return lines


def _body(file: File, layout: Layout) -> Iterator[Block]:
    for block in file.blocks(first_line=layout.first_row + 1):
        yield block._replace(text=block.text.replace(layout.separator, layout.delimiter))


def _batches(file: File, layout: Layout, positions: Sequence[int]) -> Iterator[Batch]:
    def read(blocks: Iterator[Block], beyond: Iterable[Block]) -> Iterator[Batch]:
        later = chain(blocks, beyond)
        for block in blocks:
            if columns := _plain_columns(block.text, layout, positions):
                yield Batch(columns, block.first_line + np.arange(len(columns[0])))
            elif (lines := block.text.count("\n")) > _FEW_LINES:
                # So that one irregular line slows few others.
                yield from read(block.pieces(max(lines // 32, _FEW_LINES)), later)
            else:
                found = list(_rows(file, layout, block, later))
                rows = {line: row for line, row in found if row}
                columns = [pa.array(_column(rows.values(), p), pa.string()) for p in positions]
                yield Batch(columns, np.array(list(rows)), comments=len(found) - len(rows))

    return read(_body(file, layout), ())


def _plain_columns(text: str, layout: Layout, positions: Sequence[int]) -> list[Any] | None:
    """If each line is a full row, and a quote that starts a field also ends it."""
    ends = re.escape(layout.delimiter) + r"\n"
    quoted_field = rf'(?<![^{ends}])"(?:[^"\n]++|"")*+"(?=[{ends}])'
    inner_quote = rf'(?<=[^{ends} ])"'
    if '"' in text and not re.fullmatch(rf'(?:[^"]++|{quoted_field}|{inner_quote})*+', text):
        return None
    if ("#" in text or "%" in text) and COMMENT.search(text):
        return None
    if layout.delimiter == " ":
        text = text.replace(" \n", "\n")
        if text[0] == " " or any(gap in text for gap in ("\t", "  ", "\n ")):
            return None
    content, names = text.encode(), [str(position) for position in range(layout.width)]
    wanted = [names[position] for position in positions]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=len(content), column_names=names),
            pyarrow.csv.ParseOptions(delimiter=layout.delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(wanted, pa.string()),
                include_columns=wanted,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if all(pc.min(pc.binary_length(column)).as_py() == 0 for column in table.columns):
        return None  # a row may be blank
    return [column.chunk(0) for column in table.combine_chunks().columns]


def _column(rows: Iterable[list[str]], position: int) -> list[str]:
    """A row may leave out empty fields at its end."""
    return [row[position] if position < len(row) else "" for row in rows]


def _rows(
    file: File, layout: Layout, block: Block, later: Iterator[Block]
) -> Iterator[tuple[int, list[str]]]:
    """Each row by its line, and a comment as no fields. A field in quotes may run into `later`."""
    waiting = deque(block.lines())

    def ahead() -> Iterator[str]:
        for index in count():
            if index == len(waiting) and (following := next(later, None)):
                waiting.extend(following.lines())
            if index == len(waiting):
                return
            yield waiting[index][1] + "\n"

    while waiting:
        line, text = waiting[0]
        comment = COMMENT.match(text)
        try:
            row, span = ([], 1) if comment else _first_row(text, ahead(), layout)
        except csv.Error as fault:
            raise InputError(f"{file.name}, line {line}: {text[:60]!r} {fault}") from None
        if comment or any(row):
            yield line, row
        for _ in range(span):
            waiting.popleft()


def _first_row(text: str, lines: Iterator[str], layout: Layout) -> tuple[list[str], int]:
    """The fields of the row that starts with `text`, and how many of the lines it takes."""
    row, span = _strict_row(lines, layout) if '"' in text else ([], 1)
    if not row:
        row = split_line(text, layout.delimiter)
        # Only tab-separated files go without quoting, so elsewhere this is a field cut in two.
        left_open = '"' in text and any(f[:1] == '"' and f.count('"') % 2 for f in row)
        if left_open and layout.delimiter != "\t":
            raise csv.Error('leaves a quote open. Inside quotes, write a " as "".')
    # Read as a table, adjacency lines would lose all but each user's first item.
    short = 0 < len(row) < layout.width and layout.delimiter == " " and not layout.header
    if short or any(row[layout.width :]):
        fix = "Put quotes round a field with the separator." if layout.header else ADJACENCY_HINT
        raise csv.Error(f"has {len(row)} fields, and the first row has {layout.width}. {fix}")
    return row, span


def _strict_row(lines: Iterator[str], layout: Layout) -> tuple[list[str], int]:
    """No fields, unless the quotes are those of proper CSV."""
    parsed, seen = tee(lines)
    reader = csv_rows(parsed, layout.delimiter)
    try:
        row = [field.strip() for field in next(reader)]
    except csv.Error:
        return [], 1
    if reader.line_num > 1:
        # Two stray quotes may happen to pair up. Then each line between them is a whole row.
        split = [line.split(layout.delimiter) for line in islice(seen, reader.line_num)]
        prose = layout.delimiter != "\t" and any(" " in fields[0] for fields in split[1:])
        if not prose and all(len(fields) == layout.width for fields in split):
            return [], 1
    return row, reader.line_num


def open_adjacency(file: File) -> Fields:
    """A row for each item of a line, and one with no item for a user who has none."""

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        for block in file.blocks():
            lists = [line.split() for line in COMMENT.sub("", block.text)[:-1].split("\n")]
            users = pa.array(["".join(ids[:1]) for ids in lists], pa.string())
            items = [ids[1:] or [""] * len(ids) for ids in lists]
            owners = np.repeat(np.arange(len(lists)), list(map(len, items)))
            columns = users.take(owners), pa.array(items, pa.list_(pa.string())).flatten()
            yield Batch([columns[position] for position in positions], block.first_line + owners)

    return Fields(file.name, ["user", "item"], [[], []], batches, "line", " ")
