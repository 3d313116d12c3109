"""Samplers in a loop with two towers, from a stored run, and with side information."""

import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from torch.testing import assert_close

from negbench import api
from negbench.core.registry import SAMPLERS
from negbench.errors import InputError
from negbench.testing import small_split

ROOT = Path(__file__).parents[1]
SPLIT = small_split()
PAIRS, USERS, NODES = torch.tensor(SPLIT.arrays["train"]), SPLIT.n_users, len(SPLIT.ids)
ATTRIBUTES = torch.rand(NODES - USERS, 5, generator=torch.Generator().manual_seed(0))


def sampler_of(name, device="cpu", **more):
    torch.manual_seed(0)
    pairs = PAIRS.to(device)
    return api.make_sampler(name, pairs, NODES, n_users=USERS, dim=8, features=ATTRIBUTES, **more)


@pytest.mark.parametrize("name", sorted(set(SAMPLERS.entries) - {"uniform-pairs"}))
def test_towers_give_the_loss_and_gradients_of_one_table(name):
    users, tower = torch.randn(USERS, 8, requires_grad=True), nn.Linear(5, 8)
    outcomes = []
    for as_towers in (False, True):
        sampler = sampler_of(name)
        batch = next(sampler.batches(0, 64))
        scorer = api.View(torch.cat([users, tower(ATTRIBUTES)]), USERS)
        if as_towers:
            queries = users[batch.anchors]
            scorer = api.Towers(
                sampler.graph, batch.anchors, queries, lambda i: tower(ATTRIBUTES[i])
            )
        loss = sampler.objective(batch, scorer)
        outcomes.append([loss, *torch.autograd.grad(loss, [users, tower.weight])])
    assert_close(*outcomes, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize(
    ("name", "settings", "most"),
    [
        ("uniform", {}, 8),
        ("dns", {"sampler.pool": 3}, 12),
        ("debiased", {"sampler.k": 2}, 12),
        ("logq", {}, 4),
    ],
)
def test_the_tower_is_asked_only_for_the_items_that_are_scored(name, settings, most, device):
    sampler, asked = sampler_of(name, device, settings=settings), []
    batch, table = next(sampler.batches(0, 4)), torch.randn(NODES - USERS, 8).to(device)

    def tower(items):
        asked.append(items.tolist())
        return table[items]

    sampler.objective(batch, api.Towers(sampler.graph, batch.anchors, table[:4], tower))
    assert asked and all(len({*items}) == len(items) <= most for items in asked)


def test_two_rows_of_one_user_keep_their_own_queries():
    sampler, queries, items = sampler_of("full"), torch.randn(3, 8), torch.randn(NODES - USERS, 8)
    own = PAIRS[PAIRS[:, 0] == PAIRS[:, 0].mode().values]
    batch, scores = api.Batch.of(own[:3]), queries @ items.T
    positive = scores[range(3), batch.positives - USERS]
    scores[:, own[:, 1] - USERS] = -torch.inf
    expected = (torch.column_stack([positive, scores]).logsumexp(1) - positive).mean()
    scorer = api.Towers(sampler.graph, batch.anchors, queries, items)
    assert_close(sampler.objective(batch, scorer), expected)


@pytest.mark.parametrize(
    ("name", "rows", "width", "cause"),
    [
        ("uniform-pairs", 4, 8, "outside the batch"),
        ("dns", 3, 8, "a query"),
        ("dns", 4, 7, "tower gave"),
    ],
)
def test_towers_that_do_not_fit_are_refused(name, rows, width, cause):
    sampler = sampler_of(name)
    batch = next(sampler.batches(0, 4))
    towers = torch.ones(rows, 8), lambda items: torch.ones(len(items), width)
    with pytest.raises(InputError, match=cause):
        sampler.objective(batch, api.Towers(sampler.graph, batch.anchors, *towers))


@pytest.mark.parametrize(
    "options",
    [
        "--sampler ahns --loss hinge",
        "--sampler mixed --set model.unit_length=true --set logq.temperature=0.3",
        "--sampler rans --set rans.base=dns --set rans.base.pool=3",
        "--sampler sensei",
        "--sampler debiased --task next-item --model sasrec",
    ],
)
def test_a_runs_sampler_has_its_settings_and_loss(options, train):
    record = train(f"--model mf --epochs 1 --set model.dim=8 --json {options}").one
    config, run = record["config"], record["id"][:6]
    own_pairs = api.make_sampler(run=run, pairs=PAIRS, n_nodes=NODES, n_users=USERS)
    for sampler in (of_run := api.make_sampler(run=run), own_pairs):
        assert sampler.config.model_dump(mode="json") == config["sampler"]["settings"]
        if loss := sampler.context.loss:
            assert loss.config.model_dump(mode="json") == config["loss"]["settings"]
        assert sampler.context.width == 8
        cosine = sampler.as_trained(api.View(torch.ones(2, 8))).cosine
        assert cosine == config["model"]["settings"]["unit_length"]
    assert len(own_pairs.graph.edges) == len(PAIRS)
    assert {of_run.ids[u][0] + of_run.ids[i][0] for u, i in of_run.graph.edges.tolist()} == {"ui"}


def test_the_first_releases_runs_give_their_samplers():
    shutil.copytree(ROOT / "tests/stored/1/recipes/stored-runs", "runs")
    runs = api.list_runs().dropna(subset="sampler")
    assert len(runs)
    for run, name in zip(runs["id"], runs["sampler"], strict=True):
        sampler = api.make_sampler(run=run, pairs=PAIRS, n_nodes=NODES, n_users=USERS)
        assert type(sampler) is SAMPLERS.load(name)


def test_a_call_that_names_no_sampler_or_two_is_refused(train):
    run = train("--model most-popular --json").one["id"]
    for arguments, cause in [
        ({}, "name"),
        ({"name": "dns", "run": run}, "or else"),
        ({"run": run}, "no sampler"),
        ({"run": "nothing"}, "No runs"),
        ({"name": "dns"}, "pairs"),
        ({"name": "dns", "pairs": PAIRS, "n_nodes": NODES, "n_users": USERS}, "dim"),
    ]:
        with pytest.raises(InputError, match=cause):
            api.make_sampler(**arguments)


def test_the_example_learns_who_likes_which_genre():
    random, genres = np.random.default_rng(0), ["Drama", "Horror", "Comedy", "Western"]
    films = [f"{n}::Misérables {n} (1995)::{genres[n % 4]}|Musical\n" for n in range(160)]
    Path("movies.dat").write_text("".join(films), "latin-1")
    rows = [(u, 4 * n + u % 4) for u in range(200) for n in random.choice(40, 22, replace=False)]
    np.savetxt("log.csv", rows, "%d", ",", header="user,item", comments="")
    (run,) = api.train("log.csv", "mf", "logq", settings={"epochs": 1}, threads=1)["id"]
    example = ROOT / "examples/two_towers.py"
    assert runpy.run_path(str(example))["main"](run, "movies.dat", "log.csv", epochs=10) > 0.8
    assert len(example.read_text().splitlines()) < 60


RECENT = """
from negbench.api import Sampler

class Sees(Sampler):
    needs = ("times", "features")

    def sample(self, batch, scorer):
        minutes = (self.graph.times[batch.rows] - 1704067200) / 60
        assert (minutes == self.graph.features[batch.positives, 0]).all()
        return self.uniform(batch.anchors, 1)
"""


@pytest.mark.parametrize("task", ["recommend", "next-item"])
def test_a_plug_in_sees_each_pairs_time_and_its_items_attributes(task, cli):
    rows = [f"u{u},f{n},2024-01-01 00:{n:02}\n" for u in range(30) for n in range(u, 60, 7)]
    Path("log.csv").write_text("user,item,time\n" + "".join(rows))
    Path("films.csv").write_text("minute,movie_id\n" + "".join(f"{n},f{n}\n" for n in range(70)))
    Path("mine.py").write_text(RECENT)
    command = f"train --dataset log.csv --task {task} --features films.csv --epochs 1 --json"
    command += " --sampler mine.py:Sees,feature-similarity --set refit=true"
    if task == "recommend":
        assert "data.times=true" in cli(command).lines[0]["reason"]
        command += " --set data.times=true"
    assert [run["status"] for run in cli(command).lines] == ["done", "done"]
    Path("films.csv").write_text("movie_id,minute\nf1,1\n")
    assert cli(command).refused("59 of 60 items have no row")


def test_in_your_own_loop_a_pair_has_its_first_time_and_a_user_its_items_mean():
    pairs, times = torch.tensor([[1, 3], [0, 2], [3, 1], [1, 2]]), torch.tensor([9, 8, 7, 6])
    features = torch.tensor([[2.0], [4.0], [9.0]])
    graph = api.make_sampler(
        "uniform", pairs, 5, n_users=2, dim=4, times=times, features=features
    ).graph
    assert torch.column_stack([graph.edges, graph.times]).tolist() == [
        [0, 2, 8],
        [1, 2, 6],
        [1, 3, 7],
    ]
    assert graph.features.flatten().tolist() == [2, 3, 2, 4, 9]
