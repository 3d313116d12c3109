"""Readers for the built-in datasets. A manifest's layout names one and gives it its files."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from negbench.data.dataset import Dataset, from_rows
from negbench.data.pickles import read_pickle
from negbench.data.tables import Reading, read_parts, read_table


def pickled_parts(paths: list[Path]) -> Dataset:
    """Train, valid and test, each a pickled array of (user, item) rows."""
    parts = [
        pd.DataFrame(read_pickle(path), columns=["user", "item"]).assign(part=index)
        for index, path in enumerate(paths)
    ]
    return from_rows(pd.concat(parts))


def text_parts(paths: list[Path]) -> Dataset:
    return from_rows(*read_parts(dict(enumerate(paths)), Reading()))


def table(paths: list[Path], columns: str | None = None, shared_clock: bool = True) -> Dataset:
    dataset = from_rows(*read_table(paths[0], Reading(columns=columns, times=True)))
    dataset.shared_clock = shared_clock
    return dataset


READERS: dict[str, Callable[..., Dataset]] = {
    "pickled-parts": pickled_parts,
    "text-parts": text_parts,
    "table": table,
}
