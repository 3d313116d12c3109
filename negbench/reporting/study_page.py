"""A study's results: the paper's layout first, then the claims, the details and the figures."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from negbench.core.files import write_atomically
from negbench.reporting.render.documents import latex, markdown, web_page
from negbench.reporting.render.page import Chart, Content, Page, Table
from negbench.reporting.rows import TIMES, Section
from negbench.reporting.tables import as_csv, flat_estimate, flat_row, ranked, shown


def overview(sections: Sequence[Section]) -> Table:
    """A line for each label, and a column for each dataset and model."""
    columns: list[tuple[str, dict[str, Content]]] = []
    metrics = {next(iter(section.metrics), "") for section in sections} - {""}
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
            entries = zip(rows, ranked(rows, metric), strict=True)
            columns.append(
                (name, {row.label: entry if section.data else "no data" for row, entry in entries})
            )
            if published := {
                row.label: shown(row.published, metric) for row in rows if row.published
            }:
                columns.append(("published", dict(published)))
    labels = sorted(
        dict.fromkeys(label for _, entries in columns for label in entries),
        key=lambda label: (
            not any(r.label == label and not r.sampler for s in sections for r in s.rows)
        ),
    )
    lines = [[label, *(entries.get(label, "") for _, entries in columns)] for label in labels]
    title = "Training time, in seconds" if metrics & set(TIMES) else "Test scores, in percent"
    title += f" ({metrics.pop()})" if len(metrics) == 1 else ""
    return Table(title, ["", *(name for name, _ in columns)], lines, text_columns=1)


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


def write_study(page: Page, rows: Sequence[dict[str, Any]], folder: Path) -> None:
    from negbench.reporting.render.drawing import svg

    images = {}
    for index, chart in enumerate(block for block in page.blocks if isinstance(block, Chart)):
        images[chart.title] = f"figure-{index + 1}.svg"
        write_atomically(folder / images[chart.title], svg(chart))
    write_atomically(folder / "measured.csv", as_csv(rows))
    write_atomically(folder / "table.md", markdown(page, images))
    write_atomically(folder / "table.tex", latex(page))
    write_atomically(folder / "table.html", web_page(page))
