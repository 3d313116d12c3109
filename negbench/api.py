"""negbench from Python: what the commands do, with DataFrames for results.

Arguments are named as the command line's options are, and `settings` takes the keys of `--set`.
Bad input raises `negbench.errors.InputError`.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

import pandas as pd
import torch
from torch import Tensor

from negbench.data.cache import obtain
from negbench.data.manifests import manifest_of
from negbench.data.prepare import prepare
from negbench.data.request import data_requests
from negbench.errors import InputError
from negbench.models.view import View
from negbench.ops.graph import Graph
from negbench.reporting.results import results_rows
from negbench.reporting.study_page import measured_rows
from negbench.reporting.summary import summarise
from negbench.runs.overrides import normalised, scoped
from negbench.runs.record import Record
from negbench.runs.registry import LOSSES, SAMPLERS
from negbench.runs.store import RunStore
from negbench.samplers.base import Context, Count, Sampler
from negbench.samplers.negatives import Batch, Negatives
from negbench.settings import Settings
from negbench.studies import reproduce as steps
from negbench.studies.configs import loss_name
from negbench.studies.execution import Execution
from negbench.studies.grid import grid_study
from negbench.studies.plan import Options, plan
from negbench.studies.publish import statistics_rows
from negbench.studies.study import find_study, read_study
from negbench.studies.winners import StoredSettings
from negbench.training.hardware import choose_device
from negbench.training.rescore import rescore

__all__ = [
    "Batch",
    "Count",
    "Negatives",
    "Sampler",
    "Settings",
    "View",
    "download",
    "evaluate",
    "list_runs",
    "make_sampler",
    "report",
    "reproduce",
    "split",
    "train",
    "tune",
]

Names = str | Sequence[str]
Device = Literal["auto", "cpu", "cuda"]


class DataOptions(TypedDict, total=False):
    task: Literal["recommend", "link", "node"]
    format: Literal["table", "adjacency"]
    columns: str
    min_rating: float
    min_interactions: int
    date_order: Literal["day-first", "month-first", "year-first"]
    features: str | Path
    labels: str | Path
    split: Literal["published", "leave-one-out", "random", "temporal"]
    ratios: tuple[float, float, float]
    split_seed: int


def download(name: str, source: str | Path | None = None) -> Path | None:
    """The folder of the verified files, or None for data that is generated."""
    manifest = manifest_of(name)
    return obtain(manifest, Path(source) if source else None).folder if manifest.layouts else None


def split(
    dataset: str | Path = "simulated",
    *,
    settings: Mapping[str, Any] | None = None,
    **data: Unpack[DataOptions],
) -> pd.DataFrame:
    """Every pair, with its original ids and its `part`. `attrs` holds the split's description."""
    (request,) = data_requests([_name(dataset)], 1, normalised(settings or {}), data)
    made, info = prepare(request)
    frames = [frame.assign(part=part) for part, frame in made.frames().items()]
    pairs = pd.concat(frames, ignore_index=True)
    pairs.attrs.update(info.model_dump())
    return pairs


def train(
    dataset: str | Path | Sequence[str | Path] = "simulated",
    model: Names = (),
    sampler: Names = (),
    loss: Names = (),
    *,
    seeds: int | Sequence[int] = 1,
    splits: int = 1,
    preset: Literal["paper"] | None = None,
    settings: Mapping[str, Any] | None = None,
    config: str | Path | None = None,
    device: Device = "auto",
    threads: int | None = None,
    jobs: int = 1,
    force: bool = False,
    runs: str | Path = "runs",
    **data: Unpack[DataOptions],
) -> pd.DataFrame:
    """A row for each run of the grid. `seeds` is their number, or the seeds themselves."""
    datasets = map(_name, [dataset] if isinstance(dataset, str | Path) else dataset)
    study = grid_study(
        list(datasets), data, _listed(model), _listed(sampler), _listed(loss), seeds, splits
    )
    execution = Execution(RunStore(Path(runs)), device, threads, jobs, force=force)
    stored = StoredSettings.read(Path(config)) if config else StoredSettings()
    cells = plan(
        study, Options(execution.device_kind(), preset, stored, normalised(settings or {}))
    )
    return _frame(execution.run([job for cell in cells for job in cell.jobs()]))


def tune(
    dataset: str | Path = "simulated",
    model: Names = (),
    sampler: Names = (),
    loss: Names = (),
    *,
    trials: int = 8,
    settings: Mapping[str, Any] | None = None,
    device: Device = "auto",
    threads: int | None = None,
    jobs: int = 1,
    runs: str | Path = "runs",
    **data: Unpack[DataOptions],
) -> pd.DataFrame:
    """A row for each winner. Its `set` can be passed to `train` as `settings`."""
    from negbench.studies import tuning

    if trials < 1:
        raise InputError("trials must be 1 or more.")
    study = grid_study(
        [_name(dataset)], data, _listed(model), _listed(sampler), _listed(loss), 1, 1
    )
    execution = Execution(RunStore(Path(runs)), device, threads, jobs)
    cells = plan(study, Options(execution.device_kind(), typed=normalised(settings or {})))
    winners = (search.winner(by_cell=False) for search in tuning.tune(cells, trials, execution))
    return pd.DataFrame(winner.model_dump(exclude={"cell"}) for winner in winners if winner)


def reproduce(
    study: str | Path,
    *,
    preset: Literal["tuned", "paper"] = "tuned",
    dataset: Names = (),
    model: Names = (),
    sampler: Names = (),
    seeds: int | None = None,
    splits: int | None = None,
    add_sampler: Names = (),
    device: Device = "auto",
    threads: int | None = None,
    jobs: int = 1,
    runs: str | Path = "runs",
) -> pd.DataFrame:
    """The rows of a study's measured.csv."""
    file = find_study(str(study))
    whole = read_study(file)
    chosen = steps.narrowed(
        whole,
        _listed(dataset),
        _listed(add_sampler),
        seeds,
        splits,
        _listed(model),
        _listed(sampler),
    )
    execution = Execution(RunStore(Path(runs)), device, threads, jobs)
    options = steps.study_options(file, preset, execution)
    if chosen.kind == "statistics":
        return pd.DataFrame(statistics_rows(chosen, options, steps.read_published(file)))
    cells = plan(chosen, options)
    steps.check_names(whole, cells)
    return pd.DataFrame(measured_rows(steps.measure(chosen, file, cells, execution), None))


def evaluate(
    run_id: str,
    metrics: Names = (),
    *,
    negatives: str | None = None,
    device: Device = "auto",
    runs: str | Path = "runs",
) -> pd.DataFrame:
    folder = RunStore(Path(runs)).find(run_id)
    return _frame([rescore(folder, _listed(metrics), negatives, choose_device(device, None))])


def list_runs(runs: str | Path = "runs") -> pd.DataFrame:
    return _frame(RunStore(Path(runs)).records())


def report(runs: str | Path = "runs", *, across_splits: bool = False) -> pd.DataFrame:
    """The rows of `negbench report --format csv`."""
    return pd.DataFrame(results_rows(summarise(RunStore(Path(runs)).records(), across_splits)))


def make_sampler(
    name: str,
    pairs: Tensor,
    n_nodes: int,
    *,
    dim: int,
    n_users: int = 0,
    features: Tensor | None = None,
    loss: str | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> Sampler:
    """A sampler for your own training loop, on the device of `pairs`.

    `pairs` (n, 2) are the training edges, in either direction or both. With users and items, the
    users are nodes 0 to `n_users - 1` and the items follow. `dim` is your embeddings' width.
    """
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs) or pairs.is_floating_point():
        raise InputError("pairs must be node numbers of shape (n, 2); transpose PyG's edge_index.")
    if pairs.min() < 0 or pairs.max() >= n_nodes:
        raise InputError(f"pairs must hold node numbers from 0 to {n_nodes - 1}.")
    if n_users and ((pairs < n_users).sum(1) != 1).any():
        raise InputError(
            "Each pair needs one user and one item. Add n_users to the items' numbers."
        )
    graph = Graph(pairs.long(), n_nodes, n_users, features).with_edges()

    name, overrides = SAMPLERS.canonical(name), normalised(settings or {})
    if stray := [key for key in overrides if not key.startswith(("sampler.", "loss."))]:
        raise InputError(f"Write {stray[0]!r} as sampler.KEY or loss.KEY.")
    kind, criterion = SAMPLERS.load(name), None
    config = kind.Config.parse(name, scoped(overrides, "sampler"))
    if not kind.own_loss:
        loss = LOSSES.canonical(loss_name(name, loss, "recommend" if n_users else "link"))
        values = scoped(kind.defaults, loss) | scoped(overrides, "loss")
        criterion = LOSSES.load(loss)(LOSSES.load(loss).Config.parse(loss, values))
    elif loss or scoped(overrides, "loss"):
        raise InputError(f"{name} brings its own loss.")
    lacking = {"known propensities", *(["features"] if features is None else [])}
    if missing := lacking.intersection(kind.requirements(config)):
        raise InputError(f"{name} needs {missing.pop()}.")
    generator = torch.Generator(pairs.device).manual_seed(seed)
    sampler: Sampler = kind(config, Context(graph, generator, criterion, dim))
    return sampler.to(pairs.device)


def _name(dataset: str | Path) -> str:
    """A Path is never a built-in name, though Path("./cora") prints as one."""
    return dataset if isinstance(dataset, str) else str(dataset.expanduser().absolute())


def _listed(names: Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _frame(records: Iterable[Record]) -> pd.DataFrame:
    names = (
        "id",
        "status",
        "reason",
        "reused",
        "dataset",
        "split",
        "model",
        "sampler",
        "loss",
        "seed",
    )
    return pd.DataFrame(
        {name: getattr(record, name) for name in (*names, "epochs", "best_epoch")}
        | record.metrics["test"]
        | {f"valid_{name}": value for name, value in record.metrics["valid"].items()}
        | {f"{name}_seconds": value for name, value in record.seconds.items()}
        | record.diagnostics
        | {"settings": record.config.flat(), "remarks": record.remarks}
        for record in records
    )
