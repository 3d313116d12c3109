"""Shared negatives, WARP and the cosine losses, against their formulas written out by row."""

import math

import pytest
import torch
from torch.nn.functional import normalize
from torch.testing import assert_close

from negbench.core.registry import LOSSES
from negbench.kernels.graph import Graph
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.negatives import SharedNegatives
from negbench.testing import Trial, small_split

USERS, ITEMS = 4, 12
LIKED = {0: [4, 5, 6], 1: [5, 7], 2: [8], 3: [4, 9, 10]}
EDGES = torch.tensor([(user, item) for user in LIKED for item in LIKED[user]])
GRAPH = Graph(EDGES, USERS + ITEMS, USERS)
EVERY_ITEM = torch.arange(USERS, USERS + ITEMS)


@pytest.fixture
def rows():
    return torch.randn(USERS + ITEMS, 5, generator=torch.Generator().manual_seed(0))


def build(name, **settings):
    kind = LOSSES.load(name)
    return kind(kind.Config(**settings), GRAPH, 5)


def values(loss, rows):
    """Of every training pair, with each other item once as a negative."""
    batch = Batch.of(EDGES)
    valid = ~GRAPH.forbidden.contains(batch.anchors[:, None], EVERY_ITEM)
    return loss(batch, SharedNegatives(EVERY_ITEM, valid), View(rows).by_cosine())


def assert_follows(loss, formula, rows):
    """`formula(user, item, that user's cosines, those of their negatives)`, and its gradient."""
    ours, theirs = rows.clone().requires_grad_(), rows.double().requires_grad_()
    cosines = normalize(theirs) @ normalize(theirs).T
    others = {u: [j for j in EVERY_ITEM.tolist() if j not in LIKED[u]] for u in LIKED}
    expected = torch.stack(
        [formula(u, i, cosines[u], cosines[u, others[u]]) for u, i in EDGES.tolist()]
    )
    found = values(loss, ours)
    (found.sum() + expected.sum()).backward()
    assert_close(found, expected.float(), atol=1e-4, rtol=1e-4)
    assert_close(ours.grad, theirs.grad.float(), atol=1e-4, rtol=1e-4)


def test_bsl(rows):
    def formula(u, i, s, negatives):
        return -s[i] / 0.1 + 1.22 * (negatives / 0.1).exp().sum().log()

    assert_follows(build("bsl", temperature=0.1, r=1.22), formula, rows)


def test_bsl_by_anchor(rows):
    def formula(u, i, s, negatives):
        own = (s[LIKED[u]] / 0.1).exp().mean().log()
        return -own + 1.22 * (negatives / 0.1).exp().sum().log()

    assert_follows(build("bsl", temperature=0.1, r=1.22, by_anchor=True), formula, rows)


def test_bsl_at_r_1_is_the_softmax_without_its_positive(rows):
    without = values(build("bsl", r=1), rows)
    assert_close(values(build("softmax", cosine=True), rows), without.exp().log1p())


def test_ccl(rows):
    def formula(u, i, s, negatives):
        return 1 - s[i] + 7 * (negatives[negatives > 0.2] - 0.2).sum() / len(negatives)

    assert_follows(build("ccl", margin=0.2, weight=7), formula, rows)


@pytest.mark.parametrize(
    ("name", "g"),
    [
        ("relu", lambda d: (1 + d).relu()),
        ("tanh", lambda d: 1 + d.tanh()),
        ("atan", lambda d: 1 + d.atan()),
    ],
)
def test_psl(name, g, rows):
    def formula(u, i, s, negatives):
        return (g((negatives - s[i]) / 2) ** 20).sum().log()

    assert_follows(build("psl", activation=name, temperature=0.05), formula, rows)


@pytest.mark.parametrize("epoch", [3, 4])
def test_sl_at_k_has_the_exact_kth_score_from_its_fifth_epoch(epoch, rows):
    def formula(u, i, s, negatives):
        beta = s[USERS:].sort(descending=True).values[2].detach() if epoch == 4 else 0
        return ((s[i] - beta) / 0.5).sigmoid() * ((negatives - s[i]) / 0.2).exp().sum().log()

    loss = build("sl-at-k", top=3, weight_temperature=0.5)
    loss.epoch = epoch
    assert_follows(loss, formula, rows)


def test_sl_at_k_takes_the_lowest_of_fewer_than_k_scores(rows):
    loss = build("sl-at-k", top=50, every=1)
    values(loss, rows)
    assert_close(loss.beta, (normalize(rows[:USERS]) @ normalize(rows[USERS:]).T).amin(1))


def trainer_of(sampler, **settings):
    return Trial(sampler, settings, small_split(), torch.device("cpu"), "mf").trainer()


def test_shared_leaves_known_positives_in_only_on_request():
    shares = {}
    for mask in (True, False):
        trainer = trainer_of("shared", mask=mask)
        trainer.run_epoch()
        shares[mask] = trainer.diagnostics()["negatives_in_training"]
    graph = trainer.task.graph
    expected = graph.degrees[graph.edges[:, 0]].float().mean() / graph.n_targets
    assert shares == {True: 0, False: pytest.approx(expected.item(), rel=0.25)}


def test_warp_weighs_the_first_violator_by_a_geometric_number_of_draws():
    trainer = trainer_of("warp", draws=4)
    graph, sampler = trainer.task.graph, trainer.sampler
    batch = Batch.of(graph.edges[:1].repeat(20_000, 1))
    user, liked = graph.edges[0]
    items = torch.arange(graph.first_target, graph.n_nodes)
    others = items[~graph.forbidden.contains(user, items)]
    violators = others[::4]
    scores = torch.full((graph.n_nodes, 1), -1.1 * sampler.margin)
    scores[user], scores[liked], scores[violators] = 1, 0, -0.9 * sampler.margin

    drawn = sampler.sample(batch, View(scores))
    weights, p = drawn.weights[:, 0], len(violators) / len(others)
    for t in range(1, 5):
        share = torch.isclose(weights, torch.tensor(math.log((len(items) - 1) // t))).float().mean()
        assert share == pytest.approx(p * (1 - p) ** (t - 1), abs=0.015)
    assert torch.equal(torch.isin(drawn.targets[:, 0], violators), weights > 0)
    assert_close(sampler.loss(batch, drawn, View(scores)), weights * 0.1 * sampler.margin)


def test_mixed_is_the_corrected_logq_with_as_many_uniform_as_in_batch_negatives():
    trainers = trainer_of("mixed"), trainer_of("logq", form="corrected", uniform=128)
    for trainer in trainers:
        trainer.run_epoch()
    assert torch.equal(*(trainer.model.rows for trainer in trainers))
