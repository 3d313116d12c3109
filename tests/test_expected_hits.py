"""Expected Hits@K is the papers' Hits@K, averaged over the draw of negatives."""

from dataclasses import replace
from pathlib import Path

import networkx
import numpy as np
import pytest
import torch
from pytest import approx

from negbench.core.registry import MODELS
from negbench.data.dataset import PARTS, keys_of
from negbench.data.splits.split import Split
from negbench.errors import InputError
from negbench.results.config import Choice
from negbench.studies.configs import SplitFacts, resolve
from negbench.tasks.link.negatives import pools
from negbench.tasks.link.task import Link
from negbench.testing import small_split
from negbench.training.assembly import build

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def graph():
    return networkx.powerlaw_cluster_graph(600, 4, 0.7, seed=0)


@pytest.fixture(scope="module")
def non_edges(graph):
    return np.array(list(networkx.non_edges(graph)))


@pytest.fixture(scope="module")
def split(graph, non_edges):
    random = np.random.default_rng(0)
    parts = np.split(random.permutation(np.array(graph.edges)), [-700, -450])
    valid, test = np.split(random.choice(non_edges, 700, replace=False), [250])
    arrays = dict(zip(PARTS, parts, strict=True)) | {
        "valid_negatives": valid,
        "test_negatives": test,
    }
    return Split("link", list(map(str, graph)), 0, arrays, small_split("link").options)


def scores(model, pairs):
    pairs = torch.as_tensor(pairs)
    return model.score(pairs[:, 0], pairs[:, 1:])[:, 0].numpy()


@pytest.mark.parametrize("name", ["common-neighbours", "adamic-adar"])  # many ties, and few
@pytest.mark.parametrize(("part", "error"), [("valid", 0.015), ("test", 0.005)])
def test_it_is_the_mean_of_plain_hits_over_redrawn_negatives(name, part, error, split, non_edges):
    task = Link(split, CPU)
    model, random = build(MODELS, Choice(name=name), task.graph), np.random.default_rng(1)
    positive, everything = scores(model, split.arrays[part]), scores(model, non_edges)
    draws = [random.choice(everything, len(positive), replace=False) for _ in range(2000)]
    for k in (1, 10, 50):
        plain = (positive > np.sort(draws)[:, -k, None]).mean()
        (expected,) = task.evaluate(model, part, [f"expected-hits@{k}"]).values()
        assert 0.02 < plain < 0.98 and expected == approx(plain, abs=error)


def keys(split, *pairs):
    return keys_of(np.concatenate(pairs), len(split.ids))


def test_the_pools_are_distinct_non_edges_and_a_tiny_graph_gives_all_it_has(split):
    tiny = small_split("link")
    for each, sizes in ((split, (20_000, 100_000)), (tiny, None)):
        valid, test = pools(each).values()
        pairs = keys(each, valid, test, *(each.arrays[part] for part in PARTS))
        assert len(set(pairs)) == len(pairs)
        if sizes:
            assert (len(valid), len(test)) == sizes
        else:
            assert len(pairs) == 120 * 119 // 2 and len(test) // len(valid) == 5


def test_another_test_edge_leaves_validations_pool_alone(split):
    other = replace(split, arrays=split.arrays | {"test": split.arrays["test"][1:]})
    before, after = (set(keys(split, pools(each)["valid"])) for each in (split, other))
    assert len(before - after) <= 1


def test_each_pair_is_scored_once_and_only_if_needed(split):
    class Counting:
        pairs = 0

        def score(self, anchors, targets):
            self.pairs += targets.numel()
            return targets.float()

    task, tested, monitored, costly = Link(split, CPU), Counting(), Counting(), Counting()
    task.test(tested, task.default_metrics)
    task.monitored(monitored, "valid", task.default_monitor, None)
    task.test(costly, task.metrics_for(MODELS.load("seal")))
    assert (tested.pairs, monitored.pairs, costly.pairs) == (100_900, 20_250, 900)


def monitor(split, model="gcn", **typed):
    facts = SplitFacts.of(Link(split, CPU))
    return resolve(facts, model, "uniform-pairs", None, None, [typed])[0].training.monitor


def test_it_picks_the_epoch_unless_pairs_are_costly(split):
    assert (monitor(split), monitor(split, "seal")) == ("expected-hits@20", "hits@20")
    assert monitor(split, "seal", monitor="expected-hits@10") == "expected-hits@10"


def test_fixed_negatives_or_more_than_a_pool_keep_plain_hits(split):
    many = {"valid_negatives": split.arrays["valid_negatives"].repeat(81, 0)}
    for each in (
        replace(split, options=split.options | {"negatives": "official"}),
        replace(split, arrays=split.arrays | many),
    ):
        assert monitor(each) == "hits@20"
        with pytest.raises(InputError, match="Use hits@10"):
            monitor(each, monitor="expected-hits@10")


def test_a_study_is_refused_a_metric_that_its_costly_model_would_not_record(cli, graph):
    networkx.write_edgelist(graph, "edges.txt", data=False)
    study = "{datasets: [{name: edges.txt, task: link}], models: [seal], samplers: [uniform-pairs]"
    Path("s.yaml").write_text(study + ", metric: expected-hits@10}")
    assert cli("reproduce s.yaml").refused("expected-hits@10", "mean 'hits@10'")
