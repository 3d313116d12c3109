"""Readers for the built-in datasets. A manifest's layout names one and gives it its files."""

import json
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from negbench.data.builtin.pickles import read_pickle
from negbench.data.dataset import PARTS, Array, Dataset, cleaned, from_rows
from negbench.data.user_files.formats.file import File
from negbench.data.user_files.interactions import Reading, read_interactions, users_and_items

_PICKLES_BEFORE_TORCH_DATA = 3  # PyTorch's old format: a magic number, a version and a platform


def pickled_parts(paths: list[Path]) -> Dataset:
    """Train, valid and test, each a pickled array of (user, item) rows."""
    parts = [
        pd.DataFrame(read_pickle(path)[:, :2], columns=["user", "item"]).assign(part=index)
        for index, path in enumerate(paths)
    ]
    return from_rows(pd.concat(parts))


def text_parts(paths: list[Path], merge: bool = False, **reading: Any) -> Dataset:
    """Train, perhaps valid, and test. With `merge`, the publisher's split is discarded."""
    indices = range(3) if len(paths) == 3 else (0, 2)
    parts: dict[int | None, list[File]]
    parts = {index: [File.at(path)] for index, path in zip(indices, paths, strict=True)}
    read = read_interactions(parts, Reading(**reading))
    return users_and_items(replace(read, parts=None) if merge else read)


def table(paths: list[Path], shared_clock: bool = True, **reading: Any) -> Dataset:
    read = read_interactions({None: [File.at(paths[0])]}, Reading(times="yes", **reading))
    return replace(users_and_items(read), shared_clock=shared_clock)


def s3rec(paths: list[Path]) -> Dataset:
    """A line of items for each user, in order, and each item's attributes, numbered from 1."""
    dataset = table(paths, shared_clock=False, format="adjacency", columns="time=row")
    listed, first = json.loads(paths[1].read_bytes()), dataset.n_users
    nodes, attributes = np.transpose(
        [(node, a) for node, item in enumerate(dataset.ids[first:], first) for a in listed[item]]
    )
    features = np.zeros((len(dataset.ids), attributes.max()), np.uint8)
    features[nodes, attributes - 1] = 1
    return replace(dataset, arrays={"item_features": features})


def coat(paths: list[Path]) -> Dataset:
    """Matrices of users x items: self-selected ratings, ratings of random items, propensities."""
    train, test, propensities = map(np.loadtxt, paths)
    users, items = train.shape
    liked = [np.argwhere(ratings >= 4) + np.array([0, users]) for ratings in (train, test)]
    dataset = Dataset(
        np.concatenate(liked),
        _numbered(users) + _numbered(items),
        users,
        parts=np.repeat([0, 2], [len(pairs) for pairs in liked]),
        arrays={"propensities": propensities.astype(np.float32)},
    )
    dataset.dropped["rating too low"] = sum(int(np.isin(r, [1, 2, 3]).sum()) for r in (train, test))
    return cleaned(dataset)


def planetoid(paths: list[Path]) -> Dataset:
    """PyG unpickles these without restriction, so their layout demands the exact checksums."""
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # PyG's use of the JIT
        from torch_geometric.io.planetoid import read_file, read_planetoid_data

    folder, name = str(paths[0].parent), paths[0].name.split(".")[1]
    # The edges are taken before PyG cleans them, so that what is dropped can be counted.
    neighbours = read_file(folder, name, "graph")
    edges = np.array([(node, other) for node, others in neighbours.items() for other in others])
    data = read_planetoid_data(folder, name)
    # CiteSeer's gaps are rows of zeros, which PyG puts in class 0.
    return _graph(edges, data.x.numpy(), data.y.where(data.x.any(1), -1).numpy())


def geom_gcn(paths: list[Path]) -> Dataset:
    """PyG's reader of these also wants ten files of node splits, and would download them."""
    edges, nodes = (pd.read_csv(path, sep="\t") for path in paths)
    nodes = nodes.sort_values("node_id")
    features = np.loadtxt(nodes["feature"], np.float32, delimiter=",")
    return _graph(edges.to_numpy(), features, nodes["label"].to_numpy())


def npz_graph(paths: list[Path]) -> Dataset:
    with np.load(paths[0], allow_pickle=False) as arrays:
        return _graph(arrays["edges"], arrays["node_features"], arrays["node_labels"])


def gnn_benchmark(paths: list[Path]) -> Dataset:
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # PyG's use of the JIT
        from torch_geometric.io import read_npz

    data = read_npz(str(paths[0]))
    edges = data.edge_index.T.numpy()
    return _graph(edges[edges[:, 0] < edges[:, 1]], data.x.numpy(), data.y.numpy())


def wiki_cs(paths: list[Path]) -> Dataset:
    """Twenty splits share one test set. Their early-stopping nodes join the validation nodes."""
    data = json.loads(paths[0].read_bytes())
    edges = [(node, other) for node, others in enumerate(data["links"]) for other in others]
    dataset = _graph(np.array(edges), np.array(data["features"]), np.array(data["labels"]))
    train, valid, stopping, test = (
        np.array(data[key], bool)
        for key in ("train_masks", "val_masks", "stopping_masks", "test_mask")
    )
    dataset.node_parts = np.select([train, valid | stopping, test], range(len(PARTS)), -1)
    return dataset


def ogb(paths: list[Path]) -> Dataset:
    """The three split files, the number of nodes, and perhaps the features."""
    split = {
        part: read_pickle(path, _PICKLES_BEFORE_TORCH_DATA)
        for part, path in zip(PARTS, paths, strict=False)
    }
    n_nodes, *features = (pd.read_csv(path, header=None).to_numpy() for path in paths[3:])
    edges = [split[part]["edge"] for part in PARTS]
    dataset = Dataset(
        np.concatenate(edges),
        _numbered(n_nodes.item()),
        parts=np.repeat(range(3), [len(pairs) for pairs in edges]),
        arrays={"features": features[0].astype(np.float32)} if features else {},
    )
    for part in ("valid", "test"):
        dataset.official[part] = split[part]["edge"].astype(np.int64)
        dataset.official[f"{part}_negatives"] = split[part]["edge_neg"].astype(np.int64)
    return cleaned(dataset)


def _graph(edges: Array, features: Array, labels: Array) -> Dataset:
    arrays = {"features": features.astype(np.float32)}
    return cleaned(Dataset(edges, _numbered(len(features)), arrays=arrays, labels=labels))


def _numbered(count: int) -> list[str]:
    return [str(node) for node in range(count)]


READERS: dict[str, Callable[..., Dataset]] = {
    "pickled-parts": pickled_parts,
    "text-parts": text_parts,
    "table": table,
    "s3rec": s3rec,
    "coat": coat,
    "planetoid": planetoid,
    "geom-gcn": geom_gcn,
    "npz-graph": npz_graph,
    "gnn-benchmark": gnn_benchmark,
    "wiki-cs": wiki_cs,
    "ogb": ogb,
}
