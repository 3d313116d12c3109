"""Atomic writes, digests and versioned documents."""

import atexit
import hashlib
import json
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from negbench.core.progress import note
from negbench.errors import DamagedError, InputError, WriteError

PACKAGE = Path(__file__).parents[1]
_SCRATCH_HOME = "NEGBENCH_SCRATCH_HOME"


def home() -> Path:
    """Where datasets and splits are kept."""
    return Path(os.environ.get("NEGBENCH_HOME") or user_cache_path("negbench")).expanduser()


def writable(*names: str) -> Path:
    """Where to write this entry of the home. A read-only home is backed by the user's own cache."""
    if _may_write(place := _places(names)[-1]):
        return place
    # Workers inherit the variable, and so find what the command wrote.
    os.environ[_SCRATCH_HOME] = tempfile.mkdtemp(prefix="negbench-")
    atexit.register(shutil.rmtree, os.environ[_SCRATCH_HOME], ignore_errors=True)
    note(f"{home()} is read-only, so what this command would add to it is not kept.")
    return Path(os.environ[_SCRATCH_HOME], *names)


def copies(*names: str) -> list[Path]:
    """The copies of this entry of the home that exist, the home's own first."""
    return [place for place in _places(names) if os.access(place, os.R_OK)]


def _places(names: Sequence[str]) -> list[Path]:
    """Up to the first that can be written."""
    places: list[Path] = []
    for root in filter(None, [home(), user_cache_path("negbench"), os.environ.get(_SCRATCH_HOME)]):
        if not places or not _may_write(places[-1]):
            places.append(Path(root, *names))
    return places


def _may_write(path: Path) -> bool:
    nearest = next(p for p in (path, *path.absolute().parents) if os.access(p, os.F_OK))
    return os.access(nearest, os.W_OK)


def shipped(name: str) -> Path:
    """A wheel has the manifests and studies inside the package; a checkout has them beside it."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name


def _beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.{uuid.uuid4().hex}.partial")


def write_atomically(path: Path, content: bytes | str) -> None:
    content = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():
        path.write_bytes(content)  # a pipe or /dev/stdout must not be replaced
        return
    target = path.resolve()  # nor must a link
    partial = _beside(target)
    try:
        with partial.open("wb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise WriteError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def locked(lock_file: Path, work: str) -> Iterator[None]:
    """One command at a time. The system frees the lock of a command that is killed."""
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(lock_file)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        note(f"Waiting for another command that is working on {work}.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def partials(folder: Path, name: str = "*") -> Iterator[Path]:
    return folder.glob(f".{name}.{'[0-9a-f]' * 32}.partial")


def sweep(folder: Path, name: str = "*") -> None:
    """Removes what killed commands left half written. Only for the holder of the lock."""
    for partial in partials(folder, name):
        if partial.is_dir():
            shutil.rmtree(partial, ignore_errors=True)
        else:
            partial.unlink(missing_ok=True)


@contextmanager
def staged_folder(path: Path) -> Iterator[Path]:
    """A scratch folder whose files join those in `path` only if the block succeeds."""
    partial = _beside(path)
    partial.mkdir()
    try:
        yield partial
        for file in [file for file in partial.rglob("*") if file.is_file()]:
            target = path / file.relative_to(partial)
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def digest(value: object) -> str:
    """A short fingerprint of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def digest_files(paths: Iterable[Path]) -> str:
    contents = []
    for path in paths:
        with path.open("rb") as file:
            contents.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digest(contents)


def read_document(path: Path, version: int) -> dict[str, Any]:
    """A stored JSON object whose `format` this release knows."""
    try:
        document: dict[str, Any] = json.loads(path.read_bytes())
        found = document["format"]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise DamagedError(f"{path} is damaged.") from error
    check_format(path, found, version)
    return document


def check_format(path: Path, found: object, version: int) -> None:
    if isinstance(found, int) and found > version:
        raise NewerFormatError(f"{path} has format {found}; upgrade negbench to open it.")
    if found not in range(1, version + 1):
        raise DamagedError(f"{path} is damaged.")


class NewerFormatError(InputError):
    """A document that a later release wrote. It is whole, so nothing may replace it."""
