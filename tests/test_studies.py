"""`reproduce`."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

from negbench import api
from negbench.core.registry import MODELS
from negbench.reporting.rows import label_of
from negbench.studies.parts import Parts
from negbench.studies.reproduce import read_published
from negbench.studies.study import built_in_studies, read_study
from negbench.testing import small_split

EXAMPLE = Path(__file__).parents[1] / "examples/my_sampler.py"
TINY = {"data.users": 100, "data.items": 150, "data.interactions": 800}


def write_study(path="s.yaml", **changes):
    study = {
        "datasets": ["simulated"],
        "models": ["mf"],
        "samplers": ["uniform", {"label": "DNS", "name": "dns", "set": {"pool": 4}}],
        "seeds": 2,
        "set": TINY | {"epochs": 3},
        "figures": [],
    }
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(yaml.safe_dump(study | changes))
    return path


def measured(folder):
    return {
        row["label"]: row
        for row in csv.DictReader(Path(folder, "measured.csv").read_text().splitlines())
    }


def test_a_study_writes_its_table_with_published_figures_and_verdicts(cli, train):
    sweep = {"name": "unbiased", "sweep": {"k": [2, 4]}}
    write_study(
        "mine/study.yaml",
        samplers=[
            "uniform",
            {"label": "DNS", "name": "dns", "set": {"pool": 4}},
            sweep,
            "own.py:SemiHard",
        ],
        claims=[
            {"text": "DNS beats uniform", "better": "DNS", "than": "uniform", "metric": "ndcg@20"}
        ],
        figures=["sweeps"],
    )
    shutil.copy(EXAMPLE, "mine/own.py")
    Path("mine/published.csv").write_text(
        "row,dataset,model,mean,std\nDNS,simulated,mf,12.5,0.1\nGAN,simulated,mf,9,\n"
    )
    outcome = cli("reproduce mine --out out --device cpu")
    assert outcome.code == 0 and "Preset: tuned. 0 of 5" in outcome.err and "left)" in outcome.err

    rows = measured("out")
    assert list(rows) == [
        "most-popular",
        "uniform",
        "DNS",
        "unbiased (k=2)",
        "unbiased (k=4)",
        "own.py:SemiHard",
        "GAN",
    ]
    runs = train("--model mf --sampler dns --set dns.pool=4 --seeds 2 --json").lines
    assert all(record["reused"] for record in runs)
    assert float(rows["DNS"]["mean"]) == pytest.approx(
        np.mean([r["metrics"]["test"]["recall@20"] for r in runs])
    )
    assert (rows["DNS"]["published"], rows["GAN"]["mean"]) == ("0.125", "")
    table = Path("out/table.md").read_text()
    for expected in (
        "12.50 ± 0.10",
        "| DNS beats uniform |",
        "negbench reproduce mine",
        "(figure-1.svg)",
        "| mf | no recommendation |",
    ):
        assert expected in table
    assert api.reproduce("mine", device="cpu")["label"].tolist() == list(rows)


def test_options_narrow_and_extend_and_quick_says_it_is_no_result(cli):
    np.savetxt("own.csv", small_split().arrays["train"], "%d", ",")
    write_study(set={"epochs": 3}, claims=[{"text": "a claim", "better": "DNS"}])
    rows = cli("reproduce s.yaml --dataset own.csv --seeds 3 --add-sampler popularity --json").lines
    assert [(row["dataset"], row["label"], row["runs"]) for row in rows[1:]] == [
        ("own.csv", label, 3) for label in ("uniform", "DNS", "popularity")
    ]
    assert cli("reproduce s.yaml --dataset own.csv --quick").code == 0
    for name in ("table.md", "table.tex", "table.html", "measured.csv"):
        text = Path("results/s-quick", name).read_text()
        assert "no result" in text and "a claim" not in text
        assert "no result" not in Path("results/s", name).read_text()


def test_a_dry_run_shows_the_plan_and_neither_fetches_nor_trains(cli):
    write_study(datasets=[{"name": "simulated", "set": TINY}, "movielens"], set={"epochs": 1})
    outcome = cli("reproduce s.yaml --dry-run")
    assert "not fetched yet" in outcome.out and "Fetching" not in outcome.err
    assert ["simulated", "ready", "2", "0", "0", "4"] in map(str.split, outcome.out.splitlines())
    assert not Path("runs").exists() and not Path("results").exists()


def test_missing_data_and_a_failed_cell_stay_in_their_own_cells(cli):
    samplers = ["uniform", {"label": "wild", "name": "dns", "set": {"lr": 1e30}}]
    write_study(
        datasets=[{"name": "simulated", "set": TINY}, "movielens"],
        samplers=samplers,
        set={"epochs": 2},
    )
    outcome = cli("reproduce s.yaml --json")
    rows = {(r["dataset"], r["label"]): r for r in map(json.loads, outcome.out.splitlines())}
    assert outcome.code == 1 and rows["simulated", "uniform"]["mean"] > 0
    assert "diverged" in rows["simulated", "wild"]["notes"]
    assert "movielens --from" in rows["movielens", "uniform"]["notes"]
    assert "no data" in Path("results/s/table.md").read_text()
    assert cli("reproduce s.yaml --dataset movielens --out none").refused(
        "Nothing could be measured"
    )


def test_a_link_study_swaps_negatives_and_tracks_the_gap(cli):
    np.savetxt("edges.csv", small_split("link").arrays["train"], "%d", ",")
    write_study(
        datasets=[{"name": "edges.csv", "task": "link", "splits": 2}],
        models=[{"name": "gcn", "set": {"dim": 8}}],
        samplers=["rans"],
        seeds=1,
        set={"epochs": 3, "track": True},
        negatives=["uniform", "heart", "feature-similarity"],
    )
    rows = [row for row in cli("reproduce s.yaml --json").lines if row["label"] == "rans"]
    assert [row["dataset"].split()[-1] for row in rows] == [
        "uniform",
        "heart",
        "feature-similarity",
    ]
    assert rows[0]["mean"] != rows[1]["mean"] and "need features" in rows[2]["notes"]
    record = cli("list runs --json").lines[0]
    assert (
        record["history"][record["best_epoch"] - 1]["tracked"]["test"]["auc"]
        == record["metrics"]["test"]["auc"]
    )


def test_a_claim_on_the_gap_favours_the_row_that_overfits_less(cli):
    np.savetxt("edges.csv", small_split("link").arrays["train"], "%d", ",")
    write_study(
        datasets=[{"name": "edges.csv", "task": "link"}],
        models=[{"name": "gcn", "set": {"dim": 8}}, "common-neighbours"],
        samplers=["uniform", "rans"],
        set={"epochs": 9, "track": True},
        claims=[{"text": "smaller", "better": "rans", "than": "uniform", "metric": "gap"}],
    )
    assert cli("reproduce s.yaml").code == 0
    gaps = {"rans": [], "uniform": []}
    for record in filter(lambda record: record["sampler"], cli("list runs --json").lines):
        last = record["history"][-1]["tracked"]
        gaps[record["sampler"]].append(last["train"]["auc"] - last["test"]["auc"])
    lead = 100 * (np.mean(gaps["uniform"]) - np.mean(gaps["rans"]))
    assert abs(lead) > 0.01
    assert f"| uniform | {lead:+.2f} |" in Path("results/s/table.md").read_text()


def test_a_claim_on_convergence_favours_the_row_that_nears_its_best_sooner(cli):
    claim = {"text": "sooner", "better": "fast", "than": "slow", "metric": "convergence"}
    rates = {"fast": 0.02, "slow": 0.004}
    rows = [{"label": label, "name": "dns", "set": {"lr": lr}} for label, lr in rates.items()]
    write_study(samplers=rows, set={"epochs": 20, "eval_every": 1}, claims=[claim])
    assert cli("reproduce s.yaml").code == 0
    epochs = {lr: [] for lr in rates.values()}
    for record in filter(lambda record: record["sampler"], cli("list runs --json").lines):
        scores = [epoch["valid"]["recall@20"] for epoch in record["history"]]
        fine = np.linspace(1, len(scores), 100_000)
        near = np.interp(fine, range(1, len(scores) + 1), scores) >= 0.95 * max(scores)
        epochs[record["config"]["training"]["lr"]].append(fine[near.argmax()])
    lead = np.mean(epochs[0.004]) - np.mean(epochs[0.02])
    assert lead > 1
    assert f"| slow | {lead:+.2f} epochs |" in Path("results/s/table.md").read_text()


def test_reproduce_takes_another_number_of_splits(cli):
    np.savetxt("own.csv", small_split().arrays["train"], "%d", ",")
    write_study(datasets=[{"name": "own.csv", "splits": 5}], set={"epochs": 1}, seeds=1)
    assert [row["runs"] for row in cli("reproduce s.yaml --splits 2 --json").lines] == [2, 2, 2]
    assert "--splits 2" in Path("results/s/table.md").read_text()
    assert api.reproduce("s.yaml", splits=3)["runs"].tolist() == [3, 3, 3]


def test_the_advice_for_several_splits_of_fixed_data_works_in_a_study(cli):
    pairs = small_split().arrays["train"]
    timed = np.c_[pairs, np.random.default_rng(0).permutation(len(pairs))]
    np.savetxt("own.csv", timed, "%d", ",", header="user,item,timestamp", comments="")
    dataset = {"name": "own.csv", "split": "temporal"}
    write_study(datasets=[dataset], set={"epochs": 1}, seeds=1)
    assert cli("reproduce s.yaml --splits 2").refused("split: random")
    write_study(datasets=[dataset | {"split": "random"}], set={"epochs": 1}, seeds=1)
    assert [row["runs"] for row in cli("reproduce s.yaml --splits 2 --json").lines] == [2, 2, 2]


def test_a_row_may_be_for_some_models_only(cli):
    rows = ["uniform", {"name": "mixgcf", "models": ["lightgcn"]}]
    write_study(models=["mf", "lightgcn"], samplers=rows, seeds=1)
    assert [(row["model"], row["label"]) for row in cli("reproduce s.yaml --json").lines[1:]] == [
        ("mf", "uniform"),
        ("lightgcn", "uniform"),
        ("lightgcn", "mixgcf"),
    ]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"samplers": [{"name": "dns", "models": ["gcn"]}]}, ["gcn", "mf"]),
        ({"claims": [{"text": "", "better": "DNS", "than_model": "gcn"}]}, ["gcn"]),
        ({"claims": [{"text": "", "better": "DNS", "metric": "gap"}]}, ["track"]),
        ({"sampler": []}, ["'sampler'", "samplers"]),
        ({"samplers": ["unifrom"]}, ["unifrom"]),
        ({"samplers": [{"name": "dns", "sett": {}}]}, ["samplers.0.sett"]),
        ({"samplers": [{"name": "dns", "set": {"poll": 4}}]}, ["poll"]),
        ({"samplers": [{"name": "dns", "sweep": {"pool": []}}]}, ["sweep"]),
        ({"samplers": ["dns", "dns"]}, ["twice"]),
        ({"datasets": [{"name": "simulated", "splt": "random"}]}, ["splt"]),
        ({"claims": [{"text": "", "better": "dns"}]}, ["'dns'", "DNS"]),
        ({"claims": [{"text": "", "better": "DNS", "dataset": "cora"}]}, ["cora"]),
        ({"metric": "recall@50"}, ["recall@50"]),
        ({"negatives": ["heart"]}, ["link prediction"]),
        ({"negatives": ["hart"]}, ["hart"]),
        ({"samplers": [{"name": "uniform", "sweep": {"data.skew": [0, 2]}}]}, ["data.skew"]),
        (
            {"samplers": [{"name": "debiased", "set": {"loss.temperature": 2}}]},
            ["debiased uses loss.temperature"],
        ),
        ({"datasets": [{"name": "simulated", "ratios": 0.8}]}, ["three shares"]),
        *(({"seeds": seeds}, ["seeds"]) for seeds in (0, [], [-1], [0, 0])),
    ],
)
def test_a_bad_study_is_refused_before_it_runs(changes, words, cli):
    assert cli("reproduce", write_study(**changes)).refused(*words)
    assert not Path("runs").exists()


@pytest.mark.parametrize("name", built_in_studies())
def test_a_built_in_study_is_consistent(name, cli):
    file = built_in_studies()[name]
    study = read_study(file)
    assert study.title and name in cli("list studies").out
    labels = set()
    for entry in study.samplers:
        for point in entry.points():
            parts = Parts.named("recommend", None, entry.name, entry.loss)
            given = entry.set | point
            own = {key if "." in key else f"{entry.name}.{key}": given[key] for key in given}
            assert all(part.config(parts.addressed(own)) is not None for part in parts)
            labels.add(label_of(entry.label or entry.name, point))
    assert all({claim.better, *claim.rivals} <= labels for claim in study.claims)
    published = [row for row in read_published(file) if row["model"] in MODELS.entries]
    assert {row["row"] for row in published} <= labels
    assert {row["dataset"].split()[0] for row in published} <= {
        entry.name for entry in study.datasets
    }


def test_a_built_in_study_runs_on_a_users_data(cli):
    np.savetxt("own.csv", small_split().arrays["train"], "%d", ",")
    rows = cli("reproduce ground-up/table2 --quick --dataset own.csv --json").lines
    assert len({row["ids"] for row in rows}) == 1 + 8 and all(row["mean"] for row in rows)


def test_a_users_file_takes_the_task_of_the_study(cli):
    np.savetxt("edges.txt", small_split("link").arrays["train"], "%d")
    write_study(datasets=["cora"], models=["gcn"], set={"epochs": 1}, seeds=1)
    assert all(row["mean"] for row in cli("reproduce s.yaml --dataset edges.txt --json").lines)


def test_a_dataset_or_the_command_may_take_only_some_models(cli):
    other = {"name": "simulated", "label": "other", "set": {"seed": 1}, "models": ["lightgcn"]}
    write_study(datasets=["simulated", other], models=["mf", "lightgcn"], samplers=["uniform"])

    def cells(options):
        rows = cli(f"reproduce s.yaml --quick --json {options}").lines
        return [(row["dataset"], row["model"]) for row in rows if row["sampler"]]

    assert cells("") == [("simulated", "mf"), ("simulated", "lightgcn"), ("other", "lightgcn")]
    assert cells("--model mf") == [("simulated", "mf")]
    assert cli("reproduce s.yaml --model gcn").refused("gcn")


def test_the_command_may_take_only_some_rows(cli):
    write_study(claims=[{"text": "DNS wins", "better": "DNS"}])
    assert cli("reproduce s.yaml --sampler dns").code == 0
    assert list(measured("results/s")) == ["most-popular", "DNS"]
    page = Path("results/s/table.md").read_text()
    assert "--sampler dns" in page and "| not measured | uniform |" in page
    assert cli("tune --study s.yaml --sampler DNS --trials 2 --json").one["sampler"] == "dns"
    assert cli("reproduce s.yaml --sampler popularity").refused("row of this study")
