"""The figures of a report, as data."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import Any, Literal

from negbench.reporting.render.page import Chart
from negbench.reporting.rows import TIMES, Row, Section, grouped
from negbench.reporting.tables import scale_of
from negbench.results.record import Epoch

Figure = Literal["curves", "loss", "gap", "cost", "sweeps", "diagnostics", "epoch-time", "scaling"]
USUAL_FIGURES: tuple[Figure, ...] = ("curves", "cost", "sweeps", "diagnostics")
Points = list[tuple[float | str, float]]
_MOST_SERIES = 20


def charts(sections: Sequence[Section], figures: Sequence[Figure]) -> list[Chart]:
    made = [
        chart
        for section in sections
        for model, rows in section.by_model().items()
        if (measured := [row for row in rows if not row.problem])
        for figure in figures
        if figure in _OF_ROWS
        for chart in _OF_ROWS[figure](f"{model} on {section.name}", measured, section.metrics[0])
    ]
    made += [_scaling(sections)] if "scaling" in figures else []
    return [chart for chart in made if chart.series]


def _figure(row: Row, metric: str) -> float | None:
    estimate = row.estimate(metric)
    return scale_of(metric) * estimate.mean if estimate else None


def _series(rows: list[Row], points: Callable[[Row], Points]) -> dict[str, Points]:
    return {row.label: found for row in rows[:_MOST_SERIES] if (found := points(row))}


def _curve(row: Row, value: Callable[[Epoch], float | None]) -> Points:
    """The mean over the runs, for as long as all of them lasted."""
    points: Points = []
    histories = [{epoch.epoch: epoch for epoch in record.history} for record in row.records]
    for number in sorted(set(histories[0]).intersection(*histories)):
        epochs = [history[number] for history in histories]
        if values := [found for epoch in epochs if (found := value(epoch)) is not None]:
            points.append((number, fmean(values)))
    return points


def _monitored(part: str) -> Callable[[Epoch], float | None]:
    def value(epoch: Epoch) -> float | None:
        scores = epoch.valid if part == "valid" else epoch.tracked.get(part)
        return 100 * next(iter(scores.values())) if scores else None

    return value


def _monitor(rows: list[Row]) -> str:
    settings = (row.records[0].config.training for row in rows)
    return " or ".join(dict.fromkeys(training.monitor for training in settings if training))


def _curves(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    series = _series(rows, lambda row: _curve(row, _monitored("valid")))
    yield Chart(f"{title}: learning curves", "lines", "epoch", f"valid {_monitor(rows)}, %", series)


def _loss(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    series = _series(rows, lambda row: _curve(row, lambda epoch: epoch.loss))
    yield Chart(f"{title}: training loss (each on its own scale)", "lines", "epoch", "loss", series)


def _gap(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    for row in rows:
        curves = {part: _curve(row, _monitored(part)) for part in ("train", "valid", "test")}
        series = {part: points for part, points in curves.items() if points}
        yield Chart(
            f"{title}, {row.label}: by part", "lines", "epoch", f"{_monitor([row])}, %", series
        )


def _scatter(
    rows: list[Row], x: Callable[[Row], float | None], y: Callable[[Row], float | None]
) -> dict[str, Points]:
    def point(row: Row) -> Points:
        across, up = x(row), y(row)
        return [] if across is None or up is None else [(across, up)]

    return _series(rows, point)


def _cost(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    if metric not in TIMES:
        series = _scatter(
            rows, lambda row: _figure(row, "seconds"), lambda row: _figure(row, metric)
        )
        yield Chart(
            f"{title}: quality against time", "points", "seconds", f"test {metric}, %", series
        )


def _diagnostics(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    def percent(name: str) -> Callable[[Row], float | None]:
        return lambda row: (share := row.mean(lambda r: r.diagnostics.get(name))) and 100 * share

    hardness, x = percent("negatives_above_positive"), "negatives that outscored their positive, %"
    for name, subject, y in (
        ("negatives_held_out", "false negatives", "negatives that were held-out positives, %"),
        ("negatives_popularity", "popularity", "negatives' mean popularity percentile"),
    ):
        series = _scatter(rows, hardness, percent(name))
        yield Chart(f"{title}: hardness and {subject}", "points", x, y, series)


def _epoch_time(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    series = _series(rows, lambda row: [(row.label, _figure(row, "epoch-seconds") or 0)])
    yield Chart(f"{title}: time of an epoch", "bars", "seconds", "", series)


def _sweeps(title: str, rows: list[Row], metric: str) -> Iterator[Chart]:
    """A line for a sampler that was run with several values of one setting, a heat map for two."""
    y = metric if metric in TIMES else f"test {metric}, %"
    swept = [row for row in rows if 0 < len(row.point) <= 2 and row.values(metric)]
    for family in grouped(swept, lambda row: [row.sampler, list(row.point)]):
        *outer, inner = family[0].point
        series: dict[str, Points] = {}
        for row in sorted(family, key=lambda row: list(map(_in_order, row.point.values()))):
            label = str(row.point[outer[0]]) if outer else row.sampler
            series.setdefault(label, []).append((str(row.point[inner]), _figure(row, metric) or 0))
        if 1 < len(family) <= _MOST_SERIES**2:
            name = f"{title}, {family[0].sampler}: {y} by {' and '.join(family[0].point)}"
            yield Chart(name, "heat" if outer else "sweep", inner, outer[0] if outer else y, series)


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
