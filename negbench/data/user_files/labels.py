"""A user's node labels: a table of id, class and perhaps part, or a .npy vector."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from negbench.data.user_files.columns import plain
from negbench.data.user_files.folders import PART_NAMES
from negbench.data.user_files.node_tables import read_node_table, read_npy
from negbench.data.user_files.text import refuse
from negbench.errors import InputError

_LABEL_HEADERS = ("label", "labels", "class", "classlabel", "category", "target", "y")
_PART_HEADERS = ("split", "part")
_PERHAPS_MISSING = ("na", "n/a", "#n/a", "nan", "null", "none", "?", "-")


@dataclass(frozen=True)
class Labels:
    rows: pd.DataFrame  # `label` and perhaps `part`, indexed by the ids of the labelled nodes
    headers: set[str]  # of columns that are no features, should the features have them too
    dropped: Counter[str]


def read_labels(path: Path, nodes: Container[str]) -> Labels:
    if path.suffix.lower() == ".npy":
        ids, texts = _from_npy(path)
    else:
        ids, texts, _ = read_node_table(path, nodes, _is_header)
    names = [plain(name) for name in texts.columns]
    parts = [column for column, name in enumerate(names) if name in _PART_HEADERS]
    named = [names.index(name) for name in _LABEL_HEADERS if name in names]
    others = [column for column in range(len(names)) if column not in parts]
    if not named and len(others) != 1:
        raise InputError(f"{path} needs two columns, the node and its class, or a header 'label'.")
    column = (named or others)[0]

    rows = pd.DataFrame({"node": ids, "label": _classes(path, texts.iloc[:, column])})
    if parts:
        written = texts.iloc[:, parts[0]]
        rows["part"] = written.str.lower().map(PART_NAMES | {"": -1})
        refuse(path, written, rows["part"].isna(), "is not train, valid or test")
    labelled = rows[rows["label"] != ""]
    distinct = labelled.drop_duplicates()
    problem = "has a second class or part, and a node can have only one"
    refuse(path, distinct["node"], distinct["node"].duplicated(), problem)
    dropped = {
        "no label": len(rows) - len(labelled),
        "repeated label": len(labelled) - len(distinct),
    }
    own = [] if names[column].isdecimal() else [names[column]]
    # A feature may well be called y, or category.
    headers = {*_LABEL_HEADERS[:4], *_PART_HEADERS, *own}
    return Labels(distinct.set_index("node"), headers, Counter(dropped))


def _is_header(texts: pd.DataFrame) -> bool:
    first = texts.iloc[:, 0]
    return bool((first == first.iloc[0]).sum() == 1 and not first.iloc[0].isdecimal())


def _from_npy(path: Path) -> tuple["pd.Series[str]", pd.DataFrame]:
    vector = read_npy(path)
    if vector.shape[1:] not in ((), (1,)) or not vector.ndim or vector.dtype.kind not in "biufU":
        raise InputError(f"{path} must be a vector of classes, with entry n for node n.")
    index = pd.RangeIndex(len(vector), name="entry")
    labels = pd.DataFrame({"label": vector.ravel().astype(str)}, index)
    return pd.Series(index.astype(str), index), labels


def _classes(path: Path, texts: "pd.Series[str]") -> "pd.Series[str]":
    """One spelling for each class, and the empty one for none."""
    missing = texts.str.lower().isin(_PERHAPS_MISSING)
    given = (texts != "") & ~missing
    numbers = pd.to_numeric(texts.where(given), errors="coerce")
    if numbers[given].isna().any():
        problem = "may be a class or mean none. Rename the class, or leave the cell empty"
        refuse(path, texts, missing | (texts == "-1"), problem)
        texts = texts.str.normalize("NFKC")
        distinct = texts.drop_duplicates()
        problem = "is another class in other letter case or with a full stop. Write it one way"
        refuse(path, distinct, distinct.str.casefold().str.rstrip(".").duplicated(), problem)
        return texts
    refuse(path, texts, given & (numbers % 1 != 0), "is not a class: use names or whole numbers")
    found = set(numbers[given])
    if found == {-1, 0, 1}:
        problem = "beside 0 and 1 may be a class or mean none. Rename it, or leave the cell empty"
        refuse(path, texts, numbers == -1, problem)
    if found != {-1, 1} and min(found, default=0) == -1:
        given &= numbers != -1
    return numbers.map("{:.0f}".format).where(given, "")
