"""The file that `tune` writes and `--config` reads. It may also hold plain settings."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from negbench.core.files import NewerFormatError, write_atomically
from negbench.core.overrides import flattened, read_yaml
from negbench.core.settings import Settings
from negbench.errors import InputError

WINNERS_FORMAT = 1


class Winner(Settings):
    dataset: str
    model: str
    sampler: str
    loss: str
    cell: str | None = None  # its name, if it was tuned as a cell of a study
    trials: int
    valid: dict[str, float]
    set: dict[str, Any]

    @property
    def key(self) -> tuple[str | None, ...]:
        # A cell's name stays the same from any folder, which the paths of its files do not.
        methods = self.dataset, self.model, self.sampler, self.loss
        return (self.cell, self.loss) if self.cell else methods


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

    @classmethod
    def to_extend(cls, path: Path) -> "StoredSettings":
        """What `path` holds, if it is a file that `tune` may rewrite."""
        if not path.exists():
            return cls()
        if "winners" not in read_yaml(path):
            raise InputError(f"{path} was not written by 'negbench tune'. Choose another --out.")
        return cls.read(path)

    def winner(self, dataset: str, model: str, sampler: str, loss: str, cell: str) -> Winner | None:
        """The one tuned for this cell, or else the one tuned for its methods."""
        by_key = {winner.key: winner for winner in self.winners}
        return by_key.get((cell, loss)) or by_key.get((dataset, model, sampler, loss))

    def write_with(self, path: Path, new: list[Winner]) -> None:
        """Keeps what the file holds for other runs."""
        merged = {winner.key: winner for winner in [*self.winners, *new]}
        listed = [
            winner.model_dump(exclude={"cell"} if not winner.cell else None)
            for winner in merged.values()
        ]
        document = {"format": WINNERS_FORMAT, **self.common, "winners": listed}
        write_atomically(path, yaml.safe_dump(document, sort_keys=False, allow_unicode=True))
