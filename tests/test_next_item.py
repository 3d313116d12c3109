"""The next-item task: its splits, its windows, its ranking, and the models that run on it."""

import math
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import torch
from pytest import approx
from torch.nn.functional import layer_norm, linear
from torch.testing import assert_close

from negbench import api
from negbench.core.registry import MODELS
from negbench.data.prepare import prepare
from negbench.data.request import DataRequest
from negbench.errors import InputError
from negbench.kernels.graph import Graph
from negbench.losses.gbce import Gbce
from negbench.tasks.next_item.task import NextItem
from negbench.testing import Trial, small_split

CPU = torch.device("cpu")
SPLIT = small_split("next-item")
LOG = """user,item,time
ann,milk,2024-01-01
ann,tea,2024-01-03
ann,milk,2024-01-02
ann,milk,2024-01-02
ann,jam,2024-02-10
ann,milk,2024-03-10
ann,tea,2024-03-11
bob,jam,2024-01-05
bob,tea,2024-01-20
cat,tea,2024-02-02
cat,jam,2024-03-02
dan,jam,2024-03-05
"""


def parts_of(text=LOG, **options):
    Path("log.csv").write_text(text)
    frame = api.split("log.csv", task="next-item", **options)
    listed = {
        part: " ".join(rows["user"] + ":" + rows["item"]) for part, rows in frame.groupby("part")
    }
    return listed, frame.attrs


def histories_of(split, *parts):
    histories = {}
    for part in parts:
        for user, item in split.arrays[part].tolist():
            histories.setdefault(user, []).append(item - split.n_users)
    return histories


def trainer_on(split=SPLIT, sampler="uniform", **settings):
    return Trial(sampler, {}, split, CPU).trainer(**{"sasrec.blocks": 2} | settings)


def with_options(**options):
    return replace(SPLIT, options=SPLIT.options | options)


def test_the_last_event_is_the_test_and_repeats_stay():
    parts, info = parts_of()
    assert parts == {
        "train": "ann:milk ann:milk ann:tea ann:jam bob:jam bob:tea cat:tea cat:jam dan:jam",
        "valid": "ann:milk",
        "test": "ann:tea",
    }
    assert info["dropped"] == {"same user, item and time": 1}
    assert info["protocol"]["filter_seen"] is False


def test_the_filter_follows_the_training_events_alone_and_is_part_of_the_split():
    once = LOG.replace("ann,milk,2024-01-02\n", "")
    filtered, unfiltered = (
        parts_of(once, settings=given)[1] for given in ({}, {"data.filter_seen": False})
    )
    assert filtered["protocol"]["filter_seen"] and filtered["id"] != unfiltered["id"]


def test_a_split_at_dates_trains_on_nothing_later_and_judges_each_users_last_event():
    parts, info = parts_of(cut="2024-02-01,2024-03-01")
    assert parts == {
        "train": "ann:milk ann:milk ann:tea bob:jam bob:tea",
        "valid": "ann:jam cat:tea",
        "test": "ann:milk ann:tea cat:jam",
    }
    assert info["read"]["rows"] == 10 + sum(info["dropped"].values())
    split, _ = prepare(
        DataRequest(dataset="log.csv", task="next-item", cut="2024-02-01,2024-03-01")
    )
    task, seen = NextItem(split, CPU), []
    assert task.graph.times.tolist() == [1704153600 + 86400 * day for day in (0, 1, 18)]

    class Spy:
        def after(self, histories):
            for items, positions, places in histories:
                for place in places:
                    read = items.flatten()[place - positions.take(place) : place + 1]
                    seen.append(" ".join(split.ids[split.n_users + item] for item in read))
            return self

        def score_blocks(self, anchors, width):
            return [torch.tensor([[3.0, 2, 1]]).repeat(len(anchors), 1)]  # jam, tea, milk

    assert task.evaluate(Spy(), "valid", ["mrr@3"]) == {"mrr@3": 1}
    assert task.evaluate(Spy(), "test", ["mrr@3"]) == {"mrr@3": 0.75}
    assert seen == ["milk milk tea", "milk milk tea jam milk", "tea"]


def test_the_order_of_the_rows_decides_nothing():
    tied = "".join(f"u{u},i{i},{u % 2}\n" for u in range(9) for i in range(6)).splitlines(True)
    one, other = (parts_of("user,item,time\n" + "".join(rows)) for rows in (tied, tied[::-1]))
    assert one[0] == other[0]
    assert len({event[-1] for event in one[0]["test"].split()}) > 1


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("user,item\na,x\na,y\nb,x\n", {}, "--columns time=row"),
        (LOG, {"split": "random"}, "its future"),
        ("user,item,time\na,x,1\na,y,2\na,z,3\n", {}, "too short"),
        (LOG, {"settings": {"data.window": 0}}, "window"),
    ],
)
def test_what_has_no_next_item_is_refused(text, options, cause):
    with pytest.raises(InputError, match=cause):
        parts_of(text, **options)


def test_given_parts_must_be_in_order():
    Path("log").mkdir()
    Path("log/train.csv").write_text("user,item,time\na,w,1\na,x,2\na,y,5\nb,x,1\n")
    Path("log/test.csv").write_text("user,item,time\na,z,6\n")
    frame = api.split("log", task="next-item")
    assert frame.loc[frame["part"] != "train", "item"].tolist() == ["y", "z"]
    Path("log/test.csv").write_text("user,item,time\na,z,3\n")
    with pytest.raises(InputError, match="User a has a held-out event before"):
        api.split("log", task="next-item")


@pytest.mark.parametrize("older", [True, False])
@pytest.mark.parametrize("window", [1, 4, 50])
def test_an_epoch_has_every_pair_once_with_the_events_before_it(window, older):
    trainer = trainer_on(with_options(window=window, older=older), batch_size=10)
    task, found, expected = trainer.task, [], []
    for user, items in histories_of(SPLIT, "train").items():
        for end in range(len(items) - 1, 0, -window)[: None if older else 1]:
            start = max(0, end - window)
            expected += [(user, items[start:n], items[n]) for n in range(start + 1, end + 1)]
    batches = list(task.batches(task.graph.edges, trainer.settings, trainer.order))
    for batch in batches:
        assert torch.equal(
            task.graph.edges[batch.rows].T, torch.stack([batch.anchors, batch.positives])
        )
        for anchor, positive, place in zip(
            batch.anchors, batch.positives, batch.read_at, strict=True
        ):
            read = batch.items.flatten()[place - batch.positions.take(place) : place + 1].tolist()
            found.append(
                (task.graph.users[anchor].item(), read, positive.item() - task.graph.first_target)
            )
    assert sorted(found) == sorted(expected)
    assert {len(task.graph.users[batch.anchors].unique()) for batch in batches[:-1]} == {10}
    assert sum(batch.items.numel() for batch in batches) < 1.25 * len(found)


def as_in_the_paper(model, items):
    """One history alone, by the formulas."""
    dim, heads = model.config.dim, model.config.heads

    def normed(x, layer):
        return layer_norm(x, [dim], layer.weight, layer.bias, 1e-8)

    def through(x, layer):
        return linear(x, layer.weight, layer.bias)

    x = model.items[items] * dim**0.5 + model.places[: len(items)]
    future = torch.full((len(items), len(items)), -math.inf).triu(1)
    for block in model.blocks:
        q, (k, v) = normed(x, block.before_attention), through(x, block.key_and_value).chunk(2, 1)
        by_head = zip(
            *(each.chunk(heads, 1) for each in (through(q, block.query), k, v)), strict=True
        )
        mixed = [(a @ b.T / (dim / heads) ** 0.5 + future).softmax(1) @ c for a, b, c in by_head]
        z = normed(q + through(torch.cat(mixed, 1), block.mix), block.after_attention)
        x = z + through(through(z, block.hidden).relu(), block.output)
    return normed(x, model.norm)


@pytest.mark.parametrize("heads", [1, 2])
def test_packed_histories_get_the_queries_and_gradients_of_each_alone(heads):
    trainer = trainer_on(with_options(window=50), **{"model.heads": heads, "model.init_std": 0.3})
    model, graph = trainer.model.eval(), trainer.task.graph
    batch = api.Batch.of(graph.edges)
    histories = [items[:-1] for items in histories_of(SPLIT, "train").values() if items[1:]]
    both = model.encode(batch).queries, torch.cat([as_in_the_paper(model, h) for h in histories])
    assert_close(*both, atol=1e-4, rtol=0)
    upstream, parameters = torch.randn_like(both[0]), list(model.parameters())
    gradients = (torch.autograd.grad(each, parameters, upstream) for each in both)
    assert_close(*gradients, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("training", [True, False])
def test_no_position_sees_its_future_or_another_user(training):
    trainer = trainer_on(**{"model.init_std": 0.3})
    batch = next(trainer.task.batches(trainer.task.graph.edges, trainer.settings, trainer.order))

    def queries(items):
        torch.manual_seed(0)
        return trainer.model.train(training).read(items, batch.positions).flatten(0, 1)

    before, places = queries(batch.items), torch.arange(batch.items.numel())
    firsts = places - batch.positions.flatten()
    for place in batch.read_at[:40]:
        changed = batch.items.flatten().clone()
        changed[place] = (changed[place] + 1) % trainer.task.graph.n_targets
        moved = (queries(changed.view_as(batch.items)) != before).any(1)
        may_move = (firsts <= place) & (place <= places)
        assert moved[place] and not moved[~may_move].any()


@pytest.mark.parametrize("filter_seen", [True, False])
@pytest.mark.parametrize("name", ["sasrec", "markov", "most-popular"])
@torch.no_grad()
def test_the_metrics_are_those_of_ranking_each_user_alone(name, filter_seen):
    trainer = trainer_on(with_options(window=5, filter_seen=filter_seen), **{"model.init_std": 0.3})
    task, trained = trainer.task, histories_of(SPLIT, "train").values()
    counts = Counter(item for items in trained for item in items)
    steps = Counter(step for items in trained for step in pairwise(items))
    sasrec, catalogue = trainer.model.eval(), range(task.graph.n_targets)
    model = sasrec.encode() if name == "sasrec" else MODELS.load(name)(None, task.graph)
    for parts in (("train", "valid"), ("train", "valid", "test")):
        ranks = []
        for user in SPLIT.arrays[parts[-1]][:, 0]:
            *history, target = histories_of(SPLIT, *parts)[user]
            scores = {
                "sasrec": (sasrec.items @ as_in_the_paper(sasrec, history[-5:])[-1]).tolist(),
                "markov": [(steps[history[-1], item], counts[item]) for item in catalogue],
                "most-popular": counts,
            }[name]
            ranked = sorted(catalogue, key=scores.__getitem__, reverse=True)
            ranks.append(
                [i for i in ranked if not (filter_seen and i in history)].index(target) + 1
            )
        gains = [(rank <= 10) / math.log2(rank + 1) for rank in ranks]
        expected = {"hr@10": np.mean(np.array(ranks) <= 10), "ndcg@10": np.mean(gains)}
        assert task.evaluate(model, parts[-1], list(expected)) == approx(expected)


def test_where_seen_items_are_ranked_they_are_negatives_too():
    trial = Trial("uniform", {"k": 64}, with_options(filter_seen=False), CPU)
    sampler = trial.trainer().sampler
    graph, batch = sampler.graph, api.Batch.of(sampler.graph.edges)
    drawn = sampler.sample(batch, None).targets
    assert (drawn == graph.latest[:, None]).any() and (drawn != batch.positives[:, None]).all()


def test_a_plug_in_that_reads_the_table_of_embeddings_gets_the_batchs_scores():
    trainer = trainer_on()
    batch = next(trainer.task.batches(trainer.task.graph.edges, trainer.settings, trainer.order))
    for scorer in (view := trainer.model.encode(batch), view.by_cosine()):
        table, some = scorer.embeddings, batch.anchors[::3]
        expected = table[some] @ table[batch.positives].T
        assert_close(scorer.score(some, batch.positives.repeat(len(some), 1)), expected)
        assert_close(scorer.score_shared(some, batch.positives), expected)


@pytest.mark.parametrize(("k", "t", "beta"), [(256, 0.75, 0.3062), (3415, 0.6, 1), (1, 0, 1)])
def test_gbce_is_bce_on_a_power_of_the_positives_probability(k, t, beta):
    """Petrov and Macdonald's 0.306 is for the 3,416 films of MovieLens-1M."""
    table = torch.randn(3417, 4)
    batch, targets = api.Batch.of(torch.tensor([[0, 1]])), torch.arange(2, 2 + k)[None]
    negatives = api.Negatives(targets, torch.ones(1, k, dtype=torch.bool))
    loss = Gbce(Gbce.Config(t=t), Graph(torch.tensor([[0, 1]]), 3417, 1), 4)
    chances = (table @ table[0]).double().sigmoid()
    expected = -((chances[1] ** beta).log() + (1 - chances[targets]).log().sum()) / (k + 1)
    assert loss(batch, negatives, api.View(table, 1)).item() == approx(expected.item(), rel=1e-4)


@pytest.mark.parametrize("k", [1, 30])
def test_centred_gbce_starts_at_the_best_constant_and_weighs_a_positive_as_one(k):
    graph, shift = Graph(torch.tensor([[0, 1]]), 101, 1), torch.zeros((), requires_grad=True)
    table = torch.cat([shift.view(1, 1), torch.ones(100, 1)])
    negatives = api.Negatives(torch.arange(2, 2 + k)[None], torch.ones(1, k, dtype=torch.bool))
    step, beta = (api.Batch.of(graph.edges), negatives), 1 - 0.75 * (1 - k / 99)
    loss = Gbce(Gbce.Config(centred=True), graph, 1)(*step, api.View(table, 1))
    assert torch.autograd.grad(loss, shift)[0].item() == approx(0, abs=1e-6)
    moved = torch.cat([torch.tensor([[math.log(beta / k)]]), torch.ones(100, 1)])
    printed = Gbce(Gbce.Config(), graph, 1)(*step, api.View(moved, 1))
    assert_close(loss, printed * (k + 1) / beta)


def test_from_the_command_line(cli):
    data = "--task next-item --set data.users=200 --set data.items=100 --set data.interactions=1200"
    runs = cli(
        f"train {data} --model sasrec,markov,mf --sampler dns,mixgcf --epochs 1 --json"
    ).lines
    reasons = {(run["model"], run["sampler"]): run["reason"] for run in runs}
    assert reasons["sasrec", "dns"] is reasons["markov", None] is None
    assert "layers" in reasons["sasrec", "mixgcf"] and "--task" in reasons["mf", "dns"]
    again = cli("evaluate --json", runs[0]["id"]).one
    assert again["metrics"] == runs[0]["metrics"] and {*again["metrics"]["test"]} == {
        "hr@10",
        "ndcg@10",
    }
