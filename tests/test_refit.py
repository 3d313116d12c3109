"""`refit` trains again with the validation pairs, and scores those only with the first model."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from negbench.core.tensors import read_tensors
from negbench.data.splits.split import stored_split
from negbench.results.record import Record
from negbench.results.store import RunStore
from negbench.tasks.recommend.task import Recommend
from negbench.training import runner
from negbench.training.assembly import build_trainer

MF = "--model mf --set eval_every=1 --set schedule=cosine --json"


def weights_of(record, tmp_path):
    return read_tensors(RunStore(tmp_path / "runs").folder(record["id"]).weights)[0]["rows"]


def test_it_is_a_fresh_run_on_both_parts_for_the_chosen_epochs(train, tmp_path):
    plain, refitted = train(MF).one, train(f"{MF} --set refit=true").one
    assert refitted["metrics"]["valid"] == plain["metrics"]["valid"]
    assert refitted["best_epoch"] == plain["best_epoch"]

    split = stored_split(plain["split"])
    both = np.unique(np.concatenate([split.arrays["train"], split.arrays["valid"]]), axis=0)
    task = Recommend(replace(split, arrays=split.arrays | {"train": both}), torch.device("cpu"))
    trainer = build_trainer(task, Record.model_validate(plain).config, seed=0)
    for _ in range(plain["best_epoch"]):
        trainer.run_epoch()
    assert torch.equal(weights_of(refitted, tmp_path), trainer.model.rows)


@pytest.mark.parametrize("model", ["lightgcn", "ease"])
def test_evaluate_never_scores_validation_with_a_model_that_saw_it(train, cli, model):
    plain = train(f"--model {model} --json").one
    refitted = train(f"--model {model} --json --set refit=true").one
    again = cli("evaluate --device cpu --json", refitted["id"]).one
    assert again["metrics"]["valid"] == pytest.approx(plain["metrics"]["valid"])
    assert again["metrics"]["test"] == pytest.approx(refitted["metrics"]["test"])
    assert refitted["metrics"]["test"] != plain["metrics"]["test"]
    assert again["floor"] == refitted["floor"] != plain["floor"]


def test_it_resumes_in_its_second_half(train, monkeypatch, tmp_path):
    command = f"{MF} --set refit=true"
    unbroken = train(f"{command} --runs other").one
    with monkeypatch.context() as patch:
        patch.setattr("negbench.training.loop.SECONDS_BETWEEN_CHECKPOINTS", 0)
        write = runner.write_tensors

        def interrupted(path, tensors):
            if path.name == "weights.safetensors":
                raise KeyboardInterrupt
            write(path, tensors)

        patch.setattr(runner, "write_tensors", interrupted)
        assert train(command).code == 130
    resumed = train(command)
    assert resumed.err.count("Resuming") == 2
    assert resumed.one["metrics"] == unbroken["metrics"]
    assert not list(tmp_path.glob("runs/**/*checkpoint*"))


def test_a_value_that_is_not_true_or_false_is_refused(train):
    assert train("--set refit=maybe").refused("refit")
