"""The gate's error rates, on scores drawn from known laws."""

import numpy as np
import pytest
from scipy import stats

from negbench.studies.gate.baseline import HELD_OUT, Measured
from negbench.studies.gate.evidence import LEVEL, changes, gather, seeds_to_run, seeds_to_store
from negbench.studies.gate.findings import judge


def cell(scores, splits=None, seeds=None, held_out=None, **settings):
    return Measured(
        protocol={},
        settings=settings,
        splits=splits or ["a"] * len(scores),
        seeds=seeds or range(len(scores)),
        metrics={"m": list(scores)} | ({} if held_out is None else {HELD_OUT: list(held_out)}),
        trained=True,
        epoch_seconds=1,
        machine="",
    )


def judged(before, now, tolerance=0.02):
    return judge(before, now, dict.fromkeys(now, "m"), tolerance)


@pytest.mark.parametrize("design", [{}, {"splits": ["a", "b", "c"], "seeds": [0, 0, 0]}])
def test_pure_noise_raises_alarms_at_the_tests_level(design):
    random = np.random.default_rng(0)

    def cells():
        return {name: cell(random.normal(0.3, 0.02, 3), **design) for name in "wxyz"}

    alarms = [any(f.fails for f in judged(cells(), cells(), 0)) for _ in range(1500)]
    assert np.mean(alarms) == pytest.approx(LEVEL, abs=0.013)


def test_cells_that_did_not_move_lend_no_certainty_to_one_that_did():
    random, alarms = np.random.default_rng(0), []
    for _ in range(500):
        before = {name: cell(random.normal(0.3, 0.02, 4)) for name in "wxyz"}
        now = before | {"w": cell(random.normal(0.3, 0.02, 4))}
        alarms.append(any(f.fails for f in judged(before, now)))
    assert np.mean(alarms) < LEVEL


def test_the_tests_are_scipys():
    random = np.random.default_rng(0)
    old, other = random.normal(0.3, 0.02, (2, 6))
    close = old + random.normal(-0.001, 0.001, 6)
    few = "too few seeds to see a drop of 5%"
    for new, test, detail in ((other, stats.ttest_ind, few), (close, stats.ttest_rel, "paired")):
        (finding,) = judged({"c": cell(old)}, {"c": cell(new)})
        assert finding.p == pytest.approx(test(old, new, alternative="greater").pvalue)
        assert finding.detail == detail


def test_other_cells_steady_the_spread_of_few_seeds():
    scores = np.random.default_rng(0).normal(0.3, 0.02, (2, 4, 3))
    before, now = ({n: cell(s) for n, s in zip("wxyz", side, strict=True)} for side in scores)
    alone, among = (changes(before, now, dict.fromkeys(n, "m"))["w"] for n in ("w", "wxyz"))
    assert (alone.noise.freedom, among.noise.freedom) == (4, 14)


def test_seeds_are_added_until_a_drop_of_a_twentieth_is_caught():
    random, metrics = np.random.default_rng(0), dict.fromkeys("xyz", "m")

    def measure(mean_of_x=0.3):
        means, counts = {"x": mean_of_x, "y": 0.3, "z": 0.3}, dict.fromkeys(metrics, 4)
        spreads = {"x": 0.012, "y": 0.006, "z": 0.009}
        pools = {name: random.normal(means[name], spreads[name], 100) for name in metrics}
        return lambda more: counts.update(more) or {n: cell(pools[n][: counts[n]]) for n in counts}

    def fails(mean_of_x):
        before = gather(measure(), lambda now: seeds_to_store(now, metrics, 0.02, 100))
        now = gather(measure(mean_of_x), lambda now: seeds_to_run(before, now, metrics, 0.02, 100))
        return any(finding.fails for finding in judged(before, now))

    assert np.mean([fails(0.3) for _ in range(300)]) <= 0.05
    assert np.mean([fails(0.95 * 0.3) for _ in range(300)]) >= 0.9


def test_the_smallest_drop_is_caught_nine_times_in_ten():
    random = np.random.default_rng(0)

    def finding(drop):
        before, now = ({"c": cell(random.normal(0.3 * m, 0.02, 12))} for m in (1, 1 - drop))
        return judged(before, now)[0]

    drop = np.mean([finding(0).smallest_drop for _ in range(100)])
    assert np.mean([finding(drop).fails for _ in range(800)]) == pytest.approx(0.9, abs=0.035)


def test_a_collapse_in_one_seed_does_not_hide_in_its_own_spread():
    (finding,) = judged(*({"c": cell([0.13, 0.131, last])} for last in (0.129, 0.01)))
    assert finding.p > 0.05 and finding.status == "regression"


@pytest.mark.parametrize(
    ("gain", "held_out", "lr", "statuses"),
    [
        (1.2, 1, 0.1, ["gain"]),
        (1.2, 1, 0.2, ["ok"]),
        (1.03, 1, 0.1, ["ok"]),
        (1.2, 0.5, 0.1, ["gain", "leak"]),
        (1.2, 0.5, 0.2, ["ok", "changed"]),
        (1, 0.5, 0.1, ["ok", "changed"]),
        (1, 0, 0.2, ["ok", "leak"]),
    ],
)
def test_gains_are_reported_and_leaks_fail(gain, held_out, lr, statuses):
    scores, shares = np.array([0.3, 0.302, 0.304]), np.array([0.04, 0.041, 0.042])
    before = cell(scores, held_out=shares, lr=0.1)
    findings = judged({"c": before}, {"c": cell(gain * scores, held_out=held_out * shares, lr=lr)})
    assert [finding.status for finding in findings] == statuses
    assert any(finding.fails for finding in findings) == ("leak" in statuses)
