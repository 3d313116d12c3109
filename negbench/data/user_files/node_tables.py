"""Tables with a row for each node: what users' features and labels have in common."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from negbench.data.dataset import Array
from negbench.data.user_files.formats.fields import Fields
from negbench.data.user_files.formats.file import File
from negbench.data.user_files.formats.opening import open_table
from negbench.data.user_files.ids import without_points
from negbench.data.user_files.roles import plain
from negbench.data.user_files.table import Column, read_columns
from negbench.errors import InputError

_ID_HEADERS = ("node", "", "vertex", "indexlevel0", "index", "paper", "user", "name")  # "" is "id"
_ROW_NUMBERS = ("__index_level_0__", "Unnamed: 0", "index")  # that pandas adds beside the ids


@dataclass(frozen=True)
class NodeTable:
    fields: Fields
    ids: Column
    others: list[Column]


def is_npy(file: File) -> bool:
    return file.name.lower().endswith(".npy")


def read_npy(file: File) -> Array:
    try:
        # Mapped, so that a header that claims terabytes costs nothing.
        array: Any = np.lib.format.open_memmap(file.name, mode="r")
    except (ValueError, EOFError, OverflowError) as error:
        raise InputError(f"{file.name} is not a whole NumPy array of numbers or text.") from error
    return np.array(array)


def read_node_table(file: File, nodes: Collection[str]) -> NodeTable:
    def is_header(row: list[str]) -> bool:
        if len(row) < 2 or not any(row[1:]) or row[0] in nodes:
            return False
        # pandas leaves the name of its index empty.
        return bool(_named_ids(row)) or (not row[0] and all(row[1:]))

    fields = open_table(file, is_header, nodes)
    if not any(fields.samples):
        raise InputError(f"{file.name} holds no rows.")
    header = fields.header or [""] * len(fields.names)
    position = min(_named_ids(header), default=(0, 0))[1]
    table = read_columns([fields], range(len(header)))
    if table[position].values.iloc[table[position].codes[-1]] not in nodes:
        table.drop_totals(position)
    ids = table.columns.pop(position)
    ids.refuse(ids.values == "", "is not a node's id")
    if not len(table):
        raise InputError(f"{file.name} holds no rows.")
    if not any(node in nodes for node in ids.texts.to_pylist()):
        ids = without_points(ids)
    others = [
        column
        for index, column in table.columns.items()
        if (header[index] or (index and column.texts[:2].to_pylist() != [""]))
        and header[index] not in _ROW_NUMBERS
    ]
    return NodeTable(fields, ids, others)


def _named_ids(header: list[str]) -> list[tuple[int, int]]:
    """How usual each name of an id is, and its position."""
    return [
        (_ID_HEADERS.index(plain(name)), position)
        for position, name in enumerate(header)
        if any(map(str.isalpha, name)) and plain(name) in _ID_HEADERS
    ]


def is_words(column: Column) -> bool:
    letters = column.values.map(lambda text: any(map(str.isalpha, text)))
    return bool((letters & column.numbers.isna() & ~column.missing).all())
