"""Users' own parts: `file.py:Class`, `package:Class`, or an installed package's entry point."""

import ast
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.machinery import NamespaceLoader
from importlib.metadata import EntryPoint, entry_points, packages_distributions, version
from pathlib import Path
from types import ModuleType

from negbench.core.files import digest, digest_files, write_atomically
from negbench.core.inputs import Inputs, content_of, is_users, unchanged, watching
from negbench.errors import InputError

Modules = dict[str, ModuleType]


@dataclass(frozen=True)
class PlugIn:
    module: ModuleType
    fingerprint: str  # of all that loading it read, and of its libraries' versions
    files: dict[str, Path] = field(default_factory=dict)  # to send to a cluster; itself first
    loaded_from: Inputs = field(default_factory=dict)
    read_in_runs: Inputs = field(default_factory=dict)  # which it may have kept in memory
    folders: tuple[str, ...] = ()  # that it imports from
    helpers: Modules = field(default_factory=dict)  # the user's modules that loading it imported
    named: set[Path] = field(default_factory=set)  # each string in its code, taken as a path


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
def running(plug_ins: Iterable[PlugIn]) -> Iterator[None]:
    """Lets them import from their folders later too, as inside a method."""
    path, helpers = sys.path.copy(), Modules()
    for plug_in in plug_ins:
        path += plug_in.folders  # last, since PyTorch imports late too and must not get profile.py
        helpers |= plug_in.helpers
    with _importing_afresh(path):
        sys.modules.update(helpers)
        yield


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
    inside = (file for folder in getattr(top, "__path__", []) for file in Path(folder).rglob("*"))
    files = [file for file in inside if file.is_file() and "__pycache__" not in file.parts]
    files = sorted(files) or [Path(str(top.__file__))]
    libraries = _libraries_of(file for file in files if file.suffix == ".py")
    return kind, PlugIn(top, digest([digest_files(files), libraries]))


def _located(target: str) -> Path:
    dotted = target.replace(".", "/")
    for name in (target, f"{target}/__init__.py", f"{dotted}.py", f"{dotted}/__init__.py"):
        if (path := Path(name).expanduser()).suffix == ".py" and path.is_file():
            return path.resolve()
    raise InputError(f"{target} does not exist, as a Python file or a package's folder.")


def _from_file(path: Path) -> PlugIn:
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    folders = str(root), str(path.parent)
    opened: Inputs = {}
    try:
        with _importing_afresh([*folders, *sys.path]), watching(opened) as watcher:
            module, helpers = _executed(path, root), _users_modules()
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"{path.name} cannot be loaded: {cause}") from error
    sources = _sources_of(helpers)
    read = [path, *sources.values(), *(Path(name).absolute() for name in opened)]
    contents = {str(file): content_of(file) for file in read}
    near = (file for file in read if file.is_relative_to(root) and file.is_file())
    files = {file.relative_to(root).as_posix(): file for file in near} | sources
    # Without their folders, which are others on a cluster.
    digests = sorted({(file.name, content_of(file)) for file in read if file.is_file()})
    fingerprint = digest([digests, _libraries_of([path, *sources.values()])])
    code = (file for file in (path, *sources.values()) if file.is_relative_to(root))
    named = {name for file in code for name in _named_in(file)} - watcher.written - set(read)
    return PlugIn(module, fingerprint, files, contents, {}, folders, helpers, named)


def _libraries_of(sources: Iterable[Path]) -> list[tuple[str, str]]:
    """The installed version of each that they import. A run's id has PyTorch's and negbench's."""
    modules, nodes = set(), list[ast.AST]()
    for source in sources:
        with suppress(SyntaxError):  # a package may hold files that it never imports
            nodes += ast.walk(ast.parse(source.read_bytes()))
    for node in nodes:
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.add(node.module)
    tops = {module.partition(".")[0] for module in modules}
    tops -= {"negbench", "torch", *sys.stdlib_module_names}
    providers = packages_distributions() if tops else {}
    return sorted({(name, version(name)) for top in tops for name in providers.get(top, [])})


def _named_in(source: Path) -> set[Path]:
    """From the working folder, or from that of the source."""
    nodes = ast.walk(ast.parse(source.read_bytes()))
    texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    return {folder / text for folder in (Path.cwd(), source.parent) for text in texts}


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
def _importing_afresh(path: list[str]) -> Iterator[None]:
    """The user's modules in memory step aside: they may be old, or another plug-in's util.py."""
    displaced = {name: sys.modules.pop(name) for name in _users_modules()}
    before = sys.path.copy(), sys.dont_write_bytecode
    sys.path[:] = path
    sys.dont_write_bytecode = True  # cached bytecode can miss an edit made within the same second
    invalidate_caches()
    try:
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = before
        sys.modules.update(displaced)


def _users_modules() -> Modules:
    return {
        name: module
        for name, module in list(sys.modules.items())
        if not name.startswith(("__", "torch.", "negbench_plugin_")) and _is_users(module)
    }


def _is_users(module: ModuleType) -> bool:
    members = getattr(module, "__dict__", {})  # asking the module itself could import more
    if isinstance(members.get("__loader__"), NamespaceLoader):  # a folder without __init__.py
        return all(is_users(Path(folder)) for folder in module.__path__)
    file = str(members.get("__file__"))
    return file.endswith(".py") and is_users(Path(file))


def _sources_of(modules: Modules) -> dict[str, Path]:
    """By their paths as modules."""
    files = {name: Path(m.__file__) for name, m in modules.items() if m.__file__}
    return {
        name.replace(".", "/") + ("/__init__.py" if file.name == "__init__.py" else ".py"): file
        for name, file in files.items()
    }
