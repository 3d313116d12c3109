"""The table at the top of a study: a line for each label, a column for each dataset and model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from negbench.reporting.blanks import LEFT_OUT, blank_notes
from negbench.reporting.render.page import Content, Ranked, Table, text_of
from negbench.reporting.rows import NOT_RUN, TIMES, Row, Section, grouped
from negbench.reporting.tables import ranked, shown, tuning_remark, with_one_best_reference


@dataclass(frozen=True)
class Column:
    section: Section
    model: str  # empty where the labels tell the models apart
    rows: list[Row]  # the references first

    @property
    def metric(self) -> str:
        return next(iter(self.section.metrics), "")

    @property
    def is_empty(self) -> bool:
        trained = [row for row in self.rows if row.sampler]
        return not any(row.records for row in trained or self.rows)

    @property
    def place(self) -> str:
        """As short as tells it from the columns that have figures."""
        others = any(row.sampler and row.records for row in self.section.rows)
        return f"{self.section.name} with {self.model}" if others else self.section.name

    def blanks(self) -> list[Row]:
        """For an empty column, only those with the commonest reason among the rows it would run."""
        rows = [row for row in self.rows if row.missing not in (None, NOT_RUN)]
        if not (self.is_empty and rows):
            return rows
        reasons = grouped(rows, lambda row: row.missing)
        return max(reasons, key=lambda alike: (alike[0].missing != LEFT_OUT, len(alike)))


def columns_of(sections: Sequence[Section]) -> Iterator[Column]:
    for section in sections:
        references, by_model = [r for r in section.rows if not r.sampler], section.by_model()
        if len(by_model) != 1 and len({row.label for row in section.rows}) == len(section.rows):
            by_model = {"": [row for row in section.rows if row.sampler]}
        for model, trained in by_model.items():
            yield Column(section, model, [*references, *trained])


def overview(sections: Sequence[Section], brief: bool = False) -> Table:
    """A `brief` one has only our means, in the order of its first column."""
    sections, about_references = with_one_best_reference(sections)
    notes: dict[str, None] = dict.fromkeys(about_references)
    every = list(columns_of(sections))
    columns = [column for column in every if not column.is_empty]
    metrics, models = {c.metric for c in columns} - {""}, {c.model for c in every}
    filled: list[tuple[str, dict[str, Content], str]] = []  # a heading, its entries, and the rest
    for column in columns:
        rows, metric = column.rows, column.metric
        name = [column.section.name, column.model * (len(models) > 1), metric * (len(metrics) > 1)]
        entries = zip(rows, ranked(rows, metric, spread=not brief), strict=True)
        marked = {row.label: _marked(entry, row, column.section, notes) for row, entry in entries}
        filled.append((", ".join(filter(None, name)), marked, "n/a"))
        if not brief and (published := [row for row in rows if row.published]):
            filled.append(
                ("published", {r.label: shown(r.published, metric) for r in published}, "")
            )
            if metric.startswith("expected-"):
                notes["Published figures are plain Hits@K, of which ours is the mean."] = None

    first = {row.label: row.estimate(c.metric) for c in columns[:1] for row in c.rows}
    trained = {row.label for column in columns for row in column.rows if row.sampler}

    def place(label: str) -> float:
        if not brief:
            return label in trained
        return -estimate.mean if (estimate := first.get(label)) else 1

    labels = sorted(dict.fromkeys(row.label for c in columns for row in c.rows), key=place)
    lines = [[label, *(own.get(label, rest) for _, own, rest in filled)] for label in labels]
    title = "Training time, in seconds" if metrics & set(TIMES) else "Test scores, in percent"
    title += f" ({metrics.pop()})" if len(metrics) == 1 else ""
    header = ["", *(name for name, *_ in filled)]
    return Table(title, header, lines, [*notes, *empty_notes(every)], text_columns=1)


def empty_notes(columns: Sequence[Column]) -> list[str]:
    """Why the columns without a figure have none."""
    empty = (column for column in columns if column.is_empty)
    return blank_notes([(c.place, str(row.missing)) for c in empty for row in c.blanks()])


def _marked(entry: Content, row: Row, section: Section, notes: dict[str, None]) -> Content:
    """Adds to `notes` what its mark means."""
    if row.blank and row.missing:
        if not row.missing.endswith(f": {row.blank}"):
            notes[f"'{row.blank}': {row.missing.replace(':', ',', 1).rstrip('.')}."] = None
        return row.blank
    if row.problem and row.problem != NOT_RUN:
        state, _, reason = row.problem.partition(": ")
        if not reason:
            return entry
        notes[f"{row.label} on {section.name}, {state}: {reason.rstrip('.')}."] = None
        return state
    if not tuning_remark(row, section.by_model().get(row.model, [])):
        return entry
    notes["† Not tuned like the other rows of its column."] = None
    text = f"{text_of(entry)} †"
    return replace(entry, text=text) if isinstance(entry, Ranked) else text
