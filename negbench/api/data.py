"""`download` and `split`."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

import pandas as pd

from negbench.core.overrides import normalised
from negbench.data.builtin.cache import obtain
from negbench.data.builtin.manifests import manifest_of
from negbench.data.prepare import prepare_all
from negbench.data.request import SplitKind, TaskName, data_requests
from negbench.data.user_files.in_memory import hold

if TYPE_CHECKING:
    from torch_geometric.data import Data

type DatasetLike = str | Path | pd.DataFrame | Data


class DataOptions(TypedDict, total=False):
    task: TaskName
    format: Literal["table", "adjacency"]
    columns: str
    where: str | Sequence[str]
    encoding: str
    min_rating: float
    min_interactions: int
    date_order: Literal["day-first", "month-first", "year-first"]
    features: str | Path
    labels: str | Path
    split: SplitKind
    cut: str | date | Sequence[str | date]
    ratios: tuple[float, float, float]
    split_seed: int


def download(name: str, source: str | Path | None = None) -> Path | None:
    """The folder of the verified files, or None for data that is generated."""
    manifest = manifest_of(name)
    return obtain(manifest, Path(source) if source else None).folder if manifest.layouts else None


def split(
    dataset: DatasetLike = "simulated",
    *,
    settings: Mapping[str, Any] | None = None,
    **data: Unpack[DataOptions],
) -> pd.DataFrame:
    """Every pair, with its original ids and its `part`. `attrs` holds the split's description."""
    requests = data_requests([dataset_name(dataset)], 1, normalised(settings or {}), data)
    ((made, info),) = prepare_all(requests)
    frames = [frame.assign(part=part) for part, frame in made.frames().items()]
    pairs = pd.concat(frames, ignore_index=True)
    pairs.attrs.update(info.model_dump())
    return pairs


def dataset_name(dataset: DatasetLike) -> str:
    """A Path is never a built-in name, though Path("./cora") prints as one."""
    if isinstance(dataset, Path):
        return str(dataset.expanduser().absolute())
    return dataset if isinstance(dataset, str) else hold(dataset)
