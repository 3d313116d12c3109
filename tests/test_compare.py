"""`compare`, and rows that are added among shipped ones."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy import stats

from negbench import api
from negbench.api.comparing import seconds_in
from negbench.core.registry import SAMPLERS
from negbench.studies import leaderboard
from negbench.studies.methods import method_row
from negbench.training.pace import Pace
from tests.test_studies import EXAMPLE

DATA = {"users": 400, "items": 150, "interactions": 3600}
QUICK = "--set epochs=2 --trials 2 --seeds 2 --device cpu"
KEYS = [
    "dataset",
    "model",
    "method",
    "source",
    "metric",
    "mean",
    "low",
    "high",
    "seconds",
    "trials",
    "verdict",
    "recommended",
]
MINE = "own.py:SemiHard"


@pytest.fixture
def board(tmp_path, monkeypatch, cli):
    """A leaderboard of the test's own, on simulated data."""
    for module in ("results.shipped", "studies.study"):
        monkeypatch.setattr(f"negbench.{module}.shipped", tmp_path.joinpath)
    monkeypatch.setattr("negbench.api.studies.commit", lambda: "abc1234")
    folder = Path("tables", leaderboard.LEADERBOARD)
    folder.mkdir(parents=True)
    study = {
        "datasets": [{"name": "simulated", "set": DATA}],
        "models": ["mf", "most-popular"],
        "samplers": ["uniform", "dns"],
        "seeds": 2,
        "trials": 2,
        "set": {"epochs": 2},
        "figures": [],
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    assert cli(f"tune --study {folder} --out {folder}/tuned.yaml").code == 0
    assert cli(f"reproduce {leaderboard.LEADERBOARD} --ship").code == 0
    shutil.rmtree("runs")
    shutil.copy(EXAMPLE, "own.py")


@pytest.fixture
def log():
    pairs = api.split(settings={f"data.{key}": value for key, value in DATA.items()})
    pairs[["user", "item"]].to_csv("my log.csv", index=False)
    return "my log.csv"


def by_method(outcome):
    return {line["method"]: line for line in outcome.lines}


def stored(folder="runs"):
    return [json.loads(path.read_text()) for path in Path(folder).glob("*/record.json")]


def test_the_leaderboard_needs_no_data_no_torch_and_writes_nothing():
    script = (
        "import sys, atexit; from negbench.cli.main import main\n"
        "atexit.register(lambda: print({'torch', 'pandas'} & set(sys.modules), file=sys.stderr))\n"
        "main(['compare', '--json'])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.stderr == "set()\n" and not list(Path().iterdir())
    assert {"uniform", "dns"} < {row["method"] for row in rows}
    assert all(list(row)[: len(KEYS)] == KEYS and row["source"] == "shipped" for row in rows)
    assert all(row["low"] < row["mean"] < row["high"] for row in rows if row["runs"] > 1)
    assert sum(row["recommended"] for row in rows) == len(
        {(r["dataset"], r["for_model"]) for r in rows}
    )


def test_only_the_new_method_is_tuned_and_trained(board, cli):
    before = by_method(cli("compare --json"))
    rows = by_method(cli(f"compare {MINE} --json --out paper"))
    mine = rows.pop(MINE)
    assert {r["sampler"] for r in [*stored(), *stored("runs/tuning")]} == {MINE}
    assert (mine["source"], mine["trials"], mine["runs"], mine["verdict"]) == (
        "trained",
        2,
        2,
        None,
    )
    assert mine["mean"] == pytest.approx(
        np.mean([record["metrics"]["test"]["recall@20"] for record in stored()])
    )
    for name, row in rows.items():
        assert (row["source"], row["mean"]) == ("shipped", before[name]["mean"])
        assert row["lead"] == pytest.approx(mine["mean"] - row["mean"]) and row["against"] == MINE
        assert (row["verdict"] == "holds") == (row["lead_low"] > 0)

    table, protocol, bib = (
        Path("paper", name).read_text() for name in ("table.tex", "protocol.tex", "negbench.bib")
    )
    assert "SemiHard &" in table and "own.py" not in table + protocol and "Improv." in table
    assert "2 tuning trials" in protocol and "means over 2 seeds" in protocol
    cited = {key for keys in re.findall(r"\\cite{(.*?)}", protocol) for key in keys.split(",")}
    assert cited == set(re.findall(r"@\w+{(\w+),", bib)) > {"zhang2013optimizing"}
    assert len(list(Path("paper").glob("*-by-epoch.pdf"))) == 3
    page = Path("paper/table.html").read_text()
    assert page.index("Use ") < page.index("<table")


def test_a_leaderboard_of_several_datasets_and_models_partly_filled(board, cli):
    file = Path("tables", leaderboard.LEADERBOARD, "study.yaml")
    study = yaml.safe_load(file.read_text())
    study["datasets"] += [{"name": "coat", "tuned_from": "simulated", "trials": 1}, "gowalla"]
    study["datasets"][0]["samplers"] = {"lightgcn": ["uniform", "dns"]}
    study["models"] += [{"name": "lightgcn", "set": {"layers": 1}}, "ease"]
    study["samplers"] += ["ahns"]
    study["blank"] = [{"why": "it is too slow", "short": "slow", "models": ["mf", "ease"]}]
    file.write_text(yaml.safe_dump(study))
    cli(f"reproduce {leaderboard.LEADERBOARD} --ship --dataset simulated --model lightgcn")
    shutil.rmtree("runs")

    whole = cli("compare --out all").out
    assert re.search(r"simulated, mf +simulated, lightgcn\n", whole) and "What to use" in whole
    assert re.search(r"ahns +slow +left out", whole) and "it is too slow): coat, gowalla." in whole
    assert [row["for_model"] for row in cli("compare --json").lines if row["recommended"]] == [
        "mf",
        "lightgcn",
    ]
    one = cli("compare --dataset simulated").out
    assert "(it is too slow): ahns, ease." in one and "lightgcn" not in one
    assert not Path("runs").exists()

    mine = cli(f"compare {MINE} --model lightgcn --json")
    assert {line["method"] for line in mine.lines if line["source"] == "shipped"} == {
        "most-popular",
        "uniform",
        "dns",
    }
    assert {r["config"]["model"]["settings"]["layers"] for r in stored() if r["sampler"]} == {1}
    assert "ease" not in by_method(mine)


def test_a_shipped_method_is_not_trained_unless_it_is_asked_for(board, cli):
    rows = by_method(cli("compare dns --json"))
    assert rows["uniform"]["against"] == "dns" and not Path("runs").exists()
    again = by_method(cli("compare dns --retrain --json"))
    assert {row["source"] for row in again.values()} == {"trained"}
    assert {k: row["mean"] for k, row in again.items()} == {k: r["mean"] for k, r in rows.items()}
    changed = by_method(cli("compare dns --set sampler.pool=2 --json"))
    assert (changed["dns"]["source"], changed["uniform"]["source"]) == ("trained", "shipped")


def test_a_stale_row_is_named_and_not_used(board, cli, monkeypatch):
    monkeypatch.setattr(SAMPLERS.load("dns"), "revision", 99)
    outcome = cli(f"compare {MINE}")
    assert re.search("Left out: dns.*stale.*99.*--retrain", outcome.out)
    assert "dns" not in by_method(cli(f"compare {MINE} --json"))

    results = Path("tables/results/negbench/leaderboard.tuned.jsonl")
    results.write_text(re.sub(r'"sampler dns":\d+', '"sampler dns":0', results.read_text()))
    row = by_method(cli("compare --json"))["dns"]
    assert row["mean"] is None and row["notes"].startswith("stale")


def test_rows_of_another_dimension_are_no_baselines(board, cli):
    rows = cli(f"compare {MINE} --set model.dim=8 {QUICK} --json").lines
    assert {row["source"] for row in rows if row["model"] == "mf"} == {"trained"}
    assert {r["config"]["model"]["settings"]["dim"] for r in stored() if r["sampler"]} == {8}


def test_times_from_another_machine_are_left_out(board, cli, monkeypatch):
    assert all(row["seconds"] for row in cli(f"compare {MINE} --json").lines)
    monkeypatch.setattr("negbench.training.hardware._processor", lambda: "Another")
    rows = cli(f"compare {MINE} --runs elsewhere --json").lines
    assert [row["method"] for row in rows if row["seconds"]] == [MINE]
    added = cli(f"reproduce {leaderboard.LEADERBOARD} --add-sampler {MINE} --runs elsewhere")
    assert added.code == 0 and "Times of shipped rows are left out" in added.out


def test_a_row_added_to_a_study_is_tuned_like_the_shipped_ones(board, cli, monkeypatch):
    study = f"{leaderboard.LEADERBOARD} --add-sampler {MINE}"
    assert cli(f"tune --study {study} --json").one["trials"] == 2
    outcome = cli(f"reproduce {study} --json")
    rows = {row["label"]: (row["source"], row["trials"]) for row in outcome.lines if row["sampler"]}
    assert rows == {"uniform": ("shipped", 2), "dns": ("shipped", 2), MINE: ("trained", 2)}
    assert outcome.err.count(" done: ") == 2 and len(stored("runs/tuning")) == 2

    monkeypatch.setattr(SAMPLERS.load("dns"), "revision", 99)
    assert "whose shipped row is stale" in cli(f"reproduce {study}").err
    assert {record["sampler"] for record in stored()} == {MINE, "dns"}
    assert cli(f"reproduce {study} --retrain").code == 0
    assert "uniform" in {record["sampler"] for record in stored()}


def test_on_a_users_file_all_are_tuned_alike_and_the_commands_work(log, cli, with_references):
    command = f"compare {QUICK} --min-interactions 2 --dataset"
    rows = by_method(cli(f"{command}", log, "--json"))
    assert rows.keys() >= {"most-popular", "ease", "ials", "gf-cf", "uniform", "dns"}
    assert {row["trials"] for name, row in rows.items() if name != "most-popular"} == {2}
    assert not any(trial["metrics"]["test"] for trial in stored("runs/tuning"))
    (choice,) = (row for row in rows.values() if row["recommended"])

    outcome = cli(command, log)
    assert " done: " not in outcome.err and re.search(r"No sampler beats .*ials", outcome.out)
    train, export = map(shlex.split, re.findall(r"^  negbench (.*)", outcome.out, re.MULTILINE))
    record = cli("", *train, "--json").one
    assert record["reused"] and record["id"] == choice["ids"].split()[0] == export[1]
    assert cli("", *export).code == 0


def test_the_choice_is_made_on_validation_and_the_interval_is_a_t_interval(log, cli):
    rows = api.compare(dataset=Path(log), trials=1, seeds=2, settings={"epochs": 2}, device="cpu")
    assert rows.attrs["decision"].startswith("Use ")
    floor = rows.set_index("method").loc["most-popular"]
    from safetensors.numpy import load_file

    recalls = load_file(f"runs/{floor['ids']}/users.safetensors")["recall@20"]
    expected = stats.ttest_1samp(recalls, 0).confidence_interval()
    assert (floor["low"], floor["high"]) == pytest.approx(tuple(expected), abs=0.003)

    loser = rows.sort_values("valid").iloc[0]
    for run_id in loser["ids"].split():
        path = Path("runs", run_id, "record.json")
        record = json.loads(path.read_text())
        record["metrics"]["test"]["recall@20"], _ = 0.99, record.pop("checksum")
        record["seconds"]["train"] = 1e6
        path.write_text(json.dumps(record))
    again = api.compare(dataset=Path(log), trials=1, seeds=2, settings={"epochs": 2}, device="cpu")
    assert again.iloc[0]["method"] == loser["method"] and not again.iloc[0]["recommended"]


def test_a_test_of_few_users_gives_no_recommendation(cli):
    Path("few.csv").write_text("".join(f"{u},{u + i}\n" for u in range(20) for i in range(9)))
    assert not any(
        row["recommended"] for row in cli(f"compare --dataset few.csv {QUICK} --json").lines
    )
    assert "No recommendation" in cli(f"compare --dataset few.csv {QUICK}").out


def test_a_budget_limits_epochs_and_leaves_out_what_is_too_slow(log, cli, monkeypatch):
    def pace(task, config):
        return Pace(0, {"uniform": 0.001, "dns": 100}.get(config.sampler.name, 1e5))

    monkeypatch.setattr("negbench.studies.forecast.pace_of", pace)
    command = "compare --budget 20m --trials 2 --seeds 2 --set epochs=9 --set patience=2 --dataset"
    outcome = cli(command, log)
    assert re.search("Left out as too slow for 20 min: .*recommended", outcome.out)
    limits = {r["sampler"]: r["config"]["training"]["epochs"] for r in stored() if r["sampler"]}
    assert limits == {"uniform": 9, "dns": 5}  # two runs of each fit into nine tenths of the time
    assert cli("compare shared --budget 20m --dataset", log).refused("too small", "--budget")

    monkeypatch.setattr("negbench.studies.forecast.pace_of", lambda *_: Pace(0, 1e-9))
    assert " done: " not in cli(command, log).err


def test_trials_stop_for_all_alike_when_the_time_runs_out(log, cli, monkeypatch):
    clock = iter(range(0, 10**6, 30))
    monkeypatch.setattr("negbench.studies.budget.time", type("", (), {"monotonic": clock.__next__}))
    rows = cli("compare --budget 7m --seeds 2 --set epochs=1 --json --dataset", log).lines
    (trials,) = {row["trials"] for row in rows if row["model"] == "mf"}
    assert 1 < trials < 8


def test_a_graph_has_a_short_list_of_its_own(cli):
    from negbench.testing import small_split

    np.savetxt("edges.csv", small_split("link").arrays["train"], "%d", ",")
    options = "--task link --splits 2 --seeds 1 --trials 1 --set epochs=1 --set model.dim=8"
    rows = by_method(cli(f"compare --dataset edges.csv {options} --json --out paper"))
    assert {"common-neighbours", "uniform-pairs", "rans"} <= rows.keys()
    assert {row["runs"] for row in rows.values()} == {2}


@pytest.mark.parametrize(
    ("method", "sampler", "loss"),
    [
        ("RNS", "uniform", None),
        ("debiased", "debiased", None),
        ("hinge", "uniform", "hinge"),
        ("dns+bce", "dns", "bce"),
        ("a+b/my_sampler.py:SemiHard", "a+b/my_sampler.py:SemiHard", None),
        ("a+b/my_loss.py:Focal", "uniform", "a+b/my_loss.py:Focal"),
        ("dns+a+b/my_loss.py:Focal", "dns", "a+b/my_loss.py:Focal"),
        ("a+b/my_sampler.py:SemiHard+bce", "a+b/my_sampler.py:SemiHard", "bce"),
    ],
)
def test_what_a_method_names(method, sampler, loss):
    shutil.copytree(EXAMPLE.parent, "a+b")
    row = method_row(method, "recommend")
    assert (row.name, row.loss) == (sampler, loss)


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ("dsn", "'dns'"),
        ("ease", "--model"),
        ("debiased+bpr", "own loss"),
        ("feature-similarity", "features"),
        ("--model ease", "no negatives"),
        ("--set sampler.k=2", "Name one"),
        ("--budget 20", "20m"),
        ("--budget 0m", "20m"),
        ("--out file", "folder"),
    ],
)
def test_bad_input_is_refused_before_any_training(options, word, cli):
    Path("file").touch()
    tiny = "--set data.users=100 --set data.items=150 --set data.interactions=800"
    assert cli(f"compare --dataset simulated {tiny} {options}").refused(word)
    assert not stored("runs/tuning")


def test_times_as_people_write_them():
    assert list(map(seconds_in, ["90s", "20m", "20 min", "1h30m", "1.5H"])) == [
        90,
        1200,
        1200,
        5400,
        5400,
    ]
