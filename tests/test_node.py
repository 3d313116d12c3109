"""The node task, against dense formulas, PyG and scikit-learn."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import normalize
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode
from torch_geometric.datasets import WikiCS
from torch_geometric.nn import GCNConv

from negbench.data.builtin.readers import wiki_cs
from negbench.data.splits.nodes import node_split
from negbench.errors import InputError
from negbench.models.batch import Batch
from negbench.models.contrastive.gca import unimportance
from negbench.models.view import View
from negbench.studies.configs import SplitFacts, resolve
from negbench.tasks.node import linear_probe
from negbench.tasks.node.task import Node
from negbench.testing import small_split
from negbench.training.assembly import build_trainer

N = 120
SAMPLED = ["uniform", "popularity", "dns", "ahns", "debiased"]


def trainer_of(sampler="uniform", model="grace", split=None, device="cpu", **settings):
    task = Node(split or small_split("node"), torch.device(device))
    small = {"model.dim": 16, "model.projection": 8}
    config, obstacle = resolve(SplitFacts.of(task), model, sampler, None, None, [small, settings])
    assert not obstacle
    return build_trainer(task, config, 0)


def full_loss(trainer, view):
    return trainer.sampler.objective(Batch.of(trainer.task.graph.edges), view)


@pytest.mark.parametrize("recomputed", [False, True])
def test_full_is_the_papers_objective(recomputed, device, monkeypatch):
    if recomputed:
        monkeypatch.setattr("negbench.samplers.negatives._MOST_SCORES_KEPT", 0)
    trainer = trainer_of("full", device=device)
    view = trainer.model.encode()
    y, z = normalize(view.embeddings).double().chunk(2)

    def one_way(y, z):
        between, within = (y @ z.T / 0.4).exp(), (y @ y.T / 0.4).exp()
        return -(between.diag() / (between.sum(1) + within.sum(1) - within.diag())).log().mean()

    losses = full_loss(trainer, view), (one_way(y, z) + one_way(z, y)).float() / 2
    assert_close(*losses)
    first = trainer.model.first
    assert_close(*(torch.autograd.grad(loss, first, retain_graph=True) for loss in losses))


def test_identical_embeddings_give_log_2n_minus_1():
    loss = full_loss(trainer_of("full"), View(torch.ones(2 * N, 4)))
    assert loss.item() == pytest.approx(math.log(2 * N - 1))


def test_a_corrupted_view_is_pygs_gcn_on_what_is_left(device):
    model = trainer_of(device=device).model
    edges, columns = model._corruption(0.4, 0.3)
    kept = torch.stack([model.looped.columns, model.receivers])[:, edges & ~model.is_loop]
    assert kept.shape[1] / (~model.is_loop).sum().item() == pytest.approx(0.6, abs=0.05)
    hidden = model.source.features * columns
    layers = GCNConv(32, 32).to(device), GCNConv(32, 16).to(device)
    for layer, weight in zip(layers, (model.first, model.second), strict=True):
        layer.lin.weight.data = weight.detach().T
        hidden = layer(hidden, kept).relu()
    encoded, upstream = model._encoded(edges, columns), torch.randn_like(hidden)
    assert_close(encoded, hidden)
    (encoded + hidden).backward(upstream)
    assert_close(model.first.grad, layers[0].lin.weight.grad.T, atol=1e-4, rtol=1e-4)


def test_gca_spares_what_is_central_and_keeps_the_mean_rate():
    model = trainer_of(model="gca").model
    chances, of_columns = model.drop_chances(0.1, 0.1)
    chances, degrees = (
        chances[~model.is_loop],
        model.source.degrees[model.receivers[~model.is_loop]],
    )
    assert [chances.mean(), of_columns.mean()] == pytest.approx([0.1, 0.1], abs=1e-4)
    assert (chances[degrees.argsort()].diff() <= 0).all() and chances[degrees.argmax()] == 0
    assert model.drop_chances(0.9, 0.9)[0].max() == pytest.approx(0.7)
    assert unimportance(torch.tensor([3.0, 0, 3])).tolist() == [1, 0, 1]


@pytest.mark.parametrize("name", SAMPLED)
def test_eight_negatives_and_nothing_of_size_n_by_n(name):
    n, random = 3000, np.random.default_rng(0)
    ring = np.sort(np.column_stack([np.arange(n), np.arange(1, n + 1) % n]))
    arrays = {
        "edges": ring,
        "features": random.random((n, 8), np.float32),
        "labels": ring[:, 0] % 2,
    }
    split = small_split("node")
    split = replace(split, ids=list(map(str, range(n))), arrays=split.arrays | arrays)
    sizes = []

    class Sizes(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
            result = operation(*arguments, **keywords or {})
            sizes.append(result.numel() if isinstance(result, torch.Tensor) else 0)
            return result

    with Sizes():
        trainer = trainer_of(name, split=split, epochs=1)
        trainer.run_epoch()
    assert trainer.diagnostics()["negatives_per_epoch"] == 8 * 2 * n
    assert 8 * 2 * n <= max(sizes) < n * n / 10


def test_degrees_and_density_are_the_input_graphs():
    edges = small_split("node").arrays["edges"]
    sampler = trainer_of("debiased", **{"debiased.prior_ratio": 2}).sampler
    assert sampler.context.loss.prior.pi == pytest.approx(2 * len(edges) / math.comb(N, 2))
    assert sampler.graph.degrees.tolist() == 2 * np.bincount(edges.ravel()).tolist()


def test_labels_do_not_reach_training_and_test_labels_choose_nothing(tmp_path):
    split, runs = small_split("node"), []
    for changed in ((), ("test",), ("train", "valid")):
        labels = split.arrays["labels"].copy()
        for part in changed:
            labels[split.arrays[part]] = labels[split.arrays[part][::-1]]
        relabelled = replace(split, arrays=split.arrays | {"labels": labels})
        trainer = trainer_of(split=relabelled, epochs=4, eval_every=1)
        trainer.fit(tmp_path / "checkpoint", lambda state: None)
        runs.append([(epoch.loss, epoch.valid) for epoch in trainer.state.progress.history])
    assert runs[0] == runs[1] != runs[2]
    assert [loss for loss, _ in runs[0]] == [loss for loss, _ in runs[2]]


@pytest.mark.parametrize("strength", [0.25, 16])
def test_the_probe_is_scikit_learns_logistic_regression(strength):
    random = np.random.default_rng(0)
    labels = random.integers(4, size=200)
    inputs = random.normal(size=(200, 6)) / 3 + np.eye(6)[labels] / 2
    weights = linear_probe.fit(inputs, labels, strength, np.zeros((7, 4)))
    reference = LogisticRegression(alpha=1 / strength, tol=1e-8, max_iter=1000).fit(inputs, labels)
    np.testing.assert_allclose(weights[:-1].T, reference.coef_, atol=0.03)


def test_wiki_cs_is_read_as_pyg_reads_it(tmp_path):
    random, nodes = np.random.default_rng(0), np.arange(12)
    roles = np.array([[*random.permutation(8) // 2, 4, 4, 4, 4] for _ in range(3)])
    document = {
        "features": random.normal(size=(12, 5)).tolist(),
        "labels": nodes.tolist(),
        "links": [[3, 1], [0], [2], *([int(node) - 1] for node in nodes[3:-1]), []],
        "train_masks": (roles <= 1).tolist(),
        "val_masks": (roles == 2).tolist(),
        "stopping_masks": (roles == 3).tolist(),
        "test_mask": (roles[0] == 4).tolist(),
    }
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/data.json").write_text(json.dumps(document))
    theirs, dataset = WikiCS(tmp_path, is_undirected=True)[0], wiki_cs([tmp_path / "raw/data.json"])
    for number in range(3):
        arrays = node_split("wiki-cs", dataset, "published", (0.1, 0.1, 0.8), number).arrays
        valid = (theirs.val_mask | theirs.stopping_mask)[:, number]
        masks = theirs.train_mask[:, number], valid, theirs.test_mask
        for part, mask in zip(("train", "valid", "test"), masks, strict=True):
            assert arrays[part].tolist() == mask.nonzero().tolist()
    assert arrays["edges"].tolist() == [[u, v] for u, v in theirs.edge_index.T.tolist() if u < v]
    assert arrays["features"].tolist() == theirs.x.tolist()
    assert arrays["labels"].tolist() == theirs.y.tolist()
    with pytest.raises(InputError, match="3 published splits"):
        node_split("wiki-cs", dataset, "published", (0.1, 0.1, 0.8), 3)


@pytest.mark.real_data
def test_citeseer_from_the_command_line(cli, real_data):
    cli("download citeseer --from", real_data / "citeseer")
    run = cli("train --dataset citeseer --task node --epochs 2 --set model.dim=32 --json").one
    counts = run["data"]["counts"]  # 15 of the nodes are gaps in the files, and have no class
    assert counts == {"nodes": 3327, "train": 332, "valid": 331, "test": 2649}
    assert 0.5 < run["floor"]["metrics"]["test"]["accuracy"] < 0.7
    assert cli(f"evaluate {run['id']} --json").one["metrics"] == run["metrics"]
    assert cli(f"evaluate {run['id']} --metric mrr").refused("accuracy")


@pytest.mark.parametrize("name", ["in-batch", "sensei", "uniform"])
def test_the_models_temperature_and_l2_reach_every_sampler(name):
    def last_loss(**settings):
        trainer = trainer_of(name, **{"model.unit_length": name == "sensei"}, **settings)
        for _ in range(2):
            trainer.run_epoch()
        return trainer.state.progress.history[-1].loss

    assert len({last_loss(), last_loss(**{"model.temperature": 0.9}), last_loss(l2=0.1)}) == 3
