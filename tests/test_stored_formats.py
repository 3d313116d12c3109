"""What earlier releases stored still opens. The files under stored/ are never regenerated."""

import json
import shutil
from pathlib import Path
from statistics import fmean

import pytest
import yaml

from negbench.studies.study import read_study
from negbench.studies.winners import StoredSettings

STORED = Path(__file__).parent / "stored"


def within(folder):
    shutil.copytree(folder, ".", dirs_exist_ok=True)


def each(pattern):
    found = sorted(path.parent for path in STORED.glob(pattern))
    return pytest.mark.parametrize("folder", found, ids=lambda p: str(p.relative_to(STORED)))


@each("**/stored-runs")
def test_runs_and_their_splits_score_as_they_did(folder, cli):
    within(folder)
    records = cli("list runs --runs stored-runs --json").lines
    assert len(records) == len(list(Path("stored-runs").iterdir())) == 3
    for record in records:
        again = cli("evaluate --runs stored-runs --device cpu --json", record["id"]).one
        assert again["metrics"]["test"] == pytest.approx(record["metrics"]["test"])
    assert cli("report --runs stored-runs --format html").code == 0


def test_studies_and_winners_open():
    within(STORED / "1")
    assert read_study(Path("study.yaml")).samplers[0].name == "dns"
    assert StoredSettings.read(Path("tuned.yaml")).winners[0].set["model.dim"] == 4


@pytest.mark.parametrize(
    "baseline", sorted(STORED.glob("*/baseline.json")), ids=lambda p: p.parent.name
)
def test_baselines_still_judge_their_study(baseline, cli):
    within(STORED / "1")
    (cell,) = json.loads(baseline.read_text())["cells"].values()
    score, _ = cli("check study.yaml --device cpu --json --baseline", baseline).lines
    assert (score["metric"], score["status"], score["runs"]) == ("recall@20", "ok", 2)
    assert score["baseline"] == pytest.approx(fmean(cell["metrics"]["recall@20"][:2]))


@each("*/*/tuned.yaml")
def test_winners_give_their_validation_scores(folder, cli):
    within(folder)
    data = "--set data.users=60 --set data.items=60 --set data.interactions=220"
    fixed = f"{data} --set model.dim=4 --epochs 3 --model mf --device cpu"
    for winner in yaml.safe_load(Path("tuned.yaml").read_text())["winners"]:
        record = cli(f"train {fixed} --sampler {winner['sampler']} --config tuned.yaml --json").one
        assert record["tuning"] == {"source": "tuned", "trials": 3, "stale": False}
        assert record["config"]["training"]["rank_by"] == "score"
        valid = record["metrics"]["valid"]["recall@20"]
        assert valid == pytest.approx(winner["valid"]["recall@20"])
