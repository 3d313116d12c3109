"""Training, tuning and reporting."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack

import pandas as pd

from negbench.api.data import DataOptions, dataset_name
from negbench.core.overrides import normalised
from negbench.errors import InputError
from negbench.reporting.rows import summarise
from negbench.reporting.study_page import measured_rows
from negbench.reporting.tables import results_rows
from negbench.results.record import Record
from negbench.results.store import RunStore
from negbench.studies import reproduce as steps
from negbench.studies.executors.execution import Execution
from negbench.studies.grid import grid_study
from negbench.studies.plan import Options, plan
from negbench.studies.publish import statistics_rows
from negbench.studies.study import find_study, read_study
from negbench.studies.winners import StoredSettings
from negbench.training.hardware import choose_device
from negbench.training.rescore import rescore

Names = str | Sequence[str]
Device = Literal["auto", "cpu", "cuda"]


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
    datasets = map(dataset_name, [dataset] if isinstance(dataset, str | Path) else dataset)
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
        [dataset_name(dataset)], data, _listed(model), _listed(sampler), _listed(loss), 1, 1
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
