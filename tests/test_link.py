"""Link prediction: metrics, models and HeaRT, against independent references."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import networkx
import numpy as np
import pytest
import torch
from pytest import approx
from sklearn.metrics import roc_auc_score
from torch.testing import assert_close
from torch_geometric.nn import GCNConv, SAGEConv

from negbench.core.registry import MODELS
from negbench.kernels.graph import Graph
from negbench.kernels.sparse.nearest import nearest
from negbench.kernels.sparse.proximity import Proximity
from negbench.results.config import Choice, RunConfig
from negbench.tasks.link import heart, negatives
from negbench.tasks.link.metrics import Standing, _evaluator, ogb_hits
from negbench.tasks.link.task import Link
from negbench.testing import small_split
from negbench.training.assembly import build, judged

CPU = torch.device("cpu")


def score(task, config, model, metrics):
    parts = "valid", "test"
    return {part: task.evaluate(judged(task, config, model, part), part, metrics) for part in parts}


def standings(positive, negative):
    positive, negative = torch.tensor(positive), torch.tensor(negative)
    lists = negative.expand(len(positive), -1)
    return Standing.among_shared(positive, negative), Standing.among_own(
        positive, lists, lists == lists
    )


def test_a_tie_with_the_kth_negative_is_a_miss():
    shared, _ = standings([0.9, 0.5, 0.2], [0.7, 0.5, 0.1])
    assert shared.metric("hits@2").mean() == approx(1 / 3)


@pytest.mark.parametrize("value", [0.5, 3])
def test_constant_scores_earn_no_hits(value):
    for standing in standings([value], [value] * 20):
        assert [standing.metric(m).item() for m in ("hits@10", "mrr", "auc")] == approx(
            [0, 1 / 11, 0.5]
        )


def test_metrics_agree_with_ogb_and_scikit_learn_under_ties():
    random = np.random.default_rng(0)
    positive, negative = random.integers(10, 40, 200) * 1.0, random.integers(30, size=150) * 1.0
    shared, own = standings(positive, negative)
    tensors = torch.tensor(positive), torch.tensor(negative)
    for k in (1, 20, 150):
        assert shared.metric(f"hits@{k}").mean() == approx(ogb_hits("ogbl-ddi", k, *tensors))
    lists = {"y_pred_pos": tensors[0], "y_pred_neg": tensors[1].expand(200, -1)}
    theirs = _evaluator("ogbl-citation2").eval(lists)
    auc = roc_auc_score([1] * 200 + [0] * 150, [*positive, *negative])
    assert own.metric("hits@10").tolist() == theirs["hits@10_list"].tolist()
    for standing in (shared, own):
        assert standing.metric("mrr").tolist() == approx(theirs["mrr_list"].tolist())
        assert standing.metric("auc").mean() == approx(auc)


def test_ogbs_evaluator_starts_no_version_check():
    script = (
        "from negbench.tasks.link.metrics import _evaluator; _evaluator('ogbl-ddi');"
        "import ogb; assert ogb.version.check_outdated is None"
    )
    subprocess.run([sys.executable, "-c", script], stdin=subprocess.DEVNULL, check=True)


def test_logits_that_saturate_a_sigmoid_still_rank():
    class Confident:
        def score(self, anchors, targets):
            return 50.0 + task.graph.with_edges(task.edges["test"]).adjacency.contains(
                anchors[:, None], targets
            )

    task = Link(small_split("link"), CPU)
    assert task.evaluate(Confident(), "test", ["hits@1", "auc"]) == {"hits@1": 1, "auc": 1}


def as_networkx(graph):
    theirs = networkx.empty_graph(graph.n_nodes)
    theirs.add_edges_from(graph.edges.tolist())
    return theirs


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        (
            "common-neighbours",
            lambda g, ps: [(*p, len(networkx.common_neighbors(g, *p))) for p in ps],
        ),
        ("adamic-adar", networkx.adamic_adar_index),
        ("resource-allocation", networkx.resource_allocation_index),
    ],
)
def test_heuristics_agree_with_networkx(name, reference, device):
    task = Link(small_split("link"), device)
    pairs = torch.cat([task.edges["test"], task.negatives["test"]])
    ours = build(MODELS, Choice(name=name), task.graph).score(pairs[:, 0], pairs[:, 1:])
    theirs = reference(as_networkx(task.graph), pairs.tolist())
    assert ours[:, 0].tolist() == approx([value for *_, value in theirs])


def test_proximities_agree_with_networkx(device):
    graph = Link(small_split("link"), device).graph
    theirs, ours, source = as_networkx(graph), Proximity(graph), torch.tensor([7], device=device)
    pagerank = networkx.pagerank(theirs, 0.85, {7: 1}, tol=1e-10, max_iter=1000)
    assert ours.pagerank(source)[0].tolist() == approx(list(pagerank.values()), abs=3e-4)
    allocation = networkx.resource_allocation_index(theirs, [(7, v) for v in range(8, 120)])
    assert ours.resource_allocation(source)[0, 8:].tolist() == approx([v for *_, v in allocation])


@pytest.mark.parametrize("density", [0.03, 1])
@pytest.mark.parametrize("name", ["gcn", "sage"])
def test_layers_agree_with_pygs_in_value_and_gradient(name, density, device):
    torch.manual_seed(0)
    edges = torch.tensor(small_split("link").arrays["train"])
    features = torch.randn(121, 40) * (torch.rand(121, 40) < density)  # node 120 is isolated
    graph = Graph(edges.to(device), 121, features=features.to(device))
    model = build(MODELS, Choice(name=name, settings={"dim": 8, "layers": 1}), graph).to(device)
    assert (model.inputs.sparse is not None) == (density < 1)
    layer = model.layers[0]
    if name == "gcn":
        theirs = GCNConv(40, 8)
        weights = [(layer.weight, theirs.lin.weight), (layer.bias, theirs.bias)]
    else:
        theirs = SAGEConv(40, 8)
        weights = [
            (layer.own, theirs.lin_r.weight),
            (layer.neighbours, theirs.lin_l.weight),
            (layer.bias, theirs.lin_l.bias),
        ]
    for ours, other in weights:
        other.data = ours.data.t().cpu().clone()
    found, expected = (
        model.encode().embeddings,
        theirs(features, torch.cat([edges, edges.flip(1)]).T),
    )
    assert_close(found.cpu(), expected)
    for output in (found, expected):
        output.square().sum().backward()
    for ours, other in weights:
        assert_close(ours.grad.t().cpu(), other.grad, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "layers", "features", "expected"),
    [
        ("gcn", 2, None, 1_289_985),
        ("sage", 2, None, 1_421_057),
        ("gcn", 3, 128, 296_449),
        ("sage", 3, 128, 460_289),
    ],
)
def test_parameter_counts_are_those_of_ogbs_leaderboard(name, layers, features, expected):
    graph = Graph(torch.tensor([[0, 1]]), 4267, features=features and torch.ones(4267, features))
    model = build(
        MODELS, Choice(name=name, settings={"layers": layers, "decoder_layers": layers}), graph
    )
    assert sum(parameter.numel() for parameter in model.parameters()) == expected


@pytest.mark.parametrize("model", ["gcn", "adamic-adar"])
def test_validation_edges_are_input_only_at_test_and_only_when_asked(model):
    split = small_split("link")
    task = Link(split, CPU)
    fuller = Link(replace(split, options=split.options | {"valid_edges_at_test": True}), CPU)
    assert task.input_graph("test") is task.graph
    assert len(fuller.input_graph("test").edges) == len(task.graph.edges) + 100
    assert not fuller.input_graph("test").adjacency.contains(*task.edges["test"].T).any()
    scores = []
    for each in (task, fuller):
        torch.manual_seed(0)
        scores.append(
            score(
                each,
                RunConfig(model=Choice(name=model)),
                build(MODELS, Choice(name=model), each.graph),
                ["auc"],
            )
        )
    assert scores[0]["valid"] == scores[1]["valid"] and scores[0]["test"] != scores[1]["test"]


@pytest.mark.parametrize("few_nodes", [120, 0])
def test_heart_takes_each_heuristics_best_and_nothing_filtered(few_nodes, monkeypatch):
    monkeypatch.setattr(heart, "_FEW_NODES", few_nodes)
    monkeypatch.setattr(heart, "PER_END", 12)
    task = Link(small_split("link"), CPU, "heart")
    graph, unit = task.graph, torch.nn.functional.normalize(task.graph.features)
    for part, known in (("valid", graph), ("test", graph.with_edges(task.edges["valid"]))):
        edges, candidates = task.edges[part], task.negatives[part].long()
        ends = edges.unique()
        assert not known.forbidden.contains(ends[:, None], candidates).any()
        filtered = known.forbidden.contains(ends[:, None], torch.arange(120))
        proximity = Proximity(graph)
        for scores in (
            proximity.pagerank(ends),
            proximity.resource_allocation(ends),
            unit[ends] @ unit.T,
        ):
            scores = scores.masked_fill(filtered, 0)
            assert_close(scores.gather(1, candidates).amax(1), scores.amax(1))

        rows, usable = heart.heart_mask(edges, candidates)
        assert (usable.sum(2) == 12).all()
        assert not (usable & (candidates[rows] == edges.flip(1)[..., None])).any()

    model = build(MODELS, Choice(name="gcn"), graph).eval().encode()
    ranks = []
    for (a, b), ends_rows, masks in zip(edges, rows, usable, strict=True):
        lists = [candidates[row][mask] for row, mask in zip(ends_rows, masks, strict=True)]
        theirs = model.score_each(torch.stack([a, b]).repeat_interleave(12), torch.cat(lists))
        ranks.append(1 + (theirs > model.score_each(a[None], b[None])).sum().item())
    assert task.evaluate(model, "test", ["mrr"])["mrr"] == approx(np.mean(1 / np.array(ranks)))


def test_the_nearest_nodes_are_the_best_of_all_by_both_proximities(monkeypatch):
    monkeypatch.setattr("negbench.kernels.sparse.nearest._THOROUGHNESS", 10**5)
    monkeypatch.setattr("negbench.kernels.sparse.proximity._STEPS", 100)
    graph, sources = (
        Graph(torch.tensor(small_split("link").arrays["train"]), 121),
        torch.arange(121),
    )
    proximity, allowed = Proximity(graph), ~graph.forbidden.contains(sources[:, None], sources)
    lists = zip(*nearest(graph, graph.forbidden, sources, 9), strict=True)
    for (nodes, scores), exact in zip(
        lists, (proximity.resource_allocation, proximity.pagerank), strict=True
    ):
        wanted = exact(sources) * allowed
        assert_close(scores.sort(descending=True).values, wanted.topk(9).values, atol=1e-5, rtol=0)
        assert_close(scores, wanted.gather(1, nodes.clamp(min=0)), atol=1e-5, rtol=1)
        assert (nodes[120] == -1).all()  # it has no edge


def test_on_a_large_graph_heart_favours_none_of_a_hubs_leaves_and_fills_short_lists(monkeypatch):
    monkeypatch.setattr(heart, "_FEW_NODES", 0)
    star = Graph(torch.stack([torch.zeros(2000, dtype=torch.long), torch.arange(1, 2001)], 1), 2010)
    ends, generator = torch.arange(1, 2010), torch.Generator().manual_seed(0)
    rows = torch.cat(list(heart.heart_candidates(star, star, ends, generator))).long()
    assert (rows >= 0).all() and (rows.sort().values.diff() > 0).all()
    assert not star.forbidden.contains(ends[:, None], rows).any() and rows[:2000].max() == 2000
    chosen = rows[:2000].flatten().bincount()[1:]
    assert chosen.min() > 0.7 * 251 and chosen.max() < 1.3 * 251


@pytest.mark.parametrize(("few_nodes", "blocks_done"), [(120, 2), (0, 2), (0, 4), (0, 5)])
def test_interrupted_heart_lists_go_on_to_the_same_end(few_nodes, blocks_done, monkeypatch):
    monkeypatch.setattr(heart, "_FEW_NODES", few_nodes)
    monkeypatch.setattr(heart, "_ENDS_AT_ONCE", 30)
    monkeypatch.setattr(heart, "PER_END", 12)
    monkeypatch.setattr("negbench.kernels.sampling.weighted_draws._CELLS_AT_ONCE", 3600)
    monkeypatch.setattr(negatives, "SECONDS_BETWEEN_SAVES", 0)
    split, made = small_split("link"), []

    def interrupted_once(*arguments):
        for block in heart.heart_candidates(*arguments):
            made.append(block)
            if len(made) == blocks_done + 1:
                raise KeyboardInterrupt
            yield block

    unbroken = negatives.evaluation_negatives(split, "heart")
    (stored,) = Path().glob("home/splits/*/negatives-heart*")
    stored.unlink()
    monkeypatch.setattr(negatives, "heart_candidates", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        negatives.evaluation_negatives(split, "heart")
    assert_close(negatives.evaluation_negatives(split, "heart"), unbroken)
    assert len(made) == 1 + sum(len(rows.split(30)) for rows in unbroken.values())
    assert list(stored.parent.glob("negatives-heart*")) == [stored]


def test_in_heart_a_crowd_of_ties_takes_its_worst_rank():
    assert heart._ranks(torch.tensor([[3.0, 2, 2, 2, 2, 1, 0]]), 7).tolist() == [
        [1, 5, 5, 5, 5, 6, 8]
    ]


@pytest.fixture
def train_link(cli):
    arrays = small_split("link").arrays
    np.savetxt("edges.csv", [*arrays["train"], *arrays["valid"], *arrays["test"]], "%d", ",")
    np.save("features.npy", arrays["features"])
    return lambda options: cli(
        f"train --dataset edges.csv --task link --set model.dim=16 --epochs 40 {options}"
    )


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
@pytest.mark.parametrize("features", ["", "--features features.npy"])
@pytest.mark.parametrize("decoder", ["mlp", "dot"])
def test_every_encoder_learns_a_users_graph(decoder, features, train_link, device):
    options = (
        f"--model gcn,sage,gat --set model.decoder={decoder} {features} --lr 0.02 --device {device}"
    )
    for record in train_link(f"{options} --json").lines:
        assert record["metrics"]["test"]["auc"] > 0.75, record["model"]


@pytest.mark.usefixtures("train_link")
def test_pyg_adds_no_warning_or_report_of_leaks_to_a_command():
    command = "-m negbench train --dataset edges.csv --task link --model gat --epochs 1"
    ran = subprocess.run([sys.executable, *command.split()], capture_output=True)
    assert ran.returncode == 0 and b"Warning" not in ran.stderr and b"leaked" not in ran.stderr


def test_hits_at_more_than_the_negatives_is_never_reported(train_link, cli):
    record = train_link("--json").one
    assert 50 <= record["data"]["counts"]["valid"] < 100
    hits = ["hits@10", "hits@20", "hits@50"]
    assert list(record["metrics"]["test"]) == [
        *(f"expected-{h}" for h in hits),
        *hits,
        "mrr",
        "auc",
    ]
    for name in ("hits@100", "expected-hits@100"):
        assert cli("evaluate --metric", name, record["id"]).refused(name, "negatives")


def test_evaluate_swaps_the_negatives_and_says_so(train_link, cli):
    record = train_link("--json").one
    command = f"evaluate {record['id']} --negatives"
    assert cli(f"{command} uniform-pairs --json").one["metrics"] == record["metrics"]
    hard = cli(f"{command} heart --json").one
    assert hard["metrics"] == cli(f"{command} heart --json").one["metrics"] != record["metrics"]
    assert "against heart negatives" in cli(f"{command} heart").out
    assert cli(f"{command} feature-similarity").refused("features")
    assert cli(f"{command} heart --metric expected-hits@10").refused("Use hits@10")
    assert cli(f"{command} hard").refused("'hard'")


def test_splits_are_averaged_and_a_static_rans_is_called_so(train_link):
    shown = train_link("--sampler rans,feature-similarity,mixgcf --splits 2 --epochs 2").out
    assert "(2 splits)" in shown and "this is the static baseline" in shown
    assert "needs features" in shown and "needs layers" in shown
    assert len(list(Path("runs").glob("*/record.json"))) == 2
