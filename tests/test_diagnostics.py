import numpy as np
import pytest
import torch
from pytest import approx

from negbench.api import Batch, Negatives, View
from negbench.tasks.base import thirds
from negbench.testing import Trial, small_split
from negbench.training.diagnostics import Probe
from tests.test_ranking import Fixed, task_of


def test_the_probe_counts_a_small_case_by_hand():
    task = task_of([[1, 3, 0, 0], [1, 1, 2, 0]], "cpu")  # items are nodes 2 to 5
    model = View(torch.tensor([1.0, 1, 0, 1, -1, 2])[:, None], 2)
    batch = Batch.of(torch.tensor([[0, 2], [1, 3]]))
    negatives = Negatives(
        torch.tensor([[3, 4, 5], [4, 2, 5]]), torch.tensor([[1, 1, 0], [1, 0, 1]]) > 0
    )
    probe = Probe(task)
    probe.inspect(batch, batch, negatives, model)
    above, popularity, held_out, in_training, count = probe.read()
    assert (above, held_out, in_training, count) == (2, 2, 0, 4)
    assert popularity == approx(5 / 8 + 2 / 8 + 2 / 8 + 2 / 8)


def diagnostics_of(sampler, monkeypatch):
    monkeypatch.setattr("negbench.training.loop.STEPS_BETWEEN_PROBES", 1)
    trainer = Trial(sampler, {}, small_split(), torch.device("cpu")).trainer()
    for _ in range(10):
        trainer.run_epoch()
    return trainer.diagnostics()


def test_each_epoch_has_its_own_shares(train, monkeypatch):
    monkeypatch.setattr("negbench.training.loop.STEPS_BETWEEN_PROBES", 1)
    record = train("--model mf --lr 0.05 --json").one
    by_epoch = [epoch["negatives"]["negatives_above_positive"] for epoch in record["history"]]
    assert by_epoch[0] > by_epoch[-1]
    assert np.mean(by_epoch) == approx(record["diagnostics"]["negatives_above_positive"])


def test_diagnostics_tell_samplers_apart(monkeypatch):
    uniform, popular, hard = (
        diagnostics_of(s, monkeypatch) for s in ("uniform", "popularity", "dns")
    )
    assert popular["negatives_popularity"] > uniform["negatives_popularity"] + 0.05
    assert hard["negatives_above_positive"] > 2 * uniform["negatives_above_positive"]
    assert hard["negatives_held_out"] > 2 * uniform["negatives_held_out"]

    arrays = small_split().arrays
    trained, held_out = (
        np.bincount(pairs[:, 0], minlength=120)
        for pairs in (arrays["train"], np.concatenate([arrays["valid"], arrays["test"]]))
    )
    expected = np.average(held_out / (80 - trained), weights=trained)
    assert uniform["negatives_held_out"] == approx(expected, rel=0.15)


@pytest.mark.parametrize("task", ["recommend", "link"])
def test_probing_does_not_change_training(task, monkeypatch):
    losses = []
    for steps in (1, 10**9):
        monkeypatch.setattr("negbench.training.loop.STEPS_BETWEEN_PROBES", steps)
        trainer = Trial("dns", {}, small_split(task), torch.device("cpu")).trainer()
        trainer.run_epoch()
        losses.append(trainer.state.progress.history[0].loss)
    assert losses[0] == losses[1]


def test_thirds_keep_equal_values_together():
    assert thirds(torch.tensor([5, 1, 3, 2, 6, 4])).tolist() == [2, 0, 1, 0, 2, 1]
    assert thirds(torch.tensor([1, 1, 1, 1, 1, 9])).tolist() == [1, 1, 1, 1, 1, 2]


def test_the_breakdown_by_popularity_activity_and_coverage():
    marks = np.zeros((3, 40), int)
    marks[:, 0], marks[1:, 1], marks[2, 2:4] = 1, 1, 1  # item 0 is the head, 1 the middle
    marks[0, 1], marks[1, 5], marks[2, [6, 39]] = 3, 3, 3
    figures = task_of(marks, "cpu").test(Fixed([-np.arange(40)] * 3, "cpu"), ["hr@30"]).breakdown
    assert figures == approx(
        {
            "coverage@20": 23 / 40,
            "recall@20/tail_items": 2 / 3,
            "recall@20/middle_items": 1,
            "recall@20/light_users": 1,
            "recall@20/middle_users": 1,
            "recall@20/heavy_users": 0.5,
        }
    )
