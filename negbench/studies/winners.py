"""The file that `tune` writes and `--config` reads. It may also hold plain settings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from negbench.core.files import check_format, write_atomically
from negbench.core.overrides import flattened, read_yaml
from negbench.core.settings import Settings
from negbench.errors import InputError

WINNERS_FORMAT = 2
# In format 1 these recipes stood under another loss's name.
_LOSSES_SINCE_FORMAT_2 = {"unbiased": "softmax", "logq": "logq"}
# Its winners hold every setting of their time, and were found without these.
_NEUTRAL_SINCE_FORMAT_2 = {
    "gcn": {"model.remove_targets": False, "model.input_dropout": 0.0, "model.output_dropout": 0.0},
    "seal": {"model.input_dropout": 0.0},
}


class Winner(Settings):
    dataset: str
    model: str
    sampler: str  # empty for a reference, as is the loss
    loss: str
    split: str | None = None  # the kind that it was tuned on; format 1 does not say
    cell: str | None = None  # its name, if it was tuned as a cell of a study
    trials: int
    started_from: str | None = None  # the dataset whose winner was its first trial
    valid: dict[str, float]
    set: dict[str, Any]  # what was searched; in format 1, every setting
    fixed: dict[str, Any] = {}  # what the user set for the trials, which is not applied again
    at_edge: list[str] = []  # settings for which values further out were not tried
    revisions: dict[str, int] = {}
    optuna: str | None = None  # its version, on which the trials depend

    @property
    def key(self) -> tuple[str | None, ...]:
        # A cell's name stays the same from any folder, which the paths of its files do not.
        if self.cell:
            return self.cell, _short(self.loss), self.split
        return self.dataset, self.model, self.sampler, self.loss, self.split

    def is_for(self, model: str, sampler: str) -> bool:
        return _short(model) == _short(self.model) and _short(sampler) == _short(self.sampler)

    def has_loss(self, loss: str) -> bool:
        return _short(loss) == _short(self.loss)

    def predates(self, revisions: dict[str, int]) -> bool:
        return any(self.revisions.get(part, 1) != now for part, now in revisions.items())


@dataclass(frozen=True)
class StoredSettings:
    common: dict[str, Any] = field(default_factory=dict)
    winners: list[Winner] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "StoredSettings":
        document = read_yaml(path)
        check_format(path, found := document.pop("format", WINNERS_FORMAT), WINNERS_FORMAT)
        listed = document.pop("winners", [])
        if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
            raise InputError(f"{path}: winners must be a list, as 'negbench tune' writes it.")
        winners = [Winner.parse(str(path), entry) for entry in listed]
        return cls(
            flattened(path, document), list(map(_migrated, winners)) if found == 1 else winners
        )

    @classmethod
    def to_extend(cls, path: Path) -> "StoredSettings":
        """What `path` holds, if it is a file that `tune` may rewrite."""
        if not path.exists():
            return cls()
        if "winners" not in read_yaml(path):
            raise InputError(f"{path} was not written by 'negbench tune'. Choose another --out.")
        return cls.read(path)

    def winner(
        self, dataset: str, model: str, sampler: str, loss: str, split: str, cell: str
    ) -> Winner | None:
        """The one tuned for this cell, or else the one tuned for its methods."""
        by_key = {winner.key: winner for winner in self.winners}
        names = [cell, _short(loss)], [dataset, model, sampler, loss]
        keys = [(*name, kind) for name in names for kind in (split, None)]
        return next((by_key[key] for key in keys if key in by_key), None)

    def write_with(self, path: Path, new: list[Winner]) -> None:
        """Keeps what the file holds for other runs."""
        merged = {winner.key: winner for winner in [*self.winners, *new]}
        listed = [winner.model_dump(exclude_defaults=True) for winner in merged.values()]
        document = {"format": WINNERS_FORMAT, **self.common, "winners": listed}
        write_atomically(path, yaml.safe_dump(document, sort_keys=False, allow_unicode=True))


def starts_note(dataset: str, winners: Sequence[Winner]) -> str:
    """Says so, if the searches for these winners started from another dataset's."""
    if not (lent := [winner for winner in winners if winner.started_from]):
        return ""
    which = "each search" if len(lent) == len(winners) else f"{len(lent)} of the searches"
    what = f"the row's winner on {lent[0].started_from}"
    if (trials := max(winner.trials for winner in lent)) == 1:
        return f"On {dataset}, {which} tried nothing but {what}."
    return f"On {dataset}, {which} had {trials} trials, the first with {what}."


def _short(name: str) -> str:
    """A plug-in without its folder."""
    return Path(name).name


def _migrated(winner: Winner) -> Winner:
    # Its trials were ranked by score, even where they trained on cosines.
    ranking = {"rank_by": "score"} if winner.set.get("loss.cosine") else {}
    loss = _LOSSES_SINCE_FORMAT_2.get(winner.sampler, winner.loss)
    neutral = _NEUTRAL_SINCE_FORMAT_2.get(winner.model, {})
    return winner.model_copy(update={"loss": loss, "set": ranking | neutral | winner.set})
