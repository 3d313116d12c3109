"""The one rule by which every command recommends a row. No test score decides it."""

from collections.abc import Sequence
from statistics import fmean

from negbench.reporting.rows import Row
from negbench.reporting.statistics import compare
from negbench.results.split_info import SplitInfo

FEWEST_USERS = 100
RULE = "the cheapest row within a standard error of the best on validation"


def validated_best(rows: Sequence[Row], metric: str) -> Row:
    return max(rows, key=lambda row: fmean(row.values(metric, "valid") or [0]))


def chosen(rows: Sequence[Row], metric: str) -> Row:
    """By `RULE`. Where the times do not compare, it is the best."""
    best = validated_best(rows, metric)

    def is_close(row: Row) -> bool:
        gap = compare(best, row, metric, "valid")
        return bool(gap and gap.noise and gap.mean**2 <= gap.noise.variance)

    close = [best, *(row for row in rows if row is not best and is_close(row))]
    machines = {record.machine for row in close for record in row.records}
    if len(machines) > 1 or not all(row.values("seconds") for row in close):
        return best
    return min(close, key=lambda row: fmean(row.values("seconds")))


def too_few_users(data: SplitInfo, users: int) -> str:
    text = f"The test rests on {users} user{'s' * (users != 1)}, and a choice takes {FEWEST_USERS}."
    by_time = data.protocol["split"] == "temporal" and data.counts["users"] >= FEWEST_USERS
    return text + " --split per-user tests each user on their last items." * by_time
