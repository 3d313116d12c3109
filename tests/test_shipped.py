"""Shipped results: those in tables/, and shipping a study of the test's own."""

import csv
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

from negbench import api
from negbench.api.arguments import StudyRequest
from negbench.api.studies import front_pages, page_folder, pages, rendered, write_page
from negbench.core.files import shipped
from negbench.core.registry import LOSSES, MODELS, SAMPLERS, TASKS
from negbench.reporting.study_page import figures, shows
from negbench.results.record import Epoch
from negbench.results.shipped import curves, read_runs
from negbench.results.store import RunStore
from negbench.studies.reproduce import study_options
from negbench.studies.shipping import Shipment
from negbench.studies.study import built_in_studies, read_study
from negbench.testing import small_split

TINY = {"data.users": 500, "data.items": 150, "data.interactions": 4500}
RESULTS = Path("tables/results/own/table.tuned.jsonl")


def test_no_shipped_run_is_stale_and_the_pages_are_what_they_render(with_references):
    outcomes = {pair: rendered(StudyRequest(*pair)) for pair in pages()}
    for (name, preset), outcome in outcomes.items():
        file, shipment = built_in_studies()[name], Shipment.read(name, preset)
        cells = shipment.planned(study := read_study(file), study_options(file, preset))
        used = {run.record.id for run in shipment.in_use(study, cells)}
        stale = {run.cell for run in shipment.runs if run.record.id not in used}
        assert not stale, f"Run `negbench reproduce {name} --preset {preset} --ship`."
        folder, charts = page_folder(name, preset), figures(outcome.page)
        for file, text in outcome.files().items():
            assert (folder / file).read_text() == text, "Run `make tables`."
        assert {path.name for path in folder.glob("*.svg")} == set(charts)
        assert all(shows(folder / file, chart) for file, chart in charts.items())

    texts, figure = front_pages(outcomes)
    assert all(path.read_text() == text for path, text in texts.items()), "Run `make tables`."
    assert shows(shipped("tables") / "figure-1.svg", figure)
    uses = (
        line for text in texts.values() for line in text.splitlines() if "[Recommendation]" in line
    )
    advice = [[cell.strip() for cell in line.split("|")[2:4]] for line in uses]
    for row in (row for row in api.compare().to_dict("records") if row["recommended"]):
        said = rf"`{re.escape(row['method'])}` on [^;]*{row['dataset']}"
        assert (
            sum(m == f"`{row['for_model']}`" and bool(re.search(said, use)) for m, use in advice)
            == 2
        )
    assert not Path("home").exists() and not Path("runs").exists()


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Writes the built-in study own/table, in a tables/ of the test's own."""
    for module in ("results.shipped", "studies.study"):
        monkeypatch.setattr(f"negbench.{module}.shipped", tmp_path.joinpath)
    monkeypatch.setattr("negbench.api.studies.commit", lambda: "abc1234")
    Path("tables/own/table").mkdir(parents=True)

    def write(**changes):
        usual = {
            "datasets": [{"name": "simulated", "set": TINY}],
            "models": ["mf"],
            "samplers": ["uniform", "dns"],
            "seeds": 2,
            "set": {"epochs": 2},
            "figures": [],
            "claims": [{"text": "DNS wins", "better": "dns"}],
        }
        Path("tables/own/table/study.yaml").write_text(yaml.safe_dump(usual | changes))

    write()
    return write


def notes(cli):
    rows = cli("reproduce own/table --shipped --json").lines
    return {row["label"]: row["notes"] for row in rows if row["mean"] is None}


def test_shipped_runs_give_the_same_figures_and_verdicts_without_runs_or_data(study, cli):
    study(figures=["curves"])
    local = cli("reproduce own/table --json --out local").lines
    assert cli("reproduce own/table --ship").code == 0
    for folder in ("runs", "home"):
        shutil.rmtree(folder)
    assert cli("reproduce own/table --shipped --json --out again").lines == local
    assert api.reproduce("own/table", shipped=True)["mean"].tolist() == [r["mean"] for r in local]
    assert not Path("runs").exists() and not Path("home").exists()

    verdicts = Path("again/verdicts.csv").read_text()
    assert verdicts == Path("local/verdicts.csv").read_text()
    (verdict,) = csv.DictReader(verdicts.splitlines())
    assert ",".join(verdict) == (
        "claim,dataset,model,metric,lead,low,high,margin,verdict,published_lead,size"
    )
    assert float(verdict["low"]) < local[2]["mean"] - local[1]["mean"] < float(verdict["high"])
    page = Path("again/table.md").read_text()
    assert page == Path("tables/own/table/table.md").read_text() and "commit abc1234" in page
    assert "dns" in Path("again/figure-1.svg").read_text()
    assert {len(sums) for run in read_runs(RESULTS) for sums in run.users.sums.values()} == {256}


@pytest.mark.parametrize("other", [{"hardware": "a GPU"}, {"instructions": "older ones"}])
def test_times_from_another_processor_are_kept_but_not_shown(other, study, cli):
    study(samplers=["uniform", "dns", "ahns"], figures=["cost"])
    assert cli("reproduce own/table --sampler dns --device cpu").code == 0
    store = RunStore(Path("runs"))
    for record in store.records():
        record.environment |= other
        store.folder(record.id).write(record)
    assert cli("reproduce own/table --ship --device cpu").code == 0
    assert all(run.record.seconds for run in read_runs(RESULTS))
    page = Path("tables/own/table/table.md").read_text()
    timed = re.findall(r"^\| mf \| (\w+) .* \d+\.\d \|$", page, re.MULTILINE)
    assert timed == ["uniform", "ahns"] and "ran on other hardware" in page
    assert "2 of 3 rows" in Path("tables/own/table/figure-1.svg").read_text()


def test_a_revision_makes_stale_the_rows_that_used_the_part(study, cli, monkeypatch):
    study(samplers=["uniform", "dns", {"name": "popularity", "loss": "hinge"}])
    cli("reproduce own/table --ship")
    for kind, row in ((SAMPLERS.load("dns"), "dns"), (LOSSES.load("hinge"), "popularity")):
        with monkeypatch.context() as patch:
            patch.setattr(kind, "revision", 99)
            ((label, note),) = notes(cli).items()
            assert label == row and note.startswith("stale") and "99" in note
            assert note in Path("results/own/table/table.md").read_text()
    for kind in (MODELS.load("mf"), MODELS.load("most-popular"), TASKS.load("recommend")):
        with monkeypatch.context() as patch:
            patch.setattr(kind, "revision", 99)
            assert cli("reproduce own/table --shipped").refused("Nothing")


def test_other_settings_are_stale_and_shipping_again_trains_only_those(study, cli):
    cli("reproduce own/table --ship")
    before = RESULTS.read_text().splitlines()
    shutil.rmtree("runs")
    study(samplers=["uniform", {"name": "dns", "set": {"pool": 3}}, "popularity"])
    found = notes(cli)
    assert "sampler.pool" in found.pop("dns")
    assert found == {"popularity": "not measured: for lack of computing time"}
    assert cli("reproduce own/table --ship --sampler uniform,dns").err.count(" done: ") == 2
    assert list(notes(cli)) == ["popularity"]
    after = RESULTS.read_text().splitlines()
    assert len(after) == 4 and after[:2] == before[:2]


@pytest.mark.parametrize(
    "changes", [{"seeds": 3}, {"datasets": [{"name": "simulated", "set": TINY, "split_seed": 1}]}]
)
def test_other_seeds_or_splits_are_stale(changes, study, cli):
    cli("reproduce own/table --ship")
    study(**changes)
    outcome = cli("reproduce own/table --shipped")
    assert outcome.refused("Nothing") and "other splits or seeds" in outcome.err


def test_a_link_study_ships_its_splits_its_other_negatives_and_its_gap(study, cli):
    np.savetxt("edges.csv", small_split("link").arrays["train"], "%d", ",")
    study(
        datasets=[{"name": "edges.csv", "task": "link", "splits": 2}],
        models=[{"name": "gcn", "set": {"dim": 8}}],
        seeds=1,
        set={"epochs": 17, "track": True},
        negatives=["uniform", "heart"],
        claims=[{"text": "smaller", "better": "dns", "metric": "gap"}],
    )
    local = cli("reproduce own/table --json --out local").lines
    cli("reproduce own/table --ship")
    Path("edges.csv").unlink()
    assert cli("reproduce own/table --shipped --json --out again").lines == local
    leads = (np.genfromtxt(f"{f}/verdicts.csv", delimiter=",")[1:, 4] for f in ("local", "again"))
    assert next(leads) == pytest.approx(next(leads), abs=2e-5)


LARGER = {"name": "simulated", "label": "large", "set": TINY | {"data.users": 600}}
BOTH = [{"name": "simulated", "set": TINY}, LARGER]


def verdicts(folder):
    lines = csv.DictReader(Path(folder, "verdicts.csv").read_text().splitlines())
    return {line["dataset"]: line["verdict"] for line in lines}


def test_a_dataset_starts_from_anothers_winners_with_its_own_budget(study, cli):
    large = LARGER | {"tuned_from": "simulated", "trials": 1}
    study(datasets=[BOTH[0], large], samplers=["dns", "recommended"], trials=2, claims=[])
    tune = "tune --study own/table --out tables/own/table/tuned.yaml --json"
    assert [w["trials"] for w in cli(tune).lines] == [2, 2, 1, 1]
    stored = yaml.safe_load((file := Path("tables/own/table/tuned.yaml")).read_text())
    stored["winners"][0]["set"] |= {"lr": 0.0123, "sampler.pool": 5}
    stored["winners"][1]["set"] |= {"lr": 0.0321, "loss.temperature": 0.111}
    file.write_text(yaml.safe_dump(stored))

    dns, recipe = cli(f"{tune} --dataset large").lines
    assert dns["set"] == stored["winners"][0]["set"] and dns["started_from"] == "simulated"
    assert (recipe["set"]["lr"], recipe["set"]["loss.temperature"]) == (0.015, 0.28)  # its own
    cli("reproduce own/table --ship --dataset large")
    page = Path("tables/own/table/table.md").read_text()
    assert "On large, 1 of the searches tried nothing but the row's winner on simulated" in page


def test_a_datasets_steps_are_each_rows_next_trials(study, cli):
    steps = [{"loss.temperature": 2}, {"l2": 10}]
    study(datasets=[BOTH[0] | {"steps": steps}], samplers=["dns", "recommended"], claims=[])
    cli("tune --study own/table --trials 2")
    configs = [
        json.loads(f.read_text())["config"] for f in Path("runs/tuning").rglob("record.json")
    ]
    tried = {(c["training"]["l2"], c["loss"]["settings"].get("temperature")) for c in configs}
    assert tried == {(0.003, None), (0.03, None), (0, 0.28), (0, 0.56)}


def test_blank_cells_say_why_and_let_no_claim_hold(study, cli):
    blank = [{"why": "a run takes too long", "short": "slow", "samplers": ["popularity"]}]
    study(
        datasets=[BOTH[0] | {"label": "small", "samplers": {"mf": ["uniform", "dns"]}}, LARGER],
        samplers=["uniform", "dns", "popularity", "ahns"],
        blank=[{"why": "its files are lost", "datasets": ["large"]}, *blank],
    )
    assert cli("reproduce own/table --ship --dataset small").err.count(" done: ") == 4
    page = Path("tables/own/table/table.md").read_text()
    assert "(a run takes too long): popularity." in page and "this dataset): ahns." in page
    assert "Not measured (its files are lost): large." in page
    found = verdicts("tables/own/table")
    assert found["large"] == "not measured" and found["small"] not in ("holds", "not measured")
    assert cli("reproduce own/table --dataset small --out local").code == 0
    assert verdicts("local") == {"small": found["small"]}
    cli("reproduce own/table --ship --sampler uniform")
    page = Path("tables/own/table/table.md").read_text()
    assert "| popularity | slow | its files are lost |" in page and "| ahns | left out |" in page
    assert page.count("a run takes too long") == 1


@pytest.mark.parametrize(
    "changes",
    [
        {"datasets": [BOTH[0] | {"samplers": ["dsn"]}]},
        {"datasets": [BOTH[0] | {"samplers": {"fm": ["dns"]}}]},
        {"datasets": [BOTH[0] | {"tuned_from": "large"}, LARGER]},
        {"blank": [{"why": "slow", "models": ["fm"]}]},
    ],
)
def test_a_label_that_the_study_lacks_is_refused(changes, study, cli):
    study(**changes)
    assert cli("reproduce own/table --dry-run").refused("Unknown")


def test_a_run_is_shipped_once_for_all_tables_that_ask_for_it(study, cli):
    study(metric="ndcg@20", tuned_in="own/first")
    shutil.copytree("tables/own/table", "tables/own/first")
    first = Path("tables/own/first/study.yaml")
    first.write_text(first.read_text().replace("tuned_in: own/first", "").replace("ndcg", "recall"))
    cli("reproduce own/first --ship")
    shutil.rmtree("runs")
    assert pages() == [("own/first", "tuned"), ("own/table", "tuned")]
    write_page("own/table", "tuned")
    assert "ndcg@20" in Path("tables/own/table/table.md").read_text() and not RESULTS.exists()

    study(samplers=["uniform", {"name": "dns", "set": {"pool": 3}}])
    assert cli("reproduce own/table --ship").err.count(" done: ") == 2
    assert {run.record.sampler for run in read_runs(RESULTS)} == {"dns"} and not notes(cli)


def test_a_long_history_is_thinned_and_keeps_its_end():
    history = [Epoch(epoch=n, loss=1, seconds=n, valid={"auc": 0.5}) for n in range(1, 3001)]
    epochs = curves(history)["epoch"]
    assert len(epochs) < 80 and epochs[:15] == list(range(1, 16)) and epochs[-1] == 3000


def test_what_may_not_be_shipped_is_refused_before_it_trains(study, cli, monkeypatch):
    for options in ("--seeds 5", "--splits 2", "--add-sampler popularity", "--dataset coat"):
        assert cli(f"reproduce own/table --ship {options}").refused("study file")
    assert cli("reproduce own/table --ship --quick").refused("no result")
    assert cli("reproduce own/table --shipped").refused("No results of own/table")
    shutil.copy("tables/own/table/study.yaml", "mine.yaml")
    assert cli("reproduce mine.yaml --ship").refused("built-in")
    shutil.copy(Path(__file__).parents[1] / "examples/my_sampler.py", "own.py")
    study(samplers=["dns", "own.py:SemiHard"])
    assert cli("reproduce own/table --ship").refused("plug-in")
    monkeypatch.setattr("negbench.api.studies.commit", lambda: None)
    assert cli("reproduce own/table --ship").refused("checkout")
    assert not Path("runs").exists() and not RESULTS.exists()


@pytest.mark.parametrize(
    ("line", "cause"), [("{", "damaged"), (json.dumps({"format": 2}), "upgrade negbench")]
)
def test_results_that_cannot_be_read_are_refused_and_left_alone(line, cause, study, cli):
    RESULTS.parent.mkdir(parents=True)
    RESULTS.write_text(line)
    for option in ("--shipped", "--ship"):
        assert cli(f"reproduce own/table {option}").refused(cause)
    assert RESULTS.read_text() == line
