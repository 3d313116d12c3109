"""A user's node labels: a table of id, class and perhaps part, or a .npy vector."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from negbench.data.user_files.folders import PART_NAMES
from negbench.data.user_files.formats.file import File
from negbench.data.user_files.node_tables import is_words, read_node_table
from negbench.data.user_files.roles import plain
from negbench.data.user_files.table import Column
from negbench.errors import InputError

_LABEL_HEADERS = ("label", "labels", "class", "classlabel", "category", "target", "y")
_PART_HEADERS = ("split", "part")


@dataclass(frozen=True)
class Labels:
    rows: pd.DataFrame  # `label` and perhaps `part`, indexed by the ids of the labelled nodes
    column: str
    headers: set[str]  # of columns that are no features, should the features have them too
    dropped: Counter[str]


def read_labels(file: File, nodes: Collection[str], holds_features: bool = False) -> Labels:
    table = read_node_table(file, nodes)
    by_name = {plain(column.name): column for column in reversed(table.others)}
    named = [by_name[name] for name in _LABEL_HEADERS if name in by_name]
    parts = [by_name[name] for name in _PART_HEADERS if name in by_name]
    others = [column for column in table.others if plain(column.name) not in _PART_HEADERS]
    # Cora's .content has no header: the id, the features, and last the class.
    last = others and not table.fields.header and (holds_features or is_words(others[-1]))
    if not named and len(others) != 1 and not last:
        raise InputError(
            f"{file.name} needs two columns, the node and its class, or a header 'label'."
        )
    column = named[0] if named else others[-1]

    ids = table.ids
    rows = pd.DataFrame({"node": ids.rows(ids.values), "label": column.rows(_classes(column))})
    if parts:
        indices = parts[0].values.str.lower().map(PART_NAMES | {"": -1})
        parts[0].refuse(indices.isna(), "is not train, valid or test")
        rows["part"] = parts[0].rows(indices)
    labelled = rows[rows["label"] != ""]
    distinct = labelled.drop_duplicates()
    twice = rows.index.isin(distinct.index[distinct["node"].duplicated()])
    ids.refuse_rows(twice, "has a second class or part, and a node can have only one")
    dropped = Counter({"no label": len(rows) - len(labelled)})
    dropped["repeated label"] = len(labelled) - len(distinct)
    own = [plain(column.name)] if holds_features or not column.name.isdecimal() else []
    # A feature may well be called y, or category.
    headers = {*_LABEL_HEADERS[:4], *_PART_HEADERS, *own}
    return Labels(distinct.set_index("node"), column.name, headers, dropped)


def _classes(column: Column) -> "pd.Series[str]":
    """One spelling for each class, and the empty one for none."""
    texts, given = column.values, ~column.missing
    numbers = pd.to_numeric(texts.where(given), errors="coerce")
    if numbers[given].isna().any():
        problem = "may be a class or mean none. Rename the class, or leave the field empty"
        column.refuse((~given & (texts != "")) | (texts == "-1"), problem)
        texts = texts.str.normalize("NFKC")
        problem = "is another class in other letter case or with a full stop. Write it one way"
        column.refuse(texts.drop_duplicates().str.casefold().str.rstrip(".").duplicated(), problem)
        return texts
    column.refuse(given & (numbers % 1 != 0), "is not a class: use names or whole numbers")
    found = set(numbers[given])
    if found == {-1, 0, 1}:
        problem = "beside 0 and 1 may be a class or mean none. Rename it, or leave the field empty"
        column.refuse(numbers == -1, problem)
    if found != {-1, 1} and min(found, default=0) == -1:
        given &= numbers != -1
    return numbers.map("{:.0f}".format).where(given, "")
