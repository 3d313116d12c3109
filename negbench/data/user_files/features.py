"""A user's node features: a table with the node's id, or a .npy matrix."""

from collections.abc import Collection, Container
from pathlib import Path

import numpy as np
import pandas as pd

from negbench.core.progress import note
from negbench.data.user_files.columns import plain
from negbench.data.user_files.node_tables import read_node_table, read_npy
from negbench.data.user_files.text import refuse
from negbench.errors import InputError

_LARGEST = float(np.finfo(np.float32).max)


def read_features(path: Path, nodes: Container[str], answers: Collection[str] = ()) -> pd.DataFrame:
    """Finite numbers, indexed by node id. Columns named in `answers` would give the task away."""
    if path.suffix.lower() == ".npy":
        return _from_npy(path)
    ids, texts, separator = read_node_table(path, nodes, _is_header)
    refuse(
        path, ids, ids.duplicated(), "has features twice; the first column must be the node's id"
    )
    if left_out := [name for name in texts.columns if plain(name) in answers]:
        note(f"{path}: not used as features: {', '.join(left_out)}.")
        texts = texts.drop(columns=left_out)
    if texts.empty:
        raise InputError(f"{path} has no column of features beside the ids.")

    # Each spelling is read once, since bags of words are millions of zeros and ones.
    codes, distinct = pd.factorize(texts.to_numpy().ravel())
    spellings = pd.Series(distinct, dtype=str).str.lower().replace({"true": "1", "false": "0"})
    # Where commas do not separate, a spreadsheet may have written them for decimal points.
    commas = spellings[spellings.str.contains(",")]
    thousands = commas.str.match(r"-?[1-9]\d{0,2}(?:,\d{3})+$").all()
    if separator != "," and not thousands and not spellings.str.contains(".", regex=False).any():
        spellings = spellings.str.replace(",", ".")
    values = pd.to_numeric(spellings, errors="coerce").to_numpy(float)[codes].reshape(texts.shape)
    if (bad := ~(np.abs(values) <= _LARGEST)).any():
        column = np.argwhere(bad)[0, 1]
        problem = f"in column {texts.columns[column]} is not a number"
        refuse(path, texts.iloc[:, column], pd.Series(bad[:, column], texts.index), problem)
    return pd.DataFrame(values.astype(np.float32), index=ids)


def _is_header(texts: pd.DataFrame) -> bool:
    return not texts.iloc[0].str.match(r"(?i)[-+]?[.,]?\d|true$|false$").any()


def _from_npy(path: Path) -> pd.DataFrame:
    matrix = read_npy(path)
    is_matrix = matrix.ndim == 2 and matrix.size and matrix.dtype.kind in "biuf"
    if not is_matrix or not (np.abs(matrix.astype(float)) <= _LARGEST).all():
        raise InputError(f"{path} must be a matrix of finite numbers, with row n for node n.")
    return pd.DataFrame(matrix.astype(np.float32), index=[str(n) for n in range(len(matrix))])
