"""Clean, numbered pairs: what every reader returns and every split starts from."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from negbench.errors import InputError

Array = npt.NDArray[Any]
PARTS = ("train", "valid", "test")


@dataclass
class Dataset:
    """Distinct pairs in sorted order, so that the order of a file's rows decides nothing."""

    pairs: Array  # (pairs, 2) node numbers; items are numbered after the users
    ids: list[str]  # each node's id as written
    n_users: int
    parts: Array | None = None  # each pair's index in PARTS, if the data came already split
    times: Array | None = None
    shared_clock: bool = True  # false if `times` only orders each user's own history
    arrays: dict[str, Array] = field(default_factory=dict)  # carried into the split
    dropped: Counter[str] = field(default_factory=Counter)

    def counts(self) -> dict[str, int]:
        counts = node_counts(len(self.ids), self.n_users) | {"pairs": len(self.pairs)}
        if self.parts is not None:
            counts |= {part: int((self.parts == index).sum()) for index, part in enumerate(PARTS)}
        return counts

    def content(self) -> str:
        """A fingerprint of the pairs and their parts, whatever files they came in."""
        held = self.pairs if self.parts is None else np.column_stack([self.pairs, self.parts])
        return hashlib.sha256(held.astype("<i8").tobytes()).hexdigest()[:16]


def node_counts(n_nodes: int, n_users: int) -> dict[str, int]:
    return {"users": n_users, "items": n_nodes - n_users} if n_users else {"nodes": n_nodes}


def number(column: "pd.Series[Any]") -> tuple[Array, list[str]]:
    """Each row's number, and the ids in that order. Shorter ids come first, so 9 precedes 10."""
    codes, distinct = pd.factorize(column)
    ids = [str(value) for value in distinct]
    order = sorted(range(len(ids)), key=lambda index: (len(ids[index]), ids[index]))
    return np.argsort(order)[codes], [ids[index] for index in order]


def from_rows(rows: pd.DataFrame, dropped: Counter[str] | None = None) -> Dataset:
    """From the columns `user` and `item`, and perhaps `time` and `part`."""
    if rows.empty:
        raise InputError("No rows are left to learn from.")
    users, user_ids = number(rows["user"])
    items, item_ids = number(rows["item"])
    dataset = Dataset(
        np.column_stack([users, items + len(user_ids)]),
        user_ids + item_ids,
        len(user_ids),
        parts=rows["part"].to_numpy() if "part" in rows else None,
        times=rows["time"].to_numpy() if "time" in rows else None,
        dropped=Counter(dropped),
    )
    return _without_repeats(dataset)


def _without_repeats(dataset: Dataset) -> Dataset:
    """Keeps each pair's first occurrence, so none is both learnt and then scored as a hit."""
    keys = dataset.pairs[:, 0] * len(dataset.ids) + dataset.pairs[:, 1]
    order = np.lexsort([c for c in (dataset.times, dataset.parts, keys) if c is not None])
    first = np.diff(keys[order], prepend=-1) != 0
    kept = order[first]
    leaked = 0
    if dataset.parts is not None:
        leaked = int((~first & (np.diff(dataset.parts[order], prepend=0) != 0)).sum())
        dataset.parts = dataset.parts[kept]
    if dataset.times is not None:
        dataset.times = dataset.times[kept]
    dataset.pairs = dataset.pairs[kept]
    dataset.dropped += Counter(
        {"repeated pair": len(order) - len(kept) - leaked, "also in an earlier part": leaked}
    )
    return dataset
