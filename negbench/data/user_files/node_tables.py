"""Tables with a row for each node: what users' features and labels have in common."""

from collections import Counter
from collections.abc import Callable, Container
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from negbench.data.dataset import Array
from negbench.data.user_files.cells import is_parquet, parquet_cells, text_cells
from negbench.data.user_files.columns import Shape, filled_rows, plain
from negbench.data.user_files.tables import is_total
from negbench.data.user_files.text import refuse
from negbench.errors import InputError

_ID_HEADERS = ("node", "", "vertex", "indexlevel0", "index", "paper", "user", "name")  # "" is "id"
_ROW_NUMBERS = ("__index_level_0__", "Unnamed: 0", "index")  # that pandas adds beside the ids


def read_npy(path: Path) -> Array:
    try:
        # Mapped, so that a header that claims terabytes costs nothing.
        array: Any = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, EOFError, OverflowError) as error:
        raise InputError(f"{path} is not a whole NumPy array of numbers or text.") from error
    return np.array(array)


def read_node_table(
    path: Path, nodes: Container[str], is_header: Callable[[pd.DataFrame], bool]
) -> tuple["pd.Series[str]", pd.DataFrame, str]:
    """The ids, the other columns under their names or numbers from 1, and the separator.

    Where no name gives the header away, `is_header` judges the first row by those below it.
    """
    if is_parquet(path):
        cells = parquet_cells(path, lambda header: {"node": _id_column(header)}, everything=True)
    else:
        cells = text_cells(path, lambda lines: _find_shape(str(path), lines, nodes))
    rows, header, position = cells.rows, cells.shape.header, cells.shape.columns["node"]
    if rows.empty:
        raise InputError(f"{path} holds no rows.")
    if (
        not header
        and rows[position].iloc[0] not in nodes
        and is_header(rows.drop(columns=position))
    ):
        header, rows = rows.iloc[0].tolist(), rows.iloc[1:]
    if len(rows) and rows[position].iloc[-1] not in nodes:
        rows = rows[~is_total(rows[position])]
    if rows.empty:
        raise InputError(f"{path} holds no rows.")
    ids = rows[position]
    refuse(path, ids, ids == "", "is not a node's id")
    names = header or [str(column + 1) for column in range(rows.shape[1])]
    filled = (rows.to_numpy() != "").any(0)
    kept = [
        column
        for column, name in enumerate(names)
        if column != position
        and (filled[column] or (header and name))
        and not (name in _ROW_NUMBERS or (column == 0 and not name))
    ]
    return ids, rows[kept].set_axis([names[c] for c in kept], axis=1), cells.shape.separator


def _id_column(header: list[str]) -> int:
    return min(_named_ids(header), default=(0, 0))[1]


def _named_ids(fields: list[str]) -> list[tuple[int, int]]:
    """How usual each name of an id is, and its position."""
    return [
        (_ID_HEADERS.index(plain(field)), position)
        for position, field in enumerate(fields)
        if any(map(str.isalpha, field)) and plain(field) in _ID_HEADERS
    ]


def _find_shape(name: str, lines: list[str], nodes: Container[str]) -> Shape:
    separator, rows = filled_rows(name, lines, "a node's id and a value")
    ((width, _),) = Counter(map(len, rows.values())).most_common(1)
    first = next(i for i, row in rows.items() if row[0] in nodes or len(row) == width)
    for index, row in rows.items():
        if row[0] in nodes:
            break
        # pandas leaves the name of its index empty.
        if len(row) >= width and (_named_ids(row) or (not row[0] and all(row[1:width]))):
            below = next((rows[i] for i in rows if i > index), [])
            if below and below[0] not in nodes and _named_ids(below):
                continue
            return Shape(separator, index + 1, len(row), {"node": _id_column(row)}, row)
    return Shape(separator, first, width, {"node": 0}, None)
