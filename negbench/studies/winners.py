"""The file that `tune` writes and `--config` reads. It may also hold plain settings."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from negbench.errors import InputError
from negbench.files import NewerFormatError, write_atomically
from negbench.runs.overrides import flattened, read_yaml
from negbench.settings import Settings

WINNERS_FORMAT = 1


class Winner(Settings):
    dataset: str
    model: str
    sampler: str
    loss: str
    row: str | None = None  # its label, if it was tuned as a row of a study
    trials: int
    valid: dict[str, float]
    set: dict[str, Any]

    @property
    def key(self) -> tuple[str | None, ...]:
        return self.dataset, self.model, self.sampler, self.loss, self.row


@dataclass(frozen=True)
class StoredSettings:
    common: dict[str, Any] = field(default_factory=dict)
    winners: list[Winner] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "StoredSettings":
        document = read_yaml(path)
        if (found := document.pop("format", WINNERS_FORMAT)) != WINNERS_FORMAT:
            raise NewerFormatError(f"{path} has format {found}; upgrade negbench to open it.")
        listed = document.pop("winners", [])
        if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
            raise InputError(f"{path}: winners must be a list, as 'negbench tune' writes it.")
        return cls(flattened(path, document), [Winner.parse(str(path), entry) for entry in listed])

    def winner(self, *key: str, row: str) -> Winner | None:
        """The one tuned for this row, or else the one tuned for its sampler."""
        by_key = {winner.key: winner for winner in self.winners}
        return by_key.get((*key, row)) or by_key.get((*key, None))

    def write_with(self, path: Path, new: list[Winner]) -> None:
        """Keeps what the file holds for other runs."""
        merged = {winner.key: winner for winner in [*self.winners, *new]}
        listed = [
            winner.model_dump(exclude={"row"} if not winner.row else None)
            for winner in merged.values()
        ]
        document = {"format": WINNERS_FORMAT, **self.common, "winners": listed}
        write_atomically(path, yaml.safe_dump(document, sort_keys=False, allow_unicode=True))
