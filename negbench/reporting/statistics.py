"""How far apart two rows are, and how sure that is. docs/studies.md gives the method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, variance

import numpy as np
from scipy.special import stdtr, stdtrit

from negbench.reporting.rows import OF_CURVES, TIMES, UNITS, Row

LEVEL = 0.05
ONE_RUN = "One run cannot show its own noise: use --seeds or --splits."
NO_USERS = (
    "There is no interval where a run lacks its scores by user. Train it again with --force, "
    "or if it is the floor, name it among the models."
)


@dataclass(frozen=True)
class Noise:
    """The variance of an estimated difference, and its degrees of freedom."""

    variance: float
    freedom: float

    @classmethod
    def of_mean(cls, values: Sequence[float]) -> "Noise":
        return cls(variance(values) / len(values), len(values) - 1)

    def __add__(self, other: "Noise") -> "Noise":
        """Of independent sources, by the Welch-Satterthwaite formula."""
        total = self.variance + other.variance
        spread = self.variance**2 / self.freedom + other.variance**2 / other.freedom
        return Noise(total, total**2 / spread if spread else math.inf)

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return float(stdtrit(self.freedom, 1 - LEVEL / 2)) * math.sqrt(self.variance)

    def chance_above(self, value: float) -> float:
        """That noise alone gives more than `value`."""
        if not self.variance:
            return float(value <= 0)
        return float(stdtr(self.freedom, -value / math.sqrt(self.variance)))


NO_NOISE = Noise(0, math.inf)


@dataclass(frozen=True)
class Difference:
    mean: float  # above 0 where the first row is the better
    runs: int  # the splits that the rows share, or else the seeds of the one with fewer
    sources: dict[str, Noise]  # over "seeds", "users" or "splits"
    unknown: str | None = None  # why a source that counts could not be measured
    seeds_in_users: float = 0  # the part of the users' variance that more seeds average out

    @property
    def noise(self) -> Noise | None:
        return None if self.unknown else sum(self.sources.values(), NO_NOISE)

    @property
    def interval(self) -> tuple[float, float] | None:
        """Unknown noise, or runs that happen to agree, are no evidence."""
        noise = self.noise
        if noise is None or not noise.variance:
            return None
        return self.mean - noise.margin, self.mean + noise.margin

    @property
    def p(self) -> float:
        """Two-sided."""
        return 2 * self.noise.chance_above(abs(self.mean)) if self.noise and self.interval else 1.0

    def with_runs(self, runs: int) -> "Difference":
        """What this many runs would give, if the lead and the spread stayed as they are."""
        share, sources = self.runs / runs, {}
        for name, noise in self.sources.items():
            if name == "users":
                saved = (1 - share) * min(self.seeds_in_users, noise.variance)
                sources[name] = Noise(noise.variance - saved, noise.freedom)
            else:
                more = (runs - 1) / max(self.runs - 1, 1)
                sources[name] = Noise(noise.variance * share, noise.freedom * more)
        return Difference(self.mean, runs, sources, self.unknown, self.seeds_in_users * share)


def compare(first: Row, second: Row, metric: str, part: str = "test") -> Difference | None:
    """Runs keep only their test scores by user, so on validation the users add no noise."""
    ours, theirs = (_by_split(row, metric, part) for row in (first, second))
    if not (splits := [split for split in ours if split in theirs]):
        return None
    sign = -1 if metric in (*TIMES, *OF_CURVES) else 1
    gaps = [sign * (fmean(ours[split]) - fmean(theirs[split])) for split in splits]
    if len(splits) > 1:
        # A claim is about the one dataset, of which random splits are independent draws.
        return Difference(fmean(gaps), len(gaps), {"splits": Noise.of_mean(gaps)})

    (split,), sources, unknown, seeds_in_users = splits, {}, None, 0.0
    seeded = [values[split] for row, values in ((first, ours), (second, theirs)) if row.sampler]
    runs = min(map(len, seeded), default=1)
    if seeded and runs == 1:
        unknown = ONE_RUN
    else:
        sources["seeds"] = sum(map(Noise.of_mean, seeded), NO_NOISE)
    if _has_users(first) and metric not in UNITS and part == "test":
        a, b = (_sums(row, split, metric) for row in (first, second))
        if a and b and a.sizes.sum() > 1:
            sources["users"] = _over_users(a.sums.mean(0) - b.sums.mean(0), a.sizes)
            seeds_in_users = a.seeds_in_users + b.seeds_in_users
        else:
            unknown = unknown or NO_USERS
    return Difference(gaps[0], runs, sources, unknown, seeds_in_users)


def interval_of(row: Row, metric: str) -> tuple[float, float] | None:
    """Of its own mean. Rows whose intervals overlap may still differ, as they share their users."""
    by_split, values = _by_split(row, metric), row.values(metric)
    if not values or (row.sampler and len(values) == 1):
        return None
    repeats = list(map(fmean, by_split.values())) if len(by_split) > 1 else values
    noise = Noise.of_mean(repeats) if len(repeats) > 1 else NO_NOISE
    if len(by_split) == 1 and _has_users(row):
        sums = _sums(row, row.records[0].split, metric)
        if not sums or sums.sizes.sum() < 2:
            return None
        noise += _over_users(sums.sums.mean(0), sums.sizes)
    return Difference(fmean(values), len(values), {"all": noise}).interval


def _by_split(row: Row, metric: str, part: str = "test") -> dict[str, list[float]]:
    found: dict[str, list[float]] = {}
    for record, value in zip(row.records, row.values(metric, part), strict=False):
        found.setdefault(record.split, []).append(value)
    return found


def _has_users(row: Row) -> bool:
    data = row.records[0].data
    return data.task == "recommend" or data.test_users is not None


def _over_users(sums: "np.ndarray", sizes: "np.ndarray") -> Noise:
    """Of a mean over users, from its sums in groups. With one user in each, the usual estimate."""
    users, freedom = sizes.sum(), len(sizes) - 1
    spread = ((sums - sizes * sums.sum() / users) ** 2 / sizes).sum() / freedom
    return Noise(float(spread / users), freedom)


@dataclass(frozen=True)
class _Sums:
    sums: "np.ndarray"  # (seeds, groups)
    sizes: "np.ndarray"

    @property
    def seeds_in_users(self) -> float:
        deviations = self.sums - self.sums.mean(0)
        spread = fmean(_over_users(own, self.sizes).variance for own in deviations)
        return spread / max(len(self.sums) - 1, 1)


def _sums(row: Row, split: str, metric: str) -> _Sums | None:
    found = [row.user_sums(record) for record in row.records if record.split == split]
    stored = [each for each in found if each and metric in each.sums]
    if len(stored) < len(found):
        return None
    return _Sums(np.array([each.sums[metric] for each in stored]), stored[0].sizes)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        adjusted[index] = min(highest, 1.0)
    return adjusted
