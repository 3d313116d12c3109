"""Deleting runs. Only files that negbench writes are touched, and no link is followed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from negbench.core.files import NewerFormatError
from negbench.core.inputs import unchanged
from negbench.errors import DamagedError, InputError
from negbench.results.identity import code_digest
from negbench.results.record import Record
from negbench.results.store import RunFolder, RunStore

_ID = re.compile(r"[0-9a-f]{12}")


@dataclass(frozen=True)
class StoredRun:
    folder: RunFolder
    role: str  # "run", "trial" or "reference"
    record: Record | None

    @property
    def status(self) -> str:
        if self.record:
            return self.record.status
        return "damaged" if self.folder.record.exists() else "unfinished"

    @property
    def size(self) -> int:
        return sum(path.stat().st_size for path in self.folder.files())

    def is_stale(self) -> bool:
        """Whether no command would reuse it. A plug-in that is not found from here may be fine."""
        if self.record is None:
            return False
        try:
            today = code_digest(self.record.data.task, self.record.config)
        except InputError:
            return False
        return today != self.record.environment["code"] or not unchanged(self.record.inputs)

    def delete(self) -> bool:
        """False if a command is working on it."""
        try:
            with FileLock(self.folder.lock, blocking=False):
                for path in self.folder.files():  # the record first, so no half run looks whole
                    path.unlink()
        except Timeout:
            return False
        with suppress(OSError):  # it holds a file of the user's
            self.folder.path.rmdir()
        return True


def stored_runs(store: RunStore) -> Iterator[StoredRun]:
    for role, place in (("run", store), ("trial", store.trials), ("reference", store.references)):
        if role == "run" or not place.root.is_symlink():
            yield from filter(None, (_stored(path, role) for path in sorted(place.root.glob("*"))))


def _stored(path: Path, role: str) -> StoredRun | None:
    folder = RunFolder(path)
    if path.is_symlink() or not path.is_dir() or not _ID.fullmatch(path.name):
        return None
    try:
        record = folder.read()
    except NewerFormatError:
        return None
    except (DamagedError, FileNotFoundError):
        # Without a record, only its lock shows that the folder is negbench's.
        return StoredRun(folder, role, None) if folder.lock.exists() else None
    return StoredRun(folder, role, record) if record.id == path.name else None


def delete_budgets(store: RunStore) -> None:
    if not (store.trials.root.is_symlink() or store.budgets.is_symlink()):
        for path in store.budgets.glob("*.json"):
            if _ID.fullmatch(path.stem):
                path.unlink()
    for folder in (store.budgets, store.trials.root, store.references.root):
        with suppress(OSError):
            folder.rmdir()
