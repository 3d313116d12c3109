"""The figures of a report, as data."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

from negbench.reporting.render.page import Chart
from negbench.reporting.rows import TIMES, Estimate, Row, Section, grouped
from negbench.reporting.tables import scale_of
from negbench.results.record import Epoch

Figure = Literal["curves", "loss", "gap", "cost", "sweeps", "diagnostics", "epoch-time", "scaling"]
STUDY_FIGURES: tuple[Figure, ...] = ("cost", "sweeps")
USUAL_FIGURES: tuple[Figure, ...] = ("curves", *STUDY_FIGURES, "diagnostics")
Points = list[tuple[float | str, float]]
Curve = list[tuple[float, Estimate]]
_MOST_SERIES = 30
_MOST_PANELS = 8
_MOST_LINES = 7  # that a reader can follow
_SHARES = {
    "negatives_above_positive": ("hardness", "negatives that outscored their positive, %"),
    "negatives_held_out": ("false negatives", "negatives that were held-out positives, %"),
    "negatives_popularity": ("popularity", "negatives' mean popularity percentile"),
}


def charts(sections: Sequence[Section], figures: Sequence[Figure]) -> list[Chart]:
    made = [
        replace(chart, levels=_levels(section)) if _is_of_quality(figure, chart) else chart
        for section in sections
        for model, rows in section.by_model().items()
        if (measured := [row for row in rows if not row.problem])
        for figure in figures
        if figure in _OF_ROWS
        for chart in _OF_ROWS[figure](f"{model} on {section.name}", measured, section.metrics[0])
    ]
    made += [_scaling(sections)] if "scaling" in figures else []
    return [chart for chart in made if chart.series]


def _is_of_quality(figure: Figure, chart: Chart) -> bool:
    return figure in ("cost", "sweeps") and chart.kind != "heat"


def in_panels(made: Sequence[Chart]) -> list[Chart]:
    """Those that show the same of several datasets or models become one figure."""

    def parts(chart: Chart) -> tuple[str, str]:
        where, _, subject = chart.title.rpartition(": ")
        subject, *share = re.split(r"( \(\d+ of \d+ rows\))$", subject)
        return where + "".join(share), subject

    joined = []
    for alike in grouped(made, lambda chart: [parts(chart)[1], chart.kind]):
        for start in range(0, len(alike), _MOST_PANELS):
            panels = [replace(c, title=parts(c)[0]) for c in alike[start : start + _MOST_PANELS]]
            title = parts(alike[0])[1].capitalize() + f" ({start // _MOST_PANELS + 1})" * bool(
                start
            )
            whole = Chart(title, alike[0].kind, "", "", panels=panels)
            joined.append(whole if len(panels) > 1 else alike[start])
    return joined


def _levels(section: Section) -> dict[str, float]:
    """The best reference, unless it is so far below that it would flatten the figure."""
    metric = section.metrics[0]
    scores = [(score, row) for row in section.rows if (score := _figure(row, metric))]
    references = [(score, row.label) for score, row in scores if not row.sampler]
    trained = [score for score, row in scores if row.sampler]
    if metric in TIMES or not references or not trained:
        return {}
    score, label = max(references)
    return {label: score} if score >= 2 * min(trained) - max(trained) else {}


def _figure(row: Row, metric: str) -> float | None:
    estimate = row.estimate(metric)
    return scale_of(metric) * estimate.mean if estimate else None


def _chart(title: str, kind: Any, x: str, y: str, curves: dict[str, Curve]) -> Chart:
    curves = {label: curve for label, curve in list(curves.items())[:_MOST_SERIES] if curve}
    series: dict[str, Points] = {k: [(x, y.mean) for x, y in c] for k, c in curves.items()}
    spread = {label: [y.std or 0 for _, y in curve] for label, curve in curves.items()}
    return Chart(title, kind, x, y, series, spread)


def _by_epoch(
    title: str, y: str, rows: list[Row], metric: str, value: Callable[[Epoch], float | None]
) -> Chart:
    """Of many rows: the user's own, the first, and then those that score best."""
    sign = 1 if metric in TIMES else -1
    ranked = sorted(rows[1:], key=lambda row: (not row.is_own, sign * (_figure(row, metric) or 0)))
    drawn = [row for row in [rows[0], *ranked] if _curve(row, value)]
    if len(drawn) > _MOST_LINES:
        title += f" ({_MOST_LINES} of {len(drawn)} rows)"
    kept = set(map(id, drawn[:_MOST_LINES]))
    curves = {row.label: _curve(row, value) for row in rows if id(row) in kept}
    return _chart(title, "lines", "epoch", y, curves)


def _curve(row: Row, value: Callable[[Epoch], float | None]) -> Curve:
    """Over the runs, for as long as all of them lasted."""
    curve: Curve = []
    histories = [{epoch.epoch: epoch for epoch in record.history} for record in row.records]
    for number in sorted(set(histories[0]).intersection(*histories)):
        epochs = [history[number] for history in histories]
        if values := [found for epoch in epochs if (found := value(epoch)) is not None]:
            curve.append((number, Estimate.of(values)))
    return curve


def _monitored(part: str) -> Callable[[Epoch], float | None]:
    def value(epoch: Epoch) -> float | None:
        scores = epoch.valid if part == "valid" else epoch.tracked.get(part)
        return 100 * next(iter(scores.values())) if scores else None

    return value


def _monitor(rows: list[Row]) -> str:
    settings = (row.records[0].config.training for row in rows)
    return " or ".join(dict.fromkeys(training.monitor for training in settings if training))


def _curves(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    y = f"valid {_monitor(rows)}, %"
    yield _by_epoch(f"{title}: learning curves", y, rows, metric, _monitored("valid"))


def _loss(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    title += ": training loss (each on its own scale)"
    yield _by_epoch(title, "loss", rows, metric, lambda epoch: epoch.loss)


def _gap(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    for row in rows:
        curves = {part: _curve(row, _monitored(part)) for part in ("train", "valid", "test")}
        y = f"{_monitor([row])}, %"
        yield _chart(
            f"{title}, {row.label}: train, validation and test scores", "lines", "epoch", y, curves
        )


def _scatter(
    rows: list[Row], x: Callable[[Row], list[float]], y: Callable[[Row], list[float]]
) -> dict[str, Curve]:
    both = ((row, x(row), y(row)) for row in rows)
    return {r.label: [(Estimate.of(xs).mean, Estimate.of(ys))] for r, xs, ys in both if xs and ys}


def _cost(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    timed = sum(bool(row.values("seconds")) for row in rows)
    if metric not in TIMES and timed > len(rows) / 2:
        title += f" ({timed} of {len(rows)} rows)" * (timed < len(rows))
        points = _scatter(
            rows, lambda row: row.values("seconds"), lambda r: [100 * v for v in r.values(metric)]
        )
        curves: dict[str, Curve] = {}
        tags: dict[str, list[str]] = {}
        for family in _families([row for row in rows if row.label in points]):
            if len(family) > 1 and len(family[0].point) == 1:  # a sweep is one line
                label = family[0].sampler
                label = label if label not in [*points, *curves] else f"{label}, by {_keys(family)}"
                curves[label] = [points[row.label][0] for row in family]
                first, *rest = (str(*row.point.values()) for row in family)
                tags[label] = [f"{_keys(family)}={first}", *rest]
            else:
                curves |= {row.label: points[row.label] for row in family}
        y = f"test {metric}, %"
        chart = _chart(f"{title}: quality against time", "points", "seconds to train", y, curves)
        yield replace(chart, tags=tags)


def _families(rows: Sequence[Row]) -> list[list[Row]]:
    """The rows of each sweep, in the order of its values."""
    return [
        sorted(family, key=lambda row: list(map(_in_order, row.point.values())))
        for family in grouped(rows, lambda row: [row.sampler, list(row.point)])
    ]


def _keys(family: Sequence[Row]) -> str:
    return " and ".join(key.rpartition(".")[2] for key in family[0].point)


def _diagnostics(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    def overall(name: str) -> Callable[[Row], list[float]]:
        return lambda row: [100 * r.diagnostics[name] for r in row.records if name in r.diagnostics]

    def in_epoch(name: str) -> Callable[[Epoch], float | None]:
        return lambda epoch: 100 * epoch.negatives[name] if epoch.negatives else None

    for name, (subject, y) in _SHARES.items():
        yield _by_epoch(f"{title}: {subject} by epoch", y, rows, metric, in_epoch(name))
    (hardness, (_, x)), *others = _SHARES.items()
    for name, (subject, y) in others:
        points = _scatter(rows, overall(hardness), overall(name))
        yield _chart(f"{title}: hardness and {subject}", "points", x, y, points)


def _epoch_time(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    series: dict[str, Points] = {
        row.label: [(row.label, _figure(row, "epoch-seconds") or 0)] for row in rows[:_MOST_SERIES]
    }
    yield Chart(f"{title}: time of an epoch", "bars", "seconds", "", series)


def _sweeps(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    """Samplers that were run with several values of one setting are lines; for two, a heat map."""
    y, subject = (metric, "time") if metric in TIMES else (f"test {metric}, %", "quality")
    swept = [row for row in rows if 0 < len(row.point) <= 2 and row.values(metric)]
    families = [family for family in _families(swept) if 1 < len(family) <= _MOST_SERIES**2]
    # Lines over the same setting share a chart.
    for alike in grouped(families, lambda f: [_keys(f), f[0].sampler * (len(f[0].point) - 1)]):
        series: dict[str, Points] = {}
        spread: dict[str, list[float]] = {}
        swept = [row for family in alike[:_MOST_SERIES] for row in family]
        *outer, _ = swept[0].point
        numbers = not outer and all(
            type(v) in (int, float) for r in swept for v in r.point.values()
        )
        for row in swept:
            *others, value = row.point.values()
            label = str(others[0]) if others else row.sampler
            found = Estimate.of([scale_of(metric) * each for each in row.values(metric)])
            series.setdefault(label, []).append((value if numbers else str(value), found.mean))
            spread.setdefault(label, []).append(found.std or 0)
        keys, x = _keys(swept), _keys(swept).split(" and ")[-1]
        if outer:
            name = f"{title}, {swept[0].sampler}: {y} by {keys}"
            yield Chart(name, "heat", x, outer[0], series, spread)
        else:
            x = "the number of negatives" if x == "k" else x
            yield Chart(
                f"{title}: {subject} against {x}",
                "sweep",
                x.removeprefix("the "),
                y,
                series,
                spread,
            )


def _in_order(value: Any) -> tuple[float, str]:
    return (value, "") if isinstance(value, int | float) else (float("inf"), str(value))


def _scaling(sections: Sequence[Section]) -> Chart:
    series: dict[str, Points] = {}
    for section in sections:
        for row in section.rows:
            if row.sampler and (seconds := _figure(row, "epoch-seconds")):
                size = row.records[0].data.counts["train"] / 1000
                series.setdefault(f"{row.model}, {row.label}", []).append((size, seconds))
    series = {label: sorted(points) for label, points in series.items() if len(points) > 1}
    return Chart(
        "Time against size", "lines", "thousands of training pairs", "seconds an epoch", series
    )


_OF_ROWS = {
    "curves": _curves,
    "loss": _loss,
    "gap": _gap,
    "cost": _cost,
    "sweeps": _sweeps,
    "diagnostics": _diagnostics,
    "epoch-time": _epoch_time,
}
