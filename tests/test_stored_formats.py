"""What earlier releases stored still opens. The files under stored/ are never regenerated."""

import json
import shutil
from pathlib import Path
from statistics import fmean

import pytest

from negbench.studies.study import read_study
from negbench.studies.winners import StoredSettings

STORED = Path(__file__).parent / "stored"
WITH_RUNS = sorted(path.parent for path in STORED.glob("*/stored-runs"))


@pytest.fixture(autouse=True, params=WITH_RUNS, ids=lambda path: path.name)
def stored(request, isolated):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)


def test_runs_and_their_splits_score_as_they_did(cli):
    records = cli("list runs --runs stored-runs --json").lines
    assert len(records) == len(list(Path("stored-runs").iterdir())) == 3
    for record in records:
        again = cli("evaluate --runs stored-runs --device cpu --json", record["id"]).one
        assert again["metrics"]["test"] == pytest.approx(record["metrics"]["test"])
    assert cli("report --runs stored-runs --format html").code == 0


def test_studies_and_winners_open():
    assert read_study(Path("study.yaml")).samplers[0].name == "dns"
    assert StoredSettings.read(Path("tuned.yaml")).winners[0].set["model.dim"] == 4


@pytest.mark.parametrize(
    "baseline", sorted(STORED.glob("*/baseline.json")), ids=lambda p: p.parent.name
)
def test_baselines_still_judge_their_study(baseline, cli):
    (cell,) = json.loads(baseline.read_text())["cells"].values()
    score, _ = cli("check study.yaml --device cpu --json --baseline", baseline).lines
    assert (score["metric"], score["status"], score["runs"]) == ("recall@20", "ok", 2)
    assert score["baseline"] == pytest.approx(fmean(cell["metrics"]["recall@20"][:2]))
