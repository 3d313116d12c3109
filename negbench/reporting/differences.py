"""Each sampler's difference from one of them, for `report --against`."""

from collections.abc import Sequence
from typing import Any

from negbench.reporting.render.page import Table
from negbench.reporting.rows import Row, Section
from negbench.reporting.statistics import LEVEL, Difference, Noise, compare
from negbench.reporting.tables import results_rows, signed


def _differences(section: Section, against: str) -> list[tuple[Row, Row, Difference]]:
    """Each row less the rows of the sampler `against` that have the same model."""
    metric = next(iter(section.metrics), "")
    return [
        (row, base, difference)
        for rows in section.by_model().values()
        for base in rows
        if base.sampler == against
        for row in rows
        if row.sampler != against and (difference := compare(row, base, metric))
    ]


def with_differences(sections: Sequence[Section], against: str) -> list[dict[str, Any]]:
    """The flat rows, each once for every row of `against` that it is compared with."""
    added: dict[int, list[tuple[Any, ...]]] = {}
    for section in sections:
        for row, base, d in _differences(section, against):
            spread = (d.noise.margin, d.p) if d.noise else (None, None)
            added.setdefault(id(row), []).append((base.label, d.mean, *spread))
    rows = (row for section in sections for row in section.rows)
    return [
        flat | dict(zip(("against", "difference", "margin_95", "p"), values, strict=True))
        for row, flat in zip(rows, results_rows(sections), strict=True)
        for values in added.get(id(row), [(None,) * 4])
    ]


def differences_table(section: Section, against: str) -> Table | None:
    metric, found = next(iter(section.metrics), ""), _differences(section, against)
    if not found:
        return None

    def interval(mean: float, noise: Noise | None) -> str:
        return signed(metric, mean - noise.margin, mean + noise.margin) if noise else "-"

    sources = list(dict.fromkeys(source for *_, d in found for source in d.sources))
    lines = [
        [
            *(row.model, row.label, base.label),
            "undecided" if d.p >= LEVEL else "better" if d.mean > 0 else "worse",
            signed(metric, d.mean),
            *(interval(d.mean, d.sources.get(source)) for source in sources),
            f"{d.p:.3f}" if d.noise else "-",
        ]
        for row, base, d in found
    ]
    header = ["Model", "Sampler", "Against", "Verdict", "Difference"]
    header += [*(f"95% over {source}" for source in sources), "p"]
    notes = list(dict.fromkeys(d.unknown for *_, d in found if d.unknown))
    return Table(f"{section.name}: differences in {metric}, in points", header, lines, notes, 4)
