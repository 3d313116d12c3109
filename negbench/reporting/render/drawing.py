"""A chart as SVG for a screen, or as PDF for one column of a paper."""

import io
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from negbench.core.progress import printable
from negbench.reporting.render.page import Chart
from negbench.reporting.render.titles import in_print

_STYLE: Any = {
    "font.size": 9,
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
    with matplotlib.rc_context(_STYLE):
        figure = Figure((6.6, 3.9), layout="constrained")
        figure.suptitle(textwrap.fill(printable(chart.title), 80), fontsize=10)
        if handles := _draw(figure, chart):
            columns = 1 + len(handles) // 19
            place: Any = {"loc": "upper left", "bbox_to_anchor": (1, 1), "ncols": columns}
            labels = list(map(_short, chart.series))
            figure.axes[0].legend(handles, labels, frameon=False, fontsize=8, **place)
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None})
    return image.getvalue()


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
            if handles := _draw(figure, replace(chart, x=x, y=y), letters=32):
                tight: Any = {"columnspacing": 1, "handletextpad": 0.4, "labelspacing": 0.3}
                place: Any = {"loc": "outside lower center", "ncols": columns}
                length = 1 if chart.kind == "points" else 2.6
                figure.legend(
                    handles,
                    labels,
                    frameon=False,
                    fontsize=7,
                    handlelength=length,
                    **place,
                    **tight,
                )
            pages.savefig(figure)
    return file.getvalue()


def _draw(figure: Figure, chart: Chart, letters: int = 80) -> list[Any]:
    """Gives what a legend has to explain."""
    y = textwrap.fill(printable(chart.y), letters)
    axes = figure.add_subplot(xlabel=printable(chart.x), ylabel=y)
    if chart.kind not in ("bars", "heat"):
        return _lines(axes, chart)
    (_bars if chart.kind == "bars" else _heat)(axes, chart)
    return []


def _short(label: object) -> str:
    text = printable(str(label))
    return text if len(text) <= 40 else f"{text[:18]}…{text[-21:]}"


def _lines(axes: Axes, chart: Chart) -> list[Any]:
    """Bands and bars span a standard deviation either way."""
    handles = []
    for index, (label, points) in enumerate(chart.series.items()):
        xs: Any = [_short(x) if chart.kind == "sweep" else x for x, _ in points]
        ys, colour = np.array([y for _, y in points]), _COLOURS[index % len(_COLOURS)]
        step = max(1, len(xs) // 6)
        handles += axes.plot(
            xs,
            ys,
            color=colour,
            linestyle="" if chart.kind == "points" else _DASHES[index % len(_DASHES)],
            marker=_MARKERS[index % len(_MARKERS)],
            markerfacecolor=(colour, "white", "0.7")[index // len(_MARKERS) % 3],
            markevery=(index % step, step),
        )
        if any(spread := np.array(chart.spread.get(label, []))):
            if len(xs) > 1:
                axes.fill_between(xs, ys - spread, ys + spread, color=colour, alpha=0.15, lw=0)
            else:
                axes.vlines(xs, ys - spread, ys + spread, color=colour, lw=0.6)
    axes.grid(alpha=0.25)
    if chart.kind != "sweep":
        across = [float(x) for points in chart.series.values() for x, _ in points]
        if chart.x.lower() == "seconds" and max(across) > 10 * min(across) > 0:
            axes.set_xscale("log")
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
            axes.xaxis.set_minor_formatter(NullFormatter())
        elif chart.x.lower() == "epoch":
            axes.locator_params("x", integer=True)
    return handles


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
