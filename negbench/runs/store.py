"""The run store: a folder per run, named by its id."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import ValidationError

from negbench.errors import InputError
from negbench.files import NewerFormatError, read_document, write_atomically
from negbench.progress import note
from negbench.runs.record import RECORD_FORMAT, Record


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def record(self) -> Path:
        return self.path / "record.json"

    @property
    def weights(self) -> Path:
        return self.path / "weights.safetensors"

    @property
    def users(self) -> Path:
        return self.path / "users.safetensors"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.safetensors"

    def read(self) -> Record:
        try:
            return Record.model_validate(read_document(self.record, RECORD_FORMAT))
        except ValidationError as error:
            raise InputError(f"{self.record} is damaged.") from error

    def finished(self) -> Record | None:
        """The record, marked as reused, if this run needs no more work."""
        if not self.record.exists():
            return None
        try:
            record = self.read()
        except NewerFormatError:
            raise
        except InputError:
            return None
        return record.model_copy(update={"reused": True}) if record.status == "done" else None

    def per_user(self) -> dict[str, Any]:
        """Each metric's test score for every user, where the task has users."""
        import safetensors.numpy

        try:
            return safetensors.numpy.load_file(self.users)
        except (FileNotFoundError, safetensors.SafetensorError):
            return {}

    def write(self, record: Record) -> None:
        write_atomically(self.record, record.model_dump_json(indent=1))

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keeps other commands from working on this run at the same time."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / ".lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            note(f"Waiting for another command that is working on run {self.path.name}.")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


@dataclass(frozen=True)
class RunStore:
    root: Path

    def folder(self, run_id: str) -> RunFolder:
        return RunFolder(self.root / run_id)

    def _recorded(self) -> list[RunFolder]:
        return [RunFolder(path.parent) for path in sorted(self.root.glob("*/record.json"))]

    def find(self, prefix: str) -> RunFolder:
        matches = [folder for folder in self._recorded() if folder.path.name.startswith(prefix)]
        if len(matches) != 1:
            raise InputError(
                f"{len(matches) or 'No'} runs in {self.root} have an id that starts with "
                f"{prefix!r}. 'negbench list runs' shows the ids."
            )
        return matches[0]

    def records(self) -> list[Record]:
        """Every readable record, oldest first."""
        records = []
        for folder in self._recorded():
            try:
                records.append(folder.read())
            except InputError as error:
                note(f"Leaving out a run: {error}")
        return sorted(records, key=lambda record: record.created)
