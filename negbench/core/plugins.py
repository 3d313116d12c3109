"""Users' own parts: `file.py:Class`, `package:Class`, or an installed package's entry point."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType

from negbench.core.files import digest, digest_files, write_atomically
from negbench.core.inputs import Inputs, content_of, is_users, unchanged, watching
from negbench.errors import InputError


@dataclass(frozen=True)
class PlugIn:
    module: ModuleType
    fingerprint: str  # of all that loading it read
    files: dict[str, Path] = field(default_factory=dict)  # to send to a cluster; itself first
    loaded_from: Inputs = field(default_factory=dict)
    read_in_runs: Inputs = field(default_factory=dict)  # which it may have kept in memory


_loaded: dict[Path, PlugIn] = {}
_relocated: dict[str, Path] = {}


def is_file_name(name: str) -> bool:
    return ":" in name


@cache
def installed(group: str) -> dict[str, EntryPoint]:
    return {point.name.lower(): point for point in entry_points(group=group)}


def load(group: str, name: str) -> tuple[object, PlugIn]:
    """The class, and where it came from."""
    if not is_file_name(name):
        return _from_package(installed(group)[name])
    target, _, attribute = name.rpartition(":")
    path = _relocated.get(name) or _located(target)
    known = _loaded.get(path)
    if not (known and unchanged(known.loaded_from | known.read_in_runs)):
        known = _loaded[path] = _from_file(path)
    if not hasattr(known.module, attribute):
        raise InputError(f"{target} has no class {attribute!r}.")
    return getattr(known.module, attribute), known


@contextmanager
def relocated(plug_ins: dict[str, dict[str, bytes]], folder: Path) -> Iterator[None]:
    """Loads these plug-ins from their files' content, on a machine that does not have them."""
    for index, (name, files) in enumerate(plug_ins.items()):
        for file, content in files.items():
            write_atomically(folder / str(index) / file, content)
        _relocated[name] = folder / str(index) / next(iter(files))
    try:
        yield
    finally:
        _relocated.clear()


@cache
def _from_package(point: EntryPoint) -> tuple[object, PlugIn]:
    kind = point.load()
    top = sys.modules[point.module.partition(".")[0]]
    files = [file for folder in getattr(top, "__path__", []) for file in Path(folder).rglob("*.py")]
    return kind, PlugIn(top, digest_files(sorted(files) or [Path(str(top.__file__))]))


def _located(target: str) -> Path:
    dotted = target.replace(".", "/")
    for name in (target, f"{target}/__init__.py", f"{dotted}.py", f"{dotted}/__init__.py"):
        if (path := Path(name).expanduser()).suffix == ".py" and path.is_file():
            return path.resolve()
    raise InputError(f"{target} does not exist, as a Python file or a package's folder.")


def _from_file(path: Path) -> PlugIn:
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    opened: Inputs = {}
    try:
        with _importing_afresh(root, path.parent) as modules, watching(opened):
            module = _executed(path, root)
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"{path.name} cannot be loaded: {cause}") from error
    read = [path, *modules.values(), *(Path(name).absolute() for name in opened)]
    contents = {str(file): content_of(file) for file in read}
    near = (file for file in read if file.is_relative_to(root) and file.is_file())
    files = {file.relative_to(root).as_posix(): file for file in near} | modules
    return PlugIn(module, digest(sorted(filter(None, contents.values()))), files, contents)


def _executed(path: Path, root: Path) -> ModuleType:
    if root != path.parent:
        parts = path.relative_to(root).with_suffix("").parts
        return import_module(".".join(parts).removesuffix(".__init__"))
    # Under a name of its own, since the file may be called random.py.
    module = ModuleType(f"negbench_plugin_{digest(str(path))}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    exec(compile(path.read_bytes(), path, "exec"), module.__dict__)
    return module


@contextmanager
def _importing_afresh(*folders: Path) -> Iterator[dict[str, Path]]:
    """Gives the files of the user's modules that were imported, by their paths as modules.

    Those already in memory step aside: they may be old, or another plug-in's util.py.
    """
    displaced = {name: sys.modules.pop(name) for name in _users_modules()}
    before = sys.path.copy(), sys.dont_write_bytecode
    sys.path[:0] = map(str, folders)
    sys.dont_write_bytecode = True  # cached bytecode can miss an edit made within the same second
    invalidate_caches()
    imported: dict[str, Path] = {}
    try:
        yield imported
        for name, file in _users_modules().items():
            tail = "/__init__.py" if file.name == "__init__.py" else ".py"
            imported[name.replace(".", "/") + tail] = file
    finally:
        sys.path[:], sys.dont_write_bytecode = before
        sys.modules.update(displaced)


def _users_modules() -> dict[str, Path]:
    files = {
        name: str(getattr(m, "__dict__", {}).get("__file__")) for name, m in sys.modules.items()
    }
    return {
        name: Path(file)
        for name, file in files.items()
        if file.endswith(".py")
        and not name.startswith(("__", "torch.", "negbench_plugin_"))
        and is_users(Path(file))
    }
