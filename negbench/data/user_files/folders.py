"""Finding the files of a split that a user brings."""

import re
from pathlib import Path

from negbench.data.dataset import PARTS
from negbench.errors import InputError

PART_NAMES = {
    "train": 0,
    "training": 0,
    "valid": 1,
    "val": 1,
    "validation": 1,
    "dev": 1,
    "test": 2,
}
_SUFFIXES = (
    ".csv",
    ".tsv",
    ".txt",
    ".dat",
    ".data",
    ".rating",
    ".edges",
    ".inter",
    ".parquet",
    ".pq",
)


def find_parts(folder: Path) -> dict[int, Path]:
    """The files of a split already made, by their index in PARTS."""
    parts: dict[int, Path] = {}
    for path in sorted(folder.iterdir()):
        name = Path(path.name.lower().removesuffix(".gz"))
        last_word = re.split(r"[._ -]", name.stem)[-1]
        if last_word in PART_NAMES and name.suffix in _SUFFIXES and name.stem[0] != ".":
            part = PART_NAMES[last_word]
            if part in parts:
                raise InputError(f"{folder} has both {parts[part].name} and {path.name}; keep one.")
            parts[part] = path
    if not {PARTS.index("train"), PARTS.index("test")} <= set(parts):
        raise InputError(
            f"{folder} is not a split: it needs a train and a test file, such as train.tsv and "
            "test.tsv. To split one file, name that file."
        )
    return dict(sorted(parts.items()))
