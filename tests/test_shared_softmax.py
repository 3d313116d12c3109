"""The quick ways through a step with shared negatives, against the dense formulas."""

import pytest
import torch
from torch.nn.functional import normalize
from torch.testing import assert_close

from negbench.core.registry import LOSSES
from negbench.kernels.embedding.adam import Adam
from negbench.kernels.embedding.gather import unit_rows
from negbench.kernels.graph import Graph
from negbench.kernels.logsumexp import logsumexp_of_products
from negbench.kernels.sampling.masks import outside_and_counts
from negbench.kernels.sampling.non_neighbours import NonNeighbours
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch, shuffled_batches
from negbench.models.view import View
from negbench.samplers.negatives import SharedOutside
from negbench.testing import Trial, small_split

USERS, ITEMS = 40, 300


@pytest.fixture
def graph(device):
    torch.manual_seed(0)
    edges = (torch.rand(USERS, ITEMS) < 0.05).nonzero() + torch.tensor([0, USERS])
    return Graph(edges.to(device), USERS + ITEMS, USERS)


def dense(graph):
    known = torch.zeros(USERS, USERS + ITEMS, dtype=torch.bool)
    known[tuple(graph.edges.cpu().T)] = True
    return known


@pytest.mark.parametrize("k", [3, 500])  # fewer and more cells than edges
def test_the_mask_and_its_counts(graph, k):
    anchors, shared = torch.randint(USERS, (60,)), torch.randint(USERS, USERS + ITEMS, (k,))
    mask, counts = outside_and_counts(
        graph.forbidden, *(t.to(graph.device) for t in (anchors, shared))
    )
    assert torch.equal(mask.cpu(), ~dense(graph)[anchors][:, shared])
    assert counts.tolist() == mask.sum(1).tolist()


@pytest.mark.parametrize("cosine", [False, True])
@pytest.mark.parametrize("corrected", [False, True])
def test_the_softmax_terms(graph, cosine, corrected, either_library):
    start, shared = torch.randn(USERS + ITEMS, 8), torch.randint(USERS, USERS + ITEMS, (70,))
    ours, theirs = start.clone().to(graph.device).requires_grad_(), start.double().requires_grad_()
    weights, batch = torch.rand(ITEMS) + 0.1, Batch.of(graph.edges[::4])
    law = NonNeighbours(graph, weights.to(graph.device)).log_probability
    negatives = SharedOutside(graph.forbidden, batch.anchors, shared.to(graph.device), law)
    scorer = View(ours).by_cosine() if cosine else View(ours)
    found = torch.stack(negatives.softmax_terms(batch, scorer, 3.0, corrected)).cpu()

    (users, items), rows = graph.edges[::4].cpu().T, normalize(theirs) if cosine else theirs
    allowed, scores = ~dense(graph)[users], 3 * rows[users] @ rows.T
    q = weights[shared - USERS] / (allowed[:, USERS:] * weights).sum(1, keepdim=True)
    terms = scores[:, shared].exp() * allowed[:, shared] / (q if corrected else 1)
    expected = torch.stack([scores.gather(1, items[:, None])[:, 0], terms.sum(1).log()])

    upstream = torch.rand(expected.shape)
    found.backward(upstream), expected.backward(upstream.double())
    assert_close(found, expected.float(), atol=1e-4, rtol=1e-4)
    assert_close(ours.grad.cpu(), theirs.grad.float(), atol=1e-4, rtol=1e-4)
    assert negatives.counts().tolist() == allowed[:, shared].sum(1).tolist()


@pytest.mark.parametrize("name", ["ccl", "psl", "sl-at-k"])
def test_a_loss_is_the_same_in_pieces_and_tiles_as_on_listed_negatives(name, graph, monkeypatch):
    monkeypatch.setattr("negbench.kernels.tiles._CELLS", 1)
    monkeypatch.setattr("negbench.samplers.negatives.MAX_NEGATIVES_AT_ONCE", 70 * 200)
    monkeypatch.setattr("negbench.samplers.negatives._MOST_SCORES_KEPT", 0)
    rows = torch.randn(USERS + ITEMS, 8, device=graph.device, requires_grad=True)
    batch, targets = Batch.of(graph.edges), torch.randint(USERS, USERS + ITEMS, (70,))
    shared = SharedOutside(graph.forbidden, batch.anchors, targets.to(graph.device))
    listed = Negatives(shared.targets.expand_as(shared.valid), shared.valid)
    upstream, found = torch.rand(len(batch), device=graph.device), []
    for negatives in (shared, listed):
        loss = (kind := LOSSES.load(name))(kind.Config(), graph, 8)
        loss.epoch = 4  # when sl-at-k estimates its quantile
        values = loss(batch, negatives, View(rows).by_cosine())
        found.append((values, torch.autograd.grad(values, rows, upstream), loss.state_dict()))
    assert_close(*found, atol=1e-4, rtol=1e-4)


def test_a_large_product_has_an_exact_value_and_a_gradient_within_bfloat16():
    torch.manual_seed(0)
    ours = [normalize(torch.randn(n, 64)).requires_grad_() for n in (512, 1024)]
    theirs = [rows.detach().double().requires_grad_() for rows in ours]
    valid = torch.rand(512, 1024) < 0.9
    found = logsumexp_of_products(*ours, valid, 12.0)
    expected = ((12 * theirs[0] @ theirs[1].T).exp() * valid).sum(1).log()
    (found.sum() + expected.sum()).backward()
    assert_close(found, expected.float())
    for rows, exact in zip(ours, theirs, strict=True):
        assert (rows.grad - exact.grad).norm() < 0.005 * exact.grad.norm()


def test_a_score_that_is_no_number_is_not_hidden():
    left = torch.tensor([[torch.nan], [1.0]])
    sums = logsumexp_of_products(left, torch.ones(3, 1), torch.ones(2, 3, dtype=torch.bool), 1.0)
    assert sums.isnan().tolist() == [True, False]


def test_a_sampler_that_looks_first_does_not_cost_the_loss_its_gradient():
    scorer = View(torch.randn(5, 3, requires_grad=True)).by_cosine()
    with torch.no_grad():
        assert_close(scorer.embeddings.norm(dim=1), torch.ones(5))
    assert scorer.score(torch.tensor([0]), torch.tensor([[1]])).requires_grad


def test_without_momentum_a_step_visits_only_its_rows_and_is_still_adam():
    torch.manual_seed(0)
    ours = torch.randn(200, 70, requires_grad=True)
    theirs = ours.detach().double().requires_grad_()
    optimiser = Adam([ours], 0.05, lent=[ours], momentum=0)
    reference = torch.optim.Adam([theirs], 0.05, (0.0, 0.999))
    for _ in range(400):
        nodes, upstream = torch.randint(200, (6,)), torch.randn(6, 70)
        optimiser.descend([unit_rows(ours, nodes)], [upstream])
        assert set(optimiser.lent[ours].rows()) == set(nodes.tolist())
        normalize(theirs[nodes]).backward(upstream.double())
        reference.step(), reference.zero_grad()
    assert_close(ours, theirs.float(), atol=1e-3, rtol=1e-3)


def test_together_deals_out_every_pair_once_in_runs_of_one_anchor():
    pairs = torch.stack([torch.arange(403) // 8, torch.arange(403)], 1)
    batches = list(shuffled_batches(pairs, 40, torch.Generator().manual_seed(0), together=4))
    assert sorted(torch.cat([batch.positives for batch in batches]).tolist()) == list(range(403))
    assert all(len(batch.anchors.unique()) <= 10 for batch in batches)
    assert not torch.equal(batches[0].anchors, batches[0].anchors.sort().values)


def trainer_of(settings, **overrides):
    trial = Trial("shared", settings, small_split(), torch.device("cpu"), "mf", None, overrides)
    return trial.trainer()


def test_hardest_keeps_the_highest_scoring_of_the_pool():
    pool, picked = trainer_of({"k": 50}), trainer_of({"k": 50, "hardest": 5})
    batch, scorer = Batch.of(pool.task.graph.edges[:64]), pool.model.encode()
    everything, few = (trainer.sampler.sample(batch, scorer) for trainer in (pool, picked))
    best = everything.scores(batch, scorer)[1].where(everything.valid, -9).topk(5).values
    assert_close(few.scores(batch, scorer)[1].sort(descending=True).values, best)


def test_dropout_acts_on_anchors_in_training_only():
    model = trainer_of({}, **{"model.dropout": 0.5}).model
    users = torch.arange(100)
    dropped = model.train().encode().by_cosine().anchor_vectors(users)
    assert 0.4 < (dropped == 0).float().mean() < 0.6
    assert_close(dropped.norm(dim=1), torch.ones(100))
    assert torch.equal(model.eval().encode().anchor_vectors(users), model.rows[users])


def test_directau_follows_its_formula():
    trial = Trial("directau", {}, small_split(), torch.device("cpu"), "mf", None, {"loss.gamma": 2})
    trainer = trial.trainer()
    batch, rows = Batch.of(trainer.task.graph.edges[::20]), trainer.model.rows
    found = trainer.sampler.objective(batch, trainer.model.encode())
    x, y = normalize(rows[batch.anchors]), normalize(rows[batch.positives])
    spread = [torch.pdist(side).square().mul(-2).exp().mean().log() for side in (x, y)]
    expected = (x - y).square().sum(1).mean() + sum(spread)
    assert_close(found, expected)
    assert_close(
        *(torch.autograd.grad(loss, rows) for loss in (found, expected)), atol=1e-4, rtol=1e-3
    )
    assert trainer.sampler.objective(batch.head(1), trainer.model.encode()).isfinite()


@pytest.mark.parametrize("model", ["mf", "lightgcn"])
def test_directau_keeps_the_lengths_that_it_ranks_by(model, train):
    training = train(f"--model {model} --sampler directau --json").one["config"]["training"]
    assert training["l2"] == 0 and training["weight_decay"] > 0


def test_the_loss_directau_brings_its_sampler_and_refuses_others(train):
    record = train("--model mf --loss directau --json").one
    assert (record["sampler"], record["config"]["training"]["rank_by"]) == ("directau", "score")
    assert "draws nothing" in train("--model mf --sampler dns --loss directau").err
