"""Tables with a row for each node: what users' features and labels have in common."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from negbench.data.dataset import Array
from negbench.data.user_files.formats.fields import Fields
from negbench.data.user_files.formats.file import File
from negbench.data.user_files.formats.opening import open_table
from negbench.data.user_files.ids import without_points
from negbench.data.user_files.roles import USUAL_NAMES, plain
from negbench.data.user_files.table import Column, read_columns
from negbench.errors import InputError

NODE_HEADERS = ("node", "", "vertex", "indexlevel0", "index", "paper", "user", "name")  # "" is "id"
ITEM_HEADERS = ("item", "", *USUAL_NAMES["item"].split(), "indexlevel0", "index")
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
        return np.array(np.lib.format.open_memmap(file.name, mode="r"))
    except (ValueError, EOFError, OverflowError) as error:
        raise InputError(f"{file.name} is not a whole NumPy array of numbers or text.") from error


def _vector(file: File) -> Fields:
    vector = read_npy(file)
    if vector.shape[1:] not in ((), (1,)) or not vector.ndim or vector.dtype.kind not in "biufU":
        raise InputError(f"{file.name} must be a vector of classes, with entry n for node n.")
    return Fields.of_arrays(file.name, [np.arange(len(vector)), vector.ravel().astype(str)])


def read_node_table(
    file: File, nodes: Collection[str], usual: Sequence[str] = NODE_HEADERS
) -> NodeTable:
    def is_header(row: list[str]) -> bool:
        unnamed_index = not row[0] and all(row[1:])  # as pandas writes it
        return (
            row[0] not in nodes and any(row[1:]) and (unnamed_index or bool(_named_ids(row, usual)))
        )

    fields = _vector(file) if is_npy(file) else open_table(file, is_header, nodes)
    if not any(fields.samples):
        raise InputError(f"{file.name} holds no rows.")
    header = fields.header or [""] * len(fields.names)
    position = next(iter(_named_ids(header, usual)), 0)
    table = read_columns([fields], range(len(header)))
    if len(table) > 1 and table[position].values.iloc[table[position].codes[-1]] not in nodes:
        table.drop_totals(position)
    ids = table.columns.pop(position)
    ids.refuse(ids.values == "", "is not a node's id")
    if not any(node in nodes for node in ids.texts.to_pylist()):
        ids = without_points(ids)
    others = [
        column
        for index, column in table.columns.items()
        if (header[index] or (index and column.texts[:2].to_pylist() != [""]))
        and header[index] not in _ROW_NUMBERS
    ]
    return NodeTable(fields, ids, others)


def _named_ids(header: list[str], usual: Sequence[str]) -> list[int]:
    """The likeliest first."""
    names = [plain(name) if any(map(str.isalpha, name)) else None for name in header]
    return [names.index(name) for name in usual if name in names]


def is_words(column: Column) -> bool:
    letters = column.values.map(lambda text: any(map(str.isalpha, text)))
    return bool((letters & column.numbers.isna() & ~column.missing).all())
