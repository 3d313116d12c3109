"""How far apart two rows are, and how sure that is. docs/studies.md gives the method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, variance

import numpy as np
from scipy.special import stdtr, stdtrit

from negbench.reporting.rows import GAP, TIMES, Row, grouped
from negbench.results.store import RunStore

LEVEL = 0.05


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
    sources: dict[str, Noise]  # over "seeds", "users" or "splits"
    noise: Noise | None  # all of it; None where a single run leaves it unknown

    @property
    def p(self) -> float:
        """Two-sided. Unknown noise, or seeds that happen to agree, are no evidence."""
        if self.noise is None or not self.noise.variance:
            return 1.0
        return 2 * self.noise.chance_above(abs(self.mean))


def compare(first: Row, second: Row, metric: str, store: RunStore) -> Difference | None:
    ours, theirs = (_by_split(row, metric) for row in (first, second))
    if not (splits := [split for split in ours if split in theirs]):
        return None
    sign = -1 if metric in (*TIMES, GAP) else 1
    gaps = [sign * (fmean(ours[split]) - fmean(theirs[split])) for split in splits]
    if len(splits) > 1:
        # Splits of one dataset overlap, so they vary less than fresh data (Nadeau and Bengio).
        counts = first.records[0].data.counts
        share = 1 / len(gaps) + counts["test"] / counts["train"]
        noise = Noise(share * variance(gaps), len(gaps) - 1)
        return Difference(fmean(gaps), {"splits": noise}, noise)

    (split,), sources = splits, {}
    seeded = [values[split] for row, values in ((first, ours), (second, theirs)) if row.sampler]
    if all(len(values) > 1 for values in seeded):
        sources["seeds"] = sum(map(Noise.of_mean, seeded), NO_NOISE)
    users, others = (_per_user(row, split, metric, store) for row in (first, second))
    if users is not None and others is not None and len(users) > 1:
        sources["users"] = Noise(float((users - others).var(ddof=1)) / len(users), len(users) - 1)
    return Difference(
        gaps[0], sources, sum(sources.values(), NO_NOISE) if "seeds" in sources else None
    )


def _by_split(row: Row, metric: str) -> dict[str, list[float]]:
    pairs = grouped(zip(row.records, row.values(metric), strict=False), lambda pair: pair[0].split)
    return {group[0][0].split: [value for _, value in group] for group in pairs}


def _per_user(row: Row, split: str, metric: str, store: RunStore) -> "np.ndarray | None":
    """Each user's score, averaged over the seeds."""
    found = [store.folder(r.id).per_user().get(metric) for r in row.records if r.split == split]
    stored = [values for values in found if values is not None]
    return np.stack(stored).mean(0, dtype=np.float64) if len(stored) == len(found) else None


def holm(p_values: Sequence[float], family: int | None = None) -> list[float]:
    """Holm's adjustment. `family` counts all the tests, if these are only the ones looked at."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, ((family or len(p_values)) - rank) * p_values[index])
        adjusted[index] = min(highest, 1.0)
    return adjusted
