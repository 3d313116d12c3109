import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from negbench.studies.gate import Measured, compare_scores
from tests.test_studies import EXAMPLE, TINY, write_study

CHECK = "check s.yaml --baseline b.json --device cpu"
SETTINGS = {
    "data.users": 200,
    "data.items": 150,
    "data.interactions": 1800,
    "data.tastes": 3,
    "epochs": 6,
    "lr": 0.03,
}


def study(**changes):
    write_study(
        **{"samplers": ["uniform", "own.py:SemiHard"], "seeds": 3, "set": SETTINGS} | changes
    )


@pytest.fixture(autouse=True)
def baseline(cli, isolated):
    shutil.copy(EXAMPLE, "own.py")
    study()
    assert cli(f"{CHECK} --update").code == 0


def statuses(outcome):
    findings = map(json.loads, outcome.out.splitlines())
    return {
        (f["cell"].split(" / ")[-1], f["status"])
        for f in findings
        if f["metric"] != "epoch-seconds"
    }


def test_unchanged_code_passes_also_with_other_seeds(cli):
    assert cli(CHECK).code == 0
    study(seeds=[5, 6, 7])
    assert cli(CHECK).code == 0


def test_a_broken_sampler_is_caught_although_its_old_runs_are_stored(cli):
    Path("own.py").write_text(
        EXAMPLE.read_text().replace(
            "candidates.targets.gather(1, best)",
            "candidates.targets.gather(1, scores.argmin(1, True))",
        )
    )
    outcome = cli(f"{CHECK} --json --junit out/j.xml --summary out/s.md")
    assert outcome.code == 1
    assert statuses(outcome) == {("uniform", "ok"), ("own.py:SemiHard", "regression")}
    suite = ElementTree.parse("out/j.xml").find("testsuite")
    assert int(suite.get("failures")) == len(suite.findall("testcase/failure")) == 3
    assert "Failed: 3 of" in Path("out/s.md").read_text()
    assert cli(f"{CHECK} --tolerance 0.99").code == 0


def test_changed_settings_are_compared_not_refused(cli):
    study(set=SETTINGS | {"lr": 1e-6})
    assert cli(CHECK).code == 1


def test_a_failed_or_missing_run_fails_and_never_becomes_the_baseline(cli):
    stored = Path("b.json").read_text()
    study(samplers=[{"name": "uniform", "set": {"lr": 1e30}}, "dns"])
    outcome = cli(f"{CHECK} --json")
    assert outcome.code == 1
    assert statuses(outcome) == {
        ("uniform", "failed"),
        ("own.py:SemiHard", "missing"),
        ("dns", "not compared"),
    }
    assert cli(f"{CHECK} --update").code == 1 and Path("b.json").read_text() == stored

    study(datasets=[{"name": "simulated", "set": TINY}, "movielens"], set={"epochs": 1})
    assert (
        cli("check s.yaml --baseline new.json --update").code == 1 and not Path("new.json").exists()
    )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"set": SETTINGS | {"data.test": "exposure-free"}}, ["another split", "test changed"]),
        ({"datasets": [{"name": "simulated", "split_seed": 1}]}, ["another split"]),
        ({"seeds": 1}, ["seeds"]),
    ],
)
def test_what_cannot_be_compared_is_refused(changes, words, cli):
    study(**changes)
    assert cli(CHECK).refused(*words)


def test_a_baseline_must_exist_and_another_file_is_never_overwritten(cli):
    assert cli("check s.yaml --baseline absent.json").refused("--update")
    assert cli("check s.yaml --baseline s.yaml --update").refused("s.yaml")


def test_times_are_compared_only_on_like_hardware(cli):
    stored = json.loads(Path("b.json").read_text())
    for cell in stored["cells"].values():
        cell["epoch_seconds"] /= 100
    Path("b.json").write_text(json.dumps(stored))
    assert (cli(CHECK).code, cli(f"{CHECK} --time-tolerance 0.5").code) == (0, 1)
    for cell in stored["cells"].values():
        cell["machine"] = "an abacus"
    Path("b.json").write_text(json.dumps(stored))
    outcome = cli(f"{CHECK} --time-tolerance 0.5")
    assert outcome.code == 0 and "an abacus" in outcome.out


@pytest.mark.parametrize("splits", [["a"] * 3, ["a", "b", "c"]])
def test_pure_noise_raises_about_one_alarm_in_twenty(splits):
    random = np.random.default_rng(0)

    def cells():
        fixed = {
            "protocol": {},
            "splits": splits,
            "trained": True,
            "epoch_seconds": 1,
            "machine": "",
        }
        return {
            name: Measured(metrics={"m": random.normal(0.3, 0.02, 3)}, **fixed) for name in "wxyz"
        }

    alarms = [any(f.fails for f in compare_scores(cells(), cells(), 0)) for _ in range(1500)]
    assert np.mean(alarms) == pytest.approx(0.05, abs=0.017)


def test_a_collapse_in_one_seed_does_not_hide_in_its_own_spread():
    fixed = {
        "protocol": {},
        "splits": ["a"] * 3,
        "trained": True,
        "epoch_seconds": 1,
        "machine": "",
    }
    before, now = (
        {"c": Measured(metrics={"m": [0.13, 0.131, last]}, **fixed)} for last in (0.129, 0.01)
    )
    (finding,) = compare_scores(before, now, 0.02)
    assert finding.p > 0.05 and finding.status == "regression"


def test_a_plug_in_is_always_trained_again(cli):
    assert cli(CHECK).err.count(" done: ") == 3
