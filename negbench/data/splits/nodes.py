"""Splitting for the node task: every edge stays, and the labelled nodes are divided."""

import numpy as np

from negbench.data.dataset import PARTS, Dataset
from negbench.data.splits.split import Split
from negbench.data.splits.splitting import Ratios, cut
from negbench.errors import InputError


def node_split(name: str, dataset: Dataset, kind: str, ratios: Ratios, seed: int) -> Split:
    """Of several published splits, `seed` is the number of one."""
    labels, published = dataset.labels, dataset.node_parts
    if labels is None or "features" not in dataset.arrays:
        raise InputError(f"The node task needs features and labels, and {name} lacks them.")
    if kind == "random":
        labelled, parts = np.flatnonzero(labels >= 0), np.full(len(labels), -1)
        parts[labelled] = cut(np.random.default_rng(seed).permutation(len(labelled)), ratios)
    elif kind != "published" or published is None:
        raise InputError(f"The nodes of {name} have no {kind} split. Add --split random.")
    elif seed >= len(published):
        raise InputError(
            f"{name} has {len(published)} published splits, so split seeds end at "
            f"{len(published) - 1}. For more, add --split random."
        )
    else:
        parts = published[seed]

    nodes = {part: np.argwhere(parts == index) for index, part in enumerate(PARTS)}
    if len(np.unique(labels[nodes["train"]])) < 2 or not all(map(len, nodes.values())):
        raise InputError(
            f"{name} has too few labelled nodes for this split: training needs two classes, and "
            "validation and test a node each. Label more, or change --ratios."
        )
    whole = {"edges": dataset.pairs, "labels": labels.astype(np.int64)}
    return Split("node", dataset.ids, 0, nodes | whole | dataset.arrays)
