"""Clean, numbered pairs: what every reader returns and every split starts from."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Array = npt.NDArray[Any]
PARTS = ("train", "valid", "test")


@dataclass
class Account:
    """How a user's data was read."""

    rows: int
    columns: dict[str, str] = field(default_factory=dict)  # role -> header, or number from 1
    samples: dict[str, str] = field(default_factory=dict)  # role -> its first value
    ignored: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: int = 1
    label_drops: Counter[str] = field(default_factory=Counter)


@dataclass
class Dataset:
    """Sorted pairs, so that the order of a file's rows decides nothing. Only events repeat."""

    pairs: Array  # (pairs, 2) node numbers, the lower first; items are numbered after the users
    ids: list[str]  # each node's id as written
    n_users: int = 0  # 0 in a plain graph
    parts: Array | None = None  # each pair's index in PARTS, if the data came already split
    times: Array | None = None
    shared_clock: bool = True  # false if `times` only orders each user's own history
    arrays: dict[str, Array] = field(default_factory=dict)  # carried into the split
    official: dict[str, Array] = field(default_factory=dict)  # a leaderboard's held-out pairs
    labels: Array | None = None  # each node's class, or -1 where it has none
    node_parts: Array | None = None  # (published splits, nodes): an index in PARTS, or -1
    dropped: Counter[str] = field(default_factory=Counter)
    account: Account | None = None

    def counts(self) -> dict[str, int]:
        counts = node_counts(len(self.ids), self.n_users) | {"pairs": len(self.pairs)}
        if self.parts is not None:
            counts |= {part: int((self.parts == index).sum()) for index, part in enumerate(PARTS)}
        if "features" in self.arrays:
            counts["features"] = self.arrays["features"].shape[1]
        if self.labels is not None:
            counts["classes"] = len(np.unique(self.labels[self.labels >= 0]))
        return counts | {name: len(pairs) for name, pairs in self.official.items()}

    def content(self, ordered: bool = False) -> str:
        """A fingerprint of the pairs and all that comes with them, whatever files they were in."""
        held = self.pairs if self.parts is None else np.column_stack([self.pairs, self.parts])
        if ordered and self.times is not None:
            held = held[np.lexsort([self.times, held[:, 0]])]
        content = hashlib.sha256(held.astype("<i8").tobytes())
        for _, array in sorted((self.arrays | self.official).items()):
            content.update(array.tobytes())
        if self.labels is not None:
            content.update(self.labels.astype("<i8").tobytes())
        return content.hexdigest()[:16]

    def carried(self) -> dict[str, Array]:
        """`arrays` as a split has them: the items' features have no rows for the users."""
        return {
            name: array[self.n_users :] if name == "item_features" else array
            for name, array in self.arrays.items()
        }

    def keep(self, rows: Array) -> None:
        self.pairs = self.pairs[rows]
        self.parts = None if self.parts is None else self.parts[rows]
        self.times = None if self.times is None else self.times[rows]

    def drop(self, reason: str, unwanted: Array) -> None:
        if unwanted.any():
            self.dropped[reason] += int(unwanted.sum())
            self.keep(~unwanted)

    def keep_nodes(self, kept: Array, reason: str) -> None:
        """Numbers the kept nodes anew, and drops the pairs of the others for this reason."""
        self.drop(reason, ~(kept[self.pairs[:, 0]] & kept[self.pairs[:, 1]]))
        numbers = kept.cumsum() - 1
        self.pairs = numbers[self.pairs]
        self.official = {name: numbers[p[kept[p].all(1)]] for name, p in self.official.items()}
        self.ids = [self.ids[node] for node in np.flatnonzero(kept)]
        self.n_users = int(kept[: self.n_users].sum())
        self.arrays = {name: array[kept] for name, array in self.arrays.items()}
        self.labels = None if self.labels is None else self.labels[kept]


def node_counts(n_nodes: int, n_users: int) -> dict[str, int]:
    return {"users": n_users, "items": n_nodes - n_users} if n_users else {"nodes": n_nodes}


def keys_of(pairs: Array, n_nodes: int) -> Array:
    """One number for each pair, the same in both directions."""
    keys: Array = np.minimum(*pairs.T).astype(np.int64, copy=False)
    keys *= n_nodes
    keys += np.maximum(*pairs.T)
    return keys


def number(column: "pd.Series[Any]") -> tuple[Array, list[str]]:
    """Each row's number, and the ids in that order. Shorter ids come first, so 9 precedes 10."""
    codes, distinct = pd.factorize(column)
    ids = pa.array(distinct.astype(str), pa.large_string())
    keys = pa.table({"length": pc.utf8_length(ids), "id": ids})
    order = pc.sort_indices(keys, [("length", "ascending"), ("id", "ascending")]).to_numpy()
    return np.argsort(order)[codes], ids.take(order).to_pylist()


def from_rows(rows: pd.DataFrame) -> Dataset:
    """Users and items, from the columns `user` and `item`, and perhaps `time` and `part`."""
    users, user_ids = number(rows["user"])
    items, item_ids = number(rows["item"])
    pairs = np.column_stack([users, items + len(user_ids)])
    parts, times = (rows[name].to_numpy() if name in rows else None for name in ("part", "time"))
    return cleaned(Dataset(pairs, user_ids + item_ids, len(user_ids), parts, times))


def cleaned(dataset: Dataset) -> Dataset:
    """Keeps each pair's first occurrence, so none is both learnt and then scored as a hit."""
    dataset.drop("self-loop", dataset.pairs[:, 0] == dataset.pairs[:, 1])
    keys, rows = keys_of(dataset.pairs, len(dataset.ids)), len(dataset.pairs)
    dataset.pairs = np.empty((0, 2))  # the keys say as much in half the memory
    if dataset.parts is not None:
        keys = keys * len(PARTS) + dataset.parts
    if dataset.times is not None:
        dataset.times = dataset.times[np.argsort(keys)]
    keys.sort()
    firsts = _firsts(keys)
    if not firsts.all():
        keys = keys[firsts]
        if dataset.times is not None:
            dataset.times = np.minimum.reduceat(dataset.times, np.flatnonzero(firsts))
    if dataset.parts is not None:
        keys, dataset.parts = np.divmod(keys, len(PARTS))
    dataset.pairs = np.empty((len(keys), 2), np.int64)
    np.divmod(keys, len(dataset.ids), out=(dataset.pairs[:, 0], dataset.pairs[:, 1]))
    dataset.drop("also in an earlier part", ~_firsts(keys))
    dataset.dropped += Counter({"repeated pair": rows - len(keys)})
    return dataset


def as_events(dataset: Dataset) -> Dataset:
    """Keeps a pair as often as it has times. At one and the same time, it has no order."""
    if dataset.times is None:
        return dataset
    keys, parts = keys_of(dataset.pairs, len(dataset.ids)), dataset.parts
    order = np.lexsort([*([] if parts is None else [parts]), dataset.times, keys])
    dataset.pairs = dataset.pairs.astype(np.int64)
    dataset.keep(order)
    dataset.drop("same user, item and time", ~(_firsts(keys[order]) | _firsts(dataset.times)))
    return dataset


def _firsts(ordered: Array) -> Array:
    firsts = np.ones(len(ordered), bool)
    firsts[1:] = ordered[1:] != ordered[:-1]
    return firsts
