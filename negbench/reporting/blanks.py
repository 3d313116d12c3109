"""Why cells of a study have no figures."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from negbench.core.settings import Settings
from negbench.reporting.rows import NOT_MEASURED, Row

LEFT_OUT = f"{NOT_MEASURED}: the study leaves it out on this dataset"


class Blank(Settings, coerce_numbers_to_str=True):
    """The reason for the cells that match all of its lists. An empty list matches any."""

    why: str
    short: str | None = None  # stands in the cell, if `why` is too long for one
    datasets: list[str] = []
    models: list[str] = []
    samplers: list[str] = []

    def covers(self, dataset: str, row: Row) -> bool:
        return (
            dataset in (self.datasets or [dataset])
            and row.model in (self.models or [row.model])
            and bool({row.sampler, row.label} & set(self.samplers or [row.label]))
        )


_USUAL = {
    NOT_MEASURED: Blank(why="for lack of computing time", short="not run"),
    LEFT_OUT: Blank(why=LEFT_OUT.partition(": ")[2], short="left out"),
}


def explained(row: Row, dataset: str, blanks: Iterable[Blank]) -> Row:
    """A row that was not measured gets the first reason that covers it."""
    if row.missing not in _USUAL:
        return row
    blank = next((each for each in blanks if each.covers(dataset, row)), _USUAL[row.missing])
    return replace(row, missing=f"{NOT_MEASURED}: {blank.why}", blank=blank.short or blank.why)


def blank_notes(named: Sequence[tuple[str, str]]) -> list[str]:
    """From pairs of a name and why it has no figures: a sentence for each reason."""
    by_reason: dict[str, dict[str, None]] = {}
    for name, reason in named:
        by_reason.setdefault(reason.removeprefix(f"{NOT_MEASURED}: "), {})[name] = None
    return [
        f"Not measured ({reason.rstrip('.')}): {', '.join(names)}."
        for reason, names in by_reason.items()
    ]
