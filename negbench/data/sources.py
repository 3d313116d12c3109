"""Where a request's data comes from: the simulator, a built-in dataset or the user's files."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from negbench.data.cache import obtain
from negbench.data.dataset import Dataset, from_rows, graph_from_rows
from negbench.data.features import read_features
from negbench.data.manifests import Manifest, manifests
from negbench.data.request import DataRequest, GraphSettings
from negbench.data.simulator import Simulation, simulate
from negbench.data.splitting import Ratios
from negbench.data.tables import Reading, find_parts, read_parts, read_table
from negbench.errors import InputError, unknown
from negbench.files import digest, digest_files
from negbench.settings import Settings


@dataclass(frozen=True)
class Source:
    """Enough to recognise the data, which `read` loads only if it has to be split anew."""

    name: str
    task: str
    split: str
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
    if request.columns or request.format or request.features or request.min_rating is not None:
        raise InputError(
            f"{manifest.name} is built in, and --columns, --format, --features and --min-rating "
            f"are for your own files. For a file or folder of that name, write ./{request.dataset}."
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
    if request.features and task == "recommend":
        raise InputError("--features is for graphs: add --task link.")
    features = [request.features.expanduser()] if request.features else []
    parts = find_parts(path) if path.is_dir() else {}
    times = request.split in ("leave-one-out", "temporal")
    reading = Reading(request.columns, request.min_rating, times, request.format or "table")

    def read() -> Dataset:
        rows = read_parts(parts, reading) if parts else read_table(path, reading)
        if task != "recommend":
            return graph_from_rows(*rows, read_features(*features) if features else None)
        return from_rows(*rows)

    # A user's folder may hold a part or another version of a dataset, so it never takes its name.
    name = path.resolve().name
    return Source(
        f"./{name}" if name.lower() in manifests() else name,
        task,
        "published" if parts else "random",
        None,
        _settings(task, request),
        "user",
        digest([list(parts), digest_files([*(parts.values() or [path]), *features])]),
        read,
    )
