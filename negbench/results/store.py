"""The run store: a folder per run, named by its id."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from negbench.core.files import digest, locked, partials, read_document, sweep, write_atomically
from negbench.core.inputs import unchanged
from negbench.core.progress import note
from negbench.core.tensors import read_arrays
from negbench.errors import DamagedError, InputError
from negbench.results.record import RECORD_FORMAT, Record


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
    def weights_before_refit(self) -> Path:
        """Those that the validation scores are of."""
        return self.path / "weights-before-refit.safetensors"

    @property
    def users(self) -> Path:
        return self.path / "users.safetensors"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.safetensors"

    @property
    def refit_checkpoint(self) -> Path:
        return self.path / "refit-checkpoint.safetensors"

    def drop_checkpoints(self) -> None:
        for checkpoint in (self.checkpoint, self.refit_checkpoint):
            checkpoint.unlink(missing_ok=True)

    @property
    def retraining(self) -> Path:
        """Names the --force command that has yet to train this run again."""
        return self.path / "retraining"

    @property
    def lock(self) -> Path:
        return self.path / ".lock"

    def files(self) -> list[Path]:
        """Those that negbench wrote."""
        stored = self.record, self.weights, self.weights_before_refit, self.users
        passing = self.checkpoint, self.refit_checkpoint, self.retraining
        paths = *stored, *passing, *partials(self.path), self.lock
        return [path for path in paths if path.is_file() and not path.is_symlink()]

    def read(self) -> Record:
        document = read_document(self.record, RECORD_FORMAT)
        # A changed digit is still valid JSON. The first release wrote no checksum.
        if document.pop("checksum", None) not in (None, digest(document)):
            raise DamagedError(f"{self.record} is damaged, or was edited.")
        try:
            return Record.model_validate(document)
        except ValidationError as error:
            raise DamagedError(f"{self.record} is damaged.") from error

    def finished(self) -> Record | None:
        """The record, marked as reused, if this run needs no more work."""
        try:
            record = self.read()
        except (FileNotFoundError, DamagedError):
            return None
        is_this_run = record.status == "done" and record.id == self.path.name
        is_this_run = is_this_run and unchanged(record.inputs)
        return record.model_copy(update={"reused": True}) if is_this_run else None

    def per_user(self) -> dict[str, Any]:
        """Each metric's test score for every user, where the task has users."""
        try:
            return read_arrays(self.users) if self.users.exists() else {}
        except DamagedError:
            note(f"{self.users} is damaged, so this run has no interval over users.")
            return {}

    def write(self, record: Record) -> None:
        """A failure never replaces a result."""
        if record.status != "done" and self.finished():
            return
        document = json.loads(record.model_dump_json())
        text = json.dumps(document | {"checksum": digest(document)}, indent=1, ensure_ascii=False)
        write_atomically(self.record, text)

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keeps other commands from working on this run at the same time."""
        with locked(self.lock, f"run {self.path.name}"):
            sweep(self.path)
            yield


@dataclass(frozen=True)
class RunStore:
    root: Path

    @property
    def trials(self) -> "RunStore":
        return RunStore(self.root / "tuning")

    @property
    def budgets(self) -> Path:
        return self.trials.root / "budgets"

    @property
    def references(self) -> "RunStore":
        """Those that were fitted only to stand beside other runs."""
        return RunStore(self.root / "references")

    def folder(self, run_id: str) -> RunFolder:
        return RunFolder(self.root / run_id)

    def _recorded(self) -> list[RunFolder]:
        return [RunFolder(path.parent) for path in sorted(self.root.glob("*/record.json"))]

    def find(self, prefix: str) -> RunFolder:
        matches = [folder for folder in self._recorded() if folder.path.name.startswith(prefix)]
        if len(matches) != 1:
            raise self.no_single_match(prefix, len(matches))
        return matches[0]

    def no_single_match(self, prefix: str, count: int) -> InputError:
        return InputError(
            f"{count or 'No'} runs in {self.root} have an id that starts with {prefix!r}. "
            "'negbench list runs' shows the ids."
        )

    def records(self) -> list[Record]:
        """Every readable record, oldest first."""
        records = []
        for folder in self._recorded():
            try:
                records.append(folder.read())
            except (InputError, OSError) as error:
                note(f"Leaving out a run: {error}")
        return sorted(records, key=lambda record: record.created)
