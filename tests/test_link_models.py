"""The structural link models: their formulas, and how they fit the loop and the samplers."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy, conv1d, layer_norm, max_pool1d
from torch.testing import assert_close
from torch_geometric.nn import GCNConv, SortAggregation

from negbench.core.registry import MODELS, SAMPLERS
from negbench.data.builtin.manifests import manifest_of
from negbench.errors import InputError
from negbench.kernels.sparse.features import Features
from negbench.kernels.sparse.propagate import SparseMatrix
from negbench.kernels.structural.common_neighbours import sum_over_common, sum_over_common_plain
from negbench.models.batch import Batch
from negbench.results.config import Choice
from negbench.studies.configs import SplitFacts, resolve
from negbench.tasks.link.task import Link
from negbench.testing import small_split
from negbench.training.assembly import build, build_trainer, judged
from negbench.training.checkpoint import restore, save

NAMES = ["seal", "neo-gnn", "elph", "buddy", "ncn"]
SPLIT = small_split("link")
CPU = torch.device("cpu")
PAIRS = torch.tensor(np.concatenate([SPLIT.arrays["train"][:20], SPLIT.arrays["valid_negatives"]]))
SMALL = {"model.dim": 8, "batch_size": 256, "lr": 0.02, "seal.hops": 1}
SMALL |= {"ncn.output_dropout": 0.05}  # eight values cannot spare more
DGCNN, GCN = {"model.network": "dgcnn"}, {"model.network": "gcn"}
VARIANTS = [
    ("seal", DGCNN),
    ("seal", GCN | {"model.input_dropout": 0.5}),
    *((name, {}) for name in NAMES[1:]),
]


def configured(task, model, sampler="uniform-pairs", settings=None):
    return resolve(SplitFacts.of(task), model, sampler, None, None, [SMALL, settings or {}])


def trainer_of(model, sampler="uniform-pairs", settings=None, split=SPLIT, device=CPU):
    task = Link(split, device)
    config, obstacle = configured(task, model, sampler, settings)
    assert not obstacle
    return build_trainer(task, config, seed=0)


def trained(model, settings=None, split=SPLIT):
    trainer = trainer_of(model, settings=settings, split=split)
    trainer.run_epoch()
    return trainer.model.eval()


def scores(model, pairs=PAIRS):
    return model.encode().score_each(*pairs.T)


def with_arrays(**arrays):
    return replace(SPLIT, arrays=SPLIT.arrays | arrays)


def same_state(model, other):
    return all(map(torch.equal, model.state_dict().values(), other.state_dict().values()))


def dense_adjacency(graph):
    dense = torch.zeros(graph.n_nodes, graph.n_nodes)
    dense[graph.edges[:, 0], graph.edges[:, 1]] = 1
    return dense + dense.T


def pyg_gcn(inputs, adjacency, weight, bias):
    layer = GCNConv(*weight.shape)
    given = {"lin.weight": weight.T, "bias": bias}
    return torch.func.functional_call(layer, given, (inputs, adjacency.nonzero().T))


@pytest.mark.parametrize("network", [DGCNN, GCN], ids=["dgcnn", "gcn"])
def test_seal_is_pygs_layers_on_each_subgraph(network):
    model = trained("seal", network | ({"model.hops": 3} if network is GCN else {}))
    net, whole, expected, sizes = model.network, dense_adjacency(model.graph), [], []
    for pair in PAIRS[:40].split(1):
        subgraph = model.enclosing.extract(pair, model.enclosing.measure(pair))
        (u,), (v,) = subgraph.ends
        adjacency = whole[subgraph.nodes][:, subgraph.nodes]
        adjacency[u, v] = adjacency[v, u] = 0
        hidden = torch.cat([model.labels[subgraph.labels], model.graph.features[subgraph.nodes]], 1)
        layers = []
        for weight, bias in zip(net.weights, net.biases, strict=True):
            output = pyg_gcn(hidden, adjacency, weight, bias)
            hidden = output.tanh() if network is DGCNN else output.relu()
            layers.append(hidden)
        if network is DGCNN:
            row = SortAggregation(int(net.k))(torch.cat(layers, 1))[:, None]
            kernel = net.per_node.weight[:, None]
            mapped = conv1d(row, kernel, net.per_node.bias, stride=kernel.shape[2]).relu()
            pooled = net.convolution(max_pool1d(mapped, 2)).relu().flatten()
        else:
            pooled = output[u] * output[v]
        expected.append(net.output(net.hidden(pooled).relu()))
        sizes.append(len(hidden))
    assert network is GCN or min(sizes) < net.k < max(sizes)
    both = scores(model, PAIRS[:40]), torch.cat(expected)
    assert_close(*both, atol=1e-4, rtol=1e-4)
    gradients = (torch.autograd.grad(each.sum(), model.labels) for each in both)
    assert_close(*gradients, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("name", ["elph", "buddy"])
def test_elph_and_buddy_follow_their_formulas(name):
    model = trained(name)
    adjacency, hidden = dense_adjacency(model.graph), model.graph.features
    layers = [(model.weight, model.bias)] if name == "buddy" else []
    for weight, bias in layers or zip(model.weights, model.biases, strict=True):
        hidden = pyg_gcn(hidden, adjacency, weight, bias)
    near = adjacency + torch.eye(len(adjacency))
    reached = (near @ near > 0).float()
    far, beyond, (u, v) = reached - near, 1 - reached, PAIRS.T
    zero = 0 * near
    rings = [(zero, near), (beyond, far), (near, zero), (near, near), (near, far)]
    rings += [(far, beyond), (far, near), (far, far)]
    counts = torch.stack([(a[u] * b[v]).sum(1) for a, b in rings], 1)
    branches = (model.structure, counts), (model.product, hidden[u] * hidden[v])
    joined = torch.cat([b.norm(b.linear(inputs)).relu() for b, inputs in branches], 1)
    assert_close(scores(model), model.output(joined)[:, 0], atol=1e-4, rtol=1e-4)
    assert_close(scores(model, PAIRS[:3]), model.output(joined)[:3, 0], atol=1e-4, rtol=1e-4)
    assert_close(model.encode().embeddings, hidden)


def test_neo_gnn_mixes_two_probabilities_and_adds_three_losses():
    trainer = trainer_of("neo-gnn", settings={"model.beta": 0.1})
    model, sampler = trainer.model.eval(), trainer.sampler
    model.shares.data = torch.tensor([0.5, -0.5])
    model.g[0].weight.data /= 100  # so that the plain formula's sigmoid does not saturate
    matrix = dense_adjacency(model.graph)
    matrix = matrix + 0.1 * matrix @ matrix
    x = model.f_node((model.f_edge(matrix[..., None]) * (matrix > 0)[..., None]).sum(0))
    embeddings = model.encode().embeddings

    def probabilities(u, v):
        structure = model.g((matrix[u] * matrix[v]) @ x**2)[:, 0].sigmoid()
        gcn, share = model.decoder(embeddings[u] * embeddings[v]).sigmoid(), 1 / (1 + np.exp(-1))
        return torch.stack([share * structure + (1 - share) * gcn, structure, gcn])

    batch, view = Batch.of(PAIRS[:20]), model.encode()
    negatives = sampler.sample(batch, view)
    positive = probabilities(batch.anchors, batch.positives)
    negative = probabilities(*(end[:, 0] for end in negatives.pairs(batch)))
    expected = sum(
        binary_cross_entropy(p, torch.full_like(p, label), reduction="none").sum(0)
        for p, label in ((positive, 1), (negative, 0))
    )
    assert_close(scores(model, PAIRS[:20]).sigmoid(), positive[0])
    assert_close(sampler.loss(batch, negatives, view), expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("common", [True, False])
def test_ncn_follows_its_formula(common):
    model = trained("ncn", {"model.common_neighbours": common})
    adjacency, (u, v) = dense_adjacency(model.graph), PAIRS.T

    def block(layer, inputs, norm=True):
        mapped = inputs @ layer.weight.T + layer.bias
        return (layer_norm(mapped, [8], *layer.norm.parameters()) if norm else mapped).relu()

    def two(layers, inputs):
        return block(layers[1], block(layers[0], inputs, norm=False))

    mapped = model.graph.features @ model.weight + model.bias
    hidden = model.scale * pyg_gcn(mapped, adjacency, torch.eye(8), torch.zeros(8))
    joined = block(model.of_product, hidden[u] * hidden[v])
    if common:
        assert (adjacency[u] * adjacency[v]).sum(1).max() > 1
        pooled = (adjacency[u] * adjacency[v]) @ (hidden + two(model.of_node, hidden))
        joined = joined + model.beta * two(model.of_common, pooled)
    expected = model.decoder.output(block(model.decoder.hidden[0], joined))[:, 0]
    assert_close(scores(model), expected, atol=1e-4, rtol=1e-4)
    assert_close(scores(model, PAIRS.flip(1)), expected, atol=1e-4, rtol=1e-4)
    both = (torch.autograd.grad(s.sum(), [*model.parameters()]) for s in (scores(model), expected))
    assert_close(*both, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("plain", [False, True])
def test_the_sum_over_common_neighbours_is_the_dense_product(plain, device):
    pattern = replace(Link(SPLIT, device).graph, n_nodes=121).adjacency  # 120 is isolated
    matrix = SparseMatrix(pattern, torch.rand(len(pattern.keys)).to(device))
    dense = torch.zeros(121, 121, device=device)
    dense[pattern.rows, pattern.columns] = matrix.values
    u, v = torch.cat([PAIRS, torch.tensor([[120, 3], [5, 5], [3, 120]])]).to(device).T
    table = torch.randn(121, 5).to(device).requires_grad_()
    found = (
        sum_over_common_plain(matrix, table, u, v)
        if plain
        else sum_over_common(matrix, table, u, v[:, None])[:, 0]
    )
    both = found, (dense[u] * dense[v]) @ table
    assert_close(*both)
    assert_close(
        *(torch.autograd.grad(s.square().sum(), table) for s in both), atol=1e-4, rtol=1e-4
    )


def test_dropped_features_have_the_same_mask_in_both_passes(device):
    torch.manual_seed(0)
    matrix = (torch.rand(200, 100) * (torch.rand(200, 100) < 0.05)).to(device)
    weight, upstream = torch.eye(100, device=device).requires_grad_(), torch.rand_like(matrix)
    dropped = Features(matrix).dropped(0.75).times(weight)
    assert_close(dropped, 4 * matrix * (dropped > 0))
    assert 0.2 < dropped.count_nonzero() / matrix.count_nonzero() < 0.3
    assert_close(torch.autograd.grad(dropped, weight, upstream)[0], dropped.T @ upstream)


@pytest.mark.parametrize("name", ["gcn", "sage", "gat", *NAMES])
def test_removing_targets_equals_a_graph_that_never_had_them(name):
    model = trained(name, {"model.remove_targets": True})
    edges = model.graph.edges
    strays = torch.cat([PAIRS[-3:], torch.tensor([[7, 7]]), edges[:1]])  # no edges, and a repeat
    batch = Batch.of(torch.cat([edges[:60], edges[60:120].flip(1), strays]))
    choice = Choice(name=name, settings=model.config.model_dump())
    without = build(MODELS, choice, replace(model.graph, edges=edges[120:])).eval()
    without.load_state_dict(model.state_dict())
    found = model.encode(batch).score_each(*PAIRS.T)
    assert_close(found, scores(without), atol=1e-4, rtol=1e-4)
    assert not found.allclose(scores(model), atol=1e-4)


def test_removing_targets_leaves_a_graph_to_learn_from():
    task, removing = Link(SPLIT, CPU), {"model.remove_targets": True}
    edges = task.graph.edges
    config = resolve(SplitFacts.of(task), "sage", "uniform-pairs", None, None, [removing])[0]
    assert config.training.batch_size == np.ceil(len(edges) / 4)
    left = build(MODELS, config.model, task.graph).messages(Batch.of(edges)).graph.edges
    assert len(left) == np.ceil(len(edges) / 2)


@pytest.mark.parametrize("sampler", SAMPLERS.entries)
@pytest.mark.parametrize("name", NAMES)
def test_a_pairing_trains_every_weight_or_says_what_it_needs(name, sampler, device):
    config, obstacle = configured(Link(SPLIT, device), name, sampler)
    by_dot_product = {"in-batch", "logq", "mixed", "shared", "sensei", "full", "srns", "mixgcf"}
    by_dot_product |= {"directau", "recommended"}
    assert bool(obstacle) == (sampler in by_dot_product or (name, sampler) == ("seal", "debiased"))
    if obstacle:
        assert "needs" in obstacle
        return
    trainer = build_trainer(Link(SPLIT, device), config, seed=0)
    trainer.sampler.objective(
        next(trainer.sampler.batches(0, 16)), trainer.model.encode()
    ).backward()
    for key, parameter in trainer.model.named_parameters():
        assert parameter.grad is not None and parameter.grad.isfinite().all(), key


@pytest.mark.parametrize(("name", "settings"), VARIANTS)
def test_it_learns_without_features(name, settings):
    arrays = {key: array for key, array in SPLIT.arrays.items() if key != "features"}
    trainer = trainer_of(name, settings=settings, split=replace(SPLIT, arrays=arrays))
    for _ in range({"seal": 5, "ncn": 25}.get(name, 12)):
        trainer.run_epoch()
    assert trainer.state.progress.best_score > 0.9  # AUC


@pytest.mark.parametrize("sampler", ["uniform-pairs", "dns", "mcns", "rans", "irgan", "debiased"])
def test_batch_norm_learns_once_a_step_from_positives_and_negatives_together(sampler):
    trainer = trainer_of("buddy", sampler)
    branch, seen = trainer.model.structure, []
    branch.linear.register_forward_hook(lambda _, __, out: seen.append(out))
    batch = next(trainer.sampler.batches(0, 64))
    trainer.step(batch)  # the first step is probed as well
    (learnt,) = [inputs for inputs in seen if inputs.requires_grad]
    assert len(seen) > 1 and len(learnt) >= 2 * len(batch)
    assert_close(branch.norm.running_mean, 0.1 * learnt.mean(0))


@pytest.mark.parametrize(("name", "settings"), VARIANTS)
@torch.no_grad()
def test_a_look_at_a_score_does_not_depend_on_the_other_pairs(name, settings, monkeypatch):
    view = trainer_of(name, settings=settings).model.train().encode()
    together = view.score_each(*PAIRS.T)
    monkeypatch.setattr("negbench.models.link.seal._CPU_VALUES", 5000)
    monkeypatch.setattr("negbench.models.link.counting._CPU_VALUES", 50)
    apart = [view.score_each(*piece.T) for piece in PAIRS.split([1, 0, len(PAIRS) - 1])]
    assert_close(torch.cat(apart), together, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(("name", "settings"), VARIANTS)
def test_a_resumed_run_equals_an_unbroken_one(name, settings, tmp_path):
    unbroken, resumed = trainer_of(name, "rans", settings), trainer_of(name, "rans", settings)
    unbroken.run_epoch()
    save(unbroken.state, tmp_path / "checkpoint")
    unbroken.run_epoch()
    restore(resumed.state, tmp_path / "checkpoint")
    resumed.run_epoch()
    assert same_state(resumed.model, unbroken.model)


@pytest.mark.parametrize("name", NAMES)
def test_held_out_edges_enter_only_where_the_protocol_says(name):
    def seen(split, part, valid_edges_at_test):
        options = split.options | {"valid_edges_at_test": valid_edges_at_test}
        task = Link(replace(split, options=options), CPU)
        config = configured(task, name)[0]
        return judged(task, config, model, part).score_each(*PAIRS.T)

    other_test = with_arrays(test=SPLIT.arrays["test"][:50])
    model = trained(name)
    neither = with_arrays(test=SPLIT.arrays["test"][:50], valid=SPLIT.arrays["valid"][:50])
    assert same_state(model, trained(name, split=neither))
    plain, with_valid = seen(SPLIT, "valid", False), seen(SPLIT, "test", True)
    assert plain.equal(seen(SPLIT, "valid", True)) and plain.equal(seen(neither, "test", False))
    assert with_valid.equal(seen(other_test, "test", True)) and not with_valid.allclose(plain)


def test_seals_k_comes_with_its_weights():
    model = trained("seal", DGCNN)
    larger = model.graph.with_edges(torch.tensor(SPLIT.arrays["valid"]))
    choice = Choice(name="seal", settings=model.config.model_dump())
    rebuilt = build(MODELS, choice, larger).eval()
    told = build(
        MODELS, Choice(name="seal", settings=choice.settings | {"k": int(model.network.k)}), larger
    )
    assert rebuilt.network.k > model.network.k + 1
    for each in (rebuilt, told):
        each.load_state_dict(model.state_dict())
    assert scores(rebuilt).equal(scores(told.eval()))


def test_the_command_trains_and_evaluates_them_again(cli):
    np.savetxt("edges.csv", SPLIT.arrays["train"], "%d", ",")
    command = (
        f"train --dataset edges.csv --task link --model {','.join(NAMES)} --epochs 1 --device cpu "
        "--set model.dim=8 --set data.valid_edges_at_test=true --json"
    )
    for record in cli(command).lines:
        assert record["status"] == "done"
        assert cli("evaluate --device cpu --json", record["id"]).one["metrics"] == record["metrics"]


@pytest.mark.parametrize("name", NAMES[1:])
def test_l2_shrinks_the_embeddings(name):
    free, penalised = (trained(name, {"l2": l2}).encode().embeddings.norm() for l2 in (0, 10))
    assert penalised < 0.9 * free


def test_seal_has_nothing_for_l2_to_shrink():
    with pytest.raises(InputError, match="weight_decay"):
        trained("seal", {"l2": 0.1})


@pytest.mark.parametrize("name", NAMES)
def test_none_has_a_cosine(name):
    with pytest.raises(InputError, match="no cosine"):
        trainer_of(name, settings={"model.unit_length": True})


def test_a_batch_of_subgraphs_over_the_limit_is_refused_before_it_is_extracted(monkeypatch):
    trainer = trainer_of("seal")
    monkeypatch.setattr("negbench.models.link.seal.MAX_STEP_VALUES", 10_000)
    monkeypatch.delattr("negbench.kernels.structural.subgraphs.Enclosing.extract")
    with pytest.raises(InputError, match=r"model\.per_hop"):
        scores(trainer.model)


@pytest.mark.parametrize("name", ["elph", "buddy"])
def test_too_many_nodes_for_the_width_are_refused(name):
    huge = replace(Link(SPLIT, CPU).graph, n_nodes=10**6, features=None)
    with pytest.raises(InputError, match=r"model\.dim"):
        build(MODELS, Choice(name=name, settings={"dim": 1024}), huge)


@pytest.mark.parametrize("dataset", ["cora", "citeseer"])
@pytest.mark.parametrize(("name", "layers"), [("gcn", 2), ("seal", 3)])
def test_the_papers_preset_undoes_the_validated_recipe(name, layers, dataset):
    facts = SplitFacts.of(Link(SPLIT, CPU), manifest_of(dataset))
    usual, paper = (
        resolve(facts, name, "uniform-pairs", None, preset, [])[0].model.settings
        for preset in (None, "paper")
    )
    assert (usual["layers"], usual["input_dropout"]) == (1, 0.7)
    assert (paper["layers"], paper["input_dropout"], paper["remove_targets"]) == (layers, 0, False)
