"""A user's edges, features and labels, joined by the nodes' ids."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from negbench.data.dataset import Dataset, cleaned, details_of, number
from negbench.data.user_files.features import read_features
from negbench.data.user_files.labels import Labels, read_labels
from negbench.errors import InputError


def graph_from_rows(
    rows: pd.DataFrame, dropped: Counter[str], features: Path | None, labels: Path | None
) -> Dataset:
    """From the columns `user` and `item`, which here are the two ends of an edge."""
    details, ends = details_of(rows, dropped), pd.concat([rows["user"], rows["item"]])
    linked = set(ends.unique())
    classes = read_labels(labels, linked) if labels else None
    answers = classes.headers if classes else ()
    table = read_features(features, linked, answers) if features else None

    # A node without edges can be classified. As a link's end it could only be an easy negative.
    alone = []
    if classes and table is not None:
        alone = [n for n in classes.rows.index.intersection(table.index) if n not in linked]
    nodes, ids = number(pd.concat([ends, pd.Series(alone, dtype=ends.dtype)]))
    dataset = Dataset(nodes[: len(ends)].reshape(2, -1).T, ids, **details)
    if table is not None:
        if missing := pd.Index(ids).difference(table.index).tolist():
            raise InputError(f"{len(missing):,} nodes have no features, such as {missing[0]!r}.")
        dataset.dropped["features of a node without edges"] = len(table) - len(ids)
        dataset.arrays["features"] = table.loc[ids].to_numpy(np.float32)
    if labels and classes:
        _attach(dataset, classes, labels)
    return cleaned(dataset)


def _attach(dataset: Dataset, labels: Labels, path: Path) -> None:
    nodes = pd.Index(dataset.ids).get_indexer(labels.rows.index)
    rows, nodes = labels.rows[nodes >= 0], nodes[nodes >= 0]
    if rows.empty:
        raise InputError(
            f"{path} labels no node of the graph, whose ids are like {dataset.ids[0]!r}."
        )
    dataset.dropped += labels.dropped
    dataset.dropped["label of a node without features"] = len(labels.rows) - len(rows)
    dataset.labels = np.full(len(dataset.ids), -1)
    dataset.labels[nodes], classes = number(rows["label"])
    if len(classes) == len(rows) > 2:
        raise InputError(f"{path} gives every node a class of its own. Are its columns swapped?")
    if "part" in rows:
        dataset.node_parts = np.full((1, len(dataset.ids)), -1)
        dataset.node_parts[0, nodes] = rows["part"]
