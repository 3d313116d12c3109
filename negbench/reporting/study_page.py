"""A study's results: the paper's layout first, then the claims, the details and the figures."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from negbench.core.files import write_atomically
from negbench.reporting.blanks import blank_notes
from negbench.reporting.render.documents import latex, markdown, web_page
from negbench.reporting.render.page import Chart, Content, Page, Ranked, Table
from negbench.reporting.rows import NOT_RUN, STALE, TIMES, Row, Section
from negbench.reporting.tables import (
    as_csv,
    flat_estimate,
    flat_row,
    ranked,
    shown,
    tuning_remark,
    with_one_best_reference,
)


def overview(sections: Sequence[Section]) -> Table:
    """A line for each label, and a column for each dataset and model."""
    columns: list[tuple[str, dict[str, Content]]] = []
    metrics = {next(iter(section.metrics), "") for section in sections} - {""}
    sections, about_references = with_one_best_reference(sections)
    notes: dict[str, None] = dict.fromkeys(about_references)
    empty: list[tuple[str, str]] = []  # the columns without a figure, and why
    for section in sections:
        metric = next(iter(section.metrics), "")
        references = [row for row in section.rows if not row.sampler]
        by_model = section.by_model() or {"": []}
        if len({row.label for row in section.rows}) == len(section.rows):
            by_model = {
                "": [row for row in section.rows if row.sampler]
            }  # labels tell models apart
        for model, trained in by_model.items():
            rows = [*references, *trained]
            name = ", ".join(filter(None, [section.name, model, metric * (len(metrics) > 1)]))
            if not any(row.records for row in trained or rows):
                where = f"{model} on {section.name}" if section.data and model else section.name
                reasons = (row.missing for row in trained or rows if row.missing != NOT_RUN)
                empty += [(where, reason) for reason in reasons if reason]
                continue
            entries = zip(rows, ranked(rows, metric), strict=True)
            column = {row.label: _marked(entry, row, section, notes) for row, entry in entries}
            columns.append((name, column))
            if published := {
                row.label: shown(row.published, metric) for row in rows if row.published
            }:
                columns.append(("published", dict(published)))
                if metric.startswith("expected-"):
                    notes["Published figures are plain Hits@K, of which ours is the mean."] = None
    labels = sorted(
        dict.fromkeys(label for _, entries in columns for label in entries),
        key=lambda label: (
            not any(r.label == label and not r.sampler for s in sections for r in s.rows)
        ),
    )
    lines = [
        [label, *(entries.get(label, "n/a" * (name != "published")) for name, entries in columns)]
        for label in labels
    ]
    notes |= dict.fromkeys(blank_notes(empty))
    title = "Training time, in seconds" if metrics & set(TIMES) else "Test scores, in percent"
    title += f" ({metrics.pop()})" if len(metrics) == 1 else ""
    return Table(title, ["", *(name for name, _ in columns)], lines, list(notes), text_columns=1)


def _marked(entry: Content, row: Row, section: Section, notes: dict[str, None]) -> Content:
    """Adds to `notes` what its mark means."""
    if row.blank and row.missing:
        if not row.missing.endswith(f": {row.blank}"):
            notes[f"'{row.blank}': {row.missing.replace(':', ',', 1).rstrip('.')}."] = None
        return row.blank
    if row.missing and row.missing.startswith(STALE):
        return STALE
    if not tuning_remark(row, section.by_model().get(row.model, [])):
        return entry
    notes["† Not tuned like the other rows: see its note below."] = None
    return Ranked(f"{entry.text} †", entry.place) if isinstance(entry, Ranked) else f"{entry} †"


def measured_rows(sections: Sequence[Section], caveat: str | None) -> list[dict[str, Any]]:
    """A row for each cell, in fractions or seconds."""
    flats = []
    for section in sections:
        metric = next(iter(section.metrics), "")
        for row in section.rows:
            mean, std = flat_estimate("mean", row.estimate(metric)).values()
            figures = {"metric": metric, "mean": mean, "std": std}
            flat = flat_row(section, row, figures | flat_estimate("published", row.published))
            flats.append(flat | {"notes": "; ".join(filter(None, [caveat, flat["notes"]]))})
    return flats


def study_files(
    page: Page, rows: Sequence[dict[str, Any]], verdicts: Sequence[dict[str, Any]]
) -> dict[str, str]:
    """The text files of a study's folder, by name."""
    files = {
        "table.md": markdown(page, {chart.title: name for name, chart in figures(page).items()}),
        "table.tex": latex(page),
        "measured.csv": as_csv(rows),
    }
    return files | ({"verdicts.csv": as_csv(verdicts)} if verdicts else {})


def figures(page: Page) -> dict[str, Chart]:
    return {f"figure-{number}.svg": chart for number, chart in enumerate(page.charts, 1)}


def write_study(page: Page, files: Mapping[str, str], folder: Path, for_print: bool) -> None:
    from negbench.reporting.render.drawing import pdf, svg

    for name, chart in figures(page).items():
        write_atomically(folder / name, svg(chart))
        if for_print:
            write_atomically((folder / name).with_suffix(".pdf"), pdf([chart]))
    for name, text in {**files, "table.html": web_page(page)}.items():
        write_atomically(folder / name, text)


def write_figures(page: Page, folder: Path) -> None:
    """Each as a PDF, named after its title."""
    from negbench.reporting.render.drawing import pdf

    names: Counter[str] = Counter()
    for chart in page.charts:
        name = "-".join(re.findall(r"[a-z0-9]+", chart.title.lower().partition(" (")[0]))[-120:]
        names[name] += 1
        write_atomically(
            folder / f"{name}{f'-{names[name]}' * (names[name] > 1)}.pdf", pdf([chart])
        )
