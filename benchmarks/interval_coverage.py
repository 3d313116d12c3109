"""How often the 95% intervals of verdicts hold the true lead, on scores with a known one."""

from types import SimpleNamespace

import numpy as np

from negbench.reporting.rows import Row
from negbench.reporting.statistics import compare
from negbench.results.user_sums import UserSums

METRIC, LEAD, TRIALS = "score", 0.01, 20_000
random = np.random.default_rng(0)


def row(task, scores, splits, per_user=()):
    data = SimpleNamespace(task=task, test_users=None)
    records = [
        SimpleNamespace(id=i, status="done", split=split, data=data, metrics={"test": {METRIC: x}})
        for i, (x, split) in enumerate(zip(scores, splits, strict=True))
    ]
    sums = [UserSums.of({METRIC: values}) for values in per_user]
    return Row("model", "sampler", records, user_sums=lambda record: sums[record.id])


def over_splits(splits):
    """Each split holds out a fifth of one graph's edges, so the splits overlap.

    The true lead is that over all its edges, each of which favours one row or the other.
    """
    edges = random.normal(0, 0.3, 5000)
    edges += LEAD - edges.mean()
    leads = np.array([random.choice(edges, 1000, replace=False).mean() for _ in range(splits)])
    ease = random.normal(0.5, 0.05, splits)
    scores = ease + np.stack([leads, 0 * leads]) + random.normal(0, 0.005, (2, splits))
    return [row("link", own, range(splits)) for own in scores]


def over_seeds(users, seeds, luck):
    """Hits of 0 or 1. The rows suit other users, and some seeds are better than others.

    `luck` is the share of users whose hit is drawn anew for each seed.
    """
    rows, ease = [], random.uniform(0.1, 0.3, users)
    for lead in (LEAD, 0):
        chance = ease + lead + random.normal(0, 0.002, (seeds, 1))
        anew = random.random((seeds, users)) < luck
        hits = np.where(anew, random.random((seeds, users)), random.random(users)) < chance
        rows.append(row("recommend", hits.mean(1), [0] * seeds, hits.astype(float)))
    return rows


CASES = {
    "5 splits": lambda: over_splits(5),
    "10 splits": lambda: over_splits(10),
    "3 seeds, 200 users, each a group": lambda: over_seeds(200, 3, 0.1),
    "3 seeds, 6,000 users in 256 groups": lambda: over_seeds(6000, 3, 0.1),
    "the same, with all noise from the seeds": lambda: over_seeds(6000, 3, 1),
}

if __name__ == "__main__":
    for name, rows in CASES.items():
        intervals = (compare(*rows(), METRIC).interval for _ in range(TRIALS))
        covered = sum(low <= LEAD <= high for low, high in intervals)
        print(f"{name}: {covered / TRIALS:.1%} of {TRIALS:,}")
