"""Runs, from the command line: identity, reuse, resuming and failing."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch

from negbench.models.recommend import lightgcn
from negbench.testing import Trial, small_split
from negbench.training.loop import Trainer


def losses(record):
    return [epoch["loss"] for epoch in record["history"]]


def test_the_record_keeps_its_contract(train):
    record = train("--sampler debiased --model lightgcn --json").one
    promised = """id status reason reused dataset split model sampler loss seed config metrics
        epochs best_epoch seconds diagnostics environment"""
    assert set(promised.split()) <= set(record)
    assert list(record["metrics"]["test"]) == ["recall@20", "ndcg@20", "hr@20"]
    assert set(record["seconds"]) == {"train", "evaluate"}
    assert record["floor"]["metrics"] == train("--model most-popular --json").one["metrics"]


def test_a_seed_gives_the_same_numbers_alone_and_last_in_a_grid(train):
    alone = train("--sampler dns --seed 7 --json --runs a").one
    last = train("--model mf,lightgcn --sampler debiased,dns --seed 7 --json --runs b").lines[-1]
    assert (alone["id"], alone["metrics"], losses(alone)) == (
        last["id"],
        last["metrics"],
        losses(last),
    )
    assert losses(train("--sampler dns --seed 8 --json").one) != losses(alone)


def test_a_run_is_reused_until_something_that_decides_it_changes(train, monkeypatch):
    assert not train("--json").one["reused"]
    assert train("--json --sampler RNS --set model.layers=2").one["reused"]
    for change in ("--force", "--lr 0.5", "--seed 1", "--split-seed 1", "--set sampler.k=2"):
        assert not train(f"--json {change}").one["reused"], change
    monkeypatch.setattr("negbench.results.identity.source_digest", lambda *modules: "edited")
    assert not train("--json").one["reused"]


def test_validation_picks_the_epoch_whose_weights_are_kept(train, cli):
    record = train("--epochs 200 --lr 0.05 --set patience=3 --json").one
    curve = [epoch["valid"]["recall@20"] for epoch in record["history"]]
    assert record["best_epoch"] == curve.index(max(curve)) + 1 == record["epochs"] - 3
    assert record["metrics"]["valid"]["recall@20"] == max(curve)
    assert cli("evaluate --device cpu --json", record["id"][:6]).one["metrics"] == record["metrics"]


def test_evaluate_takes_other_metrics_and_changes_no_record(train, cli):
    for record in train("--model mf,ease --json").lines:
        again = cli("evaluate --json --metric Recall@500 --metric mrr@5", record["id"]).one
        assert list(again["metrics"]["test"]) == ["recall@500", "mrr@5"]
        assert again["metrics"]["test"]["recall@500"] == 1
        assert record in cli("list runs --json").lines
    assert cli("evaluate --metric hits@10", record["id"]).refused("hits@10", "recall@K")
    assert cli("evaluate nothing").refused("nothing")


def test_an_interrupted_run_resumes_and_ends_like_an_unbroken_one(train, monkeypatch):
    options = "--sampler debiased --epochs 6 --json"
    unbroken = train(f"{options} --runs unbroken").one
    run_epoch, epochs = Trainer.run_epoch, []

    def interrupted_once(self, validated):
        epochs.append(len(self.state.progress.history))
        run_epoch(self, validated)
        if len(epochs) == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr("negbench.training.loop.SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(Trainer, "run_epoch", interrupted_once)
    assert train(options).code == 130
    resumed = train(options).one
    assert epochs == [0, 1, 2, 3, 3, 4, 5]
    assert losses(resumed) == losses(unbroken)
    assert resumed["metrics"] == unbroken["metrics"]
    assert not list(Path("runs").rglob("checkpoint*"))


def test_a_killed_process_is_resumed(cli):
    command = "train --model mf --epochs 25 --set patience=25 --device cpu --threads 1 --json"
    script = (
        "from negbench.training import loop; loop.SECONDS_BETWEEN_CHECKPOINTS = 0;"
        f"from negbench.cli.main import main; main({command.split()})"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        while process.poll() is None and not list(Path().glob("runs/*/checkpoint.safetensors")):
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    resumed = cli(command)
    assert "Resuming" in resumed.err
    assert losses(resumed.one) == losses(cli(f"{command} --force").one)


def test_a_damaged_record_or_checkpoint_is_trained_again(train, cli):
    record = train("--json").one
    for name in ("record.json", "checkpoint.safetensors"):
        Path("runs", record["id"], name).write_text('{"half":')
    listed = cli("list runs --json")
    assert listed.lines == [] and "damaged" in listed.err
    assert losses(train("--json").one) == losses(record)


def test_a_record_from_a_later_release_is_left_alone(train):
    record = train("--json").one
    path = Path("runs", record["id"], "record.json")
    path.write_text(json.dumps(record | {"format": 99}))
    assert train().refused("format 99")
    assert json.loads(path.read_text())["format"] == 99


def test_a_diverged_run_fails_alone_and_has_no_figures(train, cli):
    outcome = train("--model mf --sampler uniform,dns --set uniform.lr=1e30 --json")
    failed, done = map(json.loads, outcome.out.splitlines())
    assert outcome.code == 1
    assert (failed["status"], done["status"]) == ("failed", "done")
    assert "diverged" in failed["reason"] and failed["metrics"]["test"] == {}
    assert "failed: diverged" in cli("report").out
    assert cli("evaluate", failed["id"]).refused("failed")


def test_the_record_counts_negatives_and_skipped_positives(cli):
    Path("train.csv").write_text(
        "user,item\n" + "".join(f"{u},{i}\n" for u in "abcd" for i in "xyz")
    )
    Path("valid.csv").write_text("user,item\na,v\n")
    Path("test.csv").write_text("user,item\na,w\n")
    command = "train --dataset . --set sampler.k=5 --epochs 2 --json"
    assert cli(command).one["diagnostics"]["negatives_per_epoch"] == 60

    with Path("train.csv").open("a") as file:
        file.write("d,v\nd,w\n")
    diagnostics = cli(command).one["diagnostics"]
    assert (diagnostics["negatives_per_epoch"], diagnostics["positives_skipped_per_epoch"]) == (
        45,
        5,
    )


def test_one_propagation_a_batch_and_one_for_a_whole_evaluation(monkeypatch):
    calls, propagate = [], lightgcn.MeanOfPowers.__call__
    monkeypatch.setattr(
        lightgcn.MeanOfPowers, "__call__", lambda *a: calls.append(1) or propagate(*a)
    )
    monkeypatch.setattr("negbench.tasks.recommend.task._CPU_TILE", 10)
    split = small_split()
    batch_size = -(-len(split.arrays["train"]) // 20)
    trial = Trial("dns", {}, split, torch.device("cpu"))
    trial.trainer(batch_size=batch_size, **{"model.layers": 1}).run_epoch()
    assert len(calls) == 20 + 1


def test_later_sources_of_settings_win(train):
    Path("c.yaml").write_text(
        "lr: 1e-2\nbatch-size: 99\nmodel: {dim: 8}\ndns: {pool: 3, l2: 0.5}\nmixgcf.pool: 2"
    )
    options = "--model mf --sampler uniform,dns --preset paper --config c.yaml --batch-size 50"
    uniform, dns = (
        r["config"] for r in train(f"{options} --set sampler.k=2 --set dns.k=3 --json").lines
    )
    assert uniform["training"].items() >= {"lr": 0.01, "batch_size": 50, "l2": 1e-5}.items()
    assert uniform["model"]["settings"]["dim"] == 8
    assert uniform["sampler"]["settings"]["k"] == 2
    assert dns["sampler"]["settings"].items() >= {"k": 3, "pool": 3}.items()
    assert dns["training"]["l2"] == 0.5


def test_a_pairing_that_cannot_work_is_skipped_with_its_reason(train):
    done, skipped = train("--sampler uniform,debiased --loss hinge --json").lines
    assert (done["loss"], skipped["status"]) == ("hinge", "skipped")
    assert "its own loss" in skipped["reason"]


def test_ease_refuses_a_huge_catalogue_before_it_allocates(train):
    assert train("--model ease --set data.items=100000").refused("20,000 items")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--sampler debaised", ["'debaised'", "Did you mean 'debiased'"]),
        ("--sampler pns", ["popularity", "feature-similarity"]),
        ("--model svd", ["'svd'"]),
        ("--loss l2", ["'l2'"]),
        ("--dataset movelens", ["movielens"]),
        ("--set sampler.num_negtives=5", ["num_negtives"]),
        ("--sampler dns,uniform --set sampler.pool=4", ["uniform", "pool"]),
        ("--set dns.pool=4", ["dns.pool"]),
        ("--set smapler.k=4", ["smapler"]),
        ("--set pateince=4", ["patience"]),
        ("--set data.user=4", ["users"]),
        ("--set sampler.k=0", ["k='0'"]),
        ("--set lr=nan", ["lr"]),
        ("--set monitor=auc", ["auc"]),
        ("--set k", ["KEY=VALUE"]),
        ("--sampler debiased --set loss.temperature=2", ["uses loss.temperature"]),
        ("--sampler debiased --loss bpr", ["its own loss"]),
        ("--epochs 0", ["epochs"]),
        (f"--batch-size {10**20}", ["batch_size"]),
        ("--sampler rans --set rans.base=uniform --set rans.base.even_anchors=true", ["even_an"]),
        ("--seed 1 --seeds 2", ["not both"]),
        ("--ratios 0.5,0.2,0.2", ["add up to 1"]),
        ("--split leave-one-out --ratios 0.8,0.1,0.1", ["--ratios"]),
        ("--split sideways", ["temporal"]),
        ("--config absent.yaml", ["absent.yaml"]),
    ],
)
def test_bad_input_is_refused_before_any_training(options, words, train):
    assert train(options).refused(*words)
    assert not list(Path().glob("runs/*/record.json"))


@pytest.mark.parametrize(
    "text",
    ["lr: [", "- 1", "lr: 1\nlr: 2", "lr: !!python/object/apply:open [ran, w]", "a: &a {b: *a}"],
)
def test_a_bad_config_file_is_named(text, train):
    Path("c.yaml").write_text(text)
    assert train("--config c.yaml").refused("c.yaml")
    assert not Path("ran").exists()


def test_a_large_catalogue_needs_nothing_of_size_users_by_items():
    size = "--set data.users=200000 --set data.items=100000 --set data.interactions=1000000"
    quick = "--ratios 0.994,0.003,0.003 --epochs 1 --batch-size 131072 --device cpu --threads 1"
    command = f"train --model lightgcn --sampler debiased {size} {quick} --no-reference".split()
    process = subprocess.Popen([sys.executable, "-m", "negbench", *command])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    assert process.returncode == 0 and peak_bytes < 4e9
