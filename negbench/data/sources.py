"""Where a request's data comes from: the simulator, a built-in dataset or the user's files."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from negbench.core.files import digest, digest_files
from negbench.core.settings import Settings
from negbench.data.builtin.cache import obtain
from negbench.data.builtin.manifests import Manifest, manifests
from negbench.data.dataset import Dataset, from_rows
from negbench.data.request import NODE_FILES, READING_OPTIONS, DataRequest, GraphSettings
from negbench.data.simulator import Simulation, simulate
from negbench.data.splits.splitting import Ratios
from negbench.data.user_files.folders import find_parts
from negbench.data.user_files.graph import graph_from_rows
from negbench.data.user_files.tables import Reading, read_parts, read_table
from negbench.data.user_files.text import check_file
from negbench.errors import InputError, unknown


@dataclass(frozen=True)
class Source:
    """Enough to recognise the data, which `read` loads only if it has to be split anew."""

    name: str
    task: str
    split: str | None  # None: the data's own if it has one, else random
    ratios: Ratios | None
    settings: Settings
    origin: str
    fingerprint: str
    read: Callable[[], Dataset]


def source_of(request: DataRequest) -> Source:
    manifest = manifests().get(request.dataset.lower())
    return _built_in(manifest, request) if manifest else _users_files(request)


def _settings(task: str, request: DataRequest) -> Settings:
    return (GraphSettings if task == "link" else Settings).parse("data", request.settings)


def _built_in(manifest: Manifest, request: DataRequest) -> Source:
    if given := [o for o in (*READING_OPTIONS, *NODE_FILES) if getattr(request, o) is not None]:
        raise InputError(
            f"{manifest.name} is built in, and --{given[0].replace('_', '-')} is for your own "
            f"files. For a file or folder of that name, write ./{request.dataset}."
        )
    task = request.task or manifest.task
    split = {manifest.task: manifest.split, "node": manifest.node_split}.get(task)
    if not split:
        tasks = manifest.task + " and node" * bool(manifest.node_split)
        raise InputError(f"{manifest.name} is data for the {tasks} task.")
    usual = manifest.name, task, split, manifest.ratios if task == manifest.task else None
    if not manifest.layouts:
        simulation = Simulation.parse("data", request.settings)
        fingerprint = digest(simulation.model_dump())
        return Source(*usual, simulation, "generated", fingerprint, lambda: simulate(simulation))
    settings = _settings(task, request)
    copy = obtain(manifest)
    return Source(*usual, settings, copy.origin, digest_files(copy.paths), copy.read)


def _users_files(request: DataRequest) -> Source:
    path = Path(request.dataset).expanduser()
    if not request.dataset or not path.exists():
        raise InputError(f"No such file. {unknown('dataset', request.dataset, manifests())}")
    task = request.task or "recommend"
    _refuse_unfit_options(request, task, path)
    features, labels = (file and file.expanduser() for file in (request.features, request.labels))
    parts = find_parts(path) if path.is_dir() else {}
    times = request.split in ("leave-one-out", "temporal")
    reading = Reading(
        request.columns, request.min_rating, times, request.format or "table", request.date_order
    )
    files = [*(parts.values() or [path]), *filter(None, [features, labels])]
    for file in files:
        check_file(file)
    content = digest_files(files)

    def read() -> Dataset:
        rows = read_parts(parts, reading) if parts else read_table(path, reading)
        dataset = (
            from_rows(*rows) if task == "recommend" else graph_from_rows(*rows, features, labels)
        )
        if digest_files(files) != content:
            raise InputError(f"{path} changed while it was being read. Try again once it is whole.")
        return dataset

    # A user's folder may hold a part or another version of a dataset, so it never takes its name.
    name = os.fsencode(path.resolve().name).decode(errors="backslashreplace")
    return Source(
        f"./{name}" if name.lower() in manifests() else name,
        task,
        None,
        None,
        _settings(task, request),
        "user",
        digest([list(parts), content]),
        read,
    )


def _refuse_unfit_options(request: DataRequest, task: str, path: Path) -> None:
    if request.labels and task != "node":
        raise InputError("--labels is for node classification: add --task node.")
    if request.features and task == "recommend":
        raise InputError("--features is for graphs: add --task link, or --task node.")
    if task == "node" and (not request.features or not request.labels or path.is_dir()):
        raise InputError("The node task takes a file of edges, --features FILE and --labels FILE.")
    if task == "node" and request.min_interactions:
        raise InputError("--min-interactions is for the recommend and link tasks.")
