"""A pandas DataFrame or a PyG Data as the dataset. Each goes by a name made of its content."""

import hashlib
import io
from typing import Any

import numpy as np
import pandas as pd

from negbench.data.dataset import PARTS, Account, Dataset, cleaned
from negbench.data.user_files.formats.file import File
from negbench.errors import InputError

# For as long as the process lives. A frame is held as Parquet, and is then read like any file.
FRAMES: dict[str, File] = {}
GRAPHS: dict[str, dict[str, Any]] = {}
_MASKS = ("train_mask", "val_mask", "test_mask")


def hold(data: Any) -> str:
    if isinstance(data, pd.DataFrame):
        content = _as_parquet(data)
        name = f"dataframe-{hashlib.sha256(content).hexdigest()[:12]}"
        FRAMES[name] = File("the DataFrame", lambda: io.BytesIO(content))
        return name
    if getattr(data, "edge_index", None) is None:
        raise InputError(
            "A dataset is a name, a path, a DataFrame, or a PyG Data with an edge_index; "
            f"this is a {type(data).__name__}."
        )
    if any(key.endswith("edge_label_index") for key in data.to_dict()):
        raise InputError("This Data is already split into edges. Pass the whole graph.")
    keys = "edge_index", "x", "y", "time", "edge_time", *_MASKS
    arrays = {k: data[k].detach().cpu().to_dense().numpy().copy() for k in keys if k in data}
    arrays["nodes"] = np.array(data.num_nodes)
    digest = hashlib.sha256()
    for key, array in arrays.items():
        digest.update(f"{key} {array.dtype} {array.shape}".encode() + array.tobytes())
    name = f"graph-{digest.hexdigest()[:12]}"
    GRAPHS[name] = arrays
    return name


def _as_parquet(frame: pd.DataFrame) -> bytes:
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named).reset_index(drop=True).rename(columns=str)
    if frame.columns.has_duplicates or frame.columns.nlevels > 1:
        raise InputError("Each column of the DataFrame needs one name of its own.")
    # Parquet has one type a column, where pandas may mix 7 and "7".
    mixed = {
        str(name): column.map(str, na_action="ignore").astype("string")
        for name, column in frame.items()
        if column.dtype.kind == "O" and not isinstance(column.dtype, pd.StringDtype)
    }
    return frame.assign(**mixed).to_parquet(index=False)


def graph_in_memory(name: str, task: str) -> Dataset:
    arrays = GRAPHS[name]
    edges, n_nodes = arrays["edge_index"].T, int(arrays["nodes"])
    if edges.shape[1:] != (2,) or not len(edges) or edges.min() < 0 or edges.max() >= n_nodes:
        raise InputError(f"edge_index must have two rows of node numbers under {n_nodes}.")
    used = {"user": "edge_index[0]", "item": "edge_index[1]"}
    account = Account(len(edges), used)
    dataset = Dataset(edges, [str(node) for node in range(n_nodes)], account=account)
    if "x" in arrays:
        features = arrays["x"].astype(np.float32)
        if features.ndim != 2 or len(features) != n_nodes or not np.isfinite(features).all():
            raise InputError("x must have a row of finite numbers for each node.")
        dataset.arrays["features"], used["features"] = features, "x"
    for key in ("time", "edge_time"):
        if task == "link" and key in arrays and arrays[key].shape == (len(edges),):
            dataset.times, used["time"] = arrays[key], key
    if task == "node" and "y" in arrays:
        labels = arrays["y"].ravel()
        if len(labels) != n_nodes or (labels % 1 != 0).any():
            raise InputError("y must have one whole number for each node: its class, or -1.")
        dataset.labels, used["label"] = np.maximum(labels.astype(np.int64), -1), "y"
        account.label_drops["no label"] = int((labels < 0).sum())
        masks = [arrays[key] for key in _MASKS if key in arrays]
        if len(masks) == len(PARTS):
            # A mask may have a column for each of several splits.
            chosen = np.broadcast_arrays(*(mask.reshape(n_nodes, -1).T != 0 for mask in masks))
            if np.sum(chosen, axis=0).max() > 1:
                raise InputError("train_mask, val_mask and test_mask share a node.")
            parts = np.select(chosen, range(len(PARTS)), -1)
            dataset.node_parts = np.where(dataset.labels >= 0, parts, -1)
    return cleaned(dataset)
