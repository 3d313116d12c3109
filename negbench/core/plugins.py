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

from negbench.core.files import digest_files, write_atomically
from negbench.errors import InputError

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
    module, fingerprint = _from_file(path, _state(path))
    if not hasattr(module, attribute):
        raise InputError(f"{file} has no class {attribute!r}.")
    return getattr(module, attribute), fingerprint


def sources(name: str) -> dict[str, bytes]:
    """A file plug-in and then its helpers, by their paths as modules."""
    path = Path(name.rpartition(":")[0]).expanduser().resolve()
    files = {path.name: path} | _helpers(path, path.read_bytes())
    return {name: file.read_bytes() for name, file in files.items()}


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


def _state(path: Path) -> tuple[object, ...]:
    """Changes when the plug-in or a helper does, and is cheap enough to ask at every use."""
    source = path.read_bytes()
    stats = (file.stat() for file in _helpers(path, source).values())
    return source, *((stat.st_mtime_ns, stat.st_size) for stat in stats)


@cache
def _from_file(path: Path, state: object) -> tuple[ModuleType, str]:
    """Run from its source, since cached bytecode can miss an edit made within the same second."""
    source = path.read_bytes()
    helpers = _helpers.__wrapped__(path, source)
    fingerprint = digest_files([path, *helpers.values()])
    module = ModuleType(f"negbench_plugin_{fingerprint}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # Two plug-ins may each have their own util.py, so each imports its helpers afresh.
    tops = {Path(name).parts[0].removesuffix(".py") for name in helpers}
    displaced = _take_modules(tops)
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(source, path, "exec"), module.__dict__)
    except Exception as error:
        raise InputError(
            f"{path.name} cannot be loaded: {type(error).__name__}: {error}"
        ) from error
    finally:
        sys.path.remove(str(path.parent))
        sys.modules.update(displaced)
    return module, fingerprint


def _take_modules(tops: set[str]) -> dict[str, ModuleType]:
    return {
        name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in tops
    }


@cache
def _helpers(path: Path, source: bytes) -> dict[str, Path]:
    """The user's own files that a plug-in imports, directly or through one another."""
    found: dict[str, Path] = {}
    pending, seen = [source], {"", "negbench", path.stem, *sys.stdlib_module_names}
    while pending:
        for top in _imported(pending.pop()) - seen:
            seen.add(top)
            files = _own_files(top, path.parent)
            pending += [file.read_bytes() for file in files.values()]
            found |= files
    return dict(sorted(found.items()))


def _imported(source: bytes) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError:
        return set()  # running the file will say where
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [
        node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level
    ]
    return {name.partition(".")[0] for name in names}


def _own_files(top: str, beside: Path) -> dict[str, Path]:
    """Of a module beside the plug-in or elsewhere on the path, but not an installed library."""
    for root in [beside, *map(Path, sys.path)]:
        if root.name in ("site-packages", "dist-packages"):
            continue
        files = [*root.glob(f"{top}.py"), *(root / top).rglob("*.py")]
        if files:
            return {file.relative_to(root).as_posix(): file for file in files}
    return {}
