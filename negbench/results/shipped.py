"""Shipped results: one JSON line a run, valid while its parts' revisions and its config are."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from statistics import mode
from typing import Any

from pydantic import BaseModel

from negbench.core.files import check_format, shipped, write_atomically
from negbench.core.registry import LOSSES, MODELS, SAMPLERS, Registry
from negbench.errors import DamagedError, InputError
from negbench.results.config import Choice, RunConfig
from negbench.results.identity import revisions_of
from negbench.results.record import Epoch, Record
from negbench.results.user_sums import UserSums

SHIPPED_FORMAT = 1
type Processors = dict[str, tuple[str, str]]  # by dataset


class ShippedRun(BaseModel):
    format: int = SHIPPED_FORMAT
    cell: str  # its name in the study
    negatives: str | None  # the kind that it was scored against, if not the split's own
    request: str  # a digest of what was asked of the data, which finds its split without the data
    facts: dict[str, Any]  # what else a plan needs of the split
    revisions: dict[str, int]
    commit: str
    record: Record  # without its history
    curves: dict[str, list[float | None]]  # a sample of the history, by column
    users: UserSums | None

    @property
    def processor(self) -> tuple[str, str] | None:
        """With its instructions, since virtual machines give several generations one name."""
        made = self.record.environment
        return (made["hardware"], made["instructions"]) if "instructions" in made else None

    def restored(self, usual: Processors) -> Record:
        """The record, with as much history as the figures need, and its times if they compare."""
        columns = zip(*self.curves.values(), strict=True)
        history = [_epoch(dict(zip(self.curves, values, strict=True))) for values in columns]
        compares = self.processor in (None, usual.get(self.record.dataset))
        seconds = self.record.seconds if compares else {}
        return self.record.model_copy(update={"history": history, "seconds": seconds})

    def staleness(self, config: RunConfig) -> str | None:
        """Why this is no result for a run with `config` today, if it is not."""
        try:
            then, now = _settings(self.record.config), _settings(config)
        except InputError:
            return "it has a part or a setting that is gone"
        for key in then | now:
            if then.get(key) != now.get(key):
                return f"it had {key}={then.get(key)}, which is {now.get(key)} today"
        for part, revision in revisions_of(self.record.data.task, config).items():
            if (earlier := self.revisions.get(part)) != revision:
                return f"it used revision {earlier} of the {part}, which is at {revision} today"
        return None


def usual_processors(runs: Iterable[ShippedRun]) -> Processors:
    used: dict[str, list[tuple[str, str]]] = {}
    for run in runs:
        if run.processor:
            used.setdefault(run.record.dataset, []).append(run.processor)
    return {dataset: mode(processors) for dataset, processors in used.items()}


def _choices(config: RunConfig) -> list[tuple[Registry, Choice]]:
    # A sampler that brings its own loss lends it its name.
    loss = config.loss if config.loss and config.loss.name in LOSSES.names else None
    chosen = (MODELS, config.model), (SAMPLERS, config.sampler), (LOSSES, loss)
    return [(registry, choice) for registry, choice in chosen if choice]


def _settings(config: RunConfig) -> dict[str, Any]:
    """A setting that a part has gained since counts as having had its default."""
    flat = config.training.model_dump(mode="json") if config.training else {}
    flat["refit"] = config.refit
    for registry, choice in _choices(config):
        whole = registry.load(choice.name).Config.parse(choice.name, choice.settings)
        flat[registry.role] = choice.name
        flat |= {f"{registry.role}.{k}": v for k, v in whole.model_dump(mode="json").items()}
    return flat


def curves(history: Sequence[Epoch]) -> dict[str, list[float | None]]:
    """The first 15 validated epochs, then 8 each time that their number doubles, and the last."""
    validated = [epoch for epoch in history if epoch.valid]
    points = [
        {"epoch": epoch.epoch, "loss": epoch.loss, "seconds": epoch.seconds}
        | {
            f"{part} {metric}": score
            for part, scores in {"valid": epoch.valid, **epoch.tracked}.items()
            for metric, score in (scores or {}).items()
        }
        | {f"negatives {name}": share for name, share in epoch.negatives.items()}
        for count, epoch in enumerate(validated, 1)
        if count % 2 ** max(count.bit_length() - 4, 0) == 0 or count == len(validated)
    ]
    columns = dict.fromkeys(name for point in points for name in point)
    return {
        name: [float(f"{point[name]:.5g}") if name in point else None for point in points]
        for name in columns
    }


def _epoch(point: dict[str, Any]) -> Epoch:
    scores: dict[str, dict[str, float]] = {}
    for name, score in point.items():
        part, _, metric = name.partition(" ")
        if metric and score is not None:
            scores.setdefault(part, {})[metric] = score
    valid, negatives = scores.pop("valid"), scores.pop("negatives", {})
    return Epoch(**point, valid=valid, tracked=scores, negatives=negatives)


def results_file(study: str, preset: str) -> Path:
    return shipped("tables") / "results" / f"{study}.{preset}.jsonl"


def shipped_tables() -> list[tuple[str, str]]:
    """Each study and preset that has results."""
    folder = shipped("tables") / "results"
    names = (path.relative_to(folder).with_suffix("") for path in sorted(folder.rglob("*.jsonl")))
    return [(name.with_suffix("").as_posix(), name.suffix[1:]) for name in names]


def read_runs(path: Path) -> list[ShippedRun]:
    return list(_parsed(path, path.read_bytes())) if path.exists() else []


@lru_cache(maxsize=64)  # each table may use the runs of all the others
def _parsed(path: Path, content: bytes) -> Sequence[ShippedRun]:
    runs = []
    for number, line in enumerate(content.splitlines(), 1):
        try:
            document = json.loads(line)
            check_format(path, document["format"], SHIPPED_FORMAT)
            runs.append(ShippedRun.model_validate(document))
        except (ValueError, KeyError, TypeError) as error:
            raise DamagedError(f"Line {number} of {path} is damaged.") from error
    return runs


def write_runs(path: Path, runs: Iterable[ShippedRun]) -> None:
    write_atomically(path, "".join(run.model_dump_json() + "\n" for run in runs))
