import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from negbench import api
from negbench.errors import InputError
from tests.test_studies import EXAMPLE, TINY, write_study

CHECK = "check s.yaml --baseline b.json --device cpu --max-seeds 3"
FAULTS = Path(__file__).parents[1] / "benchmarks" / "broken_samplers.py"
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


def edit_sampler(old, new):
    Path("own.py").write_text(EXAMPLE.read_text().replace(old, new))


def test_unchanged_code_passes_also_with_other_seeds(cli):
    outcome = cli(CHECK)
    assert outcome.code == 0 and outcome.out.count("identical") == 2
    study(seeds=[5, 6, 7])
    assert cli(CHECK).code == 0


def test_a_broken_sampler_is_caught_although_its_old_runs_are_stored(cli):
    edit_sampler("below.argmax", "scores.argmin")
    outcome = cli(f"{CHECK} --json --junit out/j.xml --summary out/s.md")
    assert outcome.code == 1
    assert statuses(outcome) >= {("uniform", "ok"), ("own.py:SemiHard", "regression")}
    suite = ElementTree.parse("out/j.xml").find("testsuite")
    assert int(suite.get("failures")) == len(suite.findall("testcase/failure")) == 1
    assert "Failed: 1 of" in Path("out/s.md").read_text()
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
        cli("check s.yaml --baseline new.json --update --max-seeds 3").code == 1
        and not Path("new.json").exists()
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
    assert cli(f"{CHECK} --junit j.xml").refused(*words)
    assert words[0] in ElementTree.parse("j.xml").find("testsuite/testcase/error").get("message")


def test_a_baseline_must_exist_and_another_file_is_never_overwritten(cli):
    assert cli("check s.yaml --baseline absent.json").refused("--update")
    assert cli("check s.yaml --baseline s.yaml --update").refused("s.yaml")
    assert cli(f"{CHECK} --junit b.json").refused("b.json", "another file")
    edit_baseline(lambda cell: cell["splits"].pop())
    assert cli(CHECK).refused("not a negbench baseline")


def edit_baseline(change):
    stored = json.loads(Path("b.json").read_text())
    for cell in stored["cells"].values():
        change(cell)
    Path("b.json").write_text(json.dumps(stored))


def test_times_are_ratios_to_a_reference_run_and_so_carry_to_another_processor(cli):
    timed = f"{CHECK} --time-tolerance 9"
    edit_baseline(lambda c: c.update(machine="an abacus", epoch_seconds=c["epoch_seconds"] / 1000))
    assert (cli(CHECK).code, cli(timed).code) == (0, 1)
    edit_baseline(lambda c: c["yardstick"].update(seconds=c["yardstick"]["seconds"] / 1000))
    outcome = cli(timed)
    assert outcome.code == 0 and "reference run" in outcome.out
    assert outcome.err.count(" done: ") == 6
    edit_baseline(lambda c: c.pop("yardstick"))
    assert "an abacus" in cli(CHECK).out


def test_a_plug_in_is_always_trained_again(cli):
    assert cli(CHECK).err.count(" done: ") == 3


def test_seeds_are_stored_for_power_and_run_only_if_the_numbers_differ(cli):
    def runs():
        return api.check("s.yaml", "b.json", device="cpu")["runs"].dropna().tolist()

    assert cli(f"{CHECK} --update --max-seeds 5").code == 0
    assert [c["seeds"] for c in json.loads(Path("b.json").read_text())["cells"].values()] == [
        [0, 1, 2, 3, 4]
    ] * 2
    assert runs() == [3, 3]
    edit_sampler("        candidates =", "        self.random(1)\n        candidates =")
    assert runs() == [3, 5]


def test_the_api_gives_findings_and_whether_they_pass():
    study(metric="ndcg@20")
    findings = api.check("s.yaml", "b.json", device="cpu")
    assert findings.attrs["passed"] and set(findings["metric"]) == {"ndcg@20", "epoch-seconds"}
    assert findings["smallest_drop"].dropna().tolist() == pytest.approx([0.02, 0.02])
    study(set=SETTINGS | {"lr": 1e-6})
    findings = api.check("s.yaml", "b.json", device="cpu", junit="j.xml")
    assert not findings.attrs["passed"] and findings["fails"].sum() == 2
    assert "lr 0.03 to 1e-06" in Path("j.xml").read_text()
    with pytest.raises(InputError, match="tolerance"):
        api.check("s.yaml", "b.json", tolerance=5)


def test_an_update_shows_what_it_changes(cli):
    study(samplers=[{"name": "uniform", "set": {"lr": 1e-6}}, "dns"])
    outcome = cli(f"{CHECK} --update --json")
    assert outcome.code == 0 and "lr 0.03 to 1e-06" in outcome.out
    assert statuses(outcome) == {
        ("uniform", "changed"),
        ("own.py:SemiHard", "removed"),
        ("dns", "added"),
    }
    study(samplers=["dns"], datasets=[{"name": "simulated", "split_seed": 1}])
    assert "another split" in cli(f"{CHECK} --update --json").out


def test_a_sampler_that_avoids_the_held_out_pairs_fails(cli):
    study(samplers=[{"name": "dns", "label": "mine"}])
    assert cli(f"{CHECK} --update").code == 0
    study(samplers=[{"name": f"{FAULTS}:AvoidsHeldOut", "label": "mine"}])
    outcome = cli(f"{CHECK} --json")
    assert outcome.code == 1 and ("mine", "leak") in statuses(outcome)
