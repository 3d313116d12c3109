"""A text or Parquet table as cells of text, before any of them has a meaning."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from negbench.data.user_files.columns import ADJACENCY_HINT, Shape
from negbench.data.user_files.text import COMMENT, MAX_BYTES, read_bytes, read_text, refuse
from negbench.errors import InputError

MAX_COLUMNS = 50_000
MAX_LINE = 2_000_000
MAX_PARQUET_CELLS = 500_000_000
_LINES_THAT_SHOW_THE_SHAPE = 100


@dataclass(frozen=True)
class Cells:
    rows: pd.DataFrame  # those that are not blank, by line number; the columns by position
    shape: Shape
    comments: int = 0  # below the first row, where one may be a row that was struck out


def is_parquet(path: Path) -> bool:
    return bool({".parquet", ".pq"} & {suffix.lower() for suffix in path.suffixes[-2:]})


def text_cells(path: Path, find_shape: Callable[[list[str]], Shape]) -> Cells:
    text = read_text(path)
    lines = _first_lines(text)
    if any(len(line) > MAX_LINE for line in lines):
        raise InputError(f"{path} has a line over the limit of {MAX_LINE:,} characters.")
    if _uses_double_colons(lines):
        text = text.replace("::", "\t")
        lines = _first_lines(text)
    try:
        shape = find_shape(lines)
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}.") from None
    _limit_columns(path, shape.width)

    body = "".join(text.split("\n", shape.first_row)[shape.first_row :])
    body, comments = COMMENT.subn("", body) if "#" in body or "%" in body else (body, 0)
    rows = _parsed(path, body, shape).apply(lambda column: column.str.strip())
    spare = rows.pop(shape.width)
    problem = f"is a field more than the first row's {shape.width}.{_hint(shape)}"
    refuse(path, spare, spare != "", problem)
    return Cells(rows[(rows != "").any(axis=1)], shape, comments)


def _first_lines(text: str) -> list[str]:
    """Enough to show the table's shape, however long a licence stands above it."""
    lines, rows = [], 0
    for line in re.finditer(r"^.*", text, re.MULTILINE):
        lines.append(line[0])
        rows += bool(line[0]) and not COMMENT.match(line[0])
        if rows == _LINES_THAT_SHOW_THE_SHAPE or len(lines) == 100 * _LINES_THAT_SHOW_THE_SHAPE:
            break
    return lines


def _uses_double_colons(lines: list[str]) -> bool:
    rows = [line for line in lines if line.strip() and not COMMENT.match(line)]
    # In "a::1 b::2" they are part of the ids.
    parted = sum(bool(re.match(r"[^\t,;|]*::", row)) for row in rows)
    others = sum(bool(re.search(r"[\t,;|]|^[^\s:]+::[^\s:]+ +[^\s:]+::[^\s:]+$", r)) for r in rows)
    return 2 * parted > len(rows) > 2 * others


def _parsed(path: Path, body: str, shape: Shape) -> pd.DataFrame:
    # Blank lines stand in for those above the data, so that pandas counts lines as an editor does.
    # The first has one field to spare, which a row fills only if a separator has strayed into it.
    widest = shape.separator.join(['""'] * (shape.width + 1))
    try:
        return pd.read_csv(
            io.StringIO(widest + "\n" * (shape.first_row + 1) + body),
            sep=r"\s+" if shape.separator == " " else shape.separator,
            header=None,
            names=range(shape.width + 1),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        line = re.search(r"(?:line|row) (\d+)", str(error))
        if "EOF inside string" in str(error) and line:
            raise InputError(f"{path}, line {line[1]}: a quote is never closed.") from None
        place = f", line {int(line[1]) - 1}" if line else ""
        raise InputError(
            f"{path}{place}: a row has more than {shape.width} fields.{_hint(shape)}"
        ) from None


def _hint(shape: Shape) -> str:
    return f" {ADJACENCY_HINT}" if "item" in shape.columns and not shape.header else ""


def _limit_columns(path: Path, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"{path} is over the limit of {MAX_COLUMNS:,} columns.")


def parquet_cells(
    path: Path, find_columns: Callable[[list[str]], dict[str, int]], everything: bool = False
) -> Cells:
    """The columns that have a role, or `everything`. A missing value is an empty cell."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    content = read_bytes(path)
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        ranges, facts = _named_ranges(file.schema_arrow.pandas_metadata or {}), file.metadata
        header = [*file.schema_arrow.names, *ranges]
        _limit_columns(path, len(header))
        shape = Shape("", 0, len(header), find_columns(header), header)
        positions = range(len(header)) if everything else sorted(shape.columns.values())
        size = sum(facts.row_group(i).total_byte_size for i in range(facts.num_row_groups))
        # A few bytes can stand for a billion equal values.
        if size > MAX_BYTES or facts.num_rows * len(positions) > MAX_PARQUET_CELLS:
            raise InputError(
                f"{path} unpacks to over the limit of {MAX_BYTES:,} bytes "
                f"or {MAX_PARQUET_CELLS:,} cells."
            )
        table = file.read([header[p] for p in positions if header[p] not in ranges])
        for name, (start, step) in ranges.items():
            table = table.append_column(name, pa.array(start + step * np.arange(len(table))))
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not a whole Parquet file: {error}") from None

    columns = {}
    for position in positions:
        try:
            texts = table[header[position]].cast(pa.large_string()).fill_null("")
        except (pa.ArrowException, KeyError):
            raise InputError(
                f"{path}: the column {header[position]!r} must hold one number, text or date a row."
            ) from None
        columns[position] = texts.to_pandas().str.strip()
    rows = pd.DataFrame(columns).set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))
    return Cells(rows, shape)


def _named_ranges(pandas_metadata: dict[str, Any]) -> dict[str, tuple[int, int]]:
    """pandas stores an index of evenly spaced ids as its start and step, and not as a column."""
    return {
        index["name"]: (int(index["start"]), int(index["step"]))
        for index in pandas_metadata.get("index_columns", [])
        if isinstance(index, dict) and index["name"]
    }
