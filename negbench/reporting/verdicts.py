"""What follows from a table: differences from one sampler, verdicts on claims, a recommendation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from negbench.reporting.claims import Claim
from negbench.reporting.render.page import Table
from negbench.reporting.rows import TIMES, Row, Section
from negbench.reporting.statistics import LEVEL, Difference, Noise, compare, holm
from negbench.reporting.tables import results_rows, scale_of
from negbench.results.store import RunStore

_NAMES_IN_A_SENTENCE = 8


@dataclass(frozen=True)
class _Test:
    claim: int
    section: Section
    metric: str
    row: Row
    rival: str
    difference: Difference | None


def _interval(mean: float, noise: Noise | None, metric: str) -> str:
    if noise is None:
        return "-"
    low, high = (scale_of(metric) * (mean + sign * noise.margin) for sign in (-1, 1))
    return f"{low:+.2f} to {high:+.2f}"


def _outcome(difference: Difference | None, p: float) -> int:
    """1 if the first row is surely better, -1 if surely worse, otherwise 0."""
    if difference is None or p >= LEVEL:
        return 0
    return 1 if difference.mean > 0 else -1


def _differences(
    section: Section, against: str, store: RunStore
) -> list[tuple[Row, Row, Difference, float]]:
    """Each row less the rows of the sampler `against` that have the same model, with Holm's p."""
    metric = next(iter(section.metrics), "")
    found = [
        (row, base, difference)
        for rows in section.by_model().values()
        for base in rows
        if base.sampler == against
        for row in rows
        if row.sampler != against and (difference := compare(row, base, metric, store))
    ]
    return [(*test, p) for test, p in zip(found, holm([d.p for *_, d in found]), strict=True)]


def with_differences(
    sections: Sequence[Section], against: str, store: RunStore
) -> list[dict[str, Any]]:
    """The flat rows, each once for every row of `against` that it is compared with."""
    added: dict[int, list[tuple[Any, ...]]] = {}
    for section in sections:
        for row, base, d, p in _differences(section, against, store):
            spread = (d.noise.margin, p) if d.noise else (None, None)
            added.setdefault(id(row), []).append((base.label, d.mean, *spread))
    rows = (row for section in sections for row in section.rows)
    return [
        flat | dict(zip(("against", "difference", "margin_95", "holm_p"), values, strict=True))
        for row, flat in zip(rows, results_rows(sections), strict=True)
        for values in added.get(id(row), [(None,) * 4])
    ]


def differences_table(section: Section, against: str, store: RunStore) -> Table | None:
    metric, found = next(iter(section.metrics), ""), _differences(section, against, store)
    if not found:
        return None
    sources = list(dict.fromkeys(source for _, _, d, _ in found for source in d.sources))
    lines = [
        [
            *(row.model, row.label, base.label),
            ("undecided", "better", "worse")[_outcome(d, p)],
            f"{scale_of(metric) * d.mean:+.2f}",
            *(_interval(d.mean, d.sources.get(source), metric) for source in sources),
            f"{p:.3f}" if d.noise else "-",
        ]
        for row, base, d, p in found
    ]
    header = ["Model", "Sampler", "Against", "Verdict", "Difference"]
    header += [*(f"95% over {source}" for source in sources), "Holm p"]
    unknown = any(d.noise is None for _, _, d, _ in found)
    notes = ["One run cannot show its own noise: use --seeds or --splits."] * unknown
    return Table(f"{section.name}: differences in {metric}, in points", header, lines, notes, 4)


def claims_table(claims: Sequence[Claim], sections: Sequence[Section], store: RunStore) -> Table:
    """A line for each claim, dataset and model, showing the comparison least kind to the claim."""
    tests = [test for i, claim in enumerate(claims) for test in _tests(i, claim, sections, store)]
    adjusted = iter(holm([test.difference.p for test in tests if test.difference]))
    columns: dict[tuple[int, str, str], list[tuple[_Test, float]]] = {}
    for test in tests:
        key = test.claim, test.section.name, test.row.model
        columns.setdefault(key, []).append((test, next(adjusted) if test.difference else 1.0))

    lines = []
    for (claim, dataset, model), results in columns.items():
        test, p = min(
            results,
            key=lambda r: (
                _outcome(r[0].difference, r[1]),
                r[0].difference.mean if r[0].difference else float("inf"),
            ),
        )
        d = test.difference
        verdict = ("undecided", "holds", "does not hold")[_outcome(d, p)]
        figures = ["not measured", "-", "-"]
        if d:
            gap = f"{scale_of(test.metric) * d.mean:+.2f}"
            figures = [gap, _interval(d.mean, d.noise, test.metric), f"{p:.3f}" if d.noise else "-"]
        lines.append([claims[claim].text, dataset, model, verdict, test.rival, *figures])
    header = ["Claim", "Dataset", "Model", "Verdict", "Against", "Lead", "95% interval", "Holm p"]
    return Table("Claims", header, lines, text_columns=5)


def _tests(
    index: int, claim: Claim, sections: Sequence[Section], store: RunStore
) -> Iterator[_Test]:
    for section in sections:
        if claim.dataset not in (None, section.name):
            continue
        metric = claim.metric or next(iter(section.metrics), "")
        for row in section.rows:
            if row.label != claim.better or claim.model not in (None, row.model):
                continue
            model = claim.than_model or row.model
            peers = [peer for peer in section.rows if peer.model == model and peer is not row]
            # A reference has no model to share, so it may meet any row.
            named = {o.label: o for o in section.rows if not o.sampler or not row.sampler}
            named |= {peer.label: peer for peer in peers}
            for label in claim.rivals or [peer.label for peer in peers]:
                rival = named.get(label)
                difference = compare(row, rival, metric, store) if rival else None
                name = f"{model} + {label}" if claim.than_model else label
                yield _Test(index, section, metric, row, name, difference)


def recommendations(section: Section, store: RunStore) -> Iterator[str]:
    metric = next((name for name in section.metrics if name not in TIMES), "")
    references = [row for row in section.rows if not row.sampler and row.values(metric)]
    for model, rows in section.by_model().items():
        measured = [row for row in rows if row.values(metric)]
        if len(measured) < 2:
            continue
        measured.sort(key=lambda row: -_mean(row, metric))
        leader, advice = measured[0], _advice(measured, metric, store)
        if ahead := [row for row in references if _mean(row, metric) >= _mean(leader, metric)]:
            advice += f" None of them scores above {_names(ahead)}, which needs no negatives."
        yield f"Recommendation for {model} on {section.name}, by {metric}: {advice}"


def _advice(rows: list[Row], metric: str, store: RunStore) -> str:
    """`rows` come best first. One with a single run can neither win nor tie."""
    repeated = [row for row in rows if len(row.records) > 1]
    if len(repeated) < 2:
        return f"{rows[0].label} scored highest, but single runs prove nothing. Use --seeds 3."
    leader, *others = repeated
    compared = [
        (row, d) for row in others if (d := compare(leader, row, metric, store)) and d.noise
    ]
    # The leader was picked by looking, so every pair of rows counts as a test.
    adjusted = holm([d.p for _, d in compared], len(repeated) * len(others) // 2)
    tied = [
        leader,
        *(row for (row, d), p in zip(compared, adjusted, strict=True) if _outcome(d, p) < 1),
    ]
    judged = {id(leader), *(id(row) for row, _ in compared)}
    rest = [row for row in rows if id(row) not in judged]
    caveat = f" Too few runs to judge: {_names(rest)}." if rest else ""

    if not compared:
        return f"{leader.label} scored highest, but shares too few splits with the others to tell."
    if len(tied) == 1:
        return f"take {leader.label}, which is ahead of the others.{caveat}"
    verdict = f"{_names(tied)} cannot be told apart"
    # Noisy runs fail to tell even a far worse row from the leader, so a tie is not enough.
    close = [leader, *(r for r, d in compared if d.noise and d.mean**2 <= d.noise.variance)]
    if len(close) == 1:
        return f"{verdict}; take {leader.label}, which leads by over a standard error.{caveat}"
    verdict += "; take the cheapest"
    if len(close) < len(tied):
        verdict += " within a standard error of the best"
    if len({record.machine for row in close for record in row.records}) > 1:
        return (
            f"{verdict}. They ran on different hardware, so their times do not say which.{caveat}"
        )
    cheapest = min(close, key=lambda row: _mean(row, "seconds"))
    return f"{verdict}, {cheapest.label} ({_mean(cheapest, 'seconds'):.1f} s).{caveat}"


def _mean(row: Row, metric: str) -> float:
    estimate = row.estimate(metric)
    assert estimate
    return estimate.mean


def _names(rows: Sequence[Row]) -> str:
    *labels, last = (row.label for row in rows)
    if len(rows) > _NAMES_IN_A_SENTENCE:
        labels, last = (
            labels[: _NAMES_IN_A_SENTENCE - 1],
            f"{len(rows) - _NAMES_IN_A_SENTENCE + 1} more",
        )
    return f"{', '.join(labels)} and {last}" if labels else last
