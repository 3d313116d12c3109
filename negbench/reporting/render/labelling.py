"""Names beside a chart's points, where they cover the least."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from negbench.core.progress import printable
from negbench.reporting.render.page import Chart

_SIZE, _LETTER = 7, 0.6  # in points; a letter's width, as a share of that
_SIDES = (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)
_NEAR, _FAR = 4.5, (11, 19)  # a line leads to a name that is far from its point


def write_beside(axes: Axes, chart: Chart, names: Mapping[str, Sequence[str]]) -> None:
    """`names` has a text for each point of a series. The axes must have their final size."""
    named = [
        (printable(text), (float(x), y))
        for label, points in chart.series.items()
        for text, (x, y) in zip(names.get(label, ()), points, strict=False)
    ]
    if not named:
        return
    scale = 72 / axes.figure.dpi
    places = [axes.transData.transform(point) * scale for _, point in named]
    frame = Bbox(axes.bbox.get_points() * scale).padded(4)
    taken = [Bbox([place - 3, place + 3]) for place in places]
    for line in (np.array(points, float) for points in chart.series.values() if len(points) > 1):
        for start, end in pairwise(axes.transData.transform(line) * scale):
            taken += [Bbox([dot - 1, dot + 1]) for dot in np.linspace(start, end, 20)]
    taken += [Bbox(text.get_window_extent().get_points() * scale) for text in axes.texts]
    for (text, point), (x, y) in sorted(zip(named, places, strict=True), key=lambda n: -n[1][1]):
        width = _SIZE * _LETTER * len(text)
        options: list[tuple[int, int, Bbox, float, int]] = []
        for distance in (_NEAR, *_FAR):
            for dx, dy in _SIDES:
                left = x + dx * distance + (dx - 1) * width / 2
                box = Bbox.from_bounds(left, y + dy * distance + (dy - 1) * _SIZE / 2, width, _SIZE)
                outside = _shared(box, box) - _shared(box, frame)
                covered = round(outside + sum(_shared(box, other) for other in taken))
                options.append((covered, len(options), box, distance, dx))
        *_, box, distance, side = min(options)
        taken.append(box)
        axes.annotate(
            text,
            point,
            (box.x0 + (1 - side) * width / 2 - x, box.y0 + _SIZE / 2 - y),
            textcoords="offset points",
            ha=("right", "center", "left")[side + 1],
            va="center",
            fontsize=_SIZE,
            arrowprops={"arrowstyle": "-", "lw": 0.4, "shrinkA": 0} if distance in _FAR else None,
        )


def _shared(a: Bbox, b: Bbox) -> float:
    wide, high = min(a.x1, b.x1) - max(a.x0, b.x0), min(a.y1, b.y1) - max(a.y0, b.y0)
    return max(wide, 0) * max(high, 0)
