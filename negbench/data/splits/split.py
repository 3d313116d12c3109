"""A frozen split. Its id is a hash of its content, and it is stored under that id."""

import csv
import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import safetensors.numpy
from safetensors import SafetensorError

from negbench.core.files import NewerFormatError, copies, read_document, writable, write_atomically
from negbench.data.dataset import PARTS, Array, node_counts
from negbench.errors import InputError

SPLIT_FORMAT = 1
_COLUMNS = {"link": ["source", "target"], "node": ["node"]}


@dataclass(frozen=True, eq=False)
class Split:
    task: str
    ids: list[str]  # each node's id as written
    n_users: int  # items are numbered after the users
    # "train", "valid" and "test" as (pairs, 2) or (nodes, 1), and what the task adds
    arrays: dict[str, Array]
    options: dict[str, Any] = field(default_factory=dict)  # the rest of the evaluation protocol

    @cached_property
    def id(self) -> str:
        content = hashlib.sha256(json.dumps(self._header(), sort_keys=True).encode())
        for name, array in sorted(self.arrays.items()):
            content.update(f"{name} {array.dtype.str} {array.shape}".encode())
            content.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
        return content.hexdigest()[:12]

    def _header(self) -> dict[str, Any]:
        return {"task": self.task, "users": self.n_users, "ids": self.ids, "options": self.options}

    def counts(self) -> dict[str, int]:
        sizes = {part: len(self.arrays[part]) for part in PARTS}
        return node_counts(len(self.ids), self.n_users) | sizes

    def test_users(self) -> int | None:
        return len(np.unique(self.arrays["test"][:, 0])) if self.n_users else None

    def save(self) -> None:
        folder = folder_of(self.id)
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        write_atomically(folder / "arrays.safetensors", safetensors.numpy.save(arrays))
        header = {"format": SPLIT_FORMAT} | self._header()
        write_atomically(folder / "split.json", json.dumps(header))

    def frames(self) -> dict[str, pd.DataFrame]:
        """Each part, and a graph's evaluation negatives, with the original ids."""
        ids = np.array(self.ids, dtype=object)
        header = _COLUMNS.get(self.task, ["user", "item"])
        return {
            part: pd.DataFrame(ids[self.arrays[part]], columns=header)
            for part in (*PARTS, "valid_negatives", "test_negatives")
            if part in self.arrays
        }

    def export(self, folder: Path) -> None:
        """Writes a folder that `--dataset` reads back."""
        # Unquoted, such an id would start a comment.
        marked = any(name.startswith(("#", "%")) for name in self.ids)
        quoting: Any = csv.QUOTE_ALL if marked else csv.QUOTE_MINIMAL
        texts = {
            folder / f"{part}.tsv": frame.to_csv(
                sep="\t",
                index=False,
                lineterminator="\n",
                quoting=quoting,
            ).encode()
            for part, frame in self.frames().items()
        }
        for path, text in texts.items():
            if path.exists() and path.read_bytes() != text:
                raise InputError(f"{path} exists with other content. Export to another folder.")
        for path, text in texts.items():
            write_atomically(path, text)


def folder_of(split_id: str) -> Path:
    """Where this split, and what is later made for it, is written."""
    return writable("splits", split_id)


def stored_split(split_id: str) -> Split | None:
    """The split with this id, unless it is missing or damaged."""
    for folder in copies("splits", split_id):
        try:
            header = read_document(folder / "split.json", SPLIT_FORMAT)
            arrays = safetensors.numpy.load_file(folder / "arrays.safetensors")
            split = Split(header["task"], header["ids"], header["users"], arrays, header["options"])
        except NewerFormatError:
            raise
        except (FileNotFoundError, InputError, SafetensorError, KeyError, TypeError):
            continue
        if split.id == split_id:
            return split
    return None
