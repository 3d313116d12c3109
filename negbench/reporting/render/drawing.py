"""A chart as SVG for a screen, or as PDF for one column of a paper."""

import io
import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from negbench.core.progress import printable
from negbench.reporting.render.labelling import write_beside
from negbench.reporting.render.page import Chart
from negbench.reporting.render.titles import in_print

_STYLE: Any = {
    "font.size": 9,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],  # an SVG repeats this list for every label
    "lines.markersize": 5,
    "text.parse_math": False,  # a $ in a user's label is a dollar sign
    "svg.fonttype": "none",
    "svg.hashsalt": "negbench",
    "axes.spines.top": False,
    "axes.spines.right": False,
}
# Publishers refuse the fonts of type 3.
_PRINT: Any = {"font.size": 7.5, "pdf.fonttype": 42, "lines.linewidth": 1, "lines.markersize": 4}
_COLUMN_INCHES, _LETTERS_ACROSS = 3.33, 54
# Okabe and Ito's colours. In grey, the dashes and the markers tell the rows apart.
_COLOURS = "#000000", "#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
_DASHES: Any = "-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))
_MARKERS = "os^Dv<>PXp*hd"


def svg(chart: Chart) -> bytes:
    panels = chart.panels or [chart]
    across = min(len(panels), 3 if len(panels) in (3, 5, 6) and chart.kind != "points" else 2)
    down = -(-len(panels) // across)
    crowd = max(len(panel.series) for panel in panels) > 14
    width = 7.2 if across == 1 else 10
    height = (4.4 if crowd else 3.7 if across == 1 else 2.9) * down + 0.3
    with matplotlib.rc_context(_STYLE):
        figure = Figure((width, height), layout="constrained")
        figure.suptitle(textwrap.fill(printable(chart.title), 90), fontsize=10)
        # A label keeps its colour and marker from panel to panel. A lone point is named instead.
        lines = (panel.tags if chart.kind == "points" else panel.series for panel in panels)
        order = list(dict.fromkeys(label for labels in lines for label in labels))
        handles: dict[str, Any] = {}
        for place, panel in enumerate(panels, 1):
            axes = figure.add_subplot(down, across, place)
            axes.set_title(_short(panel.title, 60) if chart.panels else "", fontsize=9, loc="left")
            handles |= _draw(axes, panel, order, 40 if chart.panels else 80)
        if handles := {label: handles[label] for label in order if label in handles}:
            where: Any = {"loc": "outside right center", "ncols": 1 + len(handles) // (19 * down)}
            labels = list(map(_short, handles))
            figure.legend([*handles.values()], labels, frameon=False, fontsize=8, **where)
        figure.draw_without_rendering()  # which fixes where the points lie
        figure.set_layout_engine("none")
        for axes, panel in zip(figure.axes, panels, strict=True):
            names = {label: [_short(label)] for label in panel.series if label not in order}
            write_beside(axes, panel, names | panel.tags)
        image = io.BytesIO()
        about = {"Date": None, "Identifier": chart.fingerprint}
        figure.savefig(image, format="svg", metadata=about)
    return _compact(image.getvalue())


def _compact(image: bytes) -> bytes:
    """Places to a hundredth of a point, and no indentation. Text stays as it is."""

    def shorter(tag: re.Match[bytes]) -> bytes:
        return re.sub(rb"\s+", b" ", re.sub(rb"(\d\.\d\d)\d+", rb"\1", tag[0]))

    return re.sub(rb"\n +<", b"\n<", re.sub(rb"<(?:path|use|text) [^>]*>", shorter, image))


def pdf(charts: Sequence[Chart]) -> bytes:
    """A page for each, without its title, which belongs in a caption."""
    from matplotlib.backends.backend_pdf import PdfPages

    file, about = io.BytesIO(), {"Title": "; ".join(printable(c.title) for c in charts)}
    with matplotlib.rc_context(_STYLE | _PRINT), PdfPages(file, metadata=about) as pages:
        for chart in charts:
            labels = [_short(in_print(label)) for label in chart.series]
            columns = max(1, min(4, _LETTERS_ACROSS // (max(map(len, labels)) + 5)))
            rows = -(-len(labels) // columns) if chart.kind not in ("bars", "heat") else 0
            figure = Figure((_COLUMN_INCHES, 2.1 + 0.14 * rows), layout="constrained")
            x, y = (in_print(text) for text in (chart.x, chart.y))
            x, y = (text[:1].upper() + text[1:] for text in (x, y))
            axes = figure.add_subplot()
            if handles := _draw(axes, replace(chart, x=x, y=y), [*chart.series], letters=32):
                tight: Any = {"columnspacing": 1, "handletextpad": 0.4, "labelspacing": 0.3}
                place: Any = {"loc": "outside lower center", "ncols": columns}
                length = 1 if chart.kind == "points" and not chart.tags else 2.6
                figure.legend(
                    [*handles.values()],
                    labels,
                    frameon=False,
                    fontsize=7,
                    handlelength=length,
                    **place,
                    **tight,
                )
            if chart.tags:
                figure.draw_without_rendering()
                write_beside(axes, chart, chart.tags)
            pages.savefig(figure)
    return file.getvalue()


def _draw(axes: Axes, chart: Chart, order: Sequence[str], letters: int) -> dict[str, Any]:
    """Gives what a legend has to explain. Series that are not in `order` look alike."""
    axes.set(xlabel=printable(chart.x), ylabel=textwrap.fill(printable(chart.y), letters))
    if chart.kind not in ("bars", "heat"):
        return _lines(axes, chart, order)
    (_bars if chart.kind == "bars" else _heat)(axes, chart)
    return {}


def _short(label: object, most: int = 40) -> str:
    text = printable(str(label))
    return text if len(text) <= most else f"{text[: most // 2 - 2]}…{text[-most // 2 - 1 :]}"


def _lines(axes: Axes, chart: Chart, order: Sequence[str]) -> dict[str, Any]:
    """Bands and bars span a standard deviation either way."""
    handles = {}
    for label, points in chart.series.items():
        index = order.index(label) if label in order else 0
        xs: Any = [_short(x) if isinstance(x, str) else x for x, _ in points]
        ys = np.array([y for _, y in points])
        colour = (
            _COLOURS[index % len(_COLOURS)] if label in order else "0.55" if order else _COLOURS[2]
        )
        step = max(1, len(xs) // 6) if chart.kind == "lines" else 1
        (handles[label],) = axes.plot(
            xs,
            ys,
            color=colour,
            linestyle=_DASHES[index % len(_DASHES)] if len(xs) > 1 else "",
            marker=_MARKERS[index % len(_MARKERS)],
            markerfacecolor=(colour, "white", "0.7")[index // len(_MARKERS) % 3],
            markevery=(index % step, step),
        )
        if any(spread := np.array(chart.spread.get(label, []))):
            if chart.kind == "points" or len(xs) == 1:
                axes.vlines(xs, ys - spread, ys + spread, color=colour, lw=0.6, alpha=0.6)
            else:
                axes.fill_between(xs, ys - spread, ys + spread, color=colour, alpha=0.15, lw=0)
    for label, level in chart.levels.items():
        axes.axhline(level, color="0.4", lw=0.8, linestyle="--")
        beside: Any = {"xycoords": axes.get_yaxis_transform(), "textcoords": "offset points"}
        text = f"{_short(label)}, no negatives"
        axes.annotate(text, (1, level), (-2, 2), color="0.3", fontsize=7, ha="right", **beside)
    axes.margins(0.12 if chart.kind == "points" else 0.05, 0.08)
    axes.grid(alpha=0.25)
    _scale(axes, chart)
    return handles


def _scale(axes: Axes, chart: Chart) -> None:
    across: Any = sorted({x for points in chart.series.values() for x, _ in points})
    if isinstance(across[0], str):
        return
    timed, swept = chart.x.lower().startswith("seconds"), chart.kind == "sweep"
    if (timed or swept) and across[-1] >= 8 * across[0] > 0:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.xaxis.set_minor_locator(NullLocator())
    if swept and len(across) <= 12:
        axes.set_xticks(across, [f"{x:g}" for x in across])
    elif chart.x.lower() == "epoch":
        axes.locator_params("x", integer=True)


def _bars(axes: Axes, chart: Chart) -> None:
    values = [points[0][1] for points in chart.series.values()]
    axes.barh(range(len(values)), values, tick_label=list(map(_short, chart.series)))
    axes.invert_yaxis()


def _heat(axes: Axes, chart: Chart) -> None:
    columns = list(dict.fromkeys(x for points in chart.series.values() for x, _ in points))
    grid = [
        [dict(points).get(x, float("nan")) for x in columns] for points in chart.series.values()
    ]
    axes.imshow(grid, aspect="auto", cmap="Blues")
    axes.set_xticks(range(len(columns)), list(map(_short, columns)))
    axes.set_yticks(range(len(grid)), list(map(_short, chart.series)))
    values = [value for points in chart.series.values() for _, value in points]
    dark = 0.4 * min(values) + 0.6 * max(values)
    for y, row in enumerate(grid):
        for x, value in enumerate(row):
            colour = "white" if value > dark else "black"
            axes.text(x, y, f"{value:.1f}", ha="center", va="center", color=colour)
