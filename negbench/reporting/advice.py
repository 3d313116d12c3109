"""Which sampler to take."""

from collections.abc import Iterator, Sequence

from negbench.reporting.rows import TIMES, Row, Section
from negbench.reporting.statistics import LEVEL, NO_USERS, compare, holm
from negbench.reporting.tables import tuning_remark
from negbench.results.split_info import SplitInfo

FEWEST_USERS = 100


def recommendations(section: Section) -> Iterator[str]:
    metric = next((name for name in section.metrics if name not in TIMES), "")
    references = [row for row in section.rows if not row.sampler and row.values(metric)]
    for model, rows in section.by_model().items():
        measured = [row for row in rows if row.values(metric)]
        if len(measured) < 2:
            continue
        measured.sort(key=lambda row: -_mean(row, metric))
        subject = f"for {model} on {section.name}"
        if (users := section.test_users) is not None and users < FEWEST_USERS:
            yield (
                f"No recommendation {subject}: its test rests on {users} user{'s' * (users != 1)}, "
                f"and it takes {FEWEST_USERS}."
            )
            continue
        leader, advice = measured[0], _advice(measured, metric)
        if ahead := [row for row in references if _mean(row, metric) >= _mean(leader, metric)]:
            advice += f" None of them scores above {names_of(ahead)}, which needs no negatives."
        if any(tuning_remark(row, rows) for row in measured):
            advice += " They were not tuned alike, which may decide this."
        yield f"Recommendation {subject}, by {metric}: {advice}"


def _advice(rows: list[Row], metric: str) -> str:
    """`rows` come best first. One with a single run can neither win nor tie."""
    repeated = [row for row in rows if len(row.records) > 1]
    if len(repeated) < 2:
        return f"{rows[0].label} scored highest, but single runs prove nothing. Use --seeds 3."
    leader, *others = repeated
    found = [(row, d) for row in others if (d := compare(leader, row, metric))]
    compared = [(row, d) for row, d in found if d.noise]
    if any(d.unknown == NO_USERS for _, d in found):
        return f"{leader.label} scored highest. {NO_USERS}"
    # The leader was picked by looking, so every pair of rows counts as a test.
    adjusted = holm([d.p for _, d in compared], len(repeated) * len(others) // 2)
    tied = [
        leader,
        *(row for (row, d), p in zip(compared, adjusted, strict=True) if p >= LEVEL or d.mean <= 0),
    ]
    judged = {id(leader), *(id(row) for row, _ in compared)}
    rest = [row for row in rows if id(row) not in judged]
    caveat = f" Too few runs to judge: {names_of(rest)}." if rest else ""

    if not compared:
        return f"{leader.label} scored highest, but shares too few splits with the others to tell."
    if len(tied) == 1:
        return f"take {leader.label}, which is ahead of the others.{caveat}"
    verdict = f"{names_of(tied)} cannot be told apart"
    # Noisy runs fail to tell even a far worse row from the leader, so a tie is not enough.
    close = [leader, *(r for r, d in compared if d.noise and d.mean**2 <= d.noise.variance)]
    if len(close) == 1:
        return f"{verdict}; take {leader.label}, which leads by over a standard error.{caveat}"
    verdict += "; take the cheapest"
    if len(close) < len(tied):
        verdict += " within a standard error of the best"
    if not times_compare(close):
        return (
            f"{verdict}. They ran on different hardware, so their times do not say which.{caveat}"
        )
    cheapest = min(close, key=lambda row: _mean(row, "seconds"))
    return f"{verdict}, {cheapest.label} ({_mean(cheapest, 'seconds'):.1f} s).{caveat}"


def times_compare(rows: Sequence[Row]) -> bool:
    machines = {record.machine for row in rows for record in row.records}
    return len(machines) == 1 and all(row.values("seconds") for row in rows)


def _mean(row: Row, metric: str) -> float:
    estimate = row.estimate(metric)
    assert estimate
    return estimate.mean


def names_of(rows: Sequence[Row], most: int = 8, joint: str = "and") -> str:
    *labels, last = (row.label for row in rows)
    if len(rows) > most:
        labels, last = labels[: most - 1], f"{len(rows) - most + 1} more"
    return f"{', '.join(labels)} {joint} {last}" if labels else last


def too_few_users(data: SplitInfo, users: int) -> str:
    text = f"The test rests on {users} user{'s' * (users != 1)}, and a choice takes {FEWEST_USERS}."
    by_time = data.protocol["split"] == "temporal" and data.counts["users"] >= FEWEST_USERS
    return text + " --split per-user tests each user on their last items." * by_time
