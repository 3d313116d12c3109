"""A user's node features: a text table with the node's id first, or a .npy matrix."""

from pathlib import Path

import numpy as np
import pandas as pd

from negbench.data.tables import read_cells, refuse
from negbench.errors import InputError

_ID_HEADERS = ("id", "node", "node_id", "nodeid")


def read_features(path: Path) -> pd.DataFrame:
    """Finite numbers, indexed by node id."""
    return _from_npy(path) if path.suffix.lower() == ".npy" else _from_table(path)


def _from_npy(path: Path) -> pd.DataFrame:
    try:
        matrix = np.load(path, allow_pickle=False).astype(np.float32)
    except (ValueError, EOFError, AttributeError) as error:
        raise InputError(f"{path} is not a NumPy matrix of numbers.") from error
    if matrix.ndim != 2 or not matrix.size or not np.isfinite(matrix).all():
        raise InputError(f"{path} must be a matrix of finite numbers, with row n for node n.")
    return pd.DataFrame(matrix, index=[str(node) for node in range(len(matrix))])


def _from_table(path: Path) -> pd.DataFrame:
    cells, shape = read_cells(path, "1,2")
    names = [name.lower() for name in shape.header or cells.iloc[0]]
    id_column = next((column for column, name in enumerate(names) if name in _ID_HEADERS), 0)
    cells = cells.loc[:, (cells != "").any() | (cells.columns == id_column)]
    ids, texts = cells[id_column], cells.drop(columns=id_column)
    # Where commas do not separate, a spreadsheet may have written them for decimal points.
    if shape.separator != ",":
        texts = texts.apply(lambda column: column.str.replace(",", "."))
    values = texts.apply(pd.to_numeric, errors="coerce").astype(np.float32)
    if not shape.header and (
        ids.iloc[0].lower() in ("", *_ID_HEADERS) or values.iloc[0].isna().all()
    ):
        ids, texts, values = ids.iloc[1:], texts.iloc[1:], values.iloc[1:]
    for column in values:
        refuse(path, texts[column], ~np.isfinite(values[column]), "is not a number")
    refuse(
        path, ids, ids.duplicated(), "has features twice; the first column must be the node's id"
    )
    refuse(path, ids, ids == "", "is not a node's id")
    return pd.DataFrame(values.to_numpy(), index=ids)
