"""Where a request's data comes from: the simulator, a built-in dataset or the user's files."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from negbench.core.files import digest, digest_files
from negbench.core.settings import Settings
from negbench.data.builtin.cache import obtain
from negbench.data.builtin.manifests import Manifest, manifests
from negbench.data.dataset import PARTS, Dataset
from negbench.data.request import (
    NODE_FILES,
    READING_OPTIONS,
    WITH_USERS,
    DataRequest,
    GraphSettings,
    HistorySettings,
    PairSettings,
)
from negbench.data.simulator import SimulatedHistories, Simulation, simulate
from negbench.data.splits.splitting import Ratios
from negbench.data.user_files.features import attach_item_features
from negbench.data.user_files.folders import Found, find_files, names_files
from negbench.data.user_files.formats.file import File
from negbench.data.user_files.graph import graph_of
from negbench.data.user_files.in_memory import FRAMES, GRAPHS, graph_in_memory
from negbench.data.user_files.interactions import Reading, read_interactions, users_and_items
from negbench.errors import InputError, unknown

_SETTINGS: dict[str, type[Settings]] = {
    "recommend": PairSettings,
    "next-item": HistorySettings,
    "link": GraphSettings,
}


@dataclass(frozen=True)
class Source:
    """Enough to recognise the data, which `read` loads only if it has to be split anew."""

    name: str
    task: str
    split: (
        str | None
    )  # None: the data's own if it has one, else by time if it has times, else random
    ratios: Ratios | None
    settings: Settings
    origin: str
    fingerprint: str
    read: Callable[[], Dataset]


def source_of(request: DataRequest) -> Source:
    if manifest := manifests().get(request.dataset.lower()):
        return _built_in(manifest, request)
    return _pyg_data(request) if request.dataset in GRAPHS else _users_files(request)


def _settings(task: str, request: DataRequest, usual: Mapping[str, Any] = {}) -> Settings:
    return _SETTINGS.get(task, Settings).parse("data", {**usual, **request.settings})


def _file_options(request: DataRequest) -> list[str]:
    return [o for o in (*READING_OPTIONS, *NODE_FILES) if getattr(request, o) is not None]


def _built_in(manifest: Manifest, request: DataRequest) -> Source:
    if given := _file_options(request):
        raise InputError(
            f"{manifest.name} is built in, and --{given[0].replace('_', '-')} is for your own "
            f"files. For a file or folder of that name, write ./{request.dataset}."
        )
    task = request.task or manifest.task
    tasks = [manifest.task, manifest.other_task, manifest.node_split and "node"]
    if task not in tasks:
        served = " and ".join(filter(None, tasks))
        raise InputError(f"{manifest.name} is data for the {served} task.")
    split = {"node": manifest.node_split, "next-item": "leave-one-out"}.get(task, manifest.split)
    usual = manifest.name, task, split, manifest.ratios if task == manifest.task else None
    if not manifest.layouts:
        kind = SimulatedHistories if task == "next-item" else Simulation
        simulation = kind.parse("data", request.settings)
        fingerprint = digest(simulation.model_dump())
        return Source(*usual, simulation, "generated", fingerprint, lambda: simulate(simulation))
    settings = _settings(task, request, manifest.data if task == manifest.task else {})
    copy = obtain(manifest)
    fingerprint = digest_files(copy.paths)
    return Source(
        *usual, settings, copy.origin, fingerprint, lambda: replace(copy.read(), account=None)
    )


def _pyg_data(request: DataRequest) -> Source:
    name, task = request.dataset, request.task or "link"
    if task in WITH_USERS or set(_file_options(request)) - {"min_interactions"}:
        raise InputError("A PyG Data is a graph for link or node, and takes no options of files.")
    usual = None, None, _settings(task, request), "user"
    return Source(name, task, *usual, digest(name), lambda: graph_in_memory(name, task))


def _users_files(request: DataRequest) -> Source:
    path, task = Path(request.dataset).expanduser(), request.task or "recommend"
    if request.dataset in FRAMES:
        found = Found([], {None: [FRAMES[request.dataset]]})
    elif names_files(request.dataset):
        found = find_files(path, request.encoding)
    else:
        raise InputError(f"No such file. {unknown('dataset', request.dataset, manifests())}")
    _refuse_unfit_options(request, task, found)
    node_paths = [file and file.expanduser() for file in (request.features, request.labels)]
    features, labels = (File.at(file, request.encoding) if file else None for file in node_paths)
    paths = [*found.on_disk, *filter(None, node_paths)]
    before, content = _stamps(paths), digest_files(paths)

    reading = Reading(
        request.columns,
        request.where or (),
        request.min_rating,
        _use_of_times(request, task, found),
        request.format or "table",
        request.date_order,
        request.task,
    )

    given = found.negatives and request.split in (None, "published") and not request.cut

    def read() -> Dataset:
        if task in WITH_USERS:
            dataset = users_and_items(read_interactions(found.parts, reading), task == "next-item")
            if features:
                attach_item_features(dataset, features)
        else:
            pairs_only = replace(reading, where=(), min_rating=None, times="no", negatives=True)
            negatives = read_interactions(found.negatives, pairs_only) if given else None
            dataset = graph_of(read_interactions(found.parts, reading), negatives, features, labels)
        if _stamps(paths) != before:
            raise InputError(f"{path} changed while it was being read. Try again once it is whole.")
        return dataset

    # A user's folder may hold a part or another version of a dataset, so it never takes its name.
    shown = "/".join(path.resolve().parts[-2 if "*" in path.name else -1 :])
    name = os.fsencode(shown).decode(errors="backslashreplace")
    name = f"./{name}" if name.lower() in manifests() else name
    fingerprint = [[part for part in found.parts if part is not None], content, *found.chosen]
    if request.dataset in FRAMES:
        fingerprint.append(name)
    settings = _settings(task, request)
    return Source(name, task, None, None, settings, "user", digest(fingerprint), read)


def _stamps(paths: list[Path]) -> list[tuple[int, int]]:
    return [(facts.st_size, facts.st_mtime_ns) for facts in map(Path.stat, paths)]


def _use_of_times(request: DataRequest, task: str, found: Found) -> Literal["no", "if any", "yes"]:
    if task == "next-item" or getattr(_settings(task, request), "times", False):
        return "yes"
    if task == "node" or request.split in ("random", "published"):
        return "no"
    if request.split or request.cut:
        return "yes"
    return "if any" if None in found.parts else "no"


def _refuse_unfit_options(request: DataRequest, task: str, found: Found) -> None:
    held_out = [PARTS.index("valid"), PARTS.index("test")]
    whole = task == "link" and list(found.negatives) == held_out == list(found.parts)[1:]
    if found.negatives and not whole:
        names = ", ".join(file.name for files in found.negatives.values() for file in files)
        raise InputError(
            f"{names} would not be read. Negatives are for --task link, with a file each for the "
            "validation and the test edges. Otherwise move them out of the folder."
        )
    if request.labels and task != "node":
        raise InputError("--labels is for node classification: add --task node.")
    if task == "node" and (not request.features or not request.labels or None not in found.parts):
        raise InputError("The node task takes a file of edges, --features FILE and --labels FILE.")
    if task == "node" and request.min_interactions:
        raise InputError("--min-interactions is for the recommend and link tasks.")
