"""Users' own methods: `file.py:Class`, or an entry point of an installed package."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from negbench.errors import InputError
from negbench.files import digest_files, write_atomically

_relocated: dict[str, Path] = {}


def is_file_name(name: str) -> bool:
    return name.rpartition(":")[0].endswith(".py")


@cache
def installed(group: str) -> dict[str, EntryPoint]:
    return {point.name.lower(): point for point in entry_points(group=group)}


def load(group: str, name: str) -> tuple[Any, str]:
    """The class, and a fingerprint of the code that it was loaded from."""
    if not is_file_name(name):
        return _from_package(installed(group)[name])
    file, _, attribute = name.rpartition(":")
    path = _relocated.get(name) or Path(file).expanduser().resolve()
    if not path.is_file():
        raise InputError(f"{file} does not exist.")
    module, fingerprint = _from_file(path, path.read_bytes())
    if not hasattr(module, attribute):
        raise InputError(f"{file} has no class {attribute!r}.")
    return getattr(module, attribute), fingerprint


def sources(name: str) -> dict[str, bytes]:
    """A file plug-in and then its helpers, by their paths from its folder."""
    path = Path(name.rpartition(":")[0]).expanduser().resolve()
    return {
        str(file.relative_to(path.parent)): file.read_bytes() for file in [path, *_helpers(path)]
    }


@contextmanager
def relocated(plug_ins: dict[str, dict[str, bytes]], folder: Path) -> Iterator[None]:
    """Loads these plug-ins from their `sources`, on a machine that does not have the files."""
    for index, (name, files) in enumerate(plug_ins.items()):
        for file, content in files.items():
            write_atomically(folder / str(index) / file, content)
        _relocated[name] = folder / str(index) / next(iter(files))
    try:
        yield
    finally:
        _relocated.clear()


@cache
def _from_package(point: EntryPoint) -> tuple[Any, str]:
    kind = point.load()
    top = sys.modules[point.module.partition(".")[0]]
    files = [file for folder in getattr(top, "__path__", []) for file in Path(folder).rglob("*.py")]
    return kind, digest_files(sorted(files) or [Path(str(top.__file__))])


@cache
def _from_file(path: Path, source: bytes) -> tuple[ModuleType, str]:
    """Run from its source, since cached bytecode can miss an edit made within the same second."""
    module = ModuleType(f"negbench_plugin_{digest_files([path])}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(source, path, "exec"), module.__dict__)
    except Exception as error:
        raise InputError(
            f"{path.name} cannot be loaded: {type(error).__name__}: {error}"
        ) from error
    finally:
        sys.path.remove(str(path.parent))
    return module, digest_files([path, *_helpers(path)])


def _helpers(path: Path) -> list[Path]:
    """The files beside a plug-in that it imports, directly or through one another."""
    found: set[Path] = set()
    folder, pending = path.parent, [path]
    while pending:
        for node in ast.walk(ast.parse(pending.pop().read_bytes())):
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            else:
                names = [node.module or ""] if isinstance(node, ast.ImportFrom) else []
            for top in {name.partition(".")[0] for name in names} - {"", "negbench"}:
                files = {*folder.glob(f"{top}.py"), *(folder / top).rglob("*.py")}
                pending += files - found
                found |= files
    return sorted(found)
