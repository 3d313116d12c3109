"""A study: a grid of datasets, models and samplers, and its claims. No torch here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, field_validator, model_validator

from negbench.core.files import shipped
from negbench.core.overrides import flattened, read_yaml
from negbench.core.plugins import is_file_name
from negbench.core.settings import Settings
from negbench.data.request import NODE_FILES
from negbench.errors import InputError, unknown
from negbench.reporting.blanks import Blank
from negbench.reporting.charts import STUDY_FIGURES, Figure
from negbench.reporting.claims import Claim
from negbench.reporting.rows import label_of

Repeats = Annotated[int, Field(ge=1, le=1000)]
MAX_ROWS = 1000


class Entry(Settings, coerce_numbers_to_str=True):
    """Written as a name alone, or as a block."""

    name: str
    label: str | None = None
    set: dict[str, Any] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, entry: Any) -> Any:
        return {"name": entry} if isinstance(entry, str) else entry


class DatasetEntry(Entry, extra="allow"):
    """Any other key is a DATA option, such as `split` or `task`."""

    splits: Repeats | None = None
    seeds: Repeats | None = None
    metric: str | None = None
    models: list[str] | None = None  # the labels of those of the study's models that run on it
    samplers: list[str] | dict[str, list[str]] | None = None  # likewise its rows, or those by model
    trials: Repeats | None = None
    tuned_from: str | None = None  # an earlier dataset, whose winners are its first trials
    steps: list[dict[str, PositiveFloat]] = []  # factors on the best trial, for the next ones

    def runs(self, model: str, row: str) -> bool:
        listed = self.samplers
        listed = listed.get(model.lower()) if isinstance(listed, dict) else listed
        return listed is None or row in listed

    def with_rows(self, change: Callable[[list[str]], list[str]]) -> Self:
        """With each of its lists of rows changed."""
        if isinstance(self.samplers, dict):
            by_model = {model: change(rows) for model, rows in self.samplers.items()}
            return self.model_copy(update={"samplers": by_model})
        if self.samplers is None:
            return self
        return self.model_copy(update={"samplers": change(self.samplers)})


class SamplerEntry(Entry):
    """An empty name stands for the task's default sampler."""

    loss: str | None = None
    models: list[str] | None = None  # the labels of those of the study's models that train with it
    tuned_as: str | None = None  # its row in the study `tuned_in`, if that has another label
    sweep: dict[str, Annotated[list[str | bool | int | float], Field(min_length=1)]] = {}

    def points(self) -> Iterator[dict[str, Any]]:
        for count, values in enumerate(product(*self.sweep.values())):
            if count == MAX_ROWS:
                raise InputError(f"The sweep of {self.name} is over the limit of {MAX_ROWS} rows.")
            yield dict(zip(self.sweep, values, strict=True))


class Study(Settings, coerce_numbers_to_str=True):
    title: str = ""
    notes: list[str] = []  # printed with the table
    datasets: Annotated[list[DatasetEntry], Field(min_length=1)]
    models: list[Entry]  # none: the task's default
    samplers: list[SamplerEntry]
    seeds: Repeats | Annotated[list[NonNegativeInt], Field(min_length=1)] = (
        1  # their number, or the seeds themselves
    )
    splits: Repeats = 1
    trials: Repeats = 8  # the tuning budget of each cell
    set: dict[str, Any] = {}
    metric: str | None = None  # of the table: a metric, "seconds" or "epoch-seconds"
    negatives: list[str] = []  # score each link run against all of these kinds
    model_tuned_for: str | None = None  # a row; the others take its model's settings
    tuned_in: str | None = None  # a study, whose winners serve the cells that have none here
    claims: list[Claim] = []
    blank: list[Blank] = []  # why cells are not measured; the first that covers a cell counts
    figures: list[Figure] = list(STUDY_FIGURES)
    kind: Literal["runs", "statistics"] = "runs"  # statistics: only the datasets' counts

    @field_validator("seeds")
    @classmethod
    def _each_seed_once(cls, seeds: int | list[int]) -> int | list[int]:
        if isinstance(seeds, list) and len(dict.fromkeys(seeds)) < len(seeds):
            raise ValueError("a seed comes twice")
        return seeds

    @property
    def row_labels(self) -> list[str]:
        return [
            label_of(row.label or row.name, point)
            for row in self.samplers
            for point in row.points()
        ]

    @property
    def kinds_of_negatives(self) -> Sequence[str | None]:
        """None stands for the split's own."""
        return self.negatives or (None,)

    def located(self, folder: Path) -> Self:
        """Finds the files that a study names beside it, so that it runs from any folder."""

        def is_path(name: str) -> bool:
            return "." in name or "/" in name

        def beside(name: str) -> str:
            file = name.rpartition(":")[0] if is_file_name(name) else name
            if not (is_path(file) or is_file_name(name)):
                return name
            from negbench.data.user_files.folders import names_files  # which imports pandas

            return str(folder / name) if names_files(folder / file) else name

        def moved(entry: Any) -> Any:
            name = beside(entry.name)
            return entry.model_copy(
                update={
                    "name": name,
                    "label": entry.label or (entry.name if is_path(name) else None),
                }
            )

        datasets = [moved(entry) for entry in self.datasets]
        for index, entry in enumerate(datasets):
            files = {
                key: beside(str(entry.model_extra[key]))
                for key in NODE_FILES
                if entry.model_extra.get(key)
            }
            datasets[index] = entry.model_copy(update=files)
        samplers = [
            moved(row).model_copy(update={"loss": row.loss and beside(row.loss)})
            for row in self.samplers
        ]
        entries = {"datasets": datasets, "models": [*map(moved, self.models)], "samplers": samplers}
        return self.model_copy(
            update=entries | {"tuned_in": self.tuned_in and beside(self.tuned_in)}
        )


def labelled[Listed: Entry](
    entries: Sequence[Listed], labels: Sequence[str], kind: str = "model"
) -> list[Listed]:
    by_label = {(entry.label or entry.name).lower(): entry for entry in entries}
    for label in labels:
        if label.lower() not in by_label:
            raise unknown(f"{kind} of this study", label, by_label)
    return [by_label[label] for label in dict.fromkeys(map(str.lower, labels))]


def built_in_studies() -> dict[str, Path]:
    folder = shipped("tables")
    files = sorted(folder.glob("*/*/study.yaml"))
    return {file.parent.relative_to(folder).as_posix(): file for file in files}


def find_study(name: str) -> Path:
    path = built_in_studies().get(name.lower().strip("/"), Path(name).expanduser())
    path = path / "study.yaml" if path.is_dir() else path
    if not path.is_file():
        raise InputError(f"No such file. {unknown('study', name, built_in_studies())}")
    return path


def read_study(path: Path) -> Study:
    document = read_yaml(path)
    if isinstance(document.get("set"), dict):
        document["set"] = flattened(path, document["set"])
    for key in ("datasets", "models", "samplers"):
        if isinstance(document.get(key), str):
            document[key] = [name.strip() for name in document[key].split(",")]
    study = Study.parse(str(path), document).located(path.parent)
    _refuse_strays(study)
    return study


def _refuse_strays(study: Study) -> None:
    """A misspelt label would leave a row out, or give a blank cell the wrong reason."""
    datasets, models, rows = (
        [entry.label or entry.name for entry in entries]
        for entries in (study.datasets, study.models, study.samplers)
    )
    named: list[tuple[str, Iterable[str], list[str]]] = []
    for place, dataset in enumerate(study.datasets):
        by_model = dataset.samplers if isinstance(dataset.samplers, dict) else {}
        lists = [dataset.samplers] if isinstance(dataset.samplers, list) else by_model.values()
        named += [("row of this study", own, rows) for own in lists]
        named += [("model of this study", by_model, list(map(str.lower, models)))]
        lender = filter(None, [dataset.tuned_from])
        named += [("earlier dataset of this study, in tuned_from", lender, datasets[:place])]
    for blank in study.blank:
        named += [("dataset in blank", blank.datasets, datasets)]
        named += [("model in blank", blank.models, models)]
        named += [("row in blank", blank.samplers, [*rows, *study.row_labels])]
    for kind, labels, known in named:
        for label in labels:
            if label not in known:
                raise unknown(kind, label, known)
