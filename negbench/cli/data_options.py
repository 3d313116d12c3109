"""The DATA options."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from negbench.cli.options import Number, Text, names
from negbench.core.progress import note


def _data(*names: str, **details: Any) -> Any:
    return Option(*names, rich_help_panel="Data", show_default=False, **details)


Dataset = Annotated[
    Text,
    _data(help="A name from 'list datasets', a file, a folder or a pattern."),
]
TaskName = Annotated[
    Text, _data("--task", help="recommend, next-item, link or node. Default for a file: recommend.")
]
FileFormat = Annotated[Text, _data("--format", help="Of your file: table (default) or adjacency.")]
Features = Annotated[
    Text, _data(help="Of your nodes or items: a table of id and numbers, or .npy.")
]
Labels = Annotated[Text, _data(help="For --task node: a table of id and class, or a .npy file.")]
Columns = Annotated[
    Text, _data(help="Of your file: user=NAME,item=NAME,time=NAME,rating=NAME, or some of them.")
]
Conditions = Annotated[
    list[str] | None,
    _data("--where", help="Keep only these rows: event=purchase,cart or 'is_click>0'."),
]
Encoding = Annotated[Text, _data(help="Of your text files. Default: utf-8.")]
Cut = Annotated[Text, _data(help="Split by time: test from DATE, or validate,test from DATE,DATE.")]
MinRating = Annotated[float | None, _data(help="Keep only your file's rows rated at least this.")]
MinInteractions = Annotated[
    Number, _data(min=1, help="Drop your file's users and items with fewer, until all have enough.")
]
DateOrder = Annotated[
    Text, _data(help="Of your file's 01/02/24: day-first, month-first or year-first.")
]
SplitKind = Annotated[
    Text, _data("--split", help="published, leave-one-out, random, temporal or per-user")
]
Ratios = Annotated[Text, _data(help="Train, valid and test shares, such as 0.8,0.1,0.1.")]
SplitSeed = Annotated[int, _data(help="Seed of the split. Default: 0.")]
Splits = Annotated[int, _data(min=1, max=1000, help="Make this many splits, from --split-seed on.")]


@dataclass(frozen=True)
class DataOptions:
    dataset: Dataset = None
    task: TaskName = None
    format: FileFormat = None
    columns: Columns = None
    conditions: Conditions = None
    encoding: Encoding = None
    features: Features = None
    labels: Labels = None
    min_rating: MinRating = None
    min_interactions: MinInteractions = None
    date_order: DateOrder = None
    split: SplitKind = None
    cut: Cut = None
    ratios: Ratios = None
    split_seed: SplitSeed = 0
    splits: Splits = 1

    def data(self) -> dict[str, Any]:
        """The options that a DataRequest takes."""
        names = {field.name for field in fields(DataOptions)} - {"dataset", "splits", "conditions"}
        return {name: getattr(self, name) for name in names} | {"where": self.conditions}


def datasets(text: str | None) -> list[str]:
    if text is None:
        note("Using simulated data. For real data pass --dataset, such as --dataset movielens.")
        return ["simulated"]
    # A comma separates datasets, unless it is part of a file's name.
    return [text] if Path(text).exists() else names(text)
