"""What earlier releases stored still opens. The files under stored/ are never regenerated."""

import shutil
from pathlib import Path

import pytest

from negbench.studies.gate import Baseline
from negbench.studies.study import read_study
from negbench.studies.winners import StoredSettings


@pytest.fixture(
    autouse=True, params=sorted(Path(__file__).parent.glob("stored/*")), ids=lambda p: p.name
)
def stored(request, isolated):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)


def test_runs_and_their_splits_score_as_they_did(cli):
    records = cli("list runs --runs stored-runs --json").lines
    assert len(records) == len(list(Path("stored-runs").iterdir())) == 3
    for record in records:
        again = cli("evaluate --runs stored-runs --device cpu --json", record["id"]).one
        assert again["metrics"]["test"] == pytest.approx(record["metrics"]["test"])
    assert cli("report --runs stored-runs --format html").code == 0


def test_studies_winners_and_baselines_open():
    assert read_study(Path("study.yaml")).samplers[0].name == "dns"
    assert StoredSettings.read(Path("tuned.yaml")).winners[0].set["model.dim"] == 4
    (cell,) = Baseline.read(Path("baseline.json")).cells.values()
    assert len(cell.metrics["recall@20"]) == 2
