"""Where a request's data comes from: the simulator, a built-in dataset or the user's files."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from negbench.data.cache import obtain
from negbench.data.dataset import Dataset, from_rows
from negbench.data.manifests import Manifest, manifests
from negbench.data.request import DataRequest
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
    origin: str
    fingerprint: str
    split: str
    ratios: Ratios | None
    settings: Settings
    read: Callable[[], Dataset]


def source_of(request: DataRequest) -> Source:
    manifest = manifests().get(request.dataset.lower())
    if manifest is None:
        return _users_files(request)
    if request.columns or request.min_rating is not None:
        raise InputError(
            f"--columns and --min-rating are for your own files, and {manifest.name} is built in. "
            f"For a file or folder of that name, write ./{request.dataset}."
        )
    return _built_in(manifest, request) if manifest.layouts else _simulated(manifest, request)


def _simulated(manifest: Manifest, request: DataRequest) -> Source:
    settings = Simulation.parse("data", request.settings)
    return Source(
        manifest.name,
        manifest.task,
        "generated",
        digest(settings.model_dump()),
        manifest.split,
        manifest.ratios,
        settings,
        lambda: simulate(settings),
    )


def _built_in(manifest: Manifest, request: DataRequest) -> Source:
    settings = Settings.parse("data", request.settings)
    copy = obtain(manifest)
    return Source(
        manifest.name,
        manifest.task,
        copy.origin,
        digest_files(copy.paths),
        manifest.split,
        manifest.ratios,
        settings,
        copy.read,
    )


def _users_files(request: DataRequest) -> Source:
    path = Path(request.dataset).expanduser()
    if not path.exists():
        raise InputError(
            f"No such file or folder. {unknown('dataset', request.dataset, manifests())}"
        )
    parts = find_parts(path) if path.is_dir() else None
    reading = Reading(
        request.columns, request.min_rating, times=request.split in ("leave-one-out", "temporal")
    )
    return Source(
        path.resolve().name,
        request.task or "recommend",
        "user",
        digest([list(parts or []), digest_files(parts.values() if parts else [path])]),
        "published" if parts else "random",
        None,
        Settings.parse("data", request.settings),
        lambda: from_rows(*(read_parts(parts, reading) if parts else read_table(path, reading))),
    )
