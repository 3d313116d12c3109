"""`--min-interactions`: the k-core of the data."""

import numpy as np

from negbench.data.dataset import Array, Dataset
from negbench.errors import InputError


def keep_core(dataset: Dataset, least: int, counted: Array) -> None:
    """Drops nodes with under `least` of the `counted` pairs, and those who then fall short."""
    from scipy.sparse import coo_array

    n_nodes, ends = len(dataset.ids), np.concatenate([counted, counted[:, ::-1]]).T
    neighbours = coo_array((np.ones(ends.shape[1], bool), ends), shape=(n_nodes, n_nodes)).tocsr()
    degrees, kept = np.diff(neighbours.indptr), np.ones(n_nodes, bool)
    short = np.flatnonzero(degrees < least)
    # Only the neighbours of the last to go are looked at, as a long chain goes two nodes a round.
    while len(short):
        kept[short] = False
        touched, lost = np.unique(neighbours[short].indices, return_counts=True)
        degrees[touched] -= lost
        short = touched[kept[touched] & (degrees[touched] < least)]
    if not kept.any():
        raise InputError(f"--min-interactions {least} leaves none of the pairs. Lower it.")
    dataset.keep_nodes(kept, "too few interactions")
