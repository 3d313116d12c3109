"""What the gate keeps of a study's runs."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any, Self

from pydantic import BaseModel, FiniteFloat, ValidationError, model_validator

from negbench.core.files import read_document, write_atomically
from negbench.errors import DamagedError, InputError
from negbench.reporting.rows import TIMES
from negbench.results.record import Record

BASELINE_FORMAT = 2
HELD_OUT = "negatives_held_out"
Run = tuple[str, int | None]  # a split and a seed


class Yardstick(BaseModel):
    """The time of a fixed piece of work, taken in the same job as the runs."""

    setup: str  # the kind of device, and the threads
    seconds: float


class Measured(BaseModel):
    """One cell. Each list has a value for each run."""

    protocol: dict[str, Any]
    settings: dict[str, Any] = {}
    splits: list[str]
    seeds: list[int | None]
    metrics: dict[str, list[FiniteFloat]]  # on the test pairs; also HELD_OUT, if it was measured
    trained: bool
    epoch_seconds: float
    machine: str
    yardstick: Yardstick | None = None

    @classmethod
    def of(cls, records: Sequence[Record]) -> "Measured":
        first = records[0]
        metrics = {m: [r.metrics["test"][m] for r in records] for m in first.metrics["test"]}
        if all(HELD_OUT in record.diagnostics for record in records):
            metrics[HELD_OUT] = [record.diagnostics[HELD_OUT] for record in records]
        return cls(
            protocol=first.data.protocol,
            settings=json.loads(json.dumps(first.config.flat())),
            splits=[record.split for record in records],
            seeds=[record.seed for record in records],
            metrics=metrics,
            trained=bool(first.sampler),
            epoch_seconds=median(map(TIMES["epoch-seconds"], records)),
            machine="; ".join(sorted({record.machine for record in records})),
        )

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, cell: Any) -> Any:
        """It names no seeds. Most studies count from 0, and a wrong guess only fails to pair."""
        if isinstance(cell, dict) and "seeds" not in cell and isinstance(cell.get("splits"), list):
            splits = cell["splits"]
            return cell | {"seeds": [splits[:i].count(split) for i, split in enumerate(splits)]}
        return cell

    @model_validator(mode="after")
    def _a_value_for_each_run(self) -> Self:
        lengths = {len(self.splits), len(self.seeds), *map(len, self.metrics.values())}
        if len(lengths) > 1 or not self.splits or not self.metrics:
            raise ValueError("each run needs a value in each list")
        return self

    @property
    def n_seeds(self) -> int:
        return len(set(self.seeds))

    def by_run(self, metric: str) -> dict[Run, float]:
        runs = zip(self.splits, self.seeds, strict=True)
        return dict(zip(runs, self.metrics[metric], strict=True))

    def by_split(self, metric: str) -> dict[str, list[float]]:
        values: dict[str, list[float]] = {}
        for split, value in zip(self.splits, self.metrics[metric], strict=True):
            values.setdefault(split, []).append(value)
        return values


class Baseline(BaseModel):
    cells: dict[str, Measured]

    @classmethod
    def read(cls, path: Path) -> "Baseline":
        if not path.exists():
            raise InputError(f"{path} does not exist. Add --update to write it.")
        try:
            document = read_document(path, BASELINE_FORMAT)
        except DamagedError:
            document = read_document(path, 1)
        try:
            return cls.model_validate(document)
        except ValidationError as error:
            raise InputError(f"{path} is not a negbench baseline.") from error

    def write(self, path: Path) -> None:
        """A line for each field of a cell, so that hundreds of runs make a short diff."""

        def block(entries: dict[str, str], indent: str) -> str:
            lines = (f"{indent} {json.dumps(key)}: {text}" for key, text in entries.items())
            return "{\n" + ",\n".join(lines) + f"\n{indent}}}"

        cells = {
            name: block({key: json.dumps(value) for key, value in cell.model_dump().items()}, "  ")
            for name, cell in self.cells.items()
        }
        document = {"format": str(BASELINE_FORMAT), "cells": block(cells, " ")}
        write_atomically(path, block(document, "") + "\n")
