"""A user's edges, negatives, features and labels, joined by the nodes' ids."""

import numpy as np
import pandas as pd

from negbench.data.dataset import PARTS, Array, Dataset, cleaned, keys_of, number
from negbench.data.user_files.features import read_features
from negbench.data.user_files.formats.file import File
from negbench.data.user_files.interactions import Interactions
from negbench.data.user_files.labels import Labels, read_labels
from negbench.errors import InputError


def graph_of(
    edges: Interactions, negatives: Interactions | None, features: File | None, labels: File | None
) -> Dataset:
    ends = [end for pairs in (edges, negatives) if pairs for end in (pairs.users, pairs.items)]
    linked, notes = set().union(*(end.values.tolist() for end in ends)), edges.account.notes
    same_file = bool(features and labels and features.start == labels.start)
    classes = read_labels(labels, linked, same_file) if labels else None
    table, left_out = None, list[str]()
    if features:
        table, left_out = read_features(features, linked, classes.headers if classes else ())

    # A node without edges can be classified. As a link's end it could only be an easy negative.
    alone: list[str] = []
    if classes and table is not None:
        alone = classes.rows.index.intersection(table.index).tolist()
    _, ids = number(pd.Series(list(linked.union(alone))))
    nodes = pd.Index(ids)
    dataset = Dataset(_numbered(edges, nodes), ids, 0, edges.parts, edges.times)
    dataset.dropped, dataset.account = edges.dropped, edges.account
    if table is not None:
        if missing := nodes.difference(table.index).tolist():
            raise InputError(f"{len(missing):,} nodes have no features, such as {missing[0]!r}.")
        dataset.arrays["features"] = table.loc[ids].to_numpy(np.float32)
        notes.append(
            f"features: {table.shape[1]:,} columns"
            + f", without column {', '.join(left_out)}" * bool(left_out)
            + f"; {len(table) - len(ids):,} rows are of nodes without edges"
            * (len(table) > len(ids))
        )
    cleaned(dataset)
    if negatives:
        _attach_negatives(dataset, negatives, _numbered(negatives, nodes))
    if labels and classes:
        _attach_labels(dataset, classes, labels.name, edges)
    return dataset


def _numbered(pairs: Interactions, nodes: "pd.Index[str]") -> Array:
    ends = pairs.users, pairs.items
    return np.column_stack([nodes.get_indexer(pd.Index(end.values))[end.codes] for end in ends])


def _attach_negatives(dataset: Dataset, negatives: Interactions, pairs: Array) -> None:
    n_nodes = len(dataset.ids)
    edges = np.isin(keys_of(pairs, n_nodes), keys_of(dataset.pairs, n_nodes))
    wrong = edges | (pairs[:, 0] == pairs[:, 1])
    for part in ("valid", "test"):
        kept = pairs[(negatives.parts == PARTS.index(part)) & ~wrong].astype(np.int64)
        if not len(kept):
            raise InputError(f"Every {part} negative is an edge or a self-loop.")
        dataset.official[f"{part}_negatives"] = kept
    unused = wrong.sum() + negatives.dropped.total()
    if unused and dataset.account:
        dataset.account.notes.append(f"negatives left out as edges, loops or blanks: {unused:,}")


def _attach_labels(dataset: Dataset, labels: Labels, name: str, edges: Interactions) -> None:
    nodes = pd.Index(dataset.ids).get_indexer(labels.rows.index)
    rows, nodes = labels.rows[nodes >= 0], nodes[nodes >= 0]
    if rows.empty:
        raise InputError(
            f"{name} labels no node of the graph, whose ids are like {dataset.ids[0]!r}."
        )
    dataset.labels = np.full(len(dataset.ids), -1)
    dataset.labels[nodes], classes = number(rows["label"])
    if len(classes) == len(rows) > 2:
        raise InputError(f"{name} gives every node a class of its own. Are its columns swapped?")
    if "part" in rows:
        dataset.node_parts = np.full((1, len(dataset.ids)), -1)
        dataset.node_parts[0, nodes] = rows["part"]
    edges.account.label_drops = labels.dropped
    edges.account.label_drops["label of a node without features"] = len(labels.rows) - len(rows)
    edges.account.columns["label"], edges.account.samples["label"] = labels.column, classes[0]
    edges.account.notes.append(f"labels: {len(classes):,} classes")
