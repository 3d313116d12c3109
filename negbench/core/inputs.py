"""The files and folders that users' code reads. A result stands only while they are unchanged."""

import os
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from negbench.core.files import PACKAGE, digest, digest_files

Inputs = dict[str, str]  # path -> digest, which is empty for a file that was not there
_NOT_THE_USERS = (str(PACKAGE), sysconfig.get_path("stdlib"), "/proc", "/sys", "/etc")
_EVENTS = ("open", "os.listdir", "os.scandir")


def is_users(path: Path) -> bool:
    in_a_library = {"site-packages", "dist-packages", "__pycache__"} & set(path.parts)
    return not in_a_library and not any(map(path.is_relative_to, _NOT_THE_USERS))


def unchanged(inputs: Mapping[str, str]) -> bool:
    return all(content_of(Path(name)) == content for name, content in inputs.items())


def content_of(path: Path) -> str:
    """Of a folder, only the names in it."""
    try:
        if path.is_dir():
            return digest(sorted(entry.name for entry in path.iterdir()))
        facts = path.stat()
        return _digest(path.absolute(), facts.st_mtime_ns, facts.st_size) if path.is_file() else ""
    except (OSError, ValueError):
        return ""


@cache
def _digest(path: Path, *stamp: int) -> str:
    return digest_files([path])


@dataclass(frozen=True)
class Watcher:
    inputs: Inputs
    ignored: list[Path]  # folders
    read: set[Path] = field(default_factory=set)
    written: set[Path] = field(default_factory=set)

    def note(self, path: Path) -> None:
        name = _name_of(path)
        ignored = path in self.written or any(map(path.is_relative_to, self.ignored))
        if name not in self.inputs and is_users(path) and not ignored:
            self.inputs[name] = ""  # first, since reading the file comes back here
            self.inputs[name] = content_of(path)

    def forget(self, path: Path) -> None:
        for changed in (path, path.parent):
            self.written.add(changed)
            self.inputs.pop(_name_of(changed), None)


def _name_of(path: Path) -> str:
    """From the working folder, so that a copy of a project looks at its own files."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


_watchers: list[Watcher] = []


@contextmanager
def watching(inputs: Inputs, *ignored: Path, named: Iterable[Path] = ()) -> Iterator[Watcher]:
    """Adds to `inputs` each file that Python opens and each folder that it lists, unless written.

    Compiled code opens files unseen, so the `named` ones are taken as read, unless they change.
    """
    watcher = Watcher(inputs, [folder.absolute() for folder in ignored])
    files = (path for path in named if content_of(path) and path.is_file())
    times = {path.absolute(): path.stat().st_mtime_ns for path in files}
    for path in times:
        watcher.note(path)
    _listen()
    _watchers.append(watcher)
    try:
        yield watcher
    finally:
        _watchers.pop()
        for path in times.keys() - watcher.read:
            if not path.exists() or path.stat().st_mtime_ns != times[path]:
                watcher.forget(path)


@cache
def _listen() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not _watchers or isinstance(arguments[0], int):
        return
    if _importing_a_library():
        return
    watcher, path = _watchers[-1], Path(os.fsdecode(arguments[0] or ".")).absolute()
    if event != "open":
        if not _searching_the_import_path():
            watcher.note(path)
        return
    if path.suffix == ".pyc":  # an import opens this in place of its source
        path = path.parent.parent / f"{path.name.partition('.')[0]}.py"
    if arguments[2] & (os.O_WRONLY | os.O_CREAT):  # not "r+", with which np.memmap reads
        watcher.forget(path)
    else:
        watcher.read.add(path)
        watcher.note(path)


def _searching_the_import_path() -> bool:
    lister = sys._getframe(2).f_globals.get("__name__", "")
    return bool(lister.startswith(("importlib", "_frozen_importlib")))


def _importing_a_library() -> bool:
    """It reads its caches then, but only for whoever is first to import it."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        name = frame.f_globals.get("__name__")  # a launcher's own code is run, not imported
        if frame.f_code.co_name == "<module>" and name != "__main__" and name in sys.modules:
            return not is_users(Path(frame.f_code.co_filename))
    return False
