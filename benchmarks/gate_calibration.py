"""How often the gate fails sound code, and how often it catches subtle faults.

Trains a pool of seeds once. Each trial then shuffles them, makes a baseline and checks against it,
both with as many seeds as the gate itself asks for.

    python benchmarks/gate_calibration.py .ci/gate.yaml [RUNS]
"""

import random
import sys
from pathlib import Path
from statistics import fmean

from negbench.results.store import RunStore
from negbench.studies.cell import Options
from negbench.studies.executors.execution import Execution
from negbench.studies.gate.baseline import Measured
from negbench.studies.gate.evidence import gather, seeds_to_run, seeds_to_store
from negbench.studies.gate.findings import judge
from negbench.studies.plan import plan
from negbench.studies.reproduce import run_cells
from negbench.studies.study import SamplerEntry, read_study

POOL, MAX_SEEDS, TRIALS, TOLERANCE, METRIC = 200, 100, 1000, 0.02, "recall@20"
CHANGED = {
    "OtherNumbers": "`dns` draws other random numbers",
    "LastItemsMissed": "`dns` never draws the last 5% of the items",
    "AvoidsHeldOut": "`dns` avoids the held-out pairs",
    "AvoidsTest": "`dns` avoids the test pairs",
}


def trained(study):
    cells = plan(study.model_copy(update={"seeds": POOL}), Options("cpu"))
    runs = Path(sys.argv[2] if len(sys.argv) > 2 else "runs/calibration")
    records = run_cells(cells, Execution(RunStore(runs), threads=1))
    return {cell.name: Measured.of(own) for cell, own in zip(cells, records, strict=True)}


def resampled(pools, order, at_first):
    """Stands in for training: the gate's seed i is the pool's seed order[i]."""
    counts = dict.fromkeys(pools, at_first)

    def first(pool, n):
        metrics = {m: [values[seed] for seed in order[:n]] for m, values in pool.metrics.items()}
        own = {"splits": pool.splits[:1] * n, "seeds": list(range(n)), "metrics": metrics}
        return pool.model_copy(update=own)

    def measure(more):
        counts.update(more)
        return {name: first(pools[name], n) for name, n in counts.items()}

    return measure


def with_drop(pools, name, share):
    pool = pools[name]
    metrics = pool.metrics | {METRIC: [(1 - share) * value for value in pool.metrics[METRIC]]}
    return pools | {name: pool.model_copy(update={"metrics": metrics})}


def main():
    random.seed(0)
    study = read_study(Path(sys.argv[1]))
    sound = trained(study)
    metrics = dict.fromkeys(sound, METRIC)

    def baseline_of(order):
        measure = resampled(sound, order, study.seeds)
        return gather(measure, lambda n: seeds_to_store(n, metrics, TOLERANCE, MAX_SEEDS))

    orders = [random.sample(range(POOL), POOL) for _ in range(TRIALS)]
    trials = [(order, baseline_of(order)) for order in orders]

    def check(baseline, pools, order):
        measure = resampled(pools, order, study.seeds)
        now = gather(measure, lambda n: seeds_to_run(baseline, n, metrics, TOLERANCE, MAX_SEEDS))
        return judge(baseline, now, metrics, TOLERANCE)

    def row(label, pools_of, other_numbers=False):
        checks = [
            check(baseline, pools_of(), order[::-1] if other_numbers else order)
            for order, baseline in trials
        ]
        fails = fmean(any(f.fails for f in findings) for findings in checks)
        gains = fmean(any(f.status == "gain" for f in findings) for findings in checks)
        runs = fmean(sum(f.runs for f in findings if f.metric == METRIC) for findings in checks)
        print(f"| {label} | {fails:.1%} | {gains:.1%} | {runs:.0f} |", flush=True)

    print("| Code | Fails | Reports a gain | Runs |\n|---|---:|---:|---:|")
    row("unchanged", lambda: sound)
    row("every random number differs", lambda: sound, True)
    for share, other in ((0.05, False), (0.05, True), (0.03, True)):
        label = f"a {share:.0%} drop in one cell" + ", and every random number differs" * other
        row(label, lambda s=share: with_drop(sound, random.choice([*sound]), s), other)
    noisiest = max(sound, key=lambda name: fmean(len(b[name].seeds) for _, b in trials))
    row(f"the same at 5%, in `{noisiest}`", lambda: with_drop(sound, noisiest, 0.05), True)

    for kind, label in CHANGED.items():
        # It takes the place of `dns` in one cell; every other cell stays as it was.
        entry = SamplerEntry(name=f"{Path(__file__).parent}/broken_samplers.py:{kind}", label="dns")
        one_cell = study.model_copy(update={"samplers": [entry], "models": study.models[:1]})
        ((name, pool),) = trained(one_cell).items()
        change = fmean(pool.metrics[METRIC]) / fmean(sound[name].metrics[METRIC]) - 1
        pools = sound | {name: pool}
        row(f"{label} ({change:+.1%})", lambda pools=pools: pools)


if __name__ == "__main__":
    main()
