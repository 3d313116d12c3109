"""A user's features of nodes or items: a table with their ids, or a .npy matrix."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa

from negbench.data.dataset import Dataset
from negbench.data.user_files.formats.file import File
from negbench.data.user_files.node_tables import (
    ITEM_HEADERS,
    NODE_HEADERS,
    is_npy,
    is_words,
    read_node_table,
    read_npy,
)
from negbench.data.user_files.roles import plain
from negbench.errors import InputError

_LARGEST = float(np.finfo(np.float32).max)


def read_features(
    file: File, nodes: Collection[str], answers: Collection[str] = (), of_items: bool = False
) -> tuple[pd.DataFrame, list[str]]:
    """Finite numbers by node id, and the columns left out: `answers`, and a last one of classes."""
    if is_npy(file):
        return _from_npy(file), []
    table = read_node_table(file, nodes, ITEM_HEADERS if of_items else NODE_HEADERS)
    ids = pd.Index(table.ids.rows(table.ids.values))
    table.ids.refuse_rows(ids.duplicated(), "has features twice; the first column must be the id")
    left_out = [column.name for column in table.others if plain(column.name) in answers]
    left_out += [c.name for c in table.others[-1:] if c.name not in left_out and is_words(c)]
    columns = [column for column in table.others if column.name not in left_out]
    if not columns:
        raise InputError(f"{file.name} has no column of numbers beside the ids.")

    # Each spelling is read once, since bags of words are millions of zeros and ones.
    spellings = pa.chunked_array([c for column in columns for c in column.texts.chunks]).to_pandas()
    spellings = spellings.str.lower().replace({"true": "1", "false": "0"})
    # Where commas do not separate, a spreadsheet may have written them for decimal points.
    commas = spellings[spellings.str.contains(",")]
    thousands = commas.str.match(r"-?[1-9]\d{0,2}(?:,\d{3})+$").all()
    points = spellings.str.contains(".", regex=False).any()
    if table.fields.separator != "," and not thousands and not points:
        spellings = spellings.str.replace(",", ".")
    numbers = pd.to_numeric(spellings, errors="coerce").to_numpy(float)
    starts = np.cumsum([0, *(len(column.texts) for column in columns)])
    matrix = np.empty((len(columns), len(ids)), np.float32)
    for index, column in enumerate(columns):
        values = numbers[starts[index] + column.codes]
        column.refuse_rows(
            ~(np.abs(values) <= _LARGEST), f"in column {column.name} is not a number"
        )
        matrix[index] = values
    return pd.DataFrame(matrix.T, index=ids), left_out


def attach_item_features(dataset: Dataset, file: File) -> None:
    assert dataset.account
    items = pd.Index(dataset.ids[dataset.n_users :])
    table, left_out = read_features(file, set(items), of_items=True)
    if missing := items.difference(table.index).tolist():
        raise InputError(
            f"{len(missing):,} of {len(items):,} items have no row in {file.name}, such as "
            f"{missing[0]!r}. Give them rows of zeros. For a graph's nodes, add --task link."
        )
    features = np.zeros((len(dataset.ids), table.shape[1]), np.float32)
    features[dataset.n_users :] = table.loc[items]
    dataset.arrays["item_features"] = features
    dataset.account.notes.append(
        f"features of the items: {table.shape[1]:,} columns"
        + f", without column {', '.join(left_out)}" * bool(left_out)
    )


def _from_npy(file: File) -> pd.DataFrame:
    matrix = read_npy(file)
    is_matrix = matrix.ndim == 2 and matrix.size and matrix.dtype.kind in "biuf"
    if not is_matrix or not (np.abs(matrix.astype(float)) <= _LARGEST).all():
        raise InputError(f"{file.name} must be a matrix of finite numbers, with row n for node n.")
    return pd.DataFrame(matrix.astype(np.float32), index=[str(n) for n in range(len(matrix))])
