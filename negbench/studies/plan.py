"""From a study to its jobs. Every name and setting is checked before anything runs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import torch

from negbench.core.overrides import Overrides, normalised, scoped
from negbench.core.registry import LOSSES, MODELS, SAMPLERS, TASKS
from negbench.data.builtin.cache import is_at_hand
from negbench.data.builtin.manifests import manifests
from negbench.data.prepare import prepare_all
from negbench.data.request import DataRequest, data_requests
from negbench.errors import InputError, MissingDataError, unknown
from negbench.models.base import Model
from negbench.reporting.blanks import LEFT_OUT
from negbench.results.config import RUN_KEYS
from negbench.results.split_info import SplitInfo
from negbench.studies.cell import Cell, Options
from negbench.studies.configs import SplitFacts
from negbench.studies.study import DatasetEntry, Entry, SamplerEntry, Study, labelled
from negbench.training.job import Job

_ROLES = ("", "data", "model", "sampler", "loss")
MAX_JOBS = 100_000


def plan(study: Study, options: Options, for_a_table: bool = False) -> list[Cell]:
    """A table also shows the cells that a dataset leaves out, which have no jobs."""
    if options.preset not in (None, "paper"):
        raise unknown("preset", str(options.preset), ["paper"])
    models = [_canonical(entry, MODELS.canonical(entry.name)) for entry in study.models]
    samplers = [
        _canonical(entry, entry.name and SAMPLERS.canonical(entry.name)) for entry in study.samplers
    ]
    pairs = zip(study.samplers, samplers, strict=True)
    labels = {old.label or old.name: new.label or new.name for old, new in pairs}
    datasets = [d.with_rows(lambda rows: [labels.get(r, r) for r in rows]) for d in study.datasets]
    study = study.model_copy(update={"datasets": datasets, "models": models, "samplers": samplers})
    for name in filter(None, (entry.name for entry in samplers)):
        SAMPLERS.load(name)
    _refuse_unknown_groups(study, options)

    cells = [cell for dataset in study.datasets for cell in _cells(study, dataset, options)]
    if repeated := [name for name, count in Counter(c.name for c in cells).items() if count > 1]:
        raise InputError(f"{repeated[0]} comes twice. Name it once, or give each entry a label.")
    if sum(len(cell.splits) * len(cell.seeds) for cell in cells) > MAX_JOBS:
        raise InputError(f"This is over the limit of {MAX_JOBS:,} runs for one command.")
    _refuse_unused(
        options.typed, [job for cell in cells for job in cell.jobs()[:1]], "this command"
    )
    for entry in [*models, *samplers]:
        label = entry.label or entry.name
        jobs = [job for cell in cells if label in (cell.model, cell.row) for job in cell.jobs()[:1]]
        if jobs:
            _refuse_unused(_own(entry, entry.set | getattr(entry, "sweep", {})), jobs, label)
    return [cell for cell in cells if for_a_table or cell.missing != LEFT_OUT]


def _canonical(entry: Any, name: str) -> Any:
    return entry.model_copy(update={"name": name})


def _own(entry: Entry, settings: Overrides) -> dict[str, Any]:
    """In an entry's own settings, `pool` is short for `dns.pool`."""
    scoped_keys = {}
    for key, value in normalised(settings).items():
        if isinstance(entry, DatasetEntry):
            key = key if "." in key or key in RUN_KEYS else f"data.{key}"
        elif key.startswith("data."):
            raise InputError(f"{key} belongs with a dataset, and not with {entry.name}.")
        elif "." not in key:
            key = f"{entry.name}.{key}"
        scoped_keys[key] = value
    return normalised(scoped_keys)


def requests_of(study: Study, dataset: DatasetEntry, options: Options) -> list[DataRequest]:
    overrides = options.stored.common | normalised(study.set) | _own(dataset, dataset.set)
    return data_requests(
        [dataset.name],
        dataset.splits or study.splits,
        overrides | dict(options.typed),
        normalised(dataset.model_extra or {}),
    )


def splits_of(
    study: Study, dataset: DatasetEntry, options: Options
) -> list[tuple[SplitInfo, SplitFacts]]:
    requests = requests_of(study, dataset, options)
    if options.known_splits:
        return options.known_splits(requests)
    if not options.fetch and not is_at_hand(dataset.name):
        raise MissingDataError("not fetched yet")
    return [
        (
            info,
            SplitFacts.of(
                TASKS.load(split.task)(split, torch.device("cpu")), manifests().get(info.dataset)
            ),
        )
        for split, info in prepare_all(requests)
    ]


def _cells(study: Study, dataset: DatasetEntry, options: Options) -> Iterator[Cell]:
    splits, missing = [], None
    try:
        splits = splits_of(study, dataset, options)
    except MissingDataError as error:
        if options.missing_data_is_fatal:
            raise
        missing = f"no data: {error}"
    manifest = manifests().get(dataset.name.lower())
    usual = (dataset.model_extra or {}).get("task") or (manifest.task if manifest else "recommend")
    task = TASKS.load(splits[0][0].task if splits else usual)
    seeds = dataset.seeds or study.seeds
    common = options.stored.common, normalised(study.set), _own(dataset, dataset.set)

    models = study.models or [Entry(name=task.default_model)]
    for model in _models_of(dataset, models):
        trained = issubclass(MODELS.load(model.name), Model)
        rows = study.samplers if trained else []
        for entry in rows or [SamplerEntry(name="")]:
            if model not in _models_of(entry, models):
                continue
            usual = entry.loss and LOSSES.ancestor(LOSSES.canonical(entry.loss)).sampler
            row = _canonical(entry, entry.name or usual or task.default_sampler)
            for point in row.points():
                own = _own(model, model.set), _own(row, row.set | point)
                cell = Cell(
                    dataset.label or (splits[0][0].dataset if splits else dataset.name),
                    model.label or model.name,
                    (row.label or row.name) if trained else "",
                    point,
                    dataset.metric or study.metric,
                    (model.name, row.name, row.loss and LOSSES.canonical(row.loss)),
                    (*common, *own, options.typed),
                    splits,
                    range(seeds) if isinstance(seeds, int) else seeds,
                    options,
                    missing,
                    trials=dataset.trials or study.trials,
                    tuned_from=dataset.tuned_from,
                    steps=dataset.steps,
                )
                if trained and not dataset.runs(cell.model, cell.row):
                    yield replace(cell, splits=[], missing=LEFT_OUT)
                elif splits:
                    cell = cell.with_lender([*options.borrowed.winners, *options.stored.winners])
                    yield _with_winner(cell, row.tuned_as or cell.row)
                else:
                    yield cell


def _models_of(entry: DatasetEntry | SamplerEntry, models: list[Entry]) -> list[Entry]:
    return models if entry.models is None else labelled(models, entry.models)


def _with_winner(cell: Cell, lending_row: str) -> Cell:
    info, model, sampler = cell.splits[0][0], cell.methods[0], cell.methods[1] * bool(cell.row)
    loss = cell.jobs()[0].config.loss
    key = info.dataset, model, sampler, loss.name if loss else "", info.protocol["split"]
    # Rows are matched by label, since static and refreshed pairs share all their methods.
    lent = f"{cell.dataset} / {cell.model} / {lending_row}"
    winner = cell.options.stored.winner(*key, cell=cell.name)
    if winner and not winner.is_for(model, sampler):  # the label has gone to another method
        winner = None
    winner = winner or cell.options.borrowed.winner(*key, cell=lent)
    return replace(cell, tuned=winner.set, winner=winner) if winner else cell


def _refuse_unknown_groups(study: Study, options: Options) -> None:
    names = [entry.name for entry in [*study.models, *study.samplers]]
    names += [LOSSES.canonical(entry.loss) for entry in study.samplers if entry.loss]
    known = [*_ROLES, *MODELS.names, *SAMPLERS.names, *LOSSES.names, *names]
    layers = [options.stored.common, options.typed, normalised(study.set)]
    layers += [_own(entry, entry.set) for entry in [*study.datasets, *study.models]]
    layers += [_own(entry, entry.set | entry.sweep) for entry in study.samplers]
    for key in (key for layer in layers for key in layer):
        if not any(scoped({key: None}, scope) for scope in known):
            raise unknown("settings group", key.rpartition(".")[0], set(known[1:]))
        if "." not in key and key not in RUN_KEYS:
            raise unknown("training setting", key, RUN_KEYS)


def _refuse_unused(typed: Overrides, jobs: Sequence[Job], owner: str) -> None:
    """A setting that nothing reads would pass for one that had no effect."""
    used = {"", "data", "model"}
    for config in (job.config for job in jobs):
        used |= {choice.name for choice in (config.model, config.sampler, config.loss) if choice}
        used |= {"sampler"} if config.sampler else set()
        if config.loss and config.sampler and not SAMPLERS.load(config.sampler.name).own_loss:
            used |= set(LOSSES.ancestor(config.loss.name).refines)
    for key in typed:
        if any(key in job.config.flat() for job in jobs):
            continue
        if not any(scoped({key: None}, scope) for scope in used):
            raise InputError(f"No run of {owner} uses {key}.")
