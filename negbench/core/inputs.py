"""The files that users' code reads. A result stands only while they are unchanged."""

import os
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from negbench.core.files import PACKAGE, digest_files

Inputs = dict[str, str]  # path -> digest, which is empty for a file that was not there
_NOT_THE_USERS = (str(PACKAGE), sysconfig.get_path("stdlib"), "/proc", "/sys", "/dev", "/etc")
_watchers: list[tuple[Inputs, set[Path]]] = []  # what was read, and what was written


def is_users(path: Path) -> bool:
    in_a_library = {"site-packages", "dist-packages", "__pycache__"} & set(path.parts)
    return not in_a_library and not any(map(path.is_relative_to, _NOT_THE_USERS))


def unchanged(inputs: Mapping[str, str]) -> bool:
    return all(content_of(Path(name)) == digest for name, digest in inputs.items())


def content_of(path: Path) -> str:
    try:
        facts = path.stat()
        return _digest(path.absolute(), facts.st_mtime_ns, facts.st_size) if path.is_file() else ""
    except OSError:
        return ""


@cache
def _digest(path: Path, *stamp: int) -> str:
    return digest_files([path])


@contextmanager
def watching(inputs: Inputs, *outputs: Path) -> Iterator[None]:
    """Adds to `inputs` each file that Python opens, unless it is written too or in `outputs`."""
    _listen()
    _watchers.append((inputs, {output.absolute() for output in outputs}))
    try:
        yield
    finally:
        _watchers.pop()


@cache
def _listen() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not _watchers or isinstance(arguments[0], int):
        return
    path = Path(os.fsdecode(arguments[0])).absolute()
    if path.suffix == ".pyc":  # an import opens this in place of its source
        path = path.parent.parent / f"{path.name.partition('.')[0]}.py"
    # Named from the working folder, so that a copy of a project looks at its own files.
    name = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    inputs, outputs = _watchers[-1]
    if arguments[2] & (os.O_WRONLY | os.O_RDWR):
        outputs.add(path)
        inputs.pop(name, None)
    elif name not in inputs and is_users(path) and outputs.isdisjoint([path, *path.parents]):
        inputs[name] = ""  # first, since reading the file comes back here
        inputs[name] = content_of(path)
