"""The files of a study's folder."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from negbench.core.files import write_atomically
from negbench.reporting.render.documents import latex, markdown, web_page
from negbench.reporting.render.page import Chart, Page
from negbench.reporting.rows import Section
from negbench.reporting.tables import (
    as_csv,
    flat_estimate,
    flat_row,
)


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


def write_study(page: Page, files: Mapping[str, str], folder: Path) -> None:
    from negbench.reporting.render.drawing import pdf, svg

    for name, chart in figures(page).items():
        write_atomically(folder / name, svg(chart))
        write_atomically((folder / name).with_suffix(".pdf"), pdf(chart.panels or [chart]))
    for name, text in {**files, "table.html": web_page(page)}.items():
        write_atomically(folder / name, text)


def shows(path: Path, chart: Chart) -> bool:
    return path.exists() and chart.fingerprint.encode() in path.read_bytes()


def update(folder: Path, files: Mapping[str, str], charts: Mapping[str, Chart]) -> None:
    """For a folder under version control: a figure is drawn only if its data has changed."""
    for name, chart in charts.items():
        if not shows(folder / name, chart):
            from negbench.reporting.render.drawing import svg

            write_atomically(folder / name, svg(chart))
    for path in folder.glob("figure-*.svg"):
        if path.name not in charts:
            path.unlink()
    for name, text in files.items():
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
