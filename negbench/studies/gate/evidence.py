"""How far a cell has moved, how sure that is, and how many seeds it takes to be sure."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from scipy.special import chdtri, stdtrit

from negbench.reporting.statistics import Noise
from negbench.studies.gate.baseline import Measured

# Below the promised 5% of false alarms, and above the promised power of 90%, since the spread
# that both rest on is itself an estimate.
LEVEL, PLANNED_POWER = 0.03, 0.95
POWER = 0.9
_BORROWED_FREEDOM = 10  # from the other cells: enough to steady a few seeds, and not to drown many
_PAIRING_LEVEL = 0.001
_BASELINES_SHARE = 1 / 3  # of a comparison's variance; a baseline is made once, and used often
_COLLAPSE_SPREADS, _COLLAPSE_SHARE = 15, 0.25

Cells = Mapping[str, Measured]


def seed_variances(sides: Sequence[Cells], metrics: Mapping[str, str]) -> dict[str, Noise]:
    """Of one run of each cell: its own, pooled with that of the others on the same data."""
    own, kinds = {}, {}
    for name, metric in metrics.items():
        groups = [values for side in sides for values in side[name].by_split(metric).values()]
        squares = sum(sum((v - mean) ** 2 for v in g) for g in groups for mean in [fmean(g)])
        own[name] = squares, sum(len(values) - 1 for values in groups)
        kinds[name] = metric, set(sides[0][name].splits)
    pooled = {}
    for name, (squares, freedom) in own.items():
        others = [
            own[o] for o in own if o != name and kinds[o] == kinds[name] and sides[0][o].trained
        ]
        if theirs := sum(each for _, each in others):
            borrowed = min(theirs, _BORROWED_FREEDOM)
            squares += borrowed * sum(each for each, _ in others) / theirs
            freedom += borrowed
        pooled[name] = Noise(squares / freedom if freedom else math.inf, freedom)
    return pooled


@dataclass(frozen=True)
class Change:
    before: float
    now: float
    noise: Noise
    paired: bool = False

    @property
    def drop(self) -> float:
        return self.before - self.now

    @property
    def identical(self) -> bool:
        return not self.drop and not self.noise.variance

    def fell_by(self, share: float) -> bool:
        return self.drop > share * self.before + 1e-12

    def smallest_drop(self, n_cells: int, tolerance: float, power: float = POWER) -> float:
        """The share of the score whose loss fails the check with this chance."""
        error, freedom = math.sqrt(self.noise.variance), self.noise.freedom
        bar = max(stdtrit(freedom, 1 - LEVEL / n_cells) * error, tolerance * self.before)
        return float(bar + stdtrit(freedom, power) * error) / self.before if self.before else 0


def changes(baseline: Cells, now: Cells, metrics: Mapping[str, str]) -> dict[str, Change]:
    variances = seed_variances([baseline, now], metrics)
    return {
        name: _change(baseline[name], now[name], metric, variances[name])
        for name, metric in metrics.items()
    }


def _change(before: Measured, now: Measured, metric: str, seeds: Noise) -> Change:
    old, new = before.by_run(metric), now.by_run(metric)
    means = fmean(old.values()), fmean(new.values())
    if not now.trained:
        return Change(*means, Noise(0, math.inf))
    if len(old) == len(new) == len(set(now.splits)) > 1:  # one run a split, so no seeds to go by
        on_split = before.by_split(metric)
        drops = [on_split[split][0] - value for (split, _), value in new.items()]
        return Change(*means, Noise.of_mean(drops), paired=True)
    shared = [run for run in new if run in old]
    if len(shared) == min(len(old), len(new)) > 1:
        noise = Noise.of_mean([old[run] - new[run] for run in shared])
        # Under the same random numbers, runs agree far better than two seeds ever would.
        by_luck = chdtri(noise.freedom, 1 - _PAIRING_LEVEL) / noise.freedom
        if noise.variance <= by_luck * 2 * seeds.variance / len(shared):
            first, second = (fmean(side[run] for run in shared) for side in (old, new))
            return Change(first, second, noise, paired=True)
    return Change(*means, Noise(seeds.variance * (1 / len(old) + 1 / len(new)), seeds.freedom))


def collapsed(before: Measured, now: Measured, metric: str, tolerance: float) -> bool:
    """Whether one run fell far out of the baseline's range.

    A fault that strikes only some seeds widens the very spread that the t test goes by.
    """
    spread = stdev(before.metrics[metric]) if len(before.splits) > 1 else 0
    usual = {split: fmean(values) for split, values in before.by_split(metric).items()}
    share = max(_COLLAPSE_SHARE, tolerance)
    return any(
        usual[split] - value > max(_COLLAPSE_SPREADS * spread, share * usual[split])
        for (split, _), value in now.by_run(metric).items()
    )


def drop_to_catch(tolerance: float) -> float:
    return max(0.05, 2.5 * tolerance)


def seeds_to_store(
    now: Cells, metrics: Mapping[str, str], tolerance: float, most: int
) -> dict[str, int]:
    """Enough for a later check whose random numbers are all different."""
    wanted = {}
    for name, seeds in seed_variances([now], metrics).items():
        cell, values = now[name], now[name].metrics[metrics[name]]
        noise = Noise(seeds.variance / len(values) / _BASELINES_SHARE, seeds.freedom)
        if cell.trained and seeds.freedom:
            change = Change(fmean(values), fmean(values), noise)
            wanted[name] = min(_more_seeds(cell, change, len(metrics), tolerance), most)
        elif cell.trained:
            wanted[name] = min(2, most)
    return wanted


def seeds_to_run(
    baseline: Cells, now: Cells, metrics: Mapping[str, str], tolerance: float, most: int
) -> dict[str, int]:
    """Seeds beyond the baseline's number would add little."""
    return {
        name: min(
            _more_seeds(now[name], change, len(metrics), tolerance), baseline[name].n_seeds, most
        )
        for name, change in changes(baseline, now, metrics).items()
    }


def _more_seeds(cell: Measured, change: Change, n_cells: int, tolerance: float) -> int:
    """Only the spread decides, never the size of a drop, so looking again costs no false alarms."""
    excess = change.smallest_drop(n_cells, tolerance, PLANNED_POWER) / drop_to_catch(tolerance)
    return math.ceil(cell.n_seeds * min(excess**2, 2)) if excess > 1 else cell.n_seeds


def gather(
    measure: Callable[[Mapping[str, int]], Cells], wanted: Callable[[Cells], Mapping[str, int]]
) -> Cells:
    """Adds seeds until no cell wants more. `measure` brings cells up to a number of seeds."""
    now = measure({})
    while more := {name: n for name, n in wanted(now).items() if n > now[name].n_seeds}:
        now = measure(more)
    return now
