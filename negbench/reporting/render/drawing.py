"""A chart as SVG."""

import io
import textwrap
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from negbench.core.progress import printable
from negbench.reporting.render.page import Chart

_STYLE: Any = {
    "font.size": 9,
    "text.parse_math": False,  # a $ in a user's label is a dollar sign
    "svg.fonttype": "none",
    "svg.hashsalt": "negbench",
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def svg(chart: Chart) -> bytes:
    with matplotlib.rc_context(_STYLE):
        figure = Figure((6.6, 3.9), layout="constrained")
        axes = figure.add_subplot(xlabel=printable(chart.x), ylabel=printable(chart.y))
        figure.suptitle(textwrap.fill(printable(chart.title), 80), fontsize=10)
        {"bars": _bars, "heat": _heat}.get(chart.kind, _lines)(axes, chart)
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None})
    return image.getvalue()


def _short(label: object) -> str:
    text = printable(str(label))
    return text if len(text) <= 40 else f"{text[:18]}…{text[-21:]}"


def _lines(axes: Axes, chart: Chart) -> None:
    handles = []
    for index, points in enumerate(chart.series.values()):
        xs, ys = zip(*points, strict=True)
        lap = index // 10 % 3  # the colours repeat after ten
        handles += axes.plot(
            [_short(x) for x in xs] if chart.kind == "sweep" else xs,
            ys,
            linestyle="" if chart.kind == "points" else ("-", "--", ":")[lap],
            marker="os^"[lap] if chart.kind != "lines" or len(xs) < 10 else "",
        )
    axes.grid(alpha=0.25)
    labels = list(map(_short, chart.series))
    axes.legend(handles, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8)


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
