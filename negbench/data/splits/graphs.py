"""What splitting a plain graph adds: its largest component, and pairs to test against."""

import numpy as np

from negbench.data.dataset import Array, Dataset, keys_of
from negbench.errors import InputError

_CANDIDATES_AT_ONCE = 2**16


def keep_largest_component(dataset: Dataset) -> None:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    n_nodes = len(dataset.ids)
    adjacency = coo_array((np.ones(len(dataset.pairs)), dataset.pairs.T), shape=(n_nodes, n_nodes))
    _, components = connected_components(adjacency, directed=False)
    kept = components == np.bincount(components).argmax()
    dataset.keep_nodes(kept, "outside the largest component")


def distinct_non_edges(
    edges: Array, n_nodes: int, count: int, random: np.random.Generator
) -> Array:
    """`count` different unordered pairs, uniform over those that are not edges."""
    taken = np.unique(keys_of(edges[edges[:, 0] != edges[:, 1]], n_nodes))
    existing = n_nodes * (n_nodes - 1) // 2 - len(taken)
    if count > existing:
        raise InputError(
            f"Evaluation needs {count:,} pairs that are not edges, one for each held-out edge, "
            f"but only {existing:,} exist. Hold out fewer with --ratios."
        )
    # The candidates do not depend on the edges, so another test edge changes almost nothing here.
    found = np.empty(0, np.int64)
    while len(found) < count:
        candidates = random.integers(n_nodes, size=(max(_CANDIDATES_AT_ONCE, count), 2))
        keys = keys_of(candidates[candidates[:, 0] != candidates[:, 1]], n_nodes)
        found = np.concatenate([found, keys[~np.isin(keys, taken)]])
        found = found[np.sort(np.unique(found, return_index=True)[1])]
    return np.column_stack(np.divmod(found[:count], n_nodes))
