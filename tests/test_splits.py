from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from negbench.data.dataset import from_rows
from negbench.data.prepare import prepare
from negbench.data.request import DataRequest
from negbench.data.simulator import Simulation, likes, simulate
from negbench.data.splits.split import folder_of
from negbench.data.splits.splitting import at_random, leave_one_out, temporal

SMALL = {"users": 300, "items": 200, "interactions": 2000}
events = st.lists(
    st.tuples(st.integers(0, 6), st.integers(0, 12), st.integers(0, 5)), min_size=1, max_size=80
)


@settings(derandomize=True, deadline=None, database=None)
@given(events, st.integers(0, 99))
def test_each_kind_of_split_keeps_its_promise(rows, seed):
    data = from_rows(pd.DataFrame(rows, columns=["user", "item", "time"]))
    n = len({row[:2] for row in rows})
    assert len(data.pairs) == n

    def parts_of(splitter):
        return splitter(data, (0.5, 0.2, 0.3), np.random.default_rng(seed))

    def in_time_order(parts, times):
        return all(a <= b for i, a in zip(parts, times, strict=True) for b in times[parts > i])

    for splitter in (at_random, temporal):
        assert np.bincount(parts_of(splitter), minlength=3)[1:].tolist() == [n // 5, 3 * n // 10]
    assert in_time_order(parts_of(temporal), data.times)
    for user in range(data.n_users):
        own = data.pairs[:, 0] == user
        parts = parts_of(leave_one_out)[own]
        assert sorted(parts[parts > 0]) == ([1, 2] if own.sum() >= 3 else [])
        assert in_time_order(parts, data.times[own])


def test_the_id_follows_the_content():
    def id_of(**options):
        return prepare(DataRequest(settings=SMALL, **options))[0].id

    ids = [id_of(), id_of(split_seed=1), id_of(split="leave-one-out"), id_of(ratios="0.6,0.2,0.2")]
    assert len(set(ids)) == 4
    assert id_of(split="random", ratios="0.8,0.1,0.1") == ids[0]


def test_a_split_is_made_once_and_a_damaged_one_again(monkeypatch):
    split, _ = prepare(DataRequest(settings=SMALL))
    with monkeypatch.context() as patch:
        patch.setattr("negbench.data.sources.simulate", None)
        assert prepare(DataRequest(settings=SMALL))[0].id == split.id
    stored = folder_of(split.id) / "arrays.safetensors"
    stored.write_bytes(stored.read_bytes()[:-8] + bytes(8))
    assert prepare(DataRequest(settings=SMALL))[0].id == split.id


def test_test_items_choose_neither_validation_nor_the_epoch(cli):
    pairs = simulate(Simulation(**SMALL)).pairs
    train, test = pairs[::2], pairs[1::2]
    test = test[np.isin(test[:, 0], train[:, 0]) & np.isin(test[:, 1], train[:, 1])]
    np.savetxt("train.txt", train, "%d")
    records = []
    for half in (test[::2], test[1::2]):
        np.savetxt("test.txt", half, "%d")
        records.append(cli("train --dataset . --epochs 6 --device cpu --json").one)
    first, second = records
    assert first["data"]["counts"]["valid"] > 0
    assert first["metrics"]["test"] != second["metrics"]["test"]
    assert first["metrics"]["valid"] == second["metrics"]["valid"]
    assert first["best_epoch"] == second["best_epoch"]


def test_held_out_pairs_of_unseen_users_are_counted(cli):
    rows = [(t % 5, t, t) for t in range(95)] + [(9, t, t) for t in range(95, 100)]
    Path("a.csv").write_text("user,item,time\n" + "".join(f"{u},{i},{t}\n" for u, i, t in rows))
    made = cli("split --dataset a.csv --split temporal --json").one
    assert made["dropped"] == {"held out, of a user with no training pair": 5}
    assert made["counts"]["test"] == 5


def test_the_simulators_truth_explains_its_interactions():
    data = simulate(Simulation(users=1500, items=600, interactions=20_000))
    assert len(data.pairs) == pytest.approx(20_000, rel=0.1)
    users, items = (grid.ravel() for grid in np.mgrid[:1500, 1500:2100])
    liked = likes(data.arrays, users, items)
    observed = np.isin(users * 2100 + items, data.pairs @ [2100, 1])
    assert liked.mean() == pytest.approx(0.08, rel=0.05)
    assert not (observed & ~liked).any()
    propensity = -np.expm1(-data.arrays["exposure"][users] * data.arrays["exposure"][items])[liked]
    for band in np.array_split(propensity.argsort(), 8):
        assert observed[liked][band].mean() == pytest.approx(propensity[band].mean(), abs=0.02)


def test_the_exposure_free_test_changes_only_the_test_pairs():
    biased, free = (
        prepare(DataRequest(settings=SMALL | {"test": test}))[0].arrays
        for test in ("observed", "exposure-free")
    )
    assert all(np.array_equal(biased[part], free[part]) for part in ("train", "valid"))
    assert likes(free, *free["test"].T).all()
    assert not set(map(tuple, free["test"])) & set(map(tuple, [*free["train"], *free["valid"]]))
    exposure = free["exposure"]
    assert (
        exposure[free["test"][:, 1]].mean()
        < exposure[300:].mean()
        < exposure[biased["test"][:, 1]].mean()
    )
