"""`export` and `clean`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import pytrec_eval
import yaml

from negbench import api
from negbench.results.store import RunStore
from negbench.testing import small_split

ODD = ["007", "7", "NA", "=1+1", "a b", "é"]


@pytest.fixture
def log():
    pairs = small_split().arrays["train"]
    name = np.vectorize(lambda n: ODD[n] if n < len(ODD) else f"00{n}x")
    pd.DataFrame({"user": name(pairs[:, 0]), "item": name(pairs[:, 1] - pairs[:, 1].min())}).to_csv(
        "log.csv", index=False
    )
    return api.split("log.csv")


def pairs_of(frame):
    return set(zip(frame["user"], frame["item"], strict=True))


@pytest.mark.parametrize(
    ("options", "has_embeddings"),
    [
        ("--model mf", True),
        ("--model lightgcn --sampler in-batch", True),
        ("--model lightgcn --set refit=true", True),
        ("--model ials", True),
        ("--model ease --set refit=true", False),
        ("--model most-popular", False),
    ],
)
def test_another_tool_finds_the_records_scores_in_the_files(options, has_embeddings, log, cli):
    record = cli(f"train --dataset log.csv --epochs 3 --device cpu --json {options}").one
    assert cli(f"export {record['id'][:6]} --out out").code == 0
    top = pd.read_parquet("out/top.parquet")
    assert list(top) == ["user", "item", "rank", "score"] and set(top["user"]) == set(log["user"])
    assert set(ODD) <= set(top["user"])
    assert not pairs_of(top) & pairs_of(log[log["part"] != "test"])
    assert (top.groupby("user")["score"].diff().dropna() <= 0).all()

    truth = {
        u: dict.fromkeys(own["item"], 1) for u, own in log[log["part"] == "test"].groupby("user")
    }
    lists = {
        u: dict(zip(own["item"], -1.0 * own["rank"], strict=True)) for u, own in top.groupby("user")
    }
    found = pytrec_eval.RelevanceEvaluator(truth, {"recall.20", "ndcg_cut.20"}).evaluate(lists)
    means = pd.DataFrame(found).mean(axis=1)
    tested = record["metrics"]["test"]
    assert [means["recall_20"], means["ndcg_cut_20"]] == pytest.approx(
        [tested["recall@20"], tested["ndcg@20"]]
    )

    config = yaml.safe_load(Path("out/config.yaml").read_text())
    assert record["config"].items() <= config.items() and config["seed"] == record["seed"]
    frames = api.export(record["id"])
    assert frames.keys() == {path.stem for path in Path("out").glob("*.parquet")}
    pd.testing.assert_frame_equal(frames["top"], top)
    assert ("users" in frames) == has_embeddings
    if has_embeddings:
        users, items = (
            np.stack(
                pd.read_parquet(f"out/{side}s.parquet").set_index("id")["embedding"][top[side]]
            )
            for side in ("user", "item")
        )
        assert (users * items).sum(1) == pytest.approx(top["score"].to_numpy(), abs=1e-5)


def test_lists_for_serving_hold_nothing_that_a_user_has(log):
    run = api.train("log.csv", "ease")["id"][0]
    assert pairs_of(api.export(run)["top"]) & pairs_of(log)
    everything = api.export(run, top=10**6, hide_test=True)["top"]
    assert not pairs_of(everything) & pairs_of(log)
    assert len(everything) + len(log) == log["user"].nunique() * log["item"].nunique()


@pytest.mark.parametrize("model", ["sasrec", "markov"])
def test_next_items_follow_the_history_that_was_tested(model, cli):
    steps = np.random.default_rng(0).integers(1, 4, size=(40, 12)).cumsum(1)
    rows = [f"u{u},i{(u + item) % 60},{t}" for u in range(40) for t, item in enumerate(steps[u])]
    Path("log.csv").write_text("\n".join(["user,item,time", *rows]))
    run = api.train("log.csv", model, task="next-item", settings={"epochs": 1}).iloc[0]
    last = api.split("log.csv", task="next-item").query("part == 'test'")
    hits = pairs_of(api.export(run["id"], top=10)["top"]) & pairs_of(last)
    assert len(hits) / len(last) == pytest.approx(run["hr@10"]) and hits
    assert cli(f"export {run['id']} --out out --hide-test").refused("next-item")


def test_a_graph_gives_its_nodes_and_a_heuristic_nothing(cli):
    edges = small_split("link").arrays["train"]
    np.savetxt("edges.csv", edges, "%d", ",")
    options = "--dataset edges.csv --task link --epochs 1 --json"
    record = cli(f"train {options} --set model.dim=8").one
    assert cli(f"export {record['id']} --out out --json").one["file"] == "out/nodes.parquet"
    nodes = pd.read_parquet("out/nodes.parquet")
    assert set(nodes["id"]) == set(map(str, edges.flat)) and len(nodes["embedding"][0]) == 8
    heuristic = cli(f"train {options} --model adamic-adar").one
    assert cli(f"export {heuristic['id']} --out none").refused("nothing to export")
    assert not Path("none").exists()


def test_an_export_replaces_an_earlier_one_and_nothing_else(train, cli):
    mf, ease = (record["id"] for record in train("--model mf,ease --json").lines)
    assert cli(f"export {mf} --out out").code == cli(f"export {ease} --out out").code == 0
    assert {path.name for path in Path("out").iterdir()} == {"config.yaml", "top.parquet"}
    Path("config.yaml").write_text("mine: 1")
    assert cli(f"export {mf} --out .").refused("config.yaml exists")
    assert cli(f"export {mf} --out config.yaml").refused("folder")
    assert Path("config.yaml").read_text() == "mine: 1"
    assert cli("export 000000 --out x").refused("No runs")


def ids(cli):
    return {record["id"] for record in cli("list runs --json").lines}


def files():
    return {path: path.stat().st_size for path in Path("runs").rglob("*") if path.is_file()}


def test_clean_deletes_what_is_chosen_and_says_how_much(train, cli, monkeypatch):
    first, second = (record["id"] for record in train("--seeds 2 --json").lines)
    failed = json.loads(train("--lr 1e30 --json").out)["id"]
    before = files()
    assert "Would delete 3 runs" in cli("clean --dry-run").out
    assert cli("clean").refused("--all") and cli("clean", "").refused("No runs")
    assert cli(f"clean {first} 000000").refused("000000") and files() == before

    line = cli(f"clean {first[:5]} --json").one
    assert line["bytes"] == sum(before.values()) - sum(files().values()) > 0
    assert cli("clean --stale --json").lines == [] and ids(cli) == {second, failed}
    assert cli("clean --failed --json").one["id"] == failed
    monkeypatch.setattr("negbench.results.identity.source_digest", lambda *modules: "edited")
    fresh = train("--json").one["id"]
    assert cli("clean --stale --json").one["id"] == second and ids(cli) == {fresh}


def test_clean_touches_nothing_but_runs_that_are_at_rest(train, cli, with_references):
    train()
    tiny = "--set data.users=100 --set data.items=150 --set data.interactions=800"
    assert cli(f"tune {tiny} --epochs 1 --trials 2").code == 0
    kept, busy = (record["id"] for record in train("--model mf --seeds 2 --json").lines)
    outside = train("--runs elsewhere --model ease --json").one["id"]
    Path("runs", outside).symlink_to(Path("elsewhere", outside).absolute())
    mine = ["notes.txt", f"{kept}/notes.txt", "abcdefabcdef/weights.safetensors", "tb/record.json"]
    for path in (Path("runs", name) for name in mine):
        path.parent.mkdir(exist_ok=True)
        path.write_text("{}")
    with RunStore(Path("runs")).folder(busy).claimed():
        outcome = cli("clean --all")
    assert f"Leaving run {busy}" in outcome.err and "Deleted 8 runs" in outcome.out
    left = {str(path.relative_to("runs")) for path in files() if path.parent.name != busy}
    assert left == set(mine) and Path("elsewhere", outside, "record.json").exists()
