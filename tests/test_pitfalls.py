"""Faults of other tools that take several commands to show. The rest are beside their subjects."""

import json
from pathlib import Path

import numpy as np
import pytest

from negbench.core.registry import SAMPLERS
from negbench.data.simulator import Simulation, simulate
from negbench.tasks.link import task as link


def test_test_items_do_not_choose_the_tuned_settings(cli):
    pairs = simulate(Simulation(users=100, items=150, interactions=900)).pairs
    train, test = pairs[::2], pairs[1::2]
    test = test[np.isin(test[:, 0], train[:, 0]) & np.isin(test[:, 1], train[:, 1])]
    np.savetxt("train.txt", train, "%d")
    winners = []
    for half in (test[::2], test[1::2]):
        np.savetxt("test.txt", half, "%d")
        command = "tune --dataset . --model mf --sampler dns --trials 4 --epochs 3 --device cpu"
        winners.append(cli(f"{command} --json").one)
    assert winners[0] == winners[1]


@pytest.mark.parametrize("name", [name for name in SAMPLERS.entries if name != "directau"])
def test_a_user_with_all_three_items_is_skipped_and_counted(name, cli):
    Path("train.txt").write_text("full a\nfull b\nfull c\nx a\ny b\nz c\n")
    Path("valid.txt").write_text("user item\nx b\n")
    Path("test.txt").write_text("user item\ny c\n")
    outcome = cli(f"train --dataset . --sampler {name} --epochs 2 --device cpu --json")
    record = json.loads(outcome.out)
    if record["status"] == "skipped":
        # One needs features, and the other first takes every item here for a positive.
        assert name in ("feature-similarity", "sensei") and outcome.refused("Nothing was run")
        return
    # Free pairs need no negative of that user's own.
    assert record["diagnostics"]["positives_skipped_per_epoch"] >= 3 or name == "uniform-pairs"
    assert record["diagnostics"]["negatives_in_training"] == 0


def test_every_run_on_a_split_meets_the_same_evaluation_negatives(cli, monkeypatch):
    met, negatives = [], link.evaluation_negatives

    def noting(*arguments):
        met.append(negatives(*arguments))
        return met[-1]

    monkeypatch.setattr(link, "evaluation_negatives", noting)
    Path("e.txt").write_text("".join(f"{u} {(u + d) % 40}\n" for u in range(40) for d in (1, 5)))
    grid = "--model gcn,sage --sampler uniform,dns --epochs 1 --device cpu"
    records = cli(f"train --dataset e.txt --task link {grid} --json").lines
    for options in ("", "--negatives uniform"):
        seen = set()
        for record in records * 2:
            cli(f"evaluate {record['id']} --device cpu {options}")
            seen.add(str(met.pop()["test"].tolist()))
            met.clear()
        assert len(seen) == 1
