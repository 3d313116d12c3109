"""How often the gate fires on unchanged code, and whether it catches broken samplers.

Trains many seeds of a study once, then plays random disjoint sets of them against each other with
the gate's own comparison.

    python benchmarks/gate_calibration.py .ci/gate.yaml
"""

import random
import sys
from pathlib import Path

from negbench.reporting.rows import Row
from negbench.results.store import RunStore
from negbench.studies.executors.execution import Execution
from negbench.studies.gate import Measured, compare_scores
from negbench.studies.plan import Options, plan
from negbench.studies.reproduce import run_cells
from negbench.studies.study import SamplerEntry, read_study

SEEDS, DRAWS = 24, 2000
BROKEN = ("Easiest", "FirstItemsOnly")


def records_by_cell(study):
    cells = plan(study.model_copy(update={"seeds": SEEDS}), Options("cpu"))
    execution = Execution(RunStore(Path("runs/calibration")), threads=1)
    return dict(zip((cell.name for cell in cells), run_cells(cells, execution), strict=True))


def measured(records, seeds):
    rows = {
        name: Row("", "trained", [own[seed] for seed in seeds]) for name, own in records.items()
    }
    return {name: Measured.of(row) for name, row in rows.items()}


def alarm_rate(before, after, n_seeds, tolerance):
    alarms = 0
    for _ in range(DRAWS):
        seeds = random.sample(range(SEEDS), 2 * n_seeds)
        sides = measured(before, seeds[:n_seeds]), measured(after, seeds[n_seeds:])
        alarms += any(finding.fails for finding in compare_scores(*sides, tolerance))
    return alarms / DRAWS


def main():
    random.seed(0)
    study = read_study(Path(sys.argv[1]))
    sound = records_by_cell(study)
    cases = {"unchanged": sound}
    for name in BROKEN:
        # It takes the place of `dns` in one cell; every other cell stays as it was.
        entry = SamplerEntry(name=f"{Path(__file__).parent}/broken_samplers.py:{name}", label="dns")
        one_cell = study.model_copy(update={"samplers": [entry], "models": study.models[:1]})
        cases[name] = sound | records_by_cell(one_cell)

    print("| Code | Tolerance | 3 seeds | 4 seeds | 6 seeds |\n|---|---:|---:|---:|---:|")
    for name, records in cases.items():
        for tolerance in (0.02, 0) if name == "unchanged" else (0.02,):
            rates = [f"{alarm_rate(sound, records, n, tolerance):.1%}" for n in (3, 4, 6)]
            print(f"| {name} | {tolerance} | {' | '.join(rates)} |")


if __name__ == "__main__":
    main()
